// Package editors holds the plugins that `predict-lsp setup` installs, so that the program needs no clone beside it.
package editors

import "embed"

// Plugins has one folder for each editor or agent.
//
//go:embed neovim/lua neovim/doc/*.txt
//go:embed pi/*.ts pi/package.json
//go:embed claude-code/.claude-plugin/*.json claude-code/client claude-code/hooks
var Plugins embed.FS
