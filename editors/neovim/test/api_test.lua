local Editor = require("support.editor")
local guess, same = Editor.guess, Editor.same

local function turns(...)
  return vim
    .iter(ipairs({ "why is the cache slow?", "It is rebuilt on every call.", ... }))
    :map(function(index, content)
      return { role = index % 2 == 1 and "user" or "assistant", content = content }
    end)
    :totable()
end

local function attach(editor, conversation)
  editor:lua("require('predict-lsp').attach(0, ...)", conversation)
end

local function refusal(editor, code)
  return editor:lua(("return select(2, pcall(function() %s end))"):format(code))
end

return function(test)
  test("a plugin attaches its input with turns and hears the events", function(editor)
    editor:lua([[
      heard = {}
      vim.api.nvim_create_autocmd("User", { pattern = "PredictLsp*", callback = function(event)
        heard[event.match] = { event.data.buf, event.data.text or event.data.outcome }
      end })
    ]])
    editor:setup_with_model()
    attach(editor, { id = "one", turns = { turns()[1] }, busy = true })
    editor:expect_no_ghost()
    attach(editor, { turns = turns(), busy = false })
    editor:expect_ghost(guess)
    editor:expect({ 1, guess }, "return heard.PredictLspPrediction")
    editor:press("i<Tab>")
    editor:expect_last_line(guess)
    editor:press("<C-u>")
    attach(editor, { turns = turns(guess), busy = true })
    editor:expect({ 1, "accepted" }, "return heard.PredictLspOutcome")
    editor:expect({ 1 }, "return heard.PredictLspClear")
    editor:expect_no_ghost()
  end)

  test("switching conversation takes the suggestion away before the next key", function(editor)
    editor:setup_with_model()
    attach(editor, { id = "one", turns = turns() })
    editor:press("i")
    editor:expect_ghost(guess)
    editor:lua([[
      require("predict-lsp").attach(0, { id = "two", turns = {}, busy = true })
      vim.api.nvim_feedkeys("\t", "t", false)
    ]])
    editor:expect_last_line("\t")
  end)

  test("attach() may come before setup(), and detach() lasts", function(editor)
    editor:command("setfiletype markdown")
    attach(editor, { turns = turns() })
    editor:setup_with_model()
    editor:expect_ghost(guess)
    editor:lua("require('predict-lsp').detach()")
    editor:press("i")
    editor:expect_no_ghost()
  end)

  test("an incognito conversation is neither sent nor stored", function(editor)
    editor:setup_with_model()
    attach(editor, { turns = turns(), incognito = true })
    editor:press("i")
    editor:expect("predict: incognito", "return require('predict-lsp').statusline()")
    attach(editor, { turns = turns("keep this to yourself", "I will.") })
    editor:settle()
    editor:close()
    editor:launch()
    same({}, editor.model.requests)
    same(0, editor:remembered_prompts())
  end)

  test("bad options and turns are refused by name", function(editor)
    for code, named in pairs({
      ["setup({ model = 'x' })"] = 'unknown option "model"',
      ["setup({ cmd = 'predict-lsp' })"] = "cmd",
      ["setup({ keys = { acept = '<C-l>' } })"] = 'unknown action "acept"',
      ["setup({ filetypes = { 'text' } })"] = "filetypes",
      ["attach(0, { turns = { { role = 'system', content = '' } } })"] = "turns[1]",
      ["attach(99)"] = "a loaded buffer",
    }) do
      local message = refusal(editor, "require('predict-lsp')." .. code)
      assert(message:find(named, 1, true), message)
    end
  end)

  test("exactly the settings that an editor may set stay out of the environment", function(editor)
    local given, in_environment = {}, {}
    for line in io.lines(Editor.plugin .. "/../../internal/settings/settings.go") do
      local key = line:match('toml:"([%w_]+)"')
      if key then
        given[key] = { "a", "b" }
        in_environment["PREDICT_LSP_" .. key:upper()] = not line:find('editor:"yes"') and '["a","b"]' or nil
      end
    end
    editor:setup({ settings = given })
    same(in_environment, editor:lua("return require('predict-lsp.config').environment()"))
  end)
end
