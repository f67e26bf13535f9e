-- The list of next steps for a chat, or of starters for an empty one.
local hint = require("predict-lsp.hint")
local prompt = require("predict-lsp.prompt")
local server = require("predict-lsp.server")
local status = require("predict-lsp.status")

local M = {}

---@class predict-lsp.FollowUp
---@field text string
---@field category? string

---@param document predict-lsp.Document
---@param filter? string
function M.pick(document, filter)
  hint.followed_up(status.is_on(document.buf))
  server.ask("predict/followUps", { uri = document.uri, filter = filter }, function(result)
    local items = type(result.items) == "table" and result.items or {} ---@type predict-lsp.FollowUp[]
    if result.starters and not filter and type(result.topics) == "table" then
      for _, topic in ipairs(result.topics) do
        table.insert(items, { text = topic, category = "topic" })
      end
    end
    if #items == 0 then
      local unmatched = filter and result.source and ("no follow-up matches %q"):format(filter)
      return server.tell(unmatched or result.message or "no follow-ups here")
    end
    vim.ui.select(items, {
      prompt = result.starters and "Start with" or "Follow up with",
      kind = "predict-lsp",
      format_item = function(item)
        return (item.category or "") == "" and item.text or ("%s  [%s]"):format(item.text, item.category)
      end,
    }, function(item)
      if item then
        prompt.fill(document, item.text)
      end
    end)
  end)
end

return M
