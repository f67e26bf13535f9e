package files

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const longestPath = 300

var (
	// extensions tell main.go from fmt.Println and example.com.
	extensions = sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for _, ext := range slices.Concat(codeExtensions, strings.Fields(`.md .mdx .rst .txt .adoc .tex .json .jsonl .jsonc .yaml .yml .toml .ini
			.cfg .conf .xml .csv .tsv .sql .proto .graphql .prisma .html .htm .css .scss .sass .less .astro .svg .png .jpg .jpeg .gif .pdf .ipynb
			.mod .sum .lock .gradle .cmake .mk .tf .nix .ps1 .bat .hs .ml .clj .erl .el .sol .csproj .sln .plist .properties .txtar .tmpl .j2 .erb .pem .zip`)) {
			set[ext] = true
		}
		return set
	})
	wellKnown = strings.Fields("Makefile Dockerfile Justfile Gemfile Rakefile Procfile .env .gitignore .gitattributes .dockerignore .editorconfig .npmrc .eslintrc .prettierrc")
	// products look like files.
	products = strings.Fields("node.js next.js vue.js nuxt.js react.js three.js d3.js chart.js express.js nest.js angular.js p5.js alpine.js llama.cpp")
	position = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?::\d+(?:[:-]\d+)*|#L?\d+(?:-L?\d+)?|::[\w:]+)$`) })
)

// Paths returns the words of text that look like paths, in order and each once, without quotes, mention syntax
// (@path, #file:path) or a line number. Globs are kept. URLs, and pairs such as and/or, are not paths.
func Paths(text string) []string {
	var paths []string
	seen := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(text, "](", " "), separates) {
		if len(word) > longestPath || !strings.ContainsAny(word, `./\`) && !strings.Contains(word, "file") {
			continue
		}
		for _, piece := range splitAtScript(word) {
			if name, ok := pathIn(piece); ok && !seen[name] {
				seen[name] = true
				paths = append(paths, name)
			}
		}
	}
	return paths
}

func separates(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || strings.ContainsRune("`\"'<>,;|=\x7f", r)
	}
	return !unicode.In(r, unicode.L, unicode.N, unicode.M)
}

// splitAtScript frees a path from a sentence written without spaces. A name that is itself in such a script stays whole.
func splitAtScript(word string) []string {
	unspaced := func(r rune) bool {
		return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	}
	pieces := strings.FieldsFunc(word, unspaced)
	if len(pieces) > 0 && pieces[0] != word && slices.ContainsFunc(pieces, func(piece string) bool {
		return extensions()[piece] || strings.HasSuffix(piece, "/")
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
	ext := strings.ToLower(path.Ext(name))
	switch {
	case slices.Contains(products, strings.ToLower(name)) && (!nested || name != strings.ToLower(name)):
		return false
	case nested && slices.Contains([]string{".com", ".org", ".net", ".io", ".dev"}, path.Ext(first)):
		return false
	case slices.Contains(wellKnown, name), strings.HasPrefix(name, ".env."):
		return true
	case extensions()[ext] && len(name) > len(ext):
		return true
	default:
		return nested && (first == "." || first == ".." || first == "~" || hasDrive(word) || first != "" && strings.HasSuffix(word, "/"))
	}
}
