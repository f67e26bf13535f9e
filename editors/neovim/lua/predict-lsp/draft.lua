-- Previews and applies the edits that the server drafted for a predicted prompt.
local documents = require("predict-lsp.document")
local edit = require("predict-lsp.edit")
local prompt = require("predict-lsp.prompt")
local server = require("predict-lsp.server")
local status = require("predict-lsp.status")
local suggestion = require("predict-lsp.suggestion")

local api = vim.api

local M = {}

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
      local buf = edit.loaded_buffer(file.uri)
      if buf and not vim.bo[buf].modified then
        vim.cmd.checktime(buf)
      end
      if buf and documents.attached[buf] then
        documents.attached[buf]:sync()
      elseif buf then
        documents.send_open(buf, file.uri, edit.file_text(buf))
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
  local _, shown = suggestion.current(document.buf)
  local arguments = { document.uri, shown and shown.id }
  server.ask("workspace/executeCommand", { command = "predict-lsp.draft", arguments = arguments }, function()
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
    vim.b[buf].predict_lsp_chat, vim.b[buf].predict_lsp_draft = document.buf, draft.draft
    local win = api.nvim_open_win(buf, true, { split = "below", win = -1 })
    local title = vim.fn.strtrans(('"%s"'):format(draft.prompt)):gsub("%%", "%%%%")
    vim.wo[win][0].winbar = title .. " %<" .. draft.label:gsub("%%", "%%%%") .. "%= :PredictLsp apply, or q to close"
    vim.bo[buf].filetype, vim.bo[buf].bufhidden, vim.bo[buf].modifiable = "diff", "wipe", false
    vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buf, nowait = true })
  end)
end

---@param document predict-lsp.Document
function M.apply(document)
  local preview = vim.b.predict_lsp_chat and api.nvim_get_current_buf()
  -- The draft that is being looked at: the preview's, or else the one that the chat's note describes.
  local seen = vim.b.predict_lsp_draft or vim.tbl_get(status.latest, document, "ahead", "draft")
  if not seen then
    server.warn("there is no finished draft")
    return
  end
  local params = { command = "predict-lsp.applyDraft", arguments = { document.uri, seen } }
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
