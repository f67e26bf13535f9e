local Editor = require("support.editor")

return function(test)
  test("the documented set-up without the plugin shows and accepts ghost text", function(editor)
    local page = table.concat(vim.fn.readfile(Editor.plugin .. "/../../docs/other-editors.md"), "\n")
    local lines = page:match("```lua\n(.-)```")
    editor:command("set runtimepath&")
    editor:lua(lines)
    editor:lua("vim.lsp.config('predict-lsp', { cmd = { ... } })", Editor.server)
    editor:open(
      "chat.md",
      { "## User", "fix the parser", "## Assistant", "Fixed. Want me to add tests?", "## User", "" }
    )
    -- Neovim asks on entering Insert mode, and starts listening for that a moment after the client attaches.
    editor:expect(true, "return #vim.api.nvim_get_autocmds({ event = 'InsertEnter', buffer = 0 }) > 0")
    editor:press("Gi")
    local shown
    editor:expect(true, function()
      shown = vim.split(editor:screen(), "\n")[6]
      return shown ~= ""
    end)
    editor:press("<Tab>")
    editor:expect_last_line(shown)
  end)
end
