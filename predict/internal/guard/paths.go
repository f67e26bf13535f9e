package guard

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// Only these extensions make a word a file, so that fmt.Println and example.com are left alone.
var fileExtensions = setOf(`astro bash bat c cc cfg cjs clj conf cpp cs csproj css csv cxx dart db el erl ex exs go gradle graphql
	h hpp hs htm html ini ipynb java jl jpeg jpg js json jsonc jsonl jsx kt kts less lock lua md mdc mdx mjs ml nix pdf php png
	proto ps1 py pyi rb rs rst sass scala scss sh sql sqlite svelte svg swift tex tf toml ts tsv tsx txt vim vue xml yaml yml zig zsh`)

var namesLikeFiles = setOf(`node.js next.js nuxt.js vue.js react.js three.js d3.js chart.js express.js nest.js angular.js ember.js
	alpine.js p5.js pdf.js highlight.js moment.js day.js solid.js transformers.js llama.cpp whisper.cpp
	res.json response.json resp.json req.json request.json`)

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for item := range strings.FieldsSeq(list) {
		set[item] = true
	}
	return set
}

func hasFileExtension(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	return dot > 0 && name[dot-1] != '/' && fileExtensions[name[dot+1:]] && !namesLikeFiles[strings.ToLower(name)]
}

func inPath(r rune) bool {
	return isLetterOrDigit(r) || r < utf8.RuneSelf && strings.IndexByte(`./\_-~+*?{}[]$%:`, byte(r)) >= 0
}

// namesUnknownPath reports whether text, past its first typed bytes, names a file that is nowhere to be found.
func (g *Guard) namesUnknownPath(text string, typed int) bool {
	for start, end := 0, contextStart(text[:typed]); strings.Contains(text[end:], "."); {
		skipped := strings.IndexFunc(text[end:], inPath)
		start = end + skipped
		if length := strings.IndexFunc(text[start:], func(r rune) bool { return !inPath(r) }); length >= 0 {
			end = start + length
		} else {
			end = len(text)
		}
		name, nameEnd := fileNamed(text[start:end])
		if name != "" && start+nameEnd > typed && !g.knows(name) && !asksToCreate(text[contextStart(text[:start]):start], text[end:]) {
			return true
		}
	}
	return false
}

// fileNamed returns the one file that token names and where the name ends, or "" for a glob, a URL or anything else.
func fileNamed(token string) (name string, end int) {
	name = strings.TrimRight(token, ".?:]")
	if strings.ContainsAny(name, "*?{$%") || strings.Contains(name, "://") || strings.HasPrefix(name, "www.") {
		return "", 0
	}
	for { // line and column numbers
		colon := strings.LastIndexByte(name, ':')
		if colon < 0 || strings.Trim(name[colon+1:], "0123456789-L") != "" {
			break
		}
		name = name[:colon]
	}
	end = len(name)
	if colon := strings.LastIndexByte(name, ':'); colon > 1 { // #file:, but not a drive
		name = name[colon+1:]
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "["), "./")
	if !hasFileExtension(name) {
		return "", 0
	}
	return name, end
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
	names := func(text string) bool {
		return strings.Contains(text, base) && containsPath(strings.ReplaceAll(text, `\`, "/"), name)
	}
	for _, turn := range slices.Backward(g.scene.Turns) {
		if names(turn.Content) || slices.ContainsFunc(turn.Files, names) || slices.ContainsFunc(turn.Read, names) ||
			slices.ContainsFunc(turn.Todos, names) {
			return true
		}
	}
	return false
}

// containsPath reports whether name starts a path or a path's tail in text: restore.go does not contain store.go.
func containsPath(text, name string) bool {
	for from := 0; ; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			return false
		}
		before, _ := utf8.DecodeLastRuneInString(text[:from+at])
		if !isLetterOrDigit(before) && before != '_' && before != '-' {
			return true
		}
		from += at + 1
	}
}

// asksToCreate reports whether the text around a file's name makes it the thing to create or the place to put something.
func asksToCreate(before, after string) bool {
	words := split(nil, fold(before))
	destination, source := false, false
	for _, w := range slices.Backward(words) {
		switch {
		case w.is(creates) && !source && (!destination || w.text != "add"), w.is(moves) && destination:
			return true
		case slices.Contains([]string{"to", "into", "as", "in"}, w.text):
			destination = destination || !source
		case w.is(preposition) || w.text == "sure":
			source = true
		case w.is(conjunction) && w.end != words[len(words)-1].end:
			return false
		}
	}
	// Japanese and Korean put the verb last.
	return slices.ContainsFunc(split(nil, fold(after)), func(w word) bool { return w.is(creates) && !isASCII(w.text) })
}
