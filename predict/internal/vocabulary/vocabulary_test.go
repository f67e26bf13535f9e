package vocabulary

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"predict-lsp/files"
)

func project(t *testing.T, contents map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range contents {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestScriptsComeFromEachKindOfFile(t *testing.T) {
	root := project(t, map[string]string{
		"Makefile":     "\uFEFFlint-all vet: deps\r\n\techo a: b\r\nCC := gcc\r\nURL ::= x\r\n.PHONY: vet\r\n%.o: %.c\r\n$(BIN): main.c\r\n# note: no\r\nrelease:\r\n",
		"justfile":     "port := '80'\nserve host='a':\n  run\n",
		"package.json": `{"name": "x", "scripts": {"test:e2e": "a", "bad\u001bname": "b"}}`,
		"deno.json":    `{"tasks": [`,
	})
	var got []string
	for _, s := range Read(Words{}, root, files.Snapshot{}).Scripts {
		got = append(got, s.Runners[0]+" "+s.Name)
	}
	if want := []string{"make lint-all", "make vet", "make release", "just serve", "npm run test:e2e"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesAreThoseThatAFileDefines(t *testing.T) {
	for file, test := range map[string]struct{ source, want string }{
		"a.go":   {"type Basket struct {\n}\nfunc (b *Basket) RoundTotal() {\n\tif full(b) {\n\t\tcallOther()\n}\nconst (\n\tmostItems = 3\n)\nvar ErrEmpty = x", "Basket RoundTotal mostItems ErrEmpty"},
		"a.py":   {"MAX_ITEMS = 3\r\nclass Basket:\r\n    async def round_total(self):\r\n        call_other()\r\n", "MAX_ITEMS Basket round_total"},
		"a.ts":   {"export const useBasket = () => {\nexport default class Basket {\n  async roundTotal(n: number): Promise<void> {\n    while (more) {\n    const inner = 1", "useBasket Basket roundTotal"},
		"a.rs":   {"pub(crate) fn round_total() {\npub struct Basket;", "round_total Basket"},
		"A.java": {"public final class Basket {\n  private static List<Item> roundTotal(int n)\n  {\n    return other(n);", "Basket roundTotal"},
		"a.c":    {"static int *round_total(struct basket *b) {\n#define MOST_ITEMS 3", "round_total MOST_ITEMS"},
		"a.lua":  {"function M.round_total()\nlocal function helper()", "round_total helper"},
		"a.md":   {"class Notes are prose", ""},
		".env":   {"API_TOKEN = 1", ""},
	} {
		changed := files.Snapshot{Changes: []files.Change{{Path: "gone.go"}, {Path: file}}}
		if got := strings.Join(Read(Words{}, project(t, map[string]string{file: test.source}), changed).Names, " "); got != test.want {
			t.Errorf("%s: got %q, want %q", file, got, test.want)
		}
	}
}

func TestASavedFileIsReadAgain(t *testing.T) {
	dir, changed := project(t, map[string]string{"a.go": "func Before() {}"}), files.Snapshot{Changes: []files.Change{{Path: "a.go"}}}
	first := Read(Words{}, dir, changed)
	if err := os.WriteFile(filepath.Join(dir, "a.go"), []byte("func Afterwards() {}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := Read(first, dir, changed).Names; !slices.Equal(got, []string{"Afterwards"}) || first.Names[0] != "Before" {
		t.Errorf("got %q after %q", got, first.Names)
	}
}
