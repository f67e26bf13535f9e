-- An attached buffer as the server sees it: its URI, its text, its conversation and its positions.
local server = require("predict-lsp.server")

local api = vim.api

---@class predict-lsp.Turn
---@field role "user"|"assistant"
---@field content string
---@field files? string[] paths the reply edited
---@field status? "failed"|"cancelled"|"unfinished"

---With `turns` or `transcript`, the whole buffer is the prompt. Without, it is a chat that the server reads.
---@class predict-lsp.Conversation
---@field id? string the same from the empty chat onward
---@field turns? predict-lsp.Turn[] the whole conversation so far
---@field transcript? string the conversation as text, in place of turns
---@field busy? boolean a reply is coming
---@field incognito? boolean store and send nothing of this conversation
---@field root? string the project's folder
---@field host? string the chat tool's name
---@field commands? string[] the /commands, @participants and $skills that exist

---What is particular to one kind of buffer.
---@class predict-lsp.Source
---@field kind string
---@field conversation fun(): predict-lsp.Conversation called for every key, so it must be quick
---@field input? fun(): string, integer?, integer? when only part of the buffer is the document: its text, row and column
---@field changed? fun(first: integer) the buffer changed from this row on

---Changes that the server has not heard of.
---@class predict-lsp.Unsent
---@field first integer how many rows before them are unchanged
---@field after integer how many rows after them are
---@field line_count integer the buffer's, with them

---Rows and byte columns count from 0 throughout the plugin.
---@class predict-lsp.Document
---@field buf integer
---@field source predict-lsp.Source
---@field uri? string set while the server has it open
---@field private line_count? integer of the server's copy; nil when that copy is out of date
---@field private unsent? predict-lsp.Unsent
---@field private sent_version? integer the changedtick of that copy; saving raises a changedtick too
---@field private described? predict-lsp.Conversation what the server was last told
local Document = {}
Document.__index = Document

local M = {}

---@type table<integer, predict-lsp.Document>
M.attached = {}

---Hears of every change: `row` is set when it stayed within that one row. May run while text is locked.
---@type fun(buf: integer, row: integer?)
M.on_change = function() end

local instance = ("%d-%d"):format(os.time(), vim.uv.os_getpid())

---@param lines string[]
---@return string
local function joined(lines)
  return #lines == 0 and "" or table.concat(lines, "\n") .. "\n"
end

---@param buf integer
---@param row integer
---@return string line empty past the buffer's end
function M.line(buf, row)
  return api.nvim_buf_get_lines(buf, row, row + 1, false)[1] or ""
end

---@param buf integer
---@return string
function M.text(buf)
  return joined(api.nvim_buf_get_lines(buf, 0, -1, true))
end

---@param buf integer
---@return string? path when the buffer is a file
local function path_of(buf)
  local name = api.nvim_buf_get_name(buf)
  return vim.bo[buf].buftype == "" and name ~= "" and not name:find("^%a[%w+.-]+://") and name or nil
end

---@param buf integer
---@param uri string
---@param text string
function M.send_open(buf, uri, text)
  local version, language = api.nvim_buf_get_changedtick(buf), vim.bo[buf].filetype
  server.notify("textDocument/didOpen", {
    textDocument = { uri = uri, version = version, languageId = language, text = text },
  })
end

---@param uri string
function M.send_close(uri)
  server.notify("textDocument/didClose", { textDocument = { uri = uri } })
end

---@private
---@param change lsp.TextDocumentContentChangeEvent
function Document:send_change(change)
  self.sent_version = api.nvim_buf_get_changedtick(self.buf)
  server.notify("textDocument/didChange", {
    textDocument = { uri = self.uri, version = self.sent_version },
    contentChanges = { change },
  })
end

---@return integer? version of the server's copy, if that is up to date
function Document:version()
  return self.line_count and not self.unsent and self.sent_version or nil
end

---@private
function Document:send_unsent()
  local unsent = self.unsent
  self.unsent = nil
  if unsent and self.line_count then
    local old_end, new_end = self.line_count - unsent.after, unsent.line_count - unsent.after
    self.line_count = unsent.line_count
    self:send_change({
      range = { start = { line = unsent.first, character = 0 }, ["end"] = { line = old_end, character = 0 } },
      text = joined(api.nvim_buf_get_lines(self.buf, unsent.first, new_end, false)),
    })
  end
end

---@package
---@param first integer
---@param old_end integer
---@param new_end integer
function Document:lines_changed(first, old_end, new_end)
  local count, row = api.nvim_buf_line_count(self.buf), old_end == first + 1 and new_end == old_end and first or nil
  local earlier = self.unsent or { first = first, after = count, line_count = self.line_count }
  -- The counts disagree when the last line is deleted, or when one event is part of a larger change.
  if self.line_count and not self.source.input and earlier.line_count + new_end - old_end == count then
    self.unsent =
      { first = math.min(first, earlier.first), after = math.min(count - new_end, earlier.after), line_count = count }
  else
    self.line_count = nil
  end
  -- Typing goes at once, so that a prompt is seen before its reply. The rest waits for the next sync, since vim-ai
  -- undoes and pastes back each reply, and a turn that vanishes for a moment loses its one request to the model.
  if row then
    self:send_unsent()
  end
  if self.source.changed then
    self.source.changed(first)
  end
  M.on_change(self.buf, row)
end

---@private
---@param path? string
function Document:describe(path)
  local now = vim.tbl_extend("keep", self.source.conversation(), {
    -- CodeCompanion and CopilotChat lock the buffer from the moment a prompt is sent.
    busy = not vim.bo[self.buf].modifiable,
  })
  local cwd, workspace = vim.fn.getcwd(), vim.tbl_get(server.client() or {}, "root_dir")
  local in_workspace = path and cwd == workspace and vim.fs.relpath(cwd, path)
  if now.root or not in_workspace or (self.described and self.described.root) then
    now.root = vim.uri_from_fname(vim.fs.abspath(now.root or cwd))
  end
  if vim.deep_equal(now, self.described) then
    return
  end
  self.described = now
  local params = vim.tbl_extend("force", now, { uri = self.uri })
  if now.turns or now.transcript then
    params.id = now.id or self.uri
    server.notify("predict/setConversation", params)
  else
    server.notify("predict/configure", params)
  end
  M.on_change(self.buf)
end

---Brings the server up to date with the buffer.
---@return boolean ready false while there is no server
function Document:sync()
  server.start()
  if not server.client() then
    return false
  end
  local path = path_of(self.buf)
  local uri = path and vim.uri_from_fname(path) or ("nvim://buffer/%s-%d"):format(instance, self.buf)
  if uri ~= self.uri then
    self:close()
  end
  self:send_unsent()
  if not self.line_count then
    local text = (self.source.input or M.text)(self.buf)
    if self.uri then
      self:send_change({ text = text })
    else
      M.send_open(self.buf, uri, text)
      self.sent_version = api.nvim_buf_get_changedtick(self.buf)
    end
    self.uri, self.line_count = uri, api.nvim_buf_line_count(self.buf)
  end
  self:describe(path)
  return true
end

---Closes the server's copy. The next sync opens it again.
function Document:close()
  if self.uri then
    M.send_close(self.uri)
  end
  self.uri, self.line_count, self.described = nil, nil, nil
  M.on_change(self.buf)
end

---@private
---@return integer? row, integer? col where the document starts in the buffer, if it is there at all
function Document:origin()
  if self.source.input then
    return select(2, self.source.input())
  end
  return 0, 0
end

---@param row integer
---@param col integer
---@return lsp.Position? position nil outside the document
function Document:position(row, col)
  local top, left = self:origin()
  left = row == top and left or 0
  if not top or row < top or col < left then
    return nil
  end
  local before = M.line(self.buf, row):sub(left + 1, col)
  return { line = row - top, character = vim.str_utfindex(before, server.encoding()) }
end

---@param position lsp.Position
---@return integer row, integer col
function Document:locate(position)
  local top, left = self:origin()
  local row = (top or 0) + position.line
  left = row == top and left or 0
  local line = M.line(self.buf, row):sub(left + 1)
  return row, left + vim.str_byteindex(line, server.encoding(), position.character, false)
end

---@param buf integer
function M.detach(buf)
  local document = M.attached[buf]
  if document then
    M.attached[buf] = nil
    document:close()
  end
end

---@param buf integer a loaded buffer
---@param source predict-lsp.Source
---@return predict-lsp.Document
function M.attach(buf, source)
  M.detach(buf)
  local document = setmetatable({ buf = buf, source = source }, Document)
  M.attached[buf] = document
  api.nvim_buf_attach(buf, false, {
    on_lines = function(_, _, _, first, old_end, new_end)
      if M.attached[buf] ~= document then
        return true
      end
      document:lines_changed(first, old_end, new_end)
    end,
    on_reload = function()
      document:close()
    end,
    on_detach = function()
      if M.attached[buf] == document then
        M.detach(buf)
      end
    end,
  })
  M.on_change(buf)
  return document
end

---@param uri string
---@return predict-lsp.Document?
function M.find(uri)
  for _, document in pairs(M.attached) do
    -- The server may escape a URI's characters differently.
    if document.uri and vim.uri_decode(document.uri) == vim.uri_decode(uri) then
      return document
    end
  end
end

return M
