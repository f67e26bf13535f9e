-- Completion menus and snippets come first: ghost text hides while one is active, and Tab is theirs.
local M = {}

---@param plugin string
---@param name string
---@param ... any
---@return boolean
local function plugin_says(plugin, name, ...)
  local loaded = package.loaded[plugin]
  return type(loaded) == "table" and loaded[name] ~= nil and loaded[name](...) and true or false
end

---@return boolean
function M.active()
  return vim.fn.pumvisible() == 1
    or vim.snippet.active({ direction = 1 })
    or plugin_says("cmp", "visible")
    or plugin_says("blink.cmp", "is_menu_visible")
    or plugin_says("luasnip", "locally_jumpable", 1)
    or (MiniSnippets ~= nil and MiniSnippets.session.get() ~= nil)
end

---@param group integer
---@param callback fun() called after a menu opens or closes
function M.watch(group, callback)
  local later = function()
    vim.schedule(callback)
  end
  vim.api.nvim_create_autocmd({ "CompleteChanged", "CompleteDone" }, { group = group, callback = later })
  vim.api.nvim_create_autocmd("User", {
    group = group,
    pattern = { "BlinkCmpMenuOpen", "BlinkCmpMenuClose" },
    callback = later,
  })
  -- nvim-cmp has no autocommand for this, and is often loaded only when Insert mode first starts.
  vim.api.nvim_create_autocmd("TextChangedI", {
    group = group,
    callback = function()
      local events = vim.tbl_get(package.loaded, "cmp", "event")
      if events then
        events:on("menu_opened", later)
        events:on("menu_closed", later)
        return true
      end
    end,
  })
end

return M
