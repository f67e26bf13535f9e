-- What the server last said about each document, for the status line and for finding the prompt.
local documents = require("predict-lsp.document")
local server = require("predict-lsp.server")

local M = {}

---@class predict-lsp.Ahead
---@field state string
---@field label string
---@field note? string
---@field draft? string the id of a finished draft

---@class predict-lsp.Status
---@field state "on"|"off"|"incognito"
---@field chat boolean
---@field prompt? lsp.Range
---@field host? string
---@field transcript? string
---@field message? string
---@field reason? string
---@field model? string
---@field modelFailure? {reason: string, message: string}
---@field memory? string
---@field ahead? predict-lsp.Ahead

---@type table<predict-lsp.Document, predict-lsp.Status>
M.latest = setmetatable({}, { __mode = "k" })

---Hears that a buffer's status line has changed, as when it turns out to be a chat.
---@type fun(buf: integer)
M.on_change = function() end

---@param buf integer
---@return boolean
function M.is_chat(buf)
  local status = M.latest[documents.attached[buf]]
  return status ~= nil and status.chat and status.state ~= "off"
end

---@param buf integer
---@return boolean on it is a chat, and not incognito
function M.is_on(buf)
  return M.is_chat(buf) and M.latest[documents.attached[buf]].state == "on"
end

---@param document predict-lsp.Document
---@param callback? fun(status: predict-lsp.Status) not called if the document has closed by then
function M.fetch(document, callback)
  local uri = document.uri
  if not uri then
    return
  end
  server.request("predict/status", { uri = uri }, function(_, status)
    if not status or document.uri ~= uri then
      return
    end
    local before = M.line(document.buf)
    M.latest[document] = status
    if M.line(document.buf) ~= before then
      vim.cmd.redrawstatus({ bang = true })
      M.on_change(document.buf)
    end
    if callback then
      callback(status)
    end
  end)
end

---@param buf integer
---@return string
function M.line(buf)
  local status = M.latest[documents.attached[buf]]
  if not status or not status.chat then
    return ""
  elseif not server.client() then
    return "predict: stopped"
  end
  local label = status.modelFailure and "no model" or vim.tbl_get(status, "ahead", "label") or ""
  return "predict: " .. (status.state == "on" and label ~= "" and label or status.state)
end

---@param status predict-lsp.Status
---@return string[]
function M.report(status)
  local lines = { "State: " .. status.state }
  for _, field in ipairs({
    { "Nothing is showing", status.message },
    { "Chat tool", status.host },
    { "Transcript", status.transcript },
    { "Model", status.model },
    { "Memory", status.memory },
    { "Working ahead", vim.tbl_get(status, "ahead", "label") },
    { "Working ahead", vim.tbl_get(status, "ahead", "note") },
  }) do
    if field[2] and field[2] ~= "" then
      table.insert(lines, field[1] .. ": " .. field[2])
    end
  end
  return lines
end

return M
