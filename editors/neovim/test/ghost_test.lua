local Editor = require("support.editor")
local guess, same = Editor.guess, Editor.same

return function(test)
  test("a fresh install with no model answers an offer, in a buffer opened before setup", function(editor)
    editor:open(
      "chat.md",
      { "## User", "fix the parser", "## Assistant", "Fixed. Want me to add tests?", "## User", "" }
    )
    editor:setup()
    editor:press("Gi")
    local shown = editor:expect_some_ghost()
    editor:press(shown:sub(1, 1))
    editor:expect_ghost(shown:sub(2))
    editor:press("<Tab>")
    editor:expect_last_line(shown)
  end)

  test("a prompt sent several times is learnt and completed after a restart", function(editor)
    local habit = "rebase onto trunk and rerun everything"
    editor:setup()
    editor:open_chat()
    for round = 1, 4 do
      editor:settle()
      editor:press("Gi" .. habit .. "<Esc>")
      editor:expect_last_line(habit)
      editor:append({ "", "## Assistant", "", "Round " .. round .. " is done.", "", "## User", "", "" })
    end
    editor:expect(true, function()
      return editor:remembered_prompts() > 0
    end)
    editor:close()
    editor:launch()
    editor:setup()
    editor:open_chat()
    editor:press("Gi")
    editor:expect(true, function()
      editor:press("<C-u>rebase on")
      editor:settle()
      return editor:ghost() == habit:sub(10)
    end)
  end)

  test("it follows each key typed through it, and goes at the first that differs", function(editor)
    editor:at_prompt()
    for typed = 1, 8 do
      editor:press(guess:sub(typed, typed))
      editor:expect_ghost(guess:sub(typed + 1))
    end
    editor:press("#")
    editor:expect_no_ghost()
    editor:press("<BS>")
    editor:expect_ghost(guess:sub(9))
  end)

  test("it appears in Normal mode when a reply ends, with no key pressed", function(editor)
    editor:setup_with_model()
    editor:open_chat({})
    editor:expect_no_ghost()
    editor:append({ "## User", "", "" })
    editor:expect_ghost(guess)
    editor:press("<Tab>")
    editor:expect({ "## User", "", guess }, "return vim.fn.getline(9, '$')")
    same("n", editor:lua("return vim.fn.mode()"))
  end)

  test("it appears in a chat that is not the current window, and leaves the keys there alone", function(editor)
    editor:setup_with_model()
    editor:open_chat({})
    editor:command("vsplit main.go")
    editor:settle()
    editor:append({ "## User", "", "" }, 1)
    editor:expect_ghost(guess, 1)
    editor:press("i<Tab><Esc>")
    editor:expect_last_line("\t")
    editor:press("<C-w>p")
    editor:settle()
    editor:press("<Tab>")
    editor:expect_last_line(guess)
  end)

  test("under a header on the last line it takes a line of its own, scrolled into view", function(editor)
    editor:setup_with_model()
    editor:open_chat(vim.list_extend(vim.fn["repeat"]({ "More." }, 40), { "## User" }))
    editor:press("G")
    editor:expect_on_screen("## User\n" .. guess)
    editor:press("<Tab>")
    editor:expect({ "## User", guess }, "return vim.fn.getline(49, '$')")
  end)

  test("it follows a marker that shares the prompt's line", function(editor)
    editor:setup_with_model()
    editor:open("chat.md", { "User: why is the cache slow?", "Assistant: It is rebuilt on every call.", "User:" })
    editor:press("G")
    editor:expect_some_ghost()
    editor:press("<Tab>")
    editor:expect_last_line("User: " .. guess)
  end)

  test("opening a chat to read it calls no model", function(editor)
    editor:setup_with_model()
    editor:open_chat()
    editor:expect_no_ghost()
    same({}, editor.model.requests)
  end)

  test("nothing shows in an earlier turn, inside the prompt or in Replace mode", function(editor)
    editor:at_prompt()
    editor:press("<Esc>3GA")
    editor:expect_no_ghost()
    editor:press("<Esc>Gibuild")
    editor:expect_ghost(guess:sub(6))
    editor:press("<Left>")
    editor:expect_no_ghost()
    editor:press("<End><Insert>")
    editor:expect_no_ghost()
  end)

  test("it goes when a reply starts, and the next turn gets its own", function(editor)
    editor:at_prompt()
    editor:press("<Tab><Esc>")
    editor:expect_last_line(guess)
    editor.model.reply = "now measure how fast it is"
    editor:append({ "", "## Assistant", "", "" })
    editor:press("G")
    editor:expect_no_ghost()
    editor:append({ "It is built at start-up now.", "", "## User", "", "" })
    editor:expect_ghost("now measure how fast it is")
  end)

  test("a late answer from the model joins the alternatives", function(editor)
    editor:setup_with_model(guess, { settings = { wait_ms = 0 } })
    editor.model:hold()
    editor:open(
      "chat.md",
      { "## User", "fix the cache", "## Assistant", "Fixed. Want me to add tests?", "## User", "" }
    )
    editor:press("Gi")
    local first = editor:expect_some_ghost()
    editor:lua(
      [[vim.api.nvim_create_autocmd("User", { pattern = "PredictLspPrediction", command = "let g:late = 1" })]]
    )
    editor:expect_model_told("add tests")
    editor.model:release()
    editor:expect(1, "return vim.g.late")
    editor:settle()
    same(first, editor:ghost())
    editor:expect(guess, function()
      editor:press("<M-]>")
      return editor:ghost()
    end)
  end)

  for _, wrap in ipairs({ "wrap", "nowrap" }) do
    test("all of a long one is on screen in a narrow split with " .. wrap, function(editor)
      local long = "build the cache only once and keep it until the settings change"
      editor:setup_with_model(long, { hint = false })
      editor:open_chat()
      editor:command("vsplit | vertical resize 24 | setlocal " .. wrap .. " | wincmd p | enew | wincmd p")
      editor:press("Gibuild ")
      editor:expect_ghost(long:sub(7))
      local rows = editor:screen():gsub("│[^\n]*", ""):gsub("%s", "")
      assert(rows:find((long:gsub(" ", "")), 1, true), rows)
    end)
  end

  test("wide and combining characters keep their place", function(editor)
    local reply = "缓存 🎉 的 café 只构建一次"
    editor:setup_with_model(reply)
    editor:open(
      "chat.md",
      { "## User", "缓存为什么这么慢？", "## Assistant", "每次调用都会重新构建。", "## User", "" }
    )
    editor:press("Gi")
    editor:expect_ghost(reply)
    editor:press("缓存 🎉")
    editor:expect_ghost(" 的 café 只构建一次")
    editor:press("<C-Right><C-Right>")
    editor:expect_last_line("缓存 🎉 的 café")
    editor:press("<Tab>")
    editor:expect_last_line(reply)
  end)

  test("the hint names the accept key until it has been used three times, across restarts", function(editor)
    editor:at_prompt(guess, { keys = { accept = "<C-l>" } })
    for _ = 1, 3 do
      editor:expect_on_screen("only once")
      editor:expect_on_screen("C-l to accept")
      editor:press("<C-l>")
      editor:expect_last_line(guess)
      editor:press("<C-w><C-w>")
      editor:expect_ghost("only once")
    end
    editor:close()
    editor:launch()
    editor:at_prompt()
    same(nil, editor:screen():find("to accept"))
  end)
end
