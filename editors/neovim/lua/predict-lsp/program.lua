-- Runs the predict-lsp program's own commands.
local config = require("predict-lsp.config")
local server = require("predict-lsp.server")

local api = vim.api

local M = {}

---@param arguments string[]
---@return string[] cmd without the flag that makes it a server
function M.command(arguments)
  local cmd = vim.tbl_filter(function(argument)
    return argument ~= "--stdio"
  end, config.options.cmd)
  for _, argument in ipairs(arguments) do
    table.insert(cmd, vim.startswith(argument, "~") and vim.fs.normalize(argument) or argument)
  end
  return cmd
end

---@param arguments string[]
---@param env table<string, string>
---@param ended? fun(code: integer)
function M.in_terminal(arguments, env, ended)
  local cmd = M.command(arguments)
  if vim.fn.executable(cmd[1]) == 0 then
    server.warn(("cannot run %q. See :checkhealth predict-lsp"):format(cmd[1]))
    return
  end
  api.nvim_open_win(api.nvim_create_buf(false, true), true, { split = "below", win = -1 })
  vim.fn.jobstart(cmd, {
    term = true,
    env = env,
    on_exit = ended and vim.schedule_wrap(function(_, code)
      ended(code)
    end),
  })
  vim.cmd.startinsert()
end

---Calls `unset` if a setting is empty in the user's files and in the options given to setup().
---@param key string
---@param unset fun()
function M.if_unset(key, unset)
  local options = { cwd = vim.fn.getcwd(), env = config.own_environment(), text = true }
  vim.system(M.command({ "config", "get", key }), options, function(result)
    if result.code == 0 and vim.trim(result.stdout or "") == "" then
      vim.schedule(unset)
    end
  end)
end

return M
