package reply_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
)

var update = flag.Bool("update", false, "rewrite the readings in testdata")

const (
	readingMark = "\n-- reading --\n"
	replyMark   = "\n-- reply --\n"
)

func describe(r reply.Reading) string {
	var lines []string
	add := func(holds bool, format string, args ...any) {
		if holds {
			lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")+"\n")
		}
	}
	order := func(order string) string { return map[bool]string{true: "=> " + order}[order != ""] }
	add(true, "asks %s", r.Asks)
	for _, o := range r.Offers {
		add(true, "offer %s %s", o.Action, order(o.Order))
	}
	for _, o := range r.Options {
		add(true, "option [%s] %s %s %s", o.Label, o.Text, order(o.Order), map[bool]string{true: "(recommended)"}[o.Recommended])
	}
	for _, s := range r.Steps {
		add(true, "%s %s %s", s.Kind, s.Text, order(s.Order))
	}
	add(r.Done != 0, "done %s", r.Done)
	add(r.Pending != 0, "pending %s", r.Pending)
	add(len(r.Failures) > 0, "failures %q", r.Failures)
	add(len(r.Gaps) > 0, "gaps %q", r.Gaps)
	add(r.Proposes, "proposes")
	add(r.CutShort, "cut short")
	return strings.Join(lines, "")
}

func fixtures(t testing.TB) map[string][]string {
	paths, _ := filepath.Glob("testdata/*.txt")
	all := map[string][]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[path] = strings.Split("\n"+strings.ReplaceAll(string(content), "\r\n", "\n"), replyMark)[1:]
	}
	if len(all) == 0 {
		t.Fatal("no fixtures")
	}
	return all
}

// A fixture is replies of one kind, each followed by its reading.
func TestFixtures(t *testing.T) {
	for path, cases := range fixtures(t) {
		var rewritten string
		for _, c := range cases {
			content, want, _ := strings.Cut(c, readingMark)
			content = strings.TrimSpace(content)
			got := describe(reply.Read(chat.Turn{Content: content}))
			if diff := cmp.Diff(strings.TrimSpace(want), strings.TrimSpace(got)); diff != "" && !*update {
				t.Errorf("%s: %s\n%s", path, content, diff)
			}
			if windows := describe(reply.Read(chat.Turn{Content: strings.ReplaceAll(content, "\n", "\r\n") + " \r\n"})); windows != got {
				t.Errorf("%s: with CRLF, %s\nreads as\n%s", path, content, windows)
			}
			rewritten += replyMark + content + readingMark + got
		}
		if *update {
			if err := os.WriteFile(path, []byte(rewritten[1:]), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestTheLogKnowsBetterThanTheProse(t *testing.T) {
	for _, c := range []struct {
		commands      []chat.Command
		done, pending reply.Chores
	}{
		{[]chat.Command{{Line: `git add -A && git commit -m "x"`}, {Line: "cd web && CI=1 npm run test:unit"}}, reply.Commit | reply.Test, 0},
		{[]chat.Command{{Line: "git commit -m x"}, {Line: "git push -u origin fix", Failed: true}}, reply.Commit, reply.Push},
		{[]chat.Command{{Line: "go test ./...", Failed: true}, {Line: "go test ./..."}, {Line: "gh pr create --fill"}}, reply.Test | reply.PullRequest, 0},
		{[]chat.Command{{Line: "git push --dry-run"}, {Line: `echo "run git commit"`}, {Line: "git commit-tree HEAD"}}, 0, 0},
	} {
		if r := reply.Read(chat.Turn{Content: "That is all.", Commands: c.commands}); r.Done != c.done || r.Pending != c.pending {
			t.Errorf("%v: done %q, pending %q", c.commands, r.Done, r.Pending)
		}
	}
}

func TestALongReplyIsReadAtBothEnds(t *testing.T) {
	r := reply.Read(chat.Turn{Content: "I added the index.\n\n```\n" + strings.Repeat("a line of output\n", 9000) + "```\n\nShall I push it?"})
	if len(r.Offers) != 1 || r.Offers[0].Order != "push it" || r.Summary != "I added the index." {
		t.Errorf("got %q and %q", r.Offers, r.Summary)
	}
}

func TestAnyMixtureOfRepliesCanBeRead(t *testing.T) {
	var scraps []string
	all := fixtures(t)
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		for _, c := range all[path] {
			content, _, _ := strings.Cut(c, readingMark)
			scraps = append(scraps, content)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var content string
		for range 1 + random.IntN(4) {
			scrap := scraps[random.IntN(len(scraps))]
			from := random.IntN(len(scrap)) * random.IntN(2)
			content += scrap[from:min(len(scrap), from+random.IntN(200))] + []string{"", " ", "?", "\n", "\n\n", " or ", "`"}[random.IntN(7)]
		}
		if got := describe(reply.Read(chat.Turn{Content: content})); !utf8.ValidString(got) {
			t.Fatalf("%q reads as %q", content, got)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	turn := chat.Turn{Content: strings.Repeat("I changed `parse` so that it keeps the last line, and **added** a test.\n\n- One point\n- Another\n\n", 15) + "Want me to commit it?"}
	for b.Loop() {
		reply.Read(turn)
	}
}
