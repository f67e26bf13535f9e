//go:build !unix

package lsp

import "io"

// takesAtOnce reports false, since a pipe here does not say whether it has room.
func takesAtOnce(io.Writer, int) bool { return false }
