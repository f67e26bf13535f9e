-- The options given to setup(), and how the server's settings reach it.
local kept = require("predict-lsp.kept")

local M = {}

---@alias predict-lsp.Action "accept"|"accept_at_end"|"accept_word"|"next"|"dismiss"|"follow_ups"

---@class predict-lsp.Config
---@field cmd string[] the server and its arguments
---@field settings table<string, any> the server's settings, under their names in config.toml
---@field keys table<predict-lsp.Action, string|string[]|false> mapped only in chats, and most only while ghost text shows
---@field filetypes table<string, boolean> true also attaches a filetype, false never does
---@field files string[] globs for more files to attach, matched against the name and the path
---@field hint boolean name the keys until they have been used, and mention set-up once

---@class (partial) predict-lsp.Options: predict-lsp.Config

---@type predict-lsp.Config
local defaults = {
  cmd = { "predict-lsp" },
  settings = {},
  keys = {
    accept = "<Tab>",
    accept_at_end = "<Right>",
    accept_word = { "<C-Right>", "<M-Right>" },
    next = "<M-]>",
    dismiss = "<C-]>",
    follow_ups = "<M-\\>",
  },
  filetypes = {},
  files = {},
  hint = true,
}

-- The server takes every other setting only from the user's own files and the environment.
local editor_keys = { "enabled", "incognito", "eagerness", "on_empty", "while_typing", "grounding", "wait_ms" }

M.options = defaults
M.is_set_up = false

---@param given table<string, any>
---@param known table<string, any>
---@param what string
local function refuse_unknown(given, known, what)
  for name in pairs(given) do
    if known[name] == nil then
      local names = vim.fn.sort(vim.tbl_keys(known))
      error(("predict-lsp: unknown %s %q; use one of %s"):format(what, name, table.concat(names, ", ")), 0)
    end
  end
end

---@param value any
---@return boolean
local function is_string_list(value)
  return vim.islist(value) and vim.iter(value):all(function(entry)
    return type(entry) == "string"
  end)
end

---@param given? predict-lsp.Options
function M.set(given)
  vim.validate("options", given, "table", true)
  given = given or {}
  refuse_unknown(given, defaults, "option")
  for name, value in pairs(given) do
    vim.validate(name, value, type(defaults[name]))
  end
  refuse_unknown(given.keys or {}, defaults.keys, "action")

  local options = vim.deepcopy(vim.tbl_extend("force", defaults, given))
  options.keys = vim.tbl_extend("force", defaults.keys, options.keys)
  vim.validate("cmd", options.cmd, function(cmd)
    return is_string_list(cmd) and #cmd > 0
  end, 'a list such as { "predict-lsp" }')
  vim.validate("files", options.files, is_string_list, "a list of globs")
  vim.validate("filetypes", options.filetypes, function(filetypes)
    return filetypes[1] == nil
  end, "a map such as { text = true }")
  for action, keys in pairs(options.keys) do
    vim.validate("keys." .. action, keys, function()
      return keys == false or type(keys) == "string" or is_string_list(keys)
    end, "a key, a list of keys or false")
  end
  options.cmd[1] = vim.fs.normalize(options.cmd[1])
  M.options, M.is_set_up = options, true
end

---@param action predict-lsp.Action
---@return string[]
function M.keys(action)
  local keys = M.options.keys[action]
  if type(keys) == "string" then
    return { keys }
  end
  return keys or {}
end

---@return table<string, any>
function M.editor_settings()
  local settings = vim.empty_dict()
  for _, key in ipairs(editor_keys) do
    settings[key] = M.options.settings[key]
  end
  return settings
end

---@return table<string, string> environment for the settings given to setup()
function M.own_environment()
  local environment = vim.empty_dict()
  for key, value in pairs(M.options.settings) do
    -- An empty table could be a list or a map, and either way it is the default.
    if not vim.list_contains(editor_keys, key) and not vim.deep_equal(value, {}) then
      environment["PREDICT_LSP_" .. key:upper()] = type(value) == "string" and value or vim.json.encode(value)
    end
  end
  return environment
end

---@return table<string, string> environment the same, and the adapter that the user agreed to lend
function M.environment()
  local environment, lent = M.own_environment(), kept.get("lend")
  if lent ~= "" and not M.options.settings.model then
    environment.PREDICT_LSP_PROVIDER, environment.PREDICT_LSP_MODEL = "editor", lent
    environment.PREDICT_LSP_ALLOW_REMOTE = "true"
  end
  return environment
end

return M
