-- Puts text in place of the prompt being written. Nothing is ever sent.
local documents = require("predict-lsp.document")
local ghost = require("predict-lsp.ghost")
local server = require("predict-lsp.server")
local spot = require("predict-lsp.spot")
local status = require("predict-lsp.status")

local api = vim.api

local M = {}

---@param document predict-lsp.Document
---@param prompt lsp.Range
---@param text string
local function replace(document, prompt, text)
  local buf = document.buf
  local last = spot.in_prompt(document, prompt)
  local row, col = document:locate(prompt.start)
  local lines = vim.split(text, "\n")
  if last.row == api.nvim_buf_line_count(buf) then
    last = spot.end_of(buf, last.row - 1)
    table.insert(lines, 1, "")
    row, col = last.row, last.col
  elseif vim.deep_equal(prompt.start, prompt["end"]) then
    row, col = last.row, last.col
    -- A marker such as "User:" shares the prompt's line.
    if documents.line(buf, row):find("%S$") then
      lines[1] = " " .. lines[1]
    end
  end
  api.nvim_buf_call(buf, function()
    vim.go.undolevels = vim.go.undolevels -- starts a new undo step
  end)
  api.nvim_buf_set_text(buf, row, col, last.row, last.col, lines)
  local win, text_end = ghost.window(buf), spot.end_of(buf, row + #lines - 1)
  if win then
    api.nvim_win_set_cursor(win, { text_end.row + 1, text_end.col })
  end
end

---@param document predict-lsp.Document
---@param text string
function M.fill(document, text)
  if documents.attached[document.buf] ~= document or not document:sync() then
    return
  end
  local tick = api.nvim_buf_get_changedtick(document.buf)
  status.fetch(document, function(now)
    if tick ~= api.nvim_buf_get_changedtick(document.buf) then
      M.fill(document, text)
    elseif now.prompt and vim.bo[document.buf].modifiable then
      replace(document, now.prompt, text)
    else
      server.warn("there is no prompt to fill in here. The text was: " .. text)
    end
  end)
end

return M
