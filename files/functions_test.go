package files

import (
	"slices"
	"strings"
	"testing"

	"predict-lsp/internal/git"
)

func TestChangedFunctions(t *testing.T) {
	// A line that ends in a pound sign was changed.
	for _, test := range []struct{ file, text, want string }{
		{"a.go", "func (s *S[T]) Get(\n\ta int,\n) error {\n\tf := func(x int) {\n\t\tg(x)£\n\t}\n}\n\nvar x = 1£\n\nfunc Other() {}\n", "Get"},
		{"a.go", "func A() {\n\tswitch f(x) {£\n\t}\n}\n\n// func B() is gone£\ntype T struct {\n\tA int£\n}\n", "A"},
		{"a.py", "class A:\n    def one(self):\n        pass\n\n    async def two(self):\n        if f(x):\n            return g(x)£\n", "two"},
		{"a.ts", "export const load = async (id: string): Promise<X> => {\n  x()£\n}\nclass A {\n  private save(a: B): void {\n    if (a) {£\n    }\n  }\n}\n", "load save"},
		{"a.js", "export default async function main() {\r\n  it('works', () => {\r\n    x()£\r\n  })\r\n}\r\n", "main"},
		{"a.rs", "impl A {\n    pub(crate) async fn run<T>(&self) {\n        match f(x) {£\n        }\n    }\n}\n", "run"},
		{"A.java", "class A {\n  public List<B> find(int id) throws E {\n    return f(id);£\n  }\n}\n", "find"},
		{"a.c", "static char *parse(const char *s)\n{\n\treturn 0;£\n}\n", "parse"},
		{"a.rb", "class A\n  def self.valid?\n    true£\n  end\nend\n", "valid"},
		{"a.lua", "local function a()\n  x()£\nend\nfunction M.setup(o)\n  y()£\nend\n", "a setup"},
		{"a.sh", "deploy() {\n  true£\n}\n", "deploy"},
		{"a.md", "func Example() {£\n", ""},
	} {
		lines := linesOf(test.text)
		var hunks []git.Hunk
		for i, line := range lines {
			if strings.Contains(line, "£") {
				lines[i] = strings.Replace(line, "£", "", 1)
				hunks = append(hunks, git.Hunk{Line: i + 1, Added: 1})
			}
		}
		if got := changedFunctions(test.file, lines, hunks); !slices.Equal(got, strings.Fields(test.want)) {
			t.Errorf("%s: got %q, want %s", test.text, got, test.want)
		}
	}
}

func TestRemovedFunctionIsNamedAndItsNeighbourIsNot(t *testing.T) {
	lines := linesOf("func Kept() {\n\tx()\n}\n")
	got := changedFunctions("a.go", lines, []git.Hunk{{Line: 3, Removed: []string{"", "func Gone() {", "\ty()", "}"}}})
	if !slices.Equal(got, []string{"Gone"}) {
		t.Errorf("got %q", got)
	}
}
