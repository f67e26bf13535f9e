package guard

import (
	"path"
	"slices"
	"strings"

	"predict-lsp/context/text"
)

// namesUnknownPath reports whether prompt, past its first typed bytes, names a file that is nowhere to be found.
func (g *Guard) namesUnknownPath(prompt string, typed int) bool {
	start := contextStart(prompt[:typed])
	if !strings.Contains(prompt[start:], ".") {
		return false
	}
	for at, name := range text.EachPath(prompt[start:]) {
		from, to := start+at, start+at+len(name)
		if to > typed && text.IsFile(name) && !strings.ContainsAny(name, "*?{$%") && !g.knows(strings.TrimPrefix(name, "./")) &&
			!asksToCreate(prompt[contextStart(prompt[:from]):from], prompt[to:]) {
			return true
		}
	}
	return false
}

func (g *Guard) knows(name string) bool {
	if g.scene.Known != nil && g.scene.Known(name) {
		return true
	}
	mentioned, ok := g.mentioned.Load(name)
	if !ok {
		mentioned = g.conversationNames(strings.ReplaceAll(name, `\`, "/"))
		g.mentioned.Store(name, mentioned)
	}
	return mentioned == true
}

func (g *Guard) conversationNames(name string) bool {
	base := path.Base(name)
	names := func(s string) bool {
		return strings.Contains(s, base) && containsPath(strings.ReplaceAll(s, `\`, "/"), name)
	}
	for _, turn := range slices.Backward(g.scene.Turns) {
		if names(turn.Content) || slices.ContainsFunc(turn.Files, names) || slices.ContainsFunc(turn.Read, names) ||
			slices.ContainsFunc(turn.Todos, names) {
			return true
		}
	}
	return false
}

// containsPath reports whether name starts a path or a path's tail in s: restore.go does not contain store.go.
func containsPath(s, name string) bool {
	for from := 0; ; {
		at := strings.Index(s[from:], name)
		if at < 0 {
			return false
		}
		if before := text.LastRune(s[:from+at]); !text.InWord(before) && before != '_' && before != '-' {
			return true
		}
		from += at + 1
	}
}

// asksToCreate reports whether the text around a file's name makes it the thing to create or the place to put something.
func asksToCreate(before, after string) bool {
	p := read(text.Fold(before))
	destination, source := false, false
	for i, w := range slices.Backward(p.words) {
		switch {
		case p.is(i, creates) && !source && (!destination || w.Text != "add"), p.is(i, moves) && destination:
			return true
		case slices.Contains([]string{"to", "into", "as", "in"}, w.Text):
			destination = destination || !source
		case p.is(i, preposition) || w.Text == "sure":
			source = true
		case p.is(i, conjunction) && i < len(p.words)-1:
			return false
		}
	}
	// Japanese and Korean put the verb last.
	return slices.ContainsFunc(read(text.Fold(after)).classes, func(c class) bool { return c&creates != 0 && c&foreignVerb != 0 })
}
