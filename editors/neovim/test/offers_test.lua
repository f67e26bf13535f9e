local Editor = require("support.editor")
local guess, same = Editor.guess, Editor.same

-- Stands in for the two modules of CodeCompanion that lending uses.
local function with_codecompanion(editor, failure)
  editor:lua(
    [[
    local reply, failure = ...
    asked = {}
    package.loaded["codecompanion.config"] = { interactions = { chat = { adapter = { name = "mine", model = "m" } } } }
    package.loaded["codecompanion.interactions.background"] = {
      new = function(given)
        return {
          ask = function(_, messages, options)
            table.insert(asked, { adapter = given.adapter, messages = messages })
            if failure then return options.on_error({ message = failure }) end
            options.on_done({ output = { content = reply } })
          end,
        }
      end,
    }
    ]],
    guess,
    failure or false
  )
end

-- The program's own questions are replaced by an exit, so that it looks for nothing on this machine.
local function setup_without_questions(editor)
  local script = editor:write("quiet", { "#!/bin/sh", ('[ "$1" = setup ] || exec %q "$@"'):format(Editor.server) })
  vim.fn.setfperm(script, "rwx------")
  editor:setup({ cmd = { script }, settings = { wait_ms = 60000 } })
end

local function answer_setup(editor, choice)
  editor:lua(
    "local choice = ...; question = nil; vim.ui.select = function(items, options, choose) question = options.prompt; choose(items[choice]) end",
    choice
  )
  editor:command("PredictLsp setup")
  editor:expect(true, "return question ~= nil")
  editor:command("stopinsert | bwipeout!")
  return editor:lua("return question")
end

return function(test)
  test("the typing model is mentioned in the first chat only", function(editor)
    vim.fn.delete(editor.home .. "/.local/state/nvim/predict-lsp-offered")
    editor:setup()
    editor:open_chat()
    editor:expect_notice(":PredictLsp setup offers a typing model")
    editor:close()
    editor:launch()
    editor:at_prompt()
    editor:settle()
    same({}, editor:lua("return notices"))
  end)

  test("CodeCompanion's adapter is lent after a yes, until that is taken back", function(editor)
    with_codecompanion(editor)
    setup_without_questions(editor)
    editor:open_chat()
    assert(answer_setup(editor, 1):find("mine adapter? After each reply", 1, true))
    editor:press("Gi")
    editor:settle()
    same(0, editor:lua("return #asked"))

    answer_setup(editor, 2)
    editor:close()
    editor:launch()
    with_codecompanion(editor)
    setup_without_questions(editor)
    editor:open_chat()
    editor:press("Gi")
    editor:expect_ghost(guess)
    same({ name = "mine", model = "m" }, editor:lua("return asked[1].adapter"))

    assert(answer_setup(editor, 2):find("Stop?", 1, true))
    editor:press("Gi")
    editor:expect_no_ghost()
    same(1, editor:lua("return #asked"))
  end)

  test("a lent model needs the second opt-in, and its failure is told", function(editor)
    with_codecompanion(editor, "out of credit")
    editor:setup({ settings = { provider = "editor", model = "auto" } })
    editor:open_chat()
    editor:press("Gi")
    editor:expect("predict: no model", "return require('predict-lsp').statusline()")
    same(0, editor:lua("return #asked"))
    editor:setup({ settings = { provider = "editor", model = "auto", allow_remote = true } })
    editor:expect(true, function()
      editor:command("PredictLsp status")
      return editor:lua("return table.concat(notices):find('CodeCompanion: out of credit') ~= nil")
    end)
  end)
end
