-- The few things that the plugin remembers across sessions. None is text from a chat.
local M = {}

local folder = vim.fn.stdpath("state")

---@param name string
---@return string
local function path_of(name)
  return vim.fs.joinpath(folder, "predict-lsp-" .. name)
end

---@type table<string, string>
local values = {}

---@param name string
---@return string value empty if there is none
function M.get(name)
  values[name] = values[name] or vim.fn.filereadable(path_of(name)) == 1 and vim.fn.readfile(path_of(name))[1] or ""
  return values[name]
end

---@param name string
---@param value string
---@param may_store boolean or else it lasts until Neovim exits
---@return boolean stored
function M.set(name, value, may_store)
  values[name] = value
  return may_store and pcall(vim.fn.writefile, { value }, path_of(name), "S")
end

return M
