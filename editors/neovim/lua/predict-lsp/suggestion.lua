-- Keeps each buffer's ghost text in step with its text, its cursor and the server.
local documents = require("predict-lsp.document")
local ghost = require("predict-lsp.ghost")
local hint = require("predict-lsp.hint")
local keys = require("predict-lsp.keys")
local menus = require("predict-lsp.menus")
local server = require("predict-lsp.server")
local spot = require("predict-lsp.spot")
local status = require("predict-lsp.status")

local api = vim.api

local M = {}

local invoked, automatic = 1, 2

---@class predict-lsp.Item
---@field id string
---@field line string the buffer's line as it would be after accepting

---@class predict-lsp.State
---@field items predict-lsp.Item[] the one shown, then its alternatives
---@field at? predict-lsp.Spot where they were asked for
---@field asked? table the latest question; an answer to any other is dropped
---@field last_shown? predict-lsp.Item
---@field announced? {id: string, ahead: predict-lsp.Ahead?} the server's prediction for the empty prompt
---@field silent_row? integer an empty prompt that has no suggestion, where follow-ups are hinted at
---@field dismissed_at? integer a changedtick
---@field scheduled? boolean

---@type table<integer, predict-lsp.State>
local states = {}

---@param buf integer
---@return predict-lsp.State
local function state_of(buf)
  states[buf] = states[buf] or { items = {} }
  return states[buf]
end

---The ghost text is always worked out from the buffer as it is now, so keys that outrun the screen do no harm.
---@param buf integer
---@return predict-lsp.Ghost?, predict-lsp.Item?
function M.current(buf)
  local state = states[buf]
  local item, at = state and state.items[1], state and state.at
  if not item or not at or not vim.bo[buf].modifiable then
    return nil
  end
  local typed, below = documents.line(buf, at.row), at.row == api.nvim_buf_line_count(buf)
  if spot.inserting(buf) then
    local cursor = spot.cursor(0)
    local line = documents.line(buf, cursor.row)
    local at_end = cursor.row == (below and at.row - 1 or at.row) and not line:find("%S", cursor.col + 1)
    if not at_end or api.nvim_get_mode().mode:find("^R") or menus.active() then
      return nil
    end
    typed = typed:sub(1, cursor.col)
  end
  if #typed < #item.line and vim.startswith(item.line, typed) then
    return { text = item.line:sub(#typed + 1), row = at.row, col = #typed, below = below }, item
  end
end

---@param buf integer
function M.render(buf)
  if not states[buf] or not api.nvim_buf_is_loaded(buf) then
    return
  end
  local state, win = states[buf], ghost.window(buf)
  local text, item = M.current(buf)
  local showing = text ~= nil and win ~= nil
  if buf == api.nvim_get_current_buf() and (showing or status.is_chat(buf)) then
    keys.borrow(spot.inserting(buf) and "i" or "n", showing)
  elseif keys.borrowed_in() == buf then
    keys.give_back()
  end
  local follow_ups = status.is_on(buf) and hint.follow_ups() or nil
  if not (text and item and win) then
    ghost.clear(buf)
    if follow_ups and state.silent_row and state.silent_row < api.nvim_buf_line_count(buf) then
      ghost.note(buf, state.silent_row, follow_ups)
    end
    return
  end
  local ahead = state.announced and state.announced.id == item.id and state.announced.ahead
  local notes = { ahead and ahead.label ~= "" and ahead.label or nil }
  notes[#notes + 1] = hint.accept()
  notes[#notes + 1] = text.col == 0 and follow_ups or nil
  ghost.draw(win, text, table.concat(notes, " · "))
  if not state.last_shown or state.last_shown.id ~= item.id then
    server.notify("predict/feedback", { id = item.id, action = "shown" })
  end
  state.last_shown = item
end

---What is on screen stays first, so a late answer only adds alternatives.
---@param buf integer
---@param at predict-lsp.Spot
---@param items predict-lsp.Item[]
local function keep_shown_first(buf, at, items)
  local state = state_of(buf)
  local _, shown = M.current(buf)
  local preferred = shown or state.last_shown
  for index, item in ipairs(items) do
    if preferred and item.line == preferred.line then
      table.insert(items, 1, table.remove(items, index))
      return
    end
  end
  if shown and at.row == state.at.row and at.col >= state.at.col then
    table.insert(items, 1, shown)
  end
end

---Someone who asked by hand hears that there is nothing, and an empty prompt points to the follow-ups.
---@param document predict-lsp.Document
---@param at predict-lsp.Spot
---@param trigger integer
local function explain_silence(document, at, trigger)
  local state = state_of(document.buf)
  local asked = state.asked
  if trigger == automatic and not (hint.follow_ups() and at.col == 0) then
    return
  end
  status.fetch(document, function(now)
    if state.asked ~= asked or not now.prompt or M.current(document.buf) then
      return
    elseif trigger == invoked then
      server.tell("nothing to suggest here")
    end
    local empty = vim.deep_equal(now.prompt.start, now.prompt["end"]) and now.reason ~= "busy"
    state.silent_row = empty and at.row >= document:locate(now.prompt.start) and at.row or nil
    M.render(document.buf)
  end)
end

---@param document predict-lsp.Document
---@param at predict-lsp.Spot
---@param trigger integer
---@param otherwise? fun() called when the server has nothing
local function request(document, at, trigger, otherwise)
  local buf = document.buf
  local state, position = state_of(buf), document:position(at.row, at.col)
  if not position then
    return
  end
  local asked = state.asked
  server.request("textDocument/inlineCompletion", {
    textDocument = { uri = document.uri },
    position = position,
    context = { triggerKind = trigger },
  }, function(_, result)
    if state.asked ~= asked or not result or not server.client() then
      return
    end
    local line = documents.line(buf, at.row)
    local items = vim.tbl_map(function(item)
      local _, start = document:locate(item.range.start)
      return { id = item.command.arguments[1], line = line:sub(1, start) .. item.insertText }
    end, result.items)
    if trigger == automatic or #items == 0 then
      keep_shown_first(buf, at, items)
    end
    state.items, state.at = items, at
    M.render(buf)
    if #items == 0 then
      explain_silence(document, at, trigger)
    end
    if #items == 0 and otherwise then
      otherwise()
    elseif #items > 0 and not vim.tbl_get(status.latest, document, "chat") then
      status.fetch(document)
    end
  end)
end

---@param document predict-lsp.Document
---@param trigger integer
---@param only_below? boolean
local function request_in_prompt(document, trigger, only_below)
  local state = state_of(document.buf)
  local asked = state.asked
  status.fetch(document, function(now)
    if state.asked ~= asked or not now.prompt then
      return
    end
    local at = spot.in_prompt(document, now.prompt)
    if not only_below or at.row == api.nvim_buf_line_count(document.buf) then
      request(document, at, trigger)
    end
  end)
end

---Redraws, and asks the server unless it has been asked about this very text and place.
---@param buf integer
---@param by_hand? boolean
function M.refresh(buf, by_hand)
  local document = documents.attached[buf]
  local ready = document and document:sync()
  M.render(buf)
  local win = ready and ghost.window(buf)
  if not document or not win then
    return
  end
  if not status.latest[document] then
    status.fetch(document)
  end
  local state, cursor, inserting = state_of(buf), spot.cursor(win), spot.inserting(buf)
  local last_text = spot.last_text_row(buf)
  local question = inserting and cursor or { row = math.max(cursor.row, last_text - 1) }
  local dismissed = state.dismissed_at == api.nvim_buf_get_changedtick(buf)
  if not by_hand and (dismissed or vim.deep_equal(question, state.asked)) then
    return
  end
  state.asked = question

  local trigger = by_hand and invoked or automatic
  if inserting then
    request(document, cursor, trigger, function()
      if state.announced and cursor.row == last_text then
        request_in_prompt(document, trigger, true)
      end
    end)
  elseif cursor.row > last_text then
    request(document, spot.end_of(buf, cursor.row), trigger)
  elseif cursor.row == last_text or state.announced or by_hand then
    -- Merely reading an old chat asks nothing, since a request at the prompt may call a model.
    request_in_prompt(document, trigger)
  end
end

---Asks again soon. Safe while text is locked.
---@param buf integer
---@param row? integer the one row that changed; what is shown may still fit if it is the prompt's
function M.changed(buf, row)
  local state = state_of(buf)
  state.asked, state.silent_row = nil, nil
  if not (state.at and row == state.at.row) then
    state.items = {}
  end
  if not state.scheduled then
    state.scheduled = true
    vim.schedule(function()
      state.scheduled = false
      M.refresh(buf)
      if not documents.attached[buf] then
        states[buf] = nil
      end
    end)
  end
end

---@param buf integer
---@param prediction? {id: string, ahead: predict-lsp.Ahead?} nil when the last one no longer holds
function M.announce(buf, prediction)
  local state = state_of(buf)
  if not prediction then
    state.last_shown, state.dismissed_at = nil, nil
  end
  state.announced = prediction
  M.changed(buf, prediction and state.at and state.at.row)
end

---@param buf integer
function M.next(buf)
  local state = state_of(buf)
  -- An alternative that the typed text has left behind is skipped.
  for _ = 1, #state.items do
    table.insert(state.items, table.remove(state.items, 1))
    if M.current(buf) then
      break
    end
  end
end

---Shows nothing more until the text or the conversation changes.
---@param buf integer
function M.dismiss(buf)
  local state = state_of(buf)
  state.items, state.asked, state.dismissed_at = {}, nil, api.nvim_buf_get_changedtick(buf)
end

return M
