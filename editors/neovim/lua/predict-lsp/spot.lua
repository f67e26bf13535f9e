-- Where the next prompt goes on: at the cursor in Insert mode, and otherwise at the end of the prompt.
local documents = require("predict-lsp.document")

local api = vim.api

local M = {}

---A row one past the buffer's last is the line that would follow a bare header such as "## User".
---@class predict-lsp.Spot
---@field row integer
---@field col integer

---@param buf integer
---@return boolean
function M.inserting(buf)
  return api.nvim_get_current_buf() == buf and api.nvim_get_mode().mode:find("^[iR]") ~= nil
end

---@param win integer
---@return predict-lsp.Spot
function M.cursor(win)
  local cursor = api.nvim_win_get_cursor(win)
  return { row = cursor[1] - 1, col = cursor[2] }
end

---@return predict-lsp.Spot spot the cursor, which outside Insert mode counts as being after its character
function M.typing_place()
  local at = M.cursor(0)
  if not api.nvim_get_mode().mode:find("^n?[iR]") then
    at.col = at.col + #vim.fn.strcharpart(api.nvim_get_current_line():sub(at.col + 1), 0, 1, 1)
  end
  return at
end

---@param buf integer
---@param row integer
---@return predict-lsp.Spot
function M.end_of(buf, row)
  return { row = row, col = #documents.line(buf, row) }
end

---@param buf integer
---@return integer row -1 in a blank buffer
function M.last_text_row(buf)
  local row = api.nvim_buf_line_count(buf) - 1
  while row >= 0 and not documents.line(buf, row):find("%S") do
    row = row - 1
  end
  return row
end

---@param document predict-lsp.Document
---@param prompt lsp.Range
---@return predict-lsp.Spot
function M.in_prompt(document, prompt)
  local buf = document.buf
  local row, col = document:locate(prompt["end"])
  if col == 0 and vim.deep_equal(prompt.start, prompt["end"]) then
    -- Keep the blank line that usually follows a header, if the buffer has one to spare.
    local last_text = M.last_text_row(buf)
    local after_gap = last_text < 0 and 0 or last_text + 2
    row = math.max(last_text + 1, math.min(after_gap, api.nvim_buf_line_count(buf) - 1))
  end
  return M.end_of(buf, row)
end

return M
