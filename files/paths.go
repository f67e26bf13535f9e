package files

import "predict-lsp/context/text"

// Paths is text.Paths.
func Paths(s string) []string { return text.Paths(s) }
