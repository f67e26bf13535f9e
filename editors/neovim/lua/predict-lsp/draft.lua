-- Previews and applies the edits that the server drafted for a predicted prompt.
local documents = require("predict-lsp.document")
local prompt = require("predict-lsp.prompt")
local server = require("predict-lsp.server")
local status = require("predict-lsp.status")

local api = vim.api

local M = {}

---@param uri string
---@return integer? buf
local function loaded_buffer(uri)
  local path = vim.uri_to_fname(uri)
  local buf = vim.fn.bufloaded(path) == 1 and vim.fn.bufadd(path)
  return buf or nil
end

---@param edit lsp.WorkspaceEdit
---@return {uri: string, version: integer?}[]
local function edited_documents(edit)
  local edited = {}
  for uri in pairs(edit.changes or {}) do
    table.insert(edited, { uri = uri })
  end
  for _, change in ipairs(edit.documentChanges or {}) do
    table.insert(edited, change.textDocument)
  end
  return edited
end

---Handles workspace/applyEdit. Neovim's own handler stops halfway at a buffer it cannot change.
---@type lsp.Handler
function M.apply_edit(_, params)
  local to_save = {} ---@type integer[]
  for _, edited in ipairs(edited_documents(params.edit)) do
    local buf, name = loaded_buffer(edited.uri), vim.fn.fnamemodify(vim.uri_to_fname(edited.uri), ":.")
    if buf and not vim.bo[buf].modifiable then
      return { applied = false, failureReason = name .. " is not modifiable" }
    elseif buf and type(edited.version) == "number" and edited.version ~= api.nvim_buf_get_changedtick(buf) then
      return { applied = false, failureReason = name .. " has just changed" }
    end
    -- The assistant reads files from disk. But saving the user's own unsaved changes is up to them.
    if buf and vim.bo[buf].modified and not documents.find(edited.uri) then
      server.tell(name .. " had unsaved changes, so the draft's edits to it are not saved either")
    elseif not documents.find(edited.uri) then
      table.insert(to_save, vim.uri_to_bufnr(edited.uri))
    end
  end
  local applied, failure = pcall(vim.lsp.util.apply_workspace_edit, params.edit, server.encoding())
  for _, buf in ipairs(applied and to_save or {}) do
    api.nvim_buf_call(buf, function()
      local saved, reason = pcall(api.nvim_command, "silent update ++p")
      if not saved then
        server.warn(("%s is edited but not saved: %s"):format(vim.fn.bufname(buf), reason))
      end
    end)
  end
  return { applied = applied, failureReason = failure }
end

---Makes a request that applies the draft. The server sees only chats, so for that long it is also shown the buffers
---of the draft's files, whose text may differ from the disk's.
---@param document predict-lsp.Document
---@param method string
---@param params table
---@param callback fun(err: lsp.ResponseError?, result: any)
local function request_with_buffers(document, method, params, callback)
  server.request("predict/previewDraft", { uri = document.uri }, function(_, draft)
    local lent = {}
    for _, file in ipairs(draft and draft.files or {}) do
      local buf = loaded_buffer(file.uri)
      if buf and not vim.bo[buf].modified then
        vim.cmd.checktime(buf)
      end
      if buf and documents.attached[buf] then
        documents.attached[buf]:sync()
      elseif buf then
        local text = documents.text(buf)
        documents.send_open(buf, file.uri, vim.bo[buf].fileformat == "dos" and text:gsub("\n", "\r\n") or text)
        table.insert(lent, file.uri)
      end
    end
    server.request(method, params, function(err, result)
      vim.iter(lent):each(documents.send_close)
      status.fetch(document)
      callback(err, result)
    end)
  end)
end

---@param document predict-lsp.Document
function M.start(document)
  server.ask("workspace/executeCommand", { command = "predict-lsp.draft", arguments = { document.uri } }, function()
    status.fetch(document)
  end)
end

---@param document predict-lsp.Document
function M.preview(document)
  server.ask("predict/previewDraft", { uri = document.uri }, function(draft)
    if not draft or draft.diff == "" then
      return server.tell(draft and "the draft changes no file" or "there is no draft")
    end
    local buf = api.nvim_create_buf(false, true)
    api.nvim_buf_set_lines(buf, 0, -1, true, vim.split(draft.diff, "\r?\n", { trimempty = true }))
    vim.b[buf].predict_lsp_chat = document.buf
    local win = api.nvim_open_win(buf, true, { split = "below", win = -1 })
    vim.wo[win][0].winbar = draft.label:gsub("%%", "%%%%") .. "%=:PredictLsp apply, or q to close"
    vim.bo[buf].filetype, vim.bo[buf].bufhidden, vim.bo[buf].modifiable = "diff", "wipe", false
    vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buf, nowait = true })
  end)
end

---@param document predict-lsp.Document
function M.apply(document)
  local preview = vim.b.predict_lsp_chat and api.nvim_get_current_buf()
  local params = { command = "predict-lsp.applyDraft", arguments = { document.uri } }
  request_with_buffers(document, "workspace/executeCommand", params, function(err, result)
    if err then
      return server.warn(err.message)
    end
    if preview and api.nvim_buf_is_valid(preview) then
      api.nvim_buf_delete(preview, {})
    end
    if document.uri and not vim.startswith(document.uri, "file:") then
      prompt.fill(document, result.note)
    end
  end)
end

---@param document predict-lsp.Document
---@param text string
---@param callback fun(messages: table[]?)
function M.hand_over(document, text, callback)
  request_with_buffers(document, "predict/handOver", { uri = document.uri, prompt = text }, function(err, result)
    if err then
      server.warn(err.message)
    end
    callback(result and result.matched and result.messages or nil)
  end)
end

return M
