-- What the keys do. Each returns whether there was anything to act on, and may be called while text is locked.
local documents = require("predict-lsp.document")
local follow_ups = require("predict-lsp.follow_ups")
local hint = require("predict-lsp.hint")
local server = require("predict-lsp.server")
local spot = require("predict-lsp.spot")
local status = require("predict-lsp.status")
local suggestion = require("predict-lsp.suggestion")
local word = require("predict-lsp.word")

local api = vim.api

local M = {}

---@return predict-lsp.Ghost?, predict-lsp.Item?
function M.on_screen()
  local ghost, item = suggestion.current(api.nvim_get_current_buf())
  if ghost and vim.fn.line("w$") >= (ghost.below and ghost.row or ghost.row + 1) then
    return ghost, item
  end
end

---The second half of accepting, which runs from the typeahead.
---@param part "all"|"word"
function M.insert(part)
  local buf = api.nvim_get_current_buf()
  local ghost, item = M.on_screen()
  if not ghost or not item then
    return
  end
  local text = part == "word" and word.first(ghost.text) or ghost.text
  if text == ghost.text then
    server.request(
      "workspace/executeCommand",
      { command = "predict-lsp.accepted", arguments = { item.id } },
      function() end
    )
    hint.accepted(status.is_on(buf))
  else
    server.notify("predict/feedback", { id = item.id, action = "partial" })
  end
  if ghost.below or not spot.inserting(buf) then
    local line_end = spot.end_of(buf, ghost.below and ghost.row - 1 or ghost.row)
    api.nvim_win_set_cursor(0, { line_end.row + 1, line_end.col })
  end
  -- A paste is repeated by "." and is untouched by 'textwidth', abbreviations and autopairs.
  api.nvim_paste((ghost.below and "\n" or "") .. text, false, -1)
end

---@param part "all"|"word"
---@return boolean
local function take(part)
  if not M.on_screen() then
    return false
  end
  local undo_break = spot.inserting(api.nvim_get_current_buf()) and "<C-g>u" or ""
  local insert = ("<Cmd>lua require('predict-lsp.actions').insert('%s')<CR>"):format(part)
  api.nvim_feedkeys(vim.keycode(undo_break .. insert .. undo_break), "in", false)
  return true
end

---@param change fun(buf: integer, item: predict-lsp.Item)
---@return boolean
local function change_shown(change)
  local buf = api.nvim_get_current_buf()
  local _, item = M.on_screen()
  if item then
    change(buf, item)
    suggestion.render(buf)
  end
  return item ~= nil
end

---@return boolean
function M.accept()
  return take("all")
end

---@return boolean
function M.accept_word()
  return take("word")
end

---For a key that otherwise moves the cursor right: accepts only where there is nothing to move over.
---@return boolean
function M.accept_at_end()
  local ghost = M.on_screen()
  local rest = api.nvim_get_current_line():sub(spot.cursor(0).col + 1)
  local under_cursor = spot.inserting(api.nvim_get_current_buf()) and 0 or 1
  return ghost ~= nil and spot.cursor(0).row == ghost.row and vim.fn.strcharlen(rest) <= under_cursor and take("all")
end

---@return boolean
function M.next()
  return change_shown(suggestion.next)
end

---With nothing on screen, asks for the best guesses however unlikely they are.
---@return boolean
function M.next_or_suggest()
  local buf = api.nvim_get_current_buf()
  if M.next() then
    return true
  elseif status.is_chat(buf) then
    suggestion.refresh(buf, true)
  end
  return status.is_chat(buf)
end

---@return boolean
function M.follow_ups()
  local document = documents.attached[api.nvim_get_current_buf()]
  if document and document:sync() then
    follow_ups.pick(document)
  end
  return document ~= nil
end

---@return boolean
function M.dismiss()
  return change_shown(function(buf, item)
    server.notify("predict/feedback", { id = item.id, action = "dismissed" })
    suggestion.dismiss(buf)
  end)
end

return M
