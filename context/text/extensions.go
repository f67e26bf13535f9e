package text

import (
	"path"
	"slices"
	"strings"
	"sync"
)

type fileKind int

const (
	otherFile fileKind = iota + 1
	codeFile
	dataFile
	binaryFile
	// The extensions of these are too often something else in prose, as in item.class or x.a.
	rareBinaryFile
)

var extensions = sync.OnceValue(func() map[string]fileKind {
	kinds := map[string]fileKind{}
	for kind, list := range map[fileKind]string{
		codeFile: `go py pyi js jsx mjs cjs ts tsx mts vue svelte rs rb php java kt kts scala swift dart cs c h cc cpp cxx hpp m lua
			sh bash zsh ex exs erl pl r jl zig nim vim groovy hs ml clj el sol`,
		dataFile: `json yaml yml toml ini txt xml properties conf cfg csv enc`,
		otherFile: `md mdx mdc rst adoc tex jsonl jsonc tsv sql proto graphql prisma html htm css scss sass less astro svg ipynb mod sum lock
			gradle cmake mk tf nix ps1 bat csproj sln plist txtar tmpl j2 erb pem`,
		binaryFile: `png jpg jpeg gif webp ico bmp tiff heic pdf zip gz tgz bz2 xz zst 7z rar tar jar exe dll dylib pyc wasm db sqlite sqlite3
			woff woff2 ttf otf mp3 mp4 mov wav ogg webm docx xlsx pptx parquet gguf safetensors onnx`,
		rareBinaryFile: `a o so class bin`,
	} {
		for extension := range strings.FieldsSeq(list) {
			kinds["."+extension] = kind
		}
	}
	return kinds
})

var (
	wellKnownFiles = strings.Fields("Makefile Dockerfile Justfile Gemfile Rakefile Procfile .env .gitignore .gitattributes .dockerignore .editorconfig .npmrc .eslintrc .prettierrc")
	// Products and expressions that look like files.
	notFiles = strings.Fields(`node.js next.js nuxt.js vue.js react.js three.js d3.js chart.js express.js nest.js angular.js ember.js
		alpine.js p5.js pdf.js highlight.js moment.js day.js solid.js transformers.js llama.cpp whisper.cpp
		res.json response.json resp.json req.json request.json a.m p.m`)
)

func kindOf(name string) fileKind { return extensions()[strings.ToLower(path.Ext(name))] }

// IsFile reports whether a word of prose names a file by its extension: main.go does, and fmt.Println, example.com and Node.js do not.
func IsFile(word string) bool {
	name := word[strings.LastIndexAny(word, `/\`)+1:]
	if kind := kindOf(name); kind == 0 || kind == rareBinaryFile || name == path.Ext(name) {
		return false
	}
	lower := strings.ToLower(name)
	return !slices.Contains(notFiles, lower) || name != word && name == lower
}

// IsCode reports whether a file's name says that it is source code.
func IsCode(name string) bool { return kindOf(name) == codeFile }

// IsData reports whether a file's name says that it holds settings or records as text.
func IsData(name string) bool { return kindOf(name) == dataFile }

// IsBinary reports whether a file's name says that it is not text.
func IsBinary(name string) bool { return kindOf(name) >= binaryFile }
