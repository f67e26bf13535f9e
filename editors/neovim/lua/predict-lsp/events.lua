-- Connects what happens in the editor and in the server to the rest of the plugin.
local attach = require("predict-lsp.attach")
local documents = require("predict-lsp.document")
local edit = require("predict-lsp.edit")
local keys = require("predict-lsp.keys")
local lend = require("predict-lsp.lend")
local menus = require("predict-lsp.menus")
local offers = require("predict-lsp.offers")
local server = require("predict-lsp.server")
local status = require("predict-lsp.status")
local suggestion = require("predict-lsp.suggestion")

local api = vim.api

local M = {}

---@param name string the User autocommand that passes the event on
---@param react? fun(buf: integer, event: table)
---@return lsp.Handler
local function server_event(name, react)
  return function(_, event)
    local document = documents.find(event.uri)
    if not document then
      return
    end
    if react then
      react(document.buf, event)
      status.fetch(document)
    end
    event.buf = document.buf
    api.nvim_exec_autocmds("User", { pattern = name, data = event, modeline = false })
  end
end

local function refresh_all()
  for buf in pairs(documents.attached) do
    suggestion.refresh(buf)
  end
end

local function listen_to_server()
  server.listen({
    ready = refresh_all,
    gone = function()
      for buf, document in pairs(documents.attached) do
        document:close()
        suggestion.announce(buf, nil)
      end
    end,
    handlers = {
      ["predict/prediction"] = server_event("PredictLspPrediction", suggestion.announce),
      ["predict/clear"] = server_event("PredictLspClear", function(buf)
        suggestion.announce(buf, nil)
      end),
      ["predict/outcome"] = server_event("PredictLspOutcome"),
      ["workspace/applyEdit"] = edit.apply,
      ["predict/complete"] = lend.complete,
    },
  })
end

local function define_highlights()
  api.nvim_set_hl(0, "PredictLspGhost", { link = "Comment", default = true })
  api.nvim_set_hl(0, "PredictLspNote", { link = "NonText", default = true })
end

local function listen_to_editor()
  local group = api.nvim_create_augroup("predict-lsp", {})
  ---@param events string|string[]
  ---@param callback fun(buf: integer)
  ---@param pattern? string[]
  local function on(events, callback, pattern)
    api.nvim_create_autocmd(events, {
      group = group,
      pattern = pattern,
      callback = function(event)
        callback(event.buf ~= 0 and event.buf or api.nvim_get_current_buf())
      end,
    })
  end

  -- Chat plugins set a buffer's name, type and text one after another, so look once they are done.
  local consider = vim.schedule_wrap(function(buf)
    attach.consider(buf)
    suggestion.refresh(buf)
  end)
  on({ "FileType", "BufEnter", "BufWinEnter", "BufFilePost", "BufReadPost", "BufWritePost", "InsertEnter" }, consider)
  on("OptionSet", consider, { "buftype", "modifiable" })
  on("BufUnload", attach.forget)

  on({ "TextChangedI", "TextChangedP", "CursorMovedI", "CursorMoved", "ModeChanged" }, suggestion.refresh)
  on("BufLeave", keys.give_back)
  on({ "DirChanged", "WinResized", "TabEnter" }, vim.schedule_wrap(refresh_all))
  on("User", vim.schedule_wrap(refresh_all), { "CodeCompanionChat*", "AvanteViewBufferUpdated" })
  menus.watch(group, function()
    suggestion.render(api.nvim_get_current_buf())
  end)

  define_highlights()
  on("ColorScheme", define_highlights)
end

---@param buf integer
local function status_changed(buf)
  suggestion.render(buf)
  if status.is_on(buf) then
    offers.mention_once()
  end
end

function M.listen()
  documents.on_change = suggestion.changed
  status.on_change = status_changed
  listen_to_server()
  listen_to_editor()
end

return M
