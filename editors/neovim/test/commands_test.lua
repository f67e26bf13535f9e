local Editor = require("support.editor")
local guess, same = Editor.guess, Editor.same

local statusline = "return require('predict-lsp').statusline()"

-- Kills the server that this test's editor started.
local function crash(editor)
  local children = editor:lua("return vim.api.nvim_get_proc_children(vim.uv.os_getpid())")
  same(1, #children)
  vim.uv.kill(children[1], "sigkill")
  editor:expect(false, function()
    return vim.list_contains(editor:lua("return vim.api.nvim_get_proc_children(vim.uv.os_getpid())"), children[1])
  end)
end

local function health(editor)
  editor:command("checkhealth predict-lsp")
  editor:expect("checkhealth", "return vim.bo.filetype")
  return table.concat(editor:lines(), "\n")
end

return function(test)
  test("toggle and incognito show in the status line", function(editor)
    editor:at_prompt()
    editor:expect("predict: on", statusline)
    editor:command("PredictLsp toggle")
    editor:expect("predict: off", statusline)
    editor:expect_no_ghost()
    editor:command("PredictLsp status")
    editor:expect_notice("State: off\nNothing is showing: ")
    editor:command("PredictLsp toggle")
    editor:expect_ghost(guess)
    editor:command("PredictLsp incognito")
    editor:expect("predict: incognito", statusline)
  end)

  test("toggle says so when the user's own file keeps it off", function(editor)
    editor:write(editor.home .. "/.config/predict-lsp/config.toml", { "enabled = false" })
    editor:setup({ settings = { enabled = false } })
    editor:open_chat()
    editor:settle()
    editor:command("PredictLsp toggle")
    editor:expect_notice("off, since it is also set outside this editor")
  end)

  test("suggest asks the model to continue what is typed", function(editor)
    editor:at_prompt()
    editor.model.reply = "profile it with the largest input"
    editor:press("profile it<Cmd>PredictLsp suggest<CR>")
    editor:expect_ghost(" with the largest input")
  end)

  test("status blames the cursor when it is inside the prompt", function(editor)
    editor:at_prompt()
    editor:press("zq xv<Left><Left><Cmd>PredictLsp status<CR>")
    editor:expect_notice("The cursor is not at the end of a prompt.")
    editor:press("<End><Esc><Cmd>PredictLsp status<CR>")
    editor:expect_notice("No guess is likely enough yet.")
  end)

  test("stats runs in a terminal", function(editor)
    editor:setup({ cmd = { Editor.server, "--stdio" } })
    editor:command("autocmd TermClose * let g:exit_code = v:event.status")
    editor:command("PredictLsp stats --json")
    editor:expect(0, "return vim.g.exit_code")
    editor:expect(true, "return vim.fn.search('\"prompts\"', 'nw') > 0")
  end)

  test("subcommands complete, and mistakes are explained", function(editor)
    editor:setup()
    same({ "stats", "status" }, editor:lua("return vim.fn.getcompletion('PredictLsp st', 'cmdline')"))
    editor:command("PredictLsp nonsense")
    editor:expect_notice('no subcommand "nonsense"')
    editor:command("PredictLsp follow-ups")
    editor:expect_notice("this buffer is not a chat")
  end)

  test("a bad setting is named", function(editor)
    editor:lua([[vim.lsp.handlers["window/showMessage"] = function(_, params) vim.notify(params.message) end]])
    editor:setup({ settings = { samples = 99 } })
    editor:open_chat()
    editor:expect_notice("samples")
  end)

  test("a missing binary is reported once and Tab still works", function(editor)
    editor:setup({ cmd = { editor.home .. "/missing" } })
    editor:open_chat()
    editor:press("Gia<Tab>b<Esc>")
    editor:expect_last_line("a\tb")
    editor:expect_notice("cannot run")
    same(1, editor:lua("return #notices"))
    assert(health(editor):find("ERROR Cannot run"), "the health check missed it")
  end)

  test("a crashed server is restarted, but not for ever", function(editor)
    editor:at_prompt()
    editor:lua("os.time = function() return 0 end")
    for _ = 1, 2 do
      crash(editor)
      editor:settle()
      editor:expect_ghost(guess)
    end
    crash(editor)
    editor:expect_notice("keeps stopping")
    editor:expect_ghost("")
    same("predict: stopped", editor:lua(statusline))
    editor:command("PredictLsp restart")
    editor:expect_ghost(guess)
  end)

  test("the health check describes each chat", function(editor)
    editor:at_prompt()
    editor:press("<Esc>")
    local report = health(editor)
    assert(report:find("OK Buffer 1 [^\n]*chat.md") and report:find("stand%-in") and not report:find("ERROR"), report)
  end)

  test("the help file has current tags and covers every subcommand, key and function", function(editor)
    local help = vim.fn.readfile(Editor.plugin .. "/doc/predict-lsp.txt")
    editor:write("doc/predict-lsp.txt", help)
    editor:command("helptags doc")
    local tags = vim.fn.readfile(editor.project .. "/doc/tags")
    same(tags, vim.fn.readfile(Editor.plugin .. "/doc/tags"))
    editor:setup()
    local topics = editor:lua([[
      local topics = {}
      for _, name in ipairs(vim.fn.getcompletion("PredictLsp ", "cmdline")) do
        table.insert(topics, ":PredictLsp-" .. name)
      end
      for name in pairs(require("predict-lsp")) do
        table.insert(topics, "predict-lsp." .. name .. "()")
      end
      for _, mapping in ipairs(vim.api.nvim_get_keymap("i")) do
        table.insert(topics, mapping.lhs:match("^<Plug>%(predict%-lsp.*") or ":PredictLsp")
      end
      return topics
    ]])
    for _, topic in ipairs(topics) do
      assert(table.concat(tags, "\n"):find("*" .. topic .. "*", 1, true), "no help for " .. topic)
    end
  end)
end
