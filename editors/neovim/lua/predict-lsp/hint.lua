-- Names the accept key until it has been used a few times, across sessions.
local config = require("predict-lsp.config")

local M = {}

local enough_uses = 3
local path = vim.fs.joinpath(vim.fn.stdpath("state"), "predict-lsp-hint")
local uses = vim.fn.filereadable(path) == 1 and tonumber(vim.fn.readfile(path)[1]) or 0

---@return string?
function M.text()
  local key = config.keys("accept")[1]
  if key and config.options.hint and uses < enough_uses then
    return key:gsub("^<(.+)>$", "%1") .. " to accept"
  end
end

---@param may_store boolean
function M.used(may_store)
  if not M.text() then
    return
  end
  uses = uses + 1
  if may_store then
    -- If this fails, the hint comes back next time, which is not worth a message.
    pcall(vim.fn.writefile, { tostring(uses) }, path, "S")
  end
end

return M
