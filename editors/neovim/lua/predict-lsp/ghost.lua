-- Draws ghost text.
local api = vim.api

local M = {}

local namespace = api.nvim_create_namespace("predict-lsp")
local note_namespace = api.nvim_create_namespace("predict-lsp.note")

---@class predict-lsp.Ghost
---@field text string
---@field row integer
---@field col integer
---@field below boolean it belongs on a new line under the buffer's last

---@param buf integer
---@return integer? win the current window if it shows the buffer, or another in this tab
function M.window(buf)
  local win = api.nvim_get_current_buf() == buf and api.nvim_get_current_win() or vim.fn.bufwinid(buf)
  return win ~= -1 and win or nil
end

---Cuts text into screen rows.
---@param text string
---@param room integer cells left on the first row
---@param width integer cells on each later row
---@return string[]
local function cut(text, room, width)
  local rows = { "" }
  for _, character in ipairs(vim.fn.split(text, [[\zs]])) do
    local cells = api.nvim_strwidth(character)
    if cells > room then
      rows[#rows + 1], room = "", width
    end
    rows[#rows], room = rows[#rows] .. character, room - cells
  end
  return rows
end

---Neovim scrolls to show the cursor's line, but not the virtual lines under it.
---@param win integer
---@param row integer
local function reveal(win, row)
  if api.nvim_win_get_cursor(win)[1] - 1 ~= row then
    return
  end
  api.nvim_win_call(win, function()
    local top = vim.fn.line("w0") - 1
    while top < row and api.nvim_win_text_height(win, { start_row = top }).all > vim.fn.winheight(win) do
      top = top + 1
      vim.fn.winrestview({ topline = top + 1 })
    end
  end)
end

---@param buf integer
function M.clear(buf)
  api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  api.nvim_buf_clear_namespace(buf, note_namespace, 0, -1)
end

---@param buf integer
---@param row integer
---@param note string
function M.note(buf, row, note)
  local virt_text = { { " " .. note, "PredictLspNote" } }
  api.nvim_buf_set_extmark(buf, note_namespace, row, 0, { virt_text = virt_text, hl_mode = "combine" })
end

---@param win integer
---@param ghost predict-lsp.Ghost
---@param note string shown after the text, and never inserted
function M.draw(win, ghost, note)
  local buf = api.nvim_win_get_buf(win)
  local info = vim.fn.getwininfo(win)[1]
  local width = info.width - info.textoff
  local row, rows = ghost.row, { ghost.text }
  if ghost.below then
    row, rows = row - 1, cut(ghost.text, 0, width)
  elseif not vim.wo[win].wrap then
    -- Tab inserts all of it, so all of it must be on screen. Filling the last cell would scroll the window sideways.
    local used = vim.fn.virtcol({ row + 1, ghost.col + 1 }, true, win)[1] - 1 - info.leftcol
    rows = cut(ghost.text, width - used - 1, width)
  end
  local chunks = vim.tbl_map(function(text)
    return { { text, "PredictLspGhost" } }
  end, rows)
  local inline = table.remove(chunks, 1)

  M.clear(buf)
  if note ~= "" and #chunks > 0 then
    table.insert(chunks[#chunks], { " " .. note, "PredictLspNote" })
  elseif note ~= "" then
    M.note(buf, row, note)
  end
  api.nvim_buf_set_extmark(buf, namespace, row, ghost.col, {
    virt_text = inline,
    virt_text_pos = "inline",
    virt_lines = chunks,
    hl_mode = "combine",
  })
  if #chunks > 0 then
    reveal(win, row)
  end
end

return M
