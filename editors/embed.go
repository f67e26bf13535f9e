// Package editors holds the plugins that `predict-lsp setup` installs, so that the program needs no clone beside it.
package editors

import "embed"

// Plugins has one folder for each editor or agent.
//
//go:embed neovim/lua neovim/doc/*.txt
var Plugins embed.FS
