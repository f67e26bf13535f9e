local Editor = require("support.editor")
local same = Editor.same

local offer =
  { "## User", "fix the parser", "## Assistant", "I fixed the parser. Want me to add tests for empty input?" }
local labelled_offer = { "User: " .. offer[2], "", "Assistant: " .. offer[4], "" }

-- Opens the list, and returns the rows shown and the text of the first item.
local function open_list(editor, filter)
  editor:lua([[
    list = nil
    vim.ui.select = function(items, options, choose)
      list = { rows = vim.tbl_map(options.format_item, items), items = items, choose = choose }
    end
  ]])
  editor:settle()
  editor:command("PredictLsp follow-ups " .. (filter or ""))
  editor:expect(true, "return list ~= nil")
  return editor:lua("return list.rows"), editor:lua("return list.items[1].text")
end

local function choose_first(editor)
  editor:lua("list.choose(list.items[1])")
end

return function(test)
  for name, case in
    vim.spairs({
      ["an empty prompt"] = { { "## User", "", "" }, "## User\n\n%s" },
      ["a bare header"] = { { "## User" }, "## User\n%s" },
      ["a marker's own line"] = { { "User:" }, "User: %s", labelled_offer },
      ["typed text"] = { { "## User", "", "héllo", "there" }, "## User\n\n%s" },
    })
  do
    test("a choice fills " .. name .. " as one undo step", function(editor)
      editor:setup()
      editor:open("chat.md", vim.list_extend(vim.deepcopy(case[3] or offer), case[1]))
      local _, text = open_list(editor)
      choose_first(editor)
      editor:expect(vim.split(case[2]:format(text), "\n"), "return vim.fn.getline(5, '$')")
      editor:press("u")
      editor:expect(case[1], "return vim.fn.getline(5, '$')")
    end)
  end

  test("an empty prompt names their key until it has been used", function(editor)
    editor:setup({ settings = { on_empty = false } })
    editor:open("chat.md", vim.list_extend(vim.deepcopy(offer), { "## User", "", "" }))
    editor:lua("vim.ui.select = function(items, _, choose) chosen = items[1].text; choose(items[1]) end")
    editor:press("Gi")
    editor:expect_on_screen("M-\\ for follow-ups")
    editor:press("<M-\\>")
    editor:expect(true, "return chosen ~= nil and vim.fn.getline('$') == chosen")
    editor:press("<Esc>cc")
    editor:settle()
    same(nil, editor:screen():find("for follow-ups", 1, true))
  end)

  test("cancelling changes nothing, and a filter narrows the list", function(editor)
    editor:setup()
    editor:open("chat.md", vim.list_extend(vim.deepcopy(offer), { "## User", "mine" }))
    open_list(editor)
    editor:lua("list.choose(nil)")
    editor:command("PredictLsp follow-ups zzzqqq")
    editor:expect_notice('no follow-up matches "zzzqqq"')
    same("mine", editor:lua("return vim.fn.getline('$')"))
  end)

  test("an empty chat lists starters from uncommitted changes", function(editor)
    editor:run("git", "init", "-q")
    editor:write("cache.go", { "package cache" })
    editor:setup()
    editor:lua("require('predict-lsp').attach(0, { turns = {} })")
    local rows, text = open_list(editor)
    assert(table.concat(rows):find("cache.go", 1, true), vim.inspect(rows))
    choose_first(editor)
    editor:expect({ text }, "return vim.fn.getline(1, '$')")
  end)

  test("a malformed answer from the model still gives a list", function(editor)
    editor:setup_with_model('{"follow_ups": [{"text": ')
    editor:open("chat.md", vim.list_extend(vim.deepcopy(offer), { "## User", "" }))
    local _, text = open_list(editor)
    editor:expect_model_told("empty input")
    assert(not text:find("{"), text)
  end)
end
