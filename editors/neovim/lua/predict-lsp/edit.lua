-- Applies the server's edits. Neovim's own handler stops halfway at a buffer it cannot change,
-- and gives a new file a blank last line.
local documents = require("predict-lsp.document")
local server = require("predict-lsp.server")
local status = require("predict-lsp.status")

local api = vim.api

local M = {}

---@param uri string
---@return integer? buf
function M.loaded_buffer(uri)
  local path = vim.uri_to_fname(uri)
  return vim.fn.bufloaded(path) == 1 and vim.fn.bufadd(path) or nil
end

---@param buf integer
---@return boolean
local function ends_in_newline(buf)
  return vim.bo[buf].endofline and api.nvim_buf_call(buf, vim.fn.wordcount).bytes > 0
end

---@param buf integer
---@return string text with the file's own line ends
function M.file_text(buf)
  local newline = vim.bo[buf].fileformat == "dos" and "\r\n" or "\n"
  return table.concat(api.nvim_buf_get_lines(buf, 0, -1, true), newline) .. (ends_in_newline(buf) and newline or "")
end

---@param target lsp.OptionalVersionedTextDocumentIdentifier
---@return string? reason
local function obstacle(target)
  local buf, document = M.loaded_buffer(target.uri), documents.find(target.uri)
  if not buf then
    return nil
  elseif not vim.bo[buf].modifiable then
    return "is not modifiable"
  end
  local version = document and document:version() or api.nvim_buf_get_changedtick(buf)
  return type(target.version) == "number" and target.version ~= version and "has just changed" or nil
end

---A last newline is an option of the buffer, but an edit may touch it, so for that long it is an empty line.
---@param buf integer
---@param change lsp.TextDocumentEdit
local function change_text(buf, change)
  if documents.find(change.textDocument.uri) or ends_in_newline(buf) then
    api.nvim_buf_set_lines(buf, -1, -1, true, { "" })
  end
  vim.lsp.util.apply_text_edits(change.edits, buf, server.encoding())
  local newline = documents.line(buf, api.nvim_buf_line_count(buf) - 1) == ""
  if newline then
    api.nvim_buf_set_lines(buf, -2, -1, true, {})
  end
  vim.bo[buf].endofline, vim.bo[buf].fixendofline = newline, newline and vim.bo[buf].fixendofline
end

---@param buf integer
local function save(buf)
  api.nvim_buf_call(buf, function()
    local saved, reason = pcall(api.nvim_command, "silent write ++p")
    if not saved then
      server.warn(("%s is edited but not saved: %s"):format(vim.fn.bufname(buf), reason))
    end
  end)
end

---Handles workspace/applyEdit. A new file needs no step of its own, since saving its text creates it.
---@type lsp.Handler
function M.apply(_, params)
  ---@type lsp.TextDocumentEdit[]
  local changes = vim.tbl_filter(function(change)
    return change.textDocument ~= nil
  end, params.edit.documentChanges)
  for _, change in ipairs(changes) do
    local reason = obstacle(change.textDocument)
    if reason then
      local name = vim.fn.fnamemodify(vim.uri_to_fname(change.textDocument.uri), ":.")
      return { applied = false, failureReason = name .. " " .. reason }
    end
  end
  for _, change in ipairs(changes) do
    local buf = vim.uri_to_bufnr(change.textDocument.uri)
    vim.fn.bufload(buf)
    local unsaved, is_chat = vim.bo[buf].modified, vim.tbl_get(status.latest, documents.attached[buf], "chat")
    change_text(buf, change)
    -- The assistant reads files from disk. But saving the user's own unsaved changes is up to them.
    if not is_chat and unsaved then
      server.tell(vim.fn.bufname(buf) .. " had unsaved changes, so the draft's edits to it are not saved either")
    elseif not is_chat then
      save(buf)
    end
  end
  return { applied = true }
end

return M
