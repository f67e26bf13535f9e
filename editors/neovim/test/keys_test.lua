local Editor = require("support.editor")
local guess, same = Editor.guess, Editor.same

return function(test)
  test("typing and an immediate Tab give the suggestion once", function(editor)
    editor:at_prompt()
    editor:press("bu<Tab>")
    editor:expect_last_line(guess)
  end)

  test("a key that differs and an immediate Tab insert none of it", function(editor)
    editor:at_prompt()
    editor:press("x<Tab>y")
    editor:expect_last_line("x\ty")
  end)

  test("entering Insert mode and an immediate Tab accept what Normal mode showed", function(editor)
    editor:at_prompt()
    editor:press("<Esc>")
    editor:settle()
    same(guess, editor:ghost())
    editor:press("ib<Tab>!")
    editor:expect_last_line(guess .. "!")
  end)

  test("Right accepts at the end of the prompt and moves the cursor elsewhere", function(editor)
    editor:at_prompt()
    editor:press("build<Esc>0")
    editor:expect_ghost(guess:sub(6))
    editor:press("<Right>")
    editor:expect({ 2, "build" }, "return { vim.fn.col('.'), vim.fn.getline('.') }")
    editor:press("A<Right>")
    editor:expect_last_line(guess)
  end)

  test("a word at a time", function(editor)
    editor:at_prompt()
    editor:press("<C-Right>")
    editor:expect_last_line("build")
    editor:press("<M-Right>")
    editor:expect_last_line("build the")
    editor:expect_ghost(" cache only once")
  end)

  for reply, words in
    vim.spairs({
      ["请先运行全部单元测试"] = { "请先", "运行" },
      ["キャッシュを一度だけ作って"] = { "キャッシュ", "を", "一度" },
    })
  do
    test("a word at a time in " .. reply, function(editor)
      editor:setup_with_model(reply)
      editor:open("chat.md", { "## User", reply .. "？", "## Assistant", reply .. "。", "## User", reply:sub(1, 6) })
      editor:append({ "## Assistant", "OK.", "## User", "" })
      editor:press("Gi")
      editor:expect_ghost(reply)
      for count = 1, #words do
        editor:press("<C-Right>")
        editor:expect_last_line(table.concat(words, "", 1, count))
      end
    end)
  end

  test("Alt-] with nothing shown asks by hand, and stays in Insert mode", function(editor)
    editor:at_prompt()
    editor:press("zq")
    editor:expect_no_ghost()
    editor.model.reply = "zq is the queue to profile"
    editor:press("<M-]>")
    editor:expect_ghost(" is the queue to profile")
    same("i", editor:lua("return vim.fn.mode()"))
  end)

  test("Alt-] stays with its owner when nothing shows", function(editor)
    editor:command("inoremap <M-]> [owner]")
    editor:at_prompt()
    editor:press("#")
    editor:expect_no_ghost()
    editor:press("<M-]>")
    editor:expect_last_line("#[owner]")
  end)

  test("alternatives come round in turn", function(editor)
    editor:at_prompt(guess .. "\nshow me where it is rebuilt")
    editor:press("<M-]>")
    editor:expect_ghost("show me where it is rebuilt")
    editor:press("sh")
    editor:settle()
    editor:press("<Tab>")
    editor:expect_last_line("show me where it is rebuilt")
  end)

  test("a dismissed suggestion stays away", function(editor)
    editor:at_prompt()
    editor:press("<C-]>")
    editor:expect_no_ghost()
    editor:press("<Esc>i")
    editor:expect_no_ghost()
    editor:press("b<BS>")
    editor:settle()
    assert(editor:ghost() ~= guess, "it came back")
  end)

  test("Enter and Shift-Tab do not accept", function(editor)
    editor:command("inoremap <S-Tab> <Cmd>let g:shifted = 1<CR>")
    editor:at_prompt()
    editor:press("<S-Tab><CR>")
    editor:expect({ "## User", "", "", "" }, "return vim.fn.getline(9, '$')")
    same(1, editor:lua("return vim.g.shifted"))
  end)

  test("accepting is one undo step", function(editor)
    editor:at_prompt()
    editor:press("bu<Tab>, please<Esc>u")
    editor:expect_last_line(guess)
    editor:press("u")
    editor:expect_last_line("bu")
    editor:expect_ghost(guess:sub(3))
    editor:press("<Tab>")
    editor:expect_last_line(guess)
    editor:press("u")
    editor:expect_last_line("bu")
  end)

  test("dot repeats what was accepted, and registers are untouched", function(editor)
    editor:at_prompt()
    editor:lua([[vim.fn.setreg('"', "kept")]])
    editor:press("bu<Tab>!<Esc>2G.")
    editor:expect(guess .. "!", "return vim.fn.getline(2)")
    same("kept", editor:lua([[return vim.fn.getreg('"')]]))
  end)

  test("textwidth, abbreviations and autopairs do not alter it", function(editor)
    local reply = "build the cache (all of it) only once"
    editor:at_prompt(reply)
    editor:command("setlocal textwidth=10 formatoptions+=t | iabbrev the THE")
    editor:command("inoremap ( ()<Left>")
    editor:press("<Tab>")
    editor:expect_last_line(reply)
  end)

  local owners = {
    ["a global mapping"] = "inoremap <Tab> [owner]",
    ["a buffer's expression"] = "inoremap <buffer> <expr> <Tab> '[own' . 'er]'",
    ["a buffer's Lua function"] = "lua vim.keymap.set('i', '<Tab>', function() vim.api.nvim_put({ '[owner]' }, 'c', false, true) end, { buffer = true })",
  }
  for owner, command in vim.spairs(owners) do
    test("Tab stays with " .. owner .. " when nothing shows", function(editor)
      editor:setup_with_model()
      editor:open_chat()
      editor:command(command)
      editor:lua([[
        function tab_owner()
          local found = vim.fn.maparg("<Tab>", "i", false, true)
          return { found.rhs, tostring(found.callback), found.expr, found.buffer, found.noremap }
        end
      ]])
      local before = editor:lua("return vim.inspect(tab_owner())")
      editor:press("Gi")
      editor:expect_ghost(guess)
      editor:press("#<Tab>")
      editor:expect_last_line("#[owner]")
      editor:press("<C-u>")
      editor:expect_ghost(guess)
      editor:press("<Tab><Left>")
      editor:expect_last_line(guess)
      editor:expect_no_ghost()
      same(before, editor:lua("return vim.inspect(tab_owner())"))
    end)
  end

  test("a plugin that maps over Tab and falls back to it loses nothing", function(editor)
    editor:command([[imap <expr> <Tab> getline('.') == '#' ? '[owner]' : '<Tab>']])
    editor:at_prompt()
    editor:lua([[
      local fallback = vim.fn.maparg("<Tab>", "i", false, true).callback
      vim.keymap.set("i", "<Tab>", function() fallback() end, { buffer = true })
    ]])
    editor:press("#<Tab>")
    editor:expect_last_line("#[owner]")
    editor:expect_no_ghost()
    editor:press("<Tab>")
    editor:expect_last_line("#[owner]\t")
    editor:press("<C-u>")
    editor:expect_ghost(guess)
    editor:press("<Tab>")
    editor:expect_last_line(guess)
  end)

  test("nor does one that maps over Tab each time Insert mode starts, as nvim-cmp does", function(editor)
    editor:command("inoremap <Tab> [owner]")
    editor:at_prompt()
    for _ = 1, 3 do
      editor:lua([[
        local fallback = vim.fn.maparg("<Tab>", "i", false, true).callback
        vim.keymap.set("i", "<Tab>", function() fallback() end, { buffer = true })
      ]])
      editor:press("<Esc>i")
      editor:settle()
    end
    editor:press("#<Tab>")
    editor:expect_last_line("#[owner]")
  end)

  test("an open completion menu keeps Tab", function(editor)
    editor:command([[inoremap <expr> <Tab> pumvisible() ? '<C-n>' : '<Tab>']])
    editor:command("set completeopt=menuone,noselect")
    editor:at_prompt()
    editor:lua("vim.fn.complete(1, { 'from the menu' })")
    editor:expect_no_ghost()
    editor:press("<Tab>")
    editor:expect_last_line("from the menu")
    editor:press("<C-e>")
    editor:expect_ghost(guess)
  end)

  test("an active snippet keeps Tab", function(editor)
    editor:at_prompt()
    editor:lua("vim.snippet.expand('build $1$2')")
    editor:expect_no_ghost()
    editor:press("<Tab>")
    editor:expect_last_line("build ")
  end)

  test("<Plug> mappings work with the default keys off", function(editor)
    editor:command("imap <C-j> <Plug>(predict-lsp-accept-word)")
    editor:command("imap <C-l> <Plug>(predict-lsp-accept)")
    editor:at_prompt(guess, { keys = { accept = false } })
    same(nil, editor:lua("return vim.fn.maparg('<Tab>', 'i'):find('predict')"))
    editor:press("<C-j>")
    editor:expect_last_line("build")
    editor:press("<C-l>")
    editor:expect_last_line(guess)
  end)

  test("accept() can be called from an expression mapping", function(editor)
    editor:lua([[
      vim.keymap.set("i", "<C-l>", function() return require("predict-lsp").accept() and "" or "[none]" end, { expr = true })
    ]])
    editor:at_prompt()
    same(guess, editor:lua("return require('predict-lsp').suggestion()"))
    editor:press("<C-l>#<C-l>")
    editor:expect_last_line(guess .. "#[none]")
  end)
end
