package text

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const longestPath = 300

var position = Lazy(`(?::L?\d+(?:[:-]L?\d+)*|#L?\d+(?:-L?\d+)?|::[\w:]+)$`)

// Paths returns the words of s that look like paths, in order and each once, without quotes, mention syntax
// (@path, #file:path) or a line number. Globs are kept. URLs, and pairs such as and/or, are not paths.
func Paths(s string) []string {
	var paths []string
	seen := map[string]bool{}
	for _, name := range EachPath(s) {
		if !seen[name] {
			seen[name] = true
			paths = append(paths, name)
		}
	}
	return paths
}

// EachPath yields every mention of what Paths returns, with its offset in s.
func EachPath(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		at := 0
		for word := range strings.FieldsFuncSeq(strings.ReplaceAll(s, "](", "  "), separates) {
			at += strings.Index(s[at:], word)
			if len(word) <= longestPath && (strings.ContainsAny(word, `./\`) || strings.Contains(word, "file") || strings.HasPrefix(word, "#folder:")) {
				for _, piece := range splitAtScript(word) {
					if name, ok := pathIn(piece); ok && !yield(at+strings.Index(word, name), name) {
						return
					}
				}
			}
			at += len(word)
		}
	}
}

func separates(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || strings.ContainsRune("`\"'<>,;|=\x7f", r)
	}
	return !unicode.In(r, unicode.L, unicode.N, unicode.M)
}

// splitAtScript frees a path from a sentence written without spaces. A name that is itself in such a script stays whole.
func splitAtScript(word string) []string {
	pieces := strings.FieldsFunc(word, joinsOn)
	if len(pieces) > 0 && pieces[0] != word && slices.ContainsFunc(pieces, func(piece string) bool {
		return extensions()[piece] != 0 || strings.HasSuffix(piece, "/")
	}) {
		return []string{word}
	}
	return pieces
}

func pathIn(word string) (string, bool) {
	word = strings.TrimPrefix(unwrap(word), "@")
	mention := false
	for _, mark := range []string{"#file:", "#folder:", "file://"} {
		if rest, ok := strings.CutPrefix(word, mark); ok {
			word, mention = rest, true
		}
	}
	if strings.ContainsAny(word, ":#") {
		word = position().ReplaceAllString(word, "")
	}
	if strings.Contains(word, "://") || !strings.ContainsFunc(word, unicode.IsLetter) {
		return "", false
	}
	return word, mention || looksLikePath(strings.ReplaceAll(word, `\`, "/"))
}

// unwrap drops the punctuation around a word. Brackets stay where they pair up inside it, as in app/(shop)/[id].tsx.
func unwrap(word string) string {
	if rest, bold := strings.CutPrefix(word, "**"); bold && !strings.HasPrefix(rest, "/") {
		word = rest
	}
	word = strings.TrimRight(strings.TrimLeft(word, "([{"), ".:!?)]}")
	if !strings.HasSuffix(word, "/*") && !strings.HasSuffix(word, "/**") {
		word = strings.TrimRight(word, "*.:!?)")
	}
	if strings.Count(word, "(") > strings.Count(word, ")") {
		word = word[strings.LastIndexByte(word, '(')+1:] // a call, such as Read(main.go)
	}
	return word
}

func looksLikePath(word string) bool {
	name := path.Base(word)
	first, _, nested := strings.Cut(word, "/")
	switch {
	case strings.HasPrefix(word, "www."), nested && slices.Contains([]string{".com", ".org", ".net", ".io", ".dev"}, path.Ext(first)):
		return false
	case IsFile(word), slices.Contains(wellKnownFiles, name), strings.HasPrefix(name, ".env."):
		return true
	}
	isDrive := len(first) == 2 && first[1] == ':'
	return nested && (first == "." || first == ".." || first == "~" || isDrive || first != "" && strings.HasSuffix(word, "/"))
}
