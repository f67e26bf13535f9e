-- Ghost text for your next prompt. This module is the plugin's whole API; see :help predict-lsp-api.
local actions = require("predict-lsp.actions")
local attach = require("predict-lsp.attach")
local documents = require("predict-lsp.document")

local api = vim.api

local M = {}

---@param buf? integer
---@return integer
local function resolve(buf)
  vim.validate("buf", buf, "number", true)
  return (buf or 0) == 0 and api.nvim_get_current_buf() or buf --[[@as integer]]
end

local function define_keys()
  local subcommands = require("predict-lsp.commands").subcommands
  local plugs = {
    accept = actions.accept,
    ["accept-word"] = actions.accept_word,
    next = actions.next_or_suggest,
    dismiss = actions.dismiss,
    suggest = subcommands.suggest,
    ["follow-ups"] = subcommands["follow-ups"],
  }
  for name, run in pairs(plugs) do
    vim.keymap.set({ "i", "n" }, ("<Plug>(predict-lsp-%s)"):format(name), function()
      run({})
    end, { desc = "predict-lsp: " .. name })
  end
  local keys = require("predict-lsp.keys")
  keys.give_back()
  for action in pairs(require("predict-lsp.config").options.keys) do
    keys.actions[action] = actions[action]
  end
  keys.actions.next = actions.next_or_suggest
end

---Starts suggesting, in buffers that are already open too. Calling it again replaces the options.
---@param options? predict-lsp.Options
function M.setup(options)
  local server = require("predict-lsp.server")
  if vim.fn.has("nvim-0.12") == 0 then
    server.warn("needs Neovim 0.12 or later")
    return
  end
  require("predict-lsp.config").set(options)
  server.stop()
  require("predict-lsp.events").listen()
  require("predict-lsp.commands").define()
  define_keys()
  for _, buf in ipairs(api.nvim_list_bufs()) do
    attach.consider(buf)
    require("predict-lsp.suggestion").changed(buf)
  end
end

---Attaches a buffer, or updates its conversation. Fields left out keep their value.
---@param buf? integer 0 or nil for the current buffer
---@param conversation? predict-lsp.Conversation
function M.attach(buf, conversation)
  buf, conversation = resolve(buf), conversation or {}
  vim.validate("buf", buf, api.nvim_buf_is_loaded, "a loaded buffer")
  vim.validate("conversation", conversation, "table")
  for field, kind in pairs({ id = "string", transcript = "string", root = "string", host = "string" }) do
    vim.validate(field, conversation[field], kind, true)
  end
  vim.validate("busy", conversation.busy, "boolean", true)
  vim.validate("incognito", conversation.incognito, "boolean", true)
  vim.validate("commands", conversation.commands, vim.islist, true, "a list")
  vim.validate("turns", conversation.turns, vim.islist, true, "a list")
  for index, turn in ipairs(conversation.turns or {}) do
    vim.validate(("turns[%d]"):format(index), turn, function()
      return type(turn) == "table"
        and (turn.role == "user" or turn.role == "assistant")
        and type(turn.content) == "string"
    end, '{ role = "user" or "assistant", content = a string }')
  end
  attach.by_hand(buf, conversation)
end

---Stops suggesting in a buffer until it is attached by hand or loaded again.
---@param buf? integer
function M.detach(buf)
  attach.release(resolve(buf))
end

---@return string? text the ghost text on screen in the current window
function M.suggestion()
  local ghost = actions.on_screen()
  return ghost and ghost.text
end

M.accept = actions.accept
M.accept_word = actions.accept_word
M.next = actions.next
M.dismiss = actions.dismiss

---For a chat plugin about to send a prompt: applies the draft if it was made for that prompt.
---@param buf integer
---@param prompt string
---@param callback fun(messages: table[]?) gets the prepared turn, or nil when the prompt should be sent as usual
function M.hand_over(buf, prompt, callback)
  vim.validate("prompt", prompt, "string")
  vim.validate("callback", callback, "function")
  local document = documents.attached[resolve(buf)]
  if document and document:sync() then
    require("predict-lsp.draft").hand_over(document, prompt, callback)
  else
    callback(nil)
  end
end

---@param buf? integer
---@return string text such as "predict: on" or "predict: files ready"; empty outside chats
function M.statusline(buf)
  -- lualine passes its component as the first argument.
  return require("predict-lsp.status").line(resolve(type(buf) == "number" and buf or 0))
end

return M
