-- The one server process that all buffers share.
--
-- No buffer is attached to its client: Neovim gives all unnamed buffers one URI and loses track of renamed ones,
-- and LspAttach would put a user's keys for code over a chat plugin's. document.lua syncs the text instead.
local config = require("predict-lsp.config")

local M = {}

local max_crashes, crash_window_seconds = 3, 60

---@class predict-lsp.Listener
---@field ready fun() the server has started and knows no document
---@field gone fun()
---@field handlers table<string, lsp.Handler>

---@type predict-lsp.Listener
local listener
---@type vim.lsp.Client?
local client
---@type integer[]
local crashes = {}

---Why the server is not running and will not be started again unasked.
---@type string?
M.problem = nil

---@param message string
function M.tell(message)
  vim.notify("predict-lsp: " .. message)
end

---@param message string
function M.warn(message)
  vim.notify("predict-lsp: " .. message, vim.log.levels.WARN)
end

---@param problem string
local function give_up(problem)
  M.problem = problem
  M.warn(problem)
end

---@param client_id integer
local function exited(client_id)
  if not client or client.id ~= client_id or vim.v.exiting ~= vim.NIL then
    return
  end
  client = nil
  listener.gone()
  crashes = vim.tbl_filter(function(time)
    return os.time() - time < crash_window_seconds
  end, crashes)
  table.insert(crashes, os.time())
  if #crashes >= max_crashes then
    give_up("the server keeps stopping. See :PredictLsp log, then :PredictLsp restart")
  else
    M.start()
  end
end

---@param new predict-lsp.Listener
function M.listen(new)
  listener = new
end

---Starts the server unless it is running, or failed to.
function M.start()
  if client or M.problem or not config.is_set_up then
    return
  end
  local cmd = config.options.cmd
  if vim.fn.executable(cmd[1]) == 0 then
    return give_up(("cannot run %q. Put it on PATH or set `cmd`; see :help predict-lsp-install"):format(cmd[1]))
  end
  local id = vim.lsp.start({
    name = "predict-lsp",
    cmd = cmd,
    cmd_env = config.environment(),
    root_dir = vim.fn.getcwd(),
    init_options = config.editor_settings(),
    capabilities = { experimental = { predict = { events = true, model = true } } },
    handlers = listener.handlers,
    exit_timeout = 2000,
    before_init = function(params)
      params.locale = vim.v.lang:match("^%l%l%l?%f[%L]")
    end,
    on_init = vim.schedule_wrap(listener.ready),
    on_exit = vim.schedule_wrap(function(_, _, client_id)
      exited(client_id)
    end),
  }, {
    attach = false,
    reuse_client = function()
      return false
    end,
  })
  client = id and vim.lsp.get_client_by_id(id) or nil
  if not client then
    give_up(("%q did not start. See :PredictLsp log"):format(cmd[1]))
  end
end

---Stops the server and forgets its failures.
function M.stop()
  local stopping = client
  client, crashes, M.problem = nil, {}, nil
  if stopping then
    stopping:stop()
    listener.gone()
  end
end

function M.restart()
  M.stop()
  M.start()
end

---@return vim.lsp.Client? client once it is ready for documents
function M.client()
  return client and client.initialized and not client:is_stopped() and client or nil
end

---@return "utf-8"|"utf-16"|"utf-32"
function M.encoding()
  return client and client.offset_encoding or "utf-16"
end

---@param method string
---@param params table
function M.notify(method, params)
  local ready = M.client()
  if ready then
    ready.rpc.notify(method, params)
  end
end

---The callback is not called for a request that the server cancels.
---@param method string
---@param params table
---@param callback fun(err: lsp.ResponseError?, result: any)
function M.request(method, params, callback)
  local ready = M.client()
  if ready then
    ready.rpc.request(method, params, callback)
  end
end

---A request that the user made by hand, so they hear of its failure.
---@param method string
---@param params table
---@param callback fun(result: any)
function M.ask(method, params, callback)
  if not M.client() then
    M.warn(M.problem or "the server is still starting")
    return
  end
  M.request(method, params, function(err, result)
    if err then
      M.warn(err.message)
    else
      callback(result)
    end
  end)
end

return M
