-- Names the keys until they have been used, across sessions.
local config = require("predict-lsp.config")
local kept = require("predict-lsp.kept")

local M = {}

-- Someone who has accepted this often has seen the other hint enough, whether or not they tried it.
local accepts_to_learn, accepts_to_give_up = 3, 10

---@return integer
local function accepts()
  return math.floor(tonumber(kept.get("hint")) or 0)
end

---@param action predict-lsp.Action
---@param purpose string
---@return string?
local function name_key(action, purpose)
  local key = config.keys(action)[1]
  return key and config.options.hint and key:gsub("^<(.+)>$", "%1") .. purpose or nil
end

---@return string?
function M.accept()
  return accepts() < accepts_to_learn and name_key("accept", " to accept") or nil
end

---@return string?
function M.follow_ups()
  local wanted = accepts() < accepts_to_give_up and kept.get("follow-ups") == ""
  return wanted and name_key("follow_ups", " for follow-ups") or nil
end

---@param may_store boolean
function M.accepted(may_store)
  if config.options.hint and accepts() < accepts_to_give_up then
    kept.set("hint", tostring(accepts() + 1), may_store)
  end
end

---@param may_store boolean
function M.followed_up(may_store)
  if M.follow_ups() then
    kept.set("follow-ups", "used", may_store)
  end
end

return M
