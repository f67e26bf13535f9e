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
    editor:expect(1, "return #vim.lsp.get_clients({ bufnr = 0 })")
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
