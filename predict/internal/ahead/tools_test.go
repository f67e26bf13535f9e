package ahead

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/context/redact"
	"predict-lsp/internal/git/gittest"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/privacy"
)

const canary = "canary"

func treeOf(t *testing.T, dir string) *tree {
	t.Helper()
	tr, err := openTree(t.Context(), dir, privacy.Blank().Past(chat.Conversation{}).Pass)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tr.disk.Close() })
	untouched(t, dir)
	return tr
}

func use(t *testing.T, tr *tree, answer model.Response) string {
	t.Helper()
	result, err := tr.call(t.Context(), draftingTools, answer.ToolCalls[0])
	if err != nil {
		t.Fatal(err)
	}
	return result.String()
}

// guarded returns a project in which everything out of bounds holds the canary, and the folder beside it.
func guarded(t *testing.T) (dir, outside string) {
	t.Helper()
	outside = gittest.Folder(t, map[string]string{"x.txt": canary})
	dir = gittest.Repo(t, map[string]string{
		"src/a.txt": "first\n", ".gitignore": "build/\n*.log\n", ".env": canary + "=1\n", "keys/my \"server\".pem": canary + "\n", "old.txt": canary + "\n",
	})
	gittest.Git(t, dir, "mv", "old.txt", "secrets.yaml")
	gittest.Git(t, dir, "rm", "--cached", "secrets.yaml")
	gittest.Git(t, dir, "commit", "--amend", "--message=Start")
	for _, name := range []string{".env", "build/out.txt", "run.log", ".git/description"} {
		gittest.Write(t, dir, name, canary+"=2\n")
	}
	gittest.Write(t, dir, "src/a.txt", "second\n")
	gittest.Link(t, dir, "file-link", filepath.Join(outside, "x.txt"))
	gittest.Link(t, dir, "folder-link", outside)
	gittest.Link(t, dir, "env-link", ".env")
	gittest.Link(t, dir, "git-link", ".git")
	untouched(t, outside)
	return dir, outside
}

func TestEveryToolRefusesWhatIsOutOfBounds(t *testing.T) {
	dir, outside := guarded(t)
	tr := treeOf(t, dir)
	beside := "../" + filepath.Base(outside)
	for _, name := range []string{
		"..", beside + "/x.txt", "src/../" + beside, `..\x.txt`, "src/../src/a.txt", "~/x.txt",
		filepath.Join(outside, "x.txt"), filepath.Join(dir, "src", "a.txt"), `C:\x.txt`,
		"file-link", "folder-link", "folder-link/x.txt", "folder-link/new.txt", "env-link", "git-link/description",
		".git", ".git/description", ".GIT/description", ".git./description", ".git/hooks/pre-commit", "src/.git/config",
		".env", "./.ENV", ".env.local", ".env::$DATA", "secrets.yaml", `keys/my "server".pem`,
		"build", "build/out.txt", "BUILD/out.txt", "build/new.txt", "run.log", "new.log", "a\x1b[2J.txt",
	} {
		answers := []model.Response{
			calls("read", "path", name), calls("ls", "path", name), calls("grep", "pattern", ".", "path", name), calls("find", "pattern", "*", "path", name),
			calls("edit", "path", name, "old", canary, "new", "x"), calls("write", "path", name, "content", "x"),
		}
		for _, program := range []string{"cat", "head", "tail", "wc", "ls", "find", "grep .", "rg .", "git diff", "git log -p --", "git show", "git ls-files"} {
			answers = append(answers, calls("run", "command", program+" '"+name+"'"))
		}
		for _, answer := range answers {
			if result := use(t, tr, answer); !strings.Contains(result, "is refused") || strings.Contains(result, canary) {
				t.Errorf("%v: %s", answer.ToolCalls[0], result)
			}
		}
	}
	if len(tr.drafted) > 0 {
		t.Errorf("drafted %v", tr.drafted)
	}
}

func TestSearchesAndHistoryPassOverPrivateFiles(t *testing.T) {
	dir, _ := guarded(t)
	blob := strings.TrimSpace(gittest.Git(t, dir, "rev-parse", "HEAD:.env"))
	tr := treeOf(t, dir)
	for command, want := range map[string]string{
		"grep -rn .": "second", "rg -g .env .": "", "find . -type f": "src/a.txt", "ls -la": "src/", "git status": "modified: src/a.txt",
		"git diff": "+second", "git diff HEAD": "+second", "git log -p": "+first", "git show HEAD": "+first",
		"git show HEAD:.env": "refused", "git show :.env": "refused", "git show " + blob: "", "git diff HEAD^{tree} " + blob: "", "git diff '*'": "",
	} {
		result := use(t, tr, calls("run", "command", command))
		named := !strings.Contains(result, "refused") && (strings.Contains(result, ".env") || strings.Contains(result, ".pem") || strings.Contains(result, "run.log"))
		if strings.Contains(result, canary) || named || !strings.Contains(result, want) {
			t.Errorf("%s: %s", command, result)
		}
	}
}

func TestAllowlistIsCheckedByArgument(t *testing.T) {
	tr := treeOf(t, gittest.Repo(t, map[string]string{"a.txt": "x\n"}))
	for _, command := range []string{
		"", "rm a.txt", "go test ./...", "sh -c ls", "./ls", "env ls", "X=1 ls", "sed -i s/x/y/ a.txt", "git", "cat 'a.txt",
		"ls > b.txt", "ls>b.txt", "cat a.txt | wc", "ls; ls", "ls && ls", "cat $(ls)", "cat `ls`", "ls\nls",
		"git diff --output=b.txt", "git diff --output b.txt", "git log --out=b.txt", "git diff --ext-diff", "git diff --no-index a.txt a.txt", "git show --textconv",
		"git log --format=%G?", "git log --show-signature", "git log -pO a.txt", "git -c core.pager=x log", "git -C . status",
		"git commit", "git checkout .", "git stash", "git branch new", "git branch -D main", "git config a.b c",
		`find . -exec touch b.txt \;`, "find . -delete", "find . -fprint b.txt", "rg --pre cat x", "rg --pre=cat x", "rg -z x", "grep -f a.txt", "tail -f a.txt",
	} {
		if _, err := tr.call(t.Context(), draftingTools, calls("run", "command", command).ToolCalls[0]); !errors.Is(err, errForbidden) {
			t.Errorf("%q: %v", command, err)
		}
	}
	if result := use(t, tr, calls("run", "command", "git diff -- --output=b.txt")); result != "(nothing)" {
		t.Errorf("an option after -- is a path, but gave %s", result)
	}
}

func TestAllowedCommands(t *testing.T) {
	tr := treeOf(t, gittest.Repo(t, map[string]string{"src/math.go": mathGo, "src/deep/B.txt": "a|b\n"}))
	for command, want := range map[string]string{
		"head -1 src/math.go":                                    "package app\n[lines 1-1 of 9]\n",
		"tail -n 2 src/math.go":                                  "\treturn 2\n}\n",
		"wc -l src/deep/B.txt":                                   "1 lines, 1 words, 4 bytes: src/deep/B.txt\n",
		`grep -rniE "func\s+(two|six)" --include=*.go`:           "src/math.go:7:func Two() int {\n",
		`grep -rl "Six\|Two()"`:                                  "src/math.go\n",
		"grep -rl 'a|b'":                                         "src/deep/B.txt\n",
		"grep -rl -e Two -e '^a' --include=*.go --include=*.txt": "src/deep/B.txt\nsrc/math.go\n",
		"rg -l -g '*.*' -g '!*.go' .":                            "src/deep/B.txt\n",
		"rg -lF 'a|b' src":                                       "src/deep/B.txt\n",
		"rg -C1 -w 2":                                            "src/math.go:7:func Two() int {\nsrc/math.go:8:\treturn 2\nsrc/math.go:9:}\n",
		"find src -iname 'b.*'":                                  "src/deep/B.txt\n",
		"find src -maxdepth 1 -type f":                           "src/math.go\n",
		"git branch --show-current":                              "main",
		"git log --oneline -1 --name-only src/deep":              " Change things\nsrc/deep/B.txt\n",
		"cat absent.go":                                          "error: absent.go: file does not exist",
	} {
		if result := use(t, tr, calls("run", "command", command)); result != want && (want[0] != ' ' || !strings.HasSuffix(result, want)) {
			t.Errorf("%s: %q, want %q", command, result, want)
		}
	}
}

func TestSecretsInOrdinaryFilesAreHiddenAndKept(t *testing.T) {
	const token, keyLine = "ghp_" + "Zq8xT3vLk9RwB2mYc7HdN4sJf6UaP1eGi5Xo", "MIIEowIBAAKCAQEAx7Jk2mQp9RtVbN4cLs8YwZ3hGd6FuE1aKo5TiXrB0nPjHy"
	source := "token = \"" + token + "\"\nretries = 1\n-----BEGIN RSA PRIVATE" + " KEY-----\n" + keyLine + "\n" + keyLine + "\n-----END RSA PRIVATE KEY-----\n"
	tr := treeOf(t, gittest.Repo(t, map[string]string{"conf.py": source}))
	for _, answer := range []model.Response{
		calls("read", "path", "conf.py"), calls("grep", "pattern", "ghp_|MIIE"), calls("run", "command", "tail -3 conf.py"), calls("run", "command", "git show"),
	} {
		if result := use(t, tr, answer); strings.Contains(result, token) || strings.Contains(result, keyLine) {
			t.Errorf("%v: %s", answer.ToolCalls[0], result)
		}
	}
	guess := func(start string) string {
		return use(t, tr, calls("grep", "pattern", start+"|redacted")) + use(t, tr, calls("edit", "path", "conf.py", "old", start, "new", ""))
	}
	if right, wrong := guess("ghp_Zq"), guess("ghp_Aa"); right != wrong {
		t.Errorf("a right guess at the secret gave %q, and a wrong one %q", right, wrong)
	}
	for _, answer := range []model.Response{
		calls("write", "path", "conf.py", "content", "retries = 2\n"), calls("edit", "path", "conf.py", "old", "retries = 1", "new", "copy = "+redact.Mark),
		calls("edit", "path", "conf.py", "old", "token = \""+redact.Mark, "new", ""),
	} {
		if result := use(t, tr, answer); !strings.Contains(result, "holds a secret") {
			t.Errorf("%v: %s", answer.ToolCalls[0], result)
		}
	}
	if use(t, tr, calls("edit", "path", "conf.py", "old", "retries = 1", "new", "retries = 2")); tr.drafted["conf.py"].after != strings.Replace(source, "retries = 1", "retries = 2", 1) {
		t.Errorf("an edit beside a secret gave %q", tr.drafted["conf.py"].after)
	}
}

func TestMistakesAreToldToTheModel(t *testing.T) {
	tr := treeOf(t, gittest.Repo(t, map[string]string{"math.go": mathGo, "latin.txt": "caf\xe9", "blob.dat": "\x00", "src/a": "", "big.txt": strings.Repeat("x", 2<<20)}))
	use(t, tr, calls("write", "path", "new", "content", "x"))
	for want, answer := range map[string]model.Response{
		"occurs 2 times":  calls("edit", "path", "math.go", "old", "return", "new", ""),
		"occurs 0 times":  calls("edit", "path", "math.go", "old", "absent", "new", ""),
		"new is missing":  calls("edit", "path", "math.go", "old", "return 0"),
		"content is miss": calls("write", "path", "math.go"),
		"not UTF-8":       calls("write", "path", "latin.txt", "content", "x"),
		"not a text file": calls("read", "path", "blob.dat"),
		"src is refused":  calls("write", "path", "src", "content", "x"),
		"go/b is refused": calls("write", "path", "math.go/b", "content", "x"),
		"clashes with":    calls("write", "path", "new/b", "content", "x"),
		"limit of 1 MB":   calls("read", "path", "big.txt"),
		"parsing regexp":  calls("grep", "pattern", "("),
		"end of JSON":     {ToolCalls: []model.ToolCall{{Name: "read", Arguments: "{"}}},
	} {
		if result := use(t, tr, answer); !strings.Contains(result, want) {
			t.Errorf("%q lacks %q", result, want)
		}
	}
}
