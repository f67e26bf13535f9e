-- :PredictLsp setup: the program's own offers, and then the model that this editor can lend.
local config = require("predict-lsp.config")
local kept = require("predict-lsp.kept")
local lend = require("predict-lsp.lend")
local program = require("predict-lsp.program")
local server = require("predict-lsp.server")

local M = {}

local disclosure = "After each reply in any chat, its provider gets one request of at most 6 KB, at your cost: "
  .. "the last 8 messages, open to-dos, the names of modified files and a few of your prompts, with secrets removed."

---@param question string
---@param yes string
---@param adapter string to lend after a yes; empty for none
local function ask_to_lend(question, yes, adapter)
  vim.ui.select({ "No", yes }, { prompt = question, kind = "predict-lsp" }, function(choice)
    if choice ~= yes then
      return
    end
    if not kept.set("lend", adapter, true) then
      server.warn("that choice could not be saved, so it lasts until Neovim exits")
    end
    server.restart()
  end)
end

local function offer_to_lend()
  local lent, adapter = kept.get("lend"), lend.adapter()
  if lent ~= "" then
    ask_to_lend(("CodeCompanion's %s adapter is lent to predict-lsp. Stop?"):format(lent), "Stop lending it", "")
  elseif adapter then
    program.if_unset("model", function()
      ask_to_lend(("Predict with CodeCompanion's %s adapter? %s"):format(adapter, disclosure), "Lend it", adapter)
    end)
  end
end

---@param arguments string[]
function M.make(arguments)
  kept.set("offered", "yes", true)
  program.in_terminal({ "setup", unpack(arguments) }, config.own_environment(), function(code)
    server.restart()
    if code == 0 and #arguments == 0 then
      offer_to_lend()
    end
  end)
end

local mention = ":PredictLsp setup offers a typing model"

---Mentions the typing model in the first chat ever. It never asks for Enter, so a narrow screen leaves it for later.
function M.mention_once()
  if kept.get("offered") == "" and config.options.hint and #("predict-lsp: " .. mention) <= vim.v.echospace then
    kept.set("offered", "yes", true)
    program.if_unset("typing_model", function()
      server.tell(mention)
    end)
  end
end

return M
