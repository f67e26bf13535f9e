-- Lends the server an adapter of CodeCompanion's, with the credentials that it already has.
local M = {}

---@class predict-lsp.Completion
---@field model string the name of an adapter, or "auto" for the one that chats use
---@field messages {role: string, content: string}[]

---@param model string
---@return table background CodeCompanion's way to ask outside a chat
local function background_for(model)
  local adapter = require("codecompanion.config").interactions.chat.adapter
  -- The chat's own entry may also name a model, so it stands for the adapter of that name.
  if model ~= "auto" and model ~= (type(adapter) == "table" and adapter.name or adapter) then
    adapter = model
  end
  local background = require("codecompanion.interactions.background").new({ adapter = adapter })
  return background or error("only an HTTP adapter can be lent, and not an agent", 0)
end

---@return string? name of the adapter that CodeCompanion's chats use, if it can be lent
function M.adapter()
  local found, name = pcall(function()
    local adapter = require("codecompanion.config").interactions.chat.adapter
    return background_for("auto") and type(adapter) == "table" and adapter.name or adapter
  end)
  return found and type(name) == "string" and name or nil
end

---@param params predict-lsp.Completion
---@param done fun(text: string?, failure: string?)
local function ask(params, done)
  background_for(params.model):ask(params.messages, {
    silent = true,
    on_done = function(result)
      done(vim.tbl_get(result or {}, "output", "content") or "")
    end,
    on_error = function(failure)
      done(nil, type(failure) == "table" and failure.message or tostring(failure))
    end,
  })
end

---Answers predict/complete, which the server sends only after both opt-ins. Neovim runs it in a coroutine.
---@async
---@param params predict-lsp.Completion
---@return {text: string}?, lsp.ResponseError?
function M.complete(_, params)
  local request, answered = coroutine.running(), false
  local done = vim.schedule_wrap(function(text, failure)
    if not answered then
      answered = true
      coroutine.resume(request, text, failure)
    end
  end)
  local started, cause = pcall(ask, params, done)
  if not started then
    done(nil, tostring(cause):match("[^\n]*"))
  end
  local text, failure = coroutine.yield()
  if not text then
    return nil, vim.lsp.rpc.rpc_response_error(vim.lsp.protocol.ErrorCodes.InternalError, "CodeCompanion: " .. failure)
  end
  return { text = text }
end

return M
