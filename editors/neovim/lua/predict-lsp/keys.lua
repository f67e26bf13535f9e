-- Borrows keys while ghost text shows and gives them back when it goes, so that their owners need not know of us.
local config = require("predict-lsp.config")

local api = vim.api

local M = {}

---Each returns whether there was anything to act on.
---@type table<predict-lsp.Action, fun(): boolean>
M.actions = {}

---@class predict-lsp.Loan
---@field buf integer
---@field mode string
---@field showing boolean there was ghost text
---@field key string
---@field callback function ours
---@field owner table the mapping that had the key, as maparg() gives it; empty when there was none
---@field passing_on? boolean the owner is running on our behalf

---@type predict-lsp.Loan[]
local loans = {}

---@param key string
---@param mode string
---@return table
local function mapping(key, mode)
  return vim.fn.maparg(key, mode, false, true)
end

---@param loan predict-lsp.Loan
---@return boolean
local function is_on_top(loan)
  return mapping(loan.key, loan.mode).callback == loan.callback
end

function M.give_back()
  for _, loan in ipairs(loans) do
    if api.nvim_buf_is_valid(loan.buf) then
      api.nvim_buf_call(loan.buf, function()
        if is_on_top(loan) then
          api.nvim_buf_del_keymap(loan.buf, loan.mode, loan.key)
          if loan.owner.buffer == 1 then
            vim.fn.mapset(loan.mode, false, loan.owner)
          end
        end
      end)
    end
  end
  loans = {}
end

local owner_alias = "<Plug>(predict-lsp-key-owner)"

---Does what the key did before it was borrowed.
---@param loan predict-lsp.Loan
local function pass_on(loan)
  local keys, flags = loan.key, "in"
  if is_on_top(loan) then
    M.give_back()
    flags = "i"
  elseif next(loan.owner) and not loan.passing_on then
    -- A plugin has mapped over us and keeps us as its fallback, so the key itself would come straight back here.
    -- So would an owner that maps the key to itself, which passing_on catches.
    local alias = { lhs = owner_alias, lhsraw = vim.keycode(owner_alias), buffer = 1 }
    local owner = vim.tbl_extend("force", loan.owner, alias)
    owner.lhsrawalt = nil
    vim.fn.mapset(loan.mode, false, owner)
    keys, flags, loan.passing_on = owner_alias, "i", true
    vim.schedule(function()
      loan.passing_on = false
    end)
  end
  api.nvim_feedkeys(vim.keycode(keys), flags, false)
end

-- These mean something with no ghost text too, and unmapped they would leave Insert mode, as Alt does.
local standing = { next = true, follow_ups = true }

---Takes the keys in the current buffer. With no ghost text, that is only the standing ones which nobody else has.
---@param mode "i"|"n"
---@param showing boolean
function M.borrow(mode, showing)
  local buf, last = api.nvim_get_current_buf(), loans[1]
  if last and last.buf == buf and last.mode == mode and last.showing == showing and vim.iter(loans):all(is_on_top) then
    return
  end
  M.give_back()
  for action, run in pairs(M.actions) do
    for _, key in ipairs(config.keys(action)) do
      local loan = { buf = buf, mode = mode, showing = showing, key = key, owner = mapping(key, mode) }
      loan.callback = function()
        if not run() then
          pass_on(loan)
        end
      end
      if showing or standing[action] and not next(loan.owner) then
        vim.keymap.set(mode, key, loan.callback, { buffer = buf, nowait = true, desc = "predict-lsp: " .. action })
        table.insert(loans, 1, loan)
      end
    end
  end
end

---@return integer? buf where keys are borrowed now
function M.borrowed_in()
  return loans[1] and loans[1].buf
end

return M
