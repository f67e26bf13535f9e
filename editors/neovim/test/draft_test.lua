local Editor = require("support.editor")
local same = Editor.same

local guess = "make the size 2 and run the tests"
local before = { "package cache", "", "// Size is small.", "", "", "", "const Size = 1" }
local statusline = "return require('predict-lsp').statusline()"

local function call(name, arguments)
  return { id = name, type = "function", ["function"] = { name = name, arguments = vim.json.encode(arguments) } }
end

local function drafting_model(request)
  if not request.tools then
    return guess
  elseif request.messages[#request.messages].role == "tool" then
    return "The size is 2."
  end
  return {
    tool_calls = {
      call("edit", { path = "cache.go", old = "Size = 1", new = "Size = 2" }),
      call("write", { path = "docs/size.txt", content = "two\n" }),
    },
  }
end

local function with_draft(editor, buftype)
  editor:write("cache.go", before)
  editor:run("git", "init", "-q")
  editor:run("git", "add", ".")
  editor:run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Start")
  editor:setup_with_model(drafting_model, {
    settings = {
      ahead = "draft",
      ahead_run_checks = true,
      ahead_check_command = { "grep", "-q", "Size = 2", "cache.go" },
    },
  })
  editor:open_chat()
  editor:command("setlocal buftype=" .. (buftype or ""))
  editor:press("G")
  editor:expect_ghost(guess)
  editor:command("PredictLsp draft")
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
