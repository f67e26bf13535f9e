-- :checkhealth predict-lsp
local config = require("predict-lsp.config")
local documents = require("predict-lsp.document")
local program = require("predict-lsp.program")
local server = require("predict-lsp.server")
local status = require("predict-lsp.status")

local health = vim.health

local M = {}

local patience_ms = 10000

---@return boolean
local function check_binary()
  local cmd = program.command({ "--version" })
  if vim.fn.executable(cmd[1]) == 0 then
    health.error(("Cannot run %q"):format(cmd[1]), {
      "Build it in a clone: go build -o predict-lsp ./cmd/predict-lsp",
      "Put it on PATH, or give its path as `cmd` in setup()",
    })
    return false
  end
  local path = vim.fn.exepath(cmd[1])
  local ran, result = pcall(function()
    return vim.system(cmd, { text = true }):wait(patience_ms)
  end)
  if not ran or result.code ~= 0 then
    health.error(("%s --version failed: %s"):format(path, ran and result.stderr or result))
    return false
  end
  health.ok(("%s (%s)"):format(vim.trim(result.stdout), path))
  return true
end

---@param document predict-lsp.Document
local function check_document(document)
  local answer ---@type predict-lsp.Status?
  document:sync()
  status.fetch(document, function(now)
    answer = now
  end)
  vim.wait(patience_ms, function()
    return answer ~= nil
  end)
  local name = ("Buffer %d %s (%s)"):format(document.buf, vim.fn.bufname(document.buf), document.source.kind)
  if not answer then
    health.error(name .. ": the server does not answer", "See :PredictLsp log")
  elseif answer.chat then
    health.ok(name .. "\n" .. table.concat(status.report(answer), "\n"))
  else
    health.info(name .. " is not a chat")
  end
end

function M.check()
  health.start("predict-lsp")
  if vim.fn.has("nvim-0.12") == 0 then
    return health.error("Needs Neovim 0.12 or later")
  elseif not config.is_set_up then
    return health.error("setup() has not been called", 'Add require("predict-lsp").setup() to your config')
  elseif not check_binary() then
    return
  end
  server.start()
  vim.wait(patience_ms, function()
    return server.client() ~= nil or server.problem ~= nil
  end)
  if not server.client() then
    return health.error(server.problem or "The server does not answer", "See :PredictLsp log")
  end
  health.ok("The server is running")

  health.start("Buffers")
  if not next(documents.attached) then
    health.info("None is attached. Open a chat; see :help predict-lsp-buffers")
  end
  for _, document in vim.spairs(documents.attached) do
    check_document(document)
  end
end

return M
