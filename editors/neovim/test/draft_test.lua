local Editor = require("support.editor")
local same = Editor.same

local guess = "make the size 2 and run the tests"
local before = { "package cache", "", "// Size is small.", "", "", "", "const Size = 1" }
local statusline = "return require('predict-lsp').statusline()"

local function call(name, arguments)
  return { id = name, type = "function", ["function"] = { name = name, arguments = vim.json.encode(arguments) } }
end

local function drafting_model(calls)
  return function(request)
    if not request.tools then
      return guess
    end
    return request.messages[#request.messages].role == "tool" and "The size is 2." or { tool_calls = calls }
  end
end

local function start_draft(editor, calls, buftype)
  editor:write("cache.go", before)
  editor:run("git", "init", "-q")
  editor:run("git", "add", ".")
  editor:run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Start")
  editor:setup_with_model(drafting_model(calls), {
    settings = {
      ahead = "draft",
      ahead_read_from = 1,
      ahead_run_checks = true,
      ahead_check_command = { "grep", "-q", "Size = 2", "cache.go" },
    },
  })
  editor:open_chat()
  editor:command("setlocal buftype=" .. (buftype or ""))
  editor:press("G")
  editor:expect_ghost(guess)
  editor:command("PredictLsp draft")
end

local resize = call("edit", { path = "cache.go", old = "Size = 1", new = "Size = 2" })

local function with_draft(editor, buftype)
  start_draft(editor, { resize, call("write", { path = "docs/size.txt", content = "two\n" }) }, buftype)
  editor:expect("predict: draft: 2 files, +2 -1, tests pass", statusline)
end

local function on_disk(editor)
  return vim.fn.readfile(editor.project .. "/cache.go")
end

local function expect_note(editor)
  editor:expect(true, "return table.concat(vim.fn.getbufline(1, 10, '$')):find('cache.go') ~= nil")
  same(Editor.chat, editor:lua("return vim.fn.getbufline(1, 1, 8)"))
end

return function(test)
  for _, buftype in ipairs({ "", "nofile" }) do
    test(("a checked draft is previewed and applied, with buftype=%q"):format(buftype), function(editor)
      with_draft(editor, buftype)
      editor:expect_on_screen(guess .. "  draft: 2 files")
      editor:command("PredictLsp preview")
      editor:expect_on_screen("-const Size = 1\n+const Size = 2")
      same(before, on_disk(editor))
      editor:command("PredictLsp apply")
      expect_note(editor)
      same("const Size = 2", on_disk(editor)[7])
      same({ "two" }, vim.fn.readfile(editor.project .. "/docs/size.txt"))
      editor:expect(1, "return vim.fn.winnr('$')")
    end)
  end

  for _, loaded in ipairs({ false, true }) do
    test(("files get exactly the drafted bytes, with loaded=%s"):format(loaded), function(editor)
      local files = {
        ["appended.txt"] = { "one\n", "one\ntwo\n" },
        ["shortened.txt"] = { "one\ntwo\n", "one\n" },
        ["unended.txt"] = { "one\ntwo", "uno\ntwo" },
        ["ended.txt"] = { "one", "one\n" },
        ["empty.txt"] = { "", "one\n" },
        ["emptied.txt"] = { "one\n", "" },
        ["dos.txt"] = { "one\r\ntwo\r\n", "one\r\n二 🎉\r\nthree\r\n" },
        ["notes.md"] = { "# Notes\n", "# Notes\n\nThe size is 2.\n" },
        ["new/a b#%.txt"] = { nil, "one\n\n" },
      }
      local calls = { resize }
      for name, text in vim.spairs(files) do
        if text[1] then
          vim.fn.writefile(vim.split(text[1], "\n"), editor.project .. "/" .. name, "b")
        end
        table.insert(calls, call("write", { path = name, content = text[2] }))
        calls[#calls].id = name
      end
      start_draft(editor, calls)
      editor:expect(true, statusline .. ":find('tests pass') ~= nil")
      for name in pairs(loaded and files or {}) do
        editor:command(("split %s | close"):format(vim.fn.fnameescape(name)))
      end
      editor:settle()
      editor:command("PredictLsp apply")
      expect_note(editor)
      for name, text in pairs(files) do
        same({ name, text[2] }, { name, vim.fn.readblob(editor.project .. "/" .. name) })
      end
    end)
  end

  test("a preview names its prompt, and applies no later draft", function(editor)
    with_draft(editor)
    editor:command("PredictLsp preview")
    editor:expect_on_screen(('"%s"'):format(guess))
    local drafted = "return vim.tbl_get(select(2, next(require('predict-lsp.status').latest)), 'ahead', 'draft')"
    local first = editor:lua(drafted)
    editor:command("PredictLsp draft")
    editor:expect(true, function()
      return (editor:lua(drafted) or first) ~= first
    end)
    editor:command("PredictLsp apply")
    editor:expect_notice("replaced by a newer one")
    same(before, on_disk(editor))
  end)

  test("it is applied after the suggestion was accepted and the chat saved", function(editor)
    with_draft(editor)
    editor:press("<Tab>")
    editor:expect_last_line(guess)
    editor:command("write")
    editor:command("PredictLsp apply")
    expect_note(editor)
    editor:press("u")
    editor:expect_last_line(guess)
  end)

  test("files read ahead follow the accepted suggestion as ghost text", function(editor)
    editor:write("cache.go", before)
    editor:setup_with_model(function(request)
      local last = request.messages[#request.messages]
      local reading = last.role == "tool" and "cache.go" or { tool_calls = { call("read", { path = "cache.go" }) } }
      return request.tools and reading or guess
    end, { settings = { ahead = "read", samples = 3 } })
    editor:open_chat()
    editor:press("Gi")
    editor:expect_on_screen(guess .. "  files ready")
    editor:press("<Tab>")
    editor:expect(true, function()
      return editor:ghost():find("cache.go", 1, true) ~= nil
    end)
    local mentions = editor:ghost()
    editor:press("<Tab>")
    editor:expect_last_line(guess .. mentions)
  end)

  test("it is replayed on an unsaved buffer, which stays unsaved", function(editor)
    with_draft(editor)
    editor:command("split cache.go | call append(0, '// Mine.') | wincmd p")
    editor:command("PredictLsp apply")
    expect_note(editor)
    local lines = editor:lua("return vim.fn.getbufline('cache.go', 1, '$')")
    same({ "// Mine.", "const Size = 2" }, { lines[1], lines[8] })
    same(before, on_disk(editor))
  end)

  for obstacle, command in
    vim.spairs({
      ["an unsaved change in its way"] = "call setline(7, 'const Size = 9')",
      ["a locked buffer"] = "setlocal nomodifiable",
    })
  do
    test("nothing is written past " .. obstacle, function(editor)
      with_draft(editor)
      editor:command("split cache.go | " .. command .. " | wincmd p")
      editor:command("PredictLsp apply")
      editor:expect_notice("cache.go")
      same(before, on_disk(editor))
      same(nil, vim.uv.fs_stat(editor.project .. "/docs"))
      editor:expect_last_line("")
    end)
  end

  test("a chat plugin gets the prepared turn for the predicted prompt", function(editor)
    with_draft(editor)
    editor:lua("require('predict-lsp').hand_over(0, ..., function(messages) prepared = messages end)", guess)
    editor:expect("The size is 2.", "return prepared and prepared[#prepared].content")
    same("const Size = 2", on_disk(editor)[7])
  end)

  test("with no draft the commands say so", function(editor)
    editor:at_prompt()
    for count, subcommand in ipairs({ "draft", "preview", "apply" }) do
      editor:command("PredictLsp " .. subcommand)
      editor:expect(count, "return #notices")
    end
    editor:expect_last_line("")
  end)
end
