-- :PredictLsp and its subcommands.
local config = require("predict-lsp.config")
local documents = require("predict-lsp.document")
local draft = require("predict-lsp.draft")
local follow_ups = require("predict-lsp.follow_ups")
local offers = require("predict-lsp.offers")
local program = require("predict-lsp.program")
local server = require("predict-lsp.server")
local spot = require("predict-lsp.spot")
local status = require("predict-lsp.status")
local suggestion = require("predict-lsp.suggestion")

local api = vim.api

local M = {}

---@alias predict-lsp.Subcommand fun(arguments: string[])

---@return predict-lsp.Document?
local function current_document()
  return documents.attached[vim.b.predict_lsp_chat or api.nvim_get_current_buf()]
end

---@param run fun(document: predict-lsp.Document, arguments: string[])
---@return predict-lsp.Subcommand
local function in_chat(run)
  return function(arguments)
    local document = current_document()
    if not document then
      server.warn("this buffer is not a chat. See :help predict-lsp-buffers")
    elseif not document:sync() then
      server.warn(server.problem or "the server is still starting")
    else
      run(document, arguments)
    end
  end
end

---@param key "enabled"|"incognito"
---@param default boolean
---@return predict-lsp.Subcommand
local function switch(key, default)
  return function()
    -- What is in the buffers now was written under the old setting.
    for _, document in pairs(documents.attached) do
      document:sync()
    end
    local settings = config.options.settings
    settings[key] = not vim.F.if_nil(settings[key], default)
    server.notify("workspace/didChangeConfiguration", { settings = { ["predict-lsp"] = config.editor_settings() } })
    for buf, document in pairs(documents.attached) do
      suggestion.announce(buf, nil)
      status.fetch(document)
    end
    local asked = settings.enabled == false and "off" or settings.incognito and "incognito" or "on"
    if not server.client() then
      return server.tell(asked)
    end
    local document = current_document()
    server.ask("predict/status", document and { uri = document.uri } or vim.empty_dict(), function(now)
      server.tell(now.state == asked and asked or now.state .. ", since it is also set outside this editor")
    end)
  end
end

---Runs one of the binary's own commands in a terminal, with the server's environment.
---@param name string
---@return predict-lsp.Subcommand
local function in_terminal(name)
  return function(arguments)
    program.in_terminal({ name, unpack(arguments) }, config.environment())
  end
end

---@type table<string, predict-lsp.Subcommand>
M.subcommands = {
  status = function()
    local document = current_document()
    if document then
      document:sync()
    elseif not server.client() then
      return server.tell(server.problem or "this buffer is not a chat, and the server starts with the first one")
    end
    local params = document and { uri = document.uri } or vim.empty_dict()
    if document and document.buf == api.nvim_get_current_buf() and not suggestion.current(document.buf) then
      local at = spot.typing_place()
      params.position = document:position(at.row, at.col)
    end
    server.ask("predict/status", params, function(now)
      now.message = document and now.message or not document and "this buffer is not a chat" or nil
      server.tell(table.concat(status.report(now), "\n"))
    end)
  end,
  toggle = switch("enabled", true),
  incognito = switch("incognito", false),
  suggest = in_chat(function(document)
    suggestion.refresh(document.buf, true)
  end),
  ["follow-ups"] = in_chat(function(document, words)
    follow_ups.pick(document, words[1] and table.concat(words, " "))
  end),
  draft = in_chat(draft.start),
  preview = in_chat(draft.preview),
  apply = in_chat(draft.apply),
  attach = function()
    require("predict-lsp").attach(0)
  end,
  detach = function()
    require("predict-lsp").detach(0)
  end,
  setup = offers.make,
  import = in_terminal("import"),
  stats = in_terminal("stats"),
  doctor = in_terminal("doctor"),
  log = function()
    vim.cmd.split({ vim.fn.fnameescape(vim.lsp.log.get_filename()), mods = { tab = vim.fn.tabpagenr() } })
    vim.cmd.normal({ "G", bang = true })
  end,
  restart = server.restart,
}

---@return string[]
local function names()
  return vim.fn.sort(vim.tbl_keys(M.subcommands))
end

function M.define()
  api.nvim_create_user_command("PredictLsp", function(command)
    local name = table.remove(command.fargs, 1) or "status"
    if M.subcommands[name] then
      M.subcommands[name](command.fargs)
    else
      server.warn(("no subcommand %q; use one of %s"):format(name, table.concat(names(), ", ")))
    end
  end, {
    nargs = "*",
    desc = "Control next-prompt suggestions",
    complete = function(typed, line)
      local name = line:match("^%s*%S+%s+(%S+)%s")
      if name then
        return name == "import" and vim.fn.getcompletion(typed, "file") or {}
      end
      return vim.tbl_filter(function(candidate)
        return vim.startswith(candidate, typed)
      end, names())
    end,
  })
end

return M
