# selene's description of the globals that Neovim adds.
base: lua51
globals:
  vim:
    any: true
  MiniSnippets:
    any: true
