package text

import (
	"slices"
	"strings"
	"testing"
)

func TestPaths(t *testing.T) {
	for text, want := range map[string]string{
		"Fix `src/store.go:12:3`, then (README.md).":                     "src/store.go README.md",
		"see @lib/a.ts and #file:b.py:3-9 and #file:LICENSE":             "lib/a.ts b.py LICENSE",
		"**main.go** and [the store](pkg/store.go#L10-L20), main.go":     "main.go pkg/store.go",
		"add tests for *.go and **/*.ts":                                 "*.go **/*.ts",
		`open C:\app\Main.cs or ./run, /etc/app.conf and docs/`:          `C:\app\Main.cs ./run /etc/app.conf docs/`,
		"edit app/(shop)/[id].tsx; Read(cmd/x.go)":                       "app/(shop)/[id].tsx cmd/x.go",
		"pytest tests/test_a.py::test_b --config=setup.cfg":              "tests/test_a.py setup.cfg",
		"the Makefile, .env.local and .gitignore":                        "Makefile .env.local .gitignore",
		"请修复src/main.go的错误。再看 文档/说明.md":                                  "src/main.go 文档/说明.md",
		"and/or CI/CD, e.g. 1.5 or 3/4, v1.2.3, fmt.Println, Node.js":    "",
		"https://example.com/a.go github.com/x/y.go /review @types/node": "",
		"ann@example.org ... ./... .go i.e. a file":                      "",
	} {
		if got := Paths(text); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("Paths(%q) = %q, want %s", text, got, want)
		}
	}
}

func FuzzPaths(f *testing.F) {
	f.Add("see [a](b/c.go:1) 和@d.py (**x.md**)")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range Paths(text) {
			if name == "" || !strings.Contains(text, name) {
				t.Errorf("%q is no part of %q", name, text)
			}
		}
	})
}
