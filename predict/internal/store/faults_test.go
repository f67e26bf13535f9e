package store

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/predict/internal/candidate"
)

// filled returns a folder with a closed store that holds one exchange.
func filled(t *testing.T, command []string) string {
	dir := t.TempDir()
	s := open(t, Options{Dir: dir, KeyCommand: command})
	follow(s, talk("conversation", "rename Zanzibar", "Renamed Mombasa."), today)
	s.PutNote(Place{Kind: "summary", Project: "/app"}, noteOf("about Nairobi"), 1)
	closeStore(t, s)
	return dir
}

func outsider(t *testing.T, dir string) *sql.DB {
	db := must(sql.Open("sqlite", filepath.Join(dir, fileName)+"?_pragma=busy_timeout(5000)"))(t)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	return db
}

func runSQL(t *testing.T, dir, script string) {
	db := outsider(t, dir)
	must(db.Exec(script))(t)
	db.Close()
}

func rewrite(t *testing.T, dir string, change func([]byte) []byte) {
	if err := os.WriteFile(filepath.Join(dir, fileName), change(filesIn(t, dir)[fileName]), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAStoreThatCannotBeUsedIsLeftAlone(t *testing.T) {
	for name, test := range map[string]struct {
		madeWith, openedWith []string
		spoil                func(t *testing.T, dir string)
		want                 string
	}{
		"not a database": {want: "damaged", spoil: func(t *testing.T, dir string) {
			rewrite(t, dir, func([]byte) []byte { return bytes.Repeat([]byte("junk "), 2000) })
		}},
		"cut short": {want: "damaged", spoil: func(t *testing.T, dir string) {
			rewrite(t, dir, func(content []byte) []byte { return content[:len(content)/2] })
		}},
		"newer":   {want: "upgrade", spoil: func(t *testing.T, dir string) { runSQL(t, dir, fmt.Sprint("PRAGMA user_version = ", currentFormat+1)) }},
		"foreign": {want: "another program", spoil: func(t *testing.T, dir string) { runSQL(t, dir, "PRAGMA application_id = 0; PRAGMA user_version = 0") }},

		"wrong key":       {madeWith: keyCommand("right"), openedWith: keyCommand("wrong"), want: "wrong key"},
		"no key":          {madeWith: keyCommand("right"), want: "set store_key_command"},
		"empty key":       {openedWith: keyCommand(""), want: "printed no key"},
		"failing command": {openedWith: []string{"git", "config", "store.unset"}, want: "failed"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := filled(t, test.madeWith)
			if test.spoil != nil {
				test.spoil(t, dir)
			}
			before := filesIn(t, dir)
			for _, readOnly := range []bool{false, true} {
				_, err := Open(t.Context(), Options{Dir: dir, KeyCommand: test.openedWith, ReadOnly: readOnly})
				if err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), dir) {
					t.Errorf("got %v, want the path and %q", err, test.want)
				}
			}
			if !cmp.Equal(before, filesIn(t, dir)) {
				t.Error("the files changed")
			}
		})
	}
}

func TestDamageDeepInTheFileStopsWritesAndIsReportedOnce(t *testing.T) {
	dir := filled(t, nil)
	rewrite(t, dir, func(content []byte) []byte {
		const page = 4096
		start := bytes.Index(content, []byte("Nairobi")) / page * page
		copy(content[start:], bytes.Repeat([]byte{0xff}, page))
		return content
	})
	before := filesIn(t, dir)
	var failures []error
	s := open(t, Options{Dir: dir, OnFailure: func(err error) { failures = append(failures, err) }})
	for _, text := range []string{"one", "two"} {
		follow(s, talk(text, text), today)
		s.queue.settle(t.Context())
	}
	if err := s.Close(); err == nil || len(failures) != 1 || !strings.Contains(failures[0].Error(), "damaged") {
		t.Errorf("Close gave %v, after the reports %v", err, failures)
	}
	if !cmp.Equal(before, filesIn(t, dir)) {
		t.Error("the files changed")
	}
}

func TestWritesWaitOutAnotherProcessesLock(t *testing.T) {
	dir := filled(t, nil)
	other := outsider(t, dir)
	must(other.Exec("BEGIN EXCLUSIVE"))(t)

	s := open(t, Options{Dir: dir})
	follow(s, talk("b", "while locked"), today)
	if got := texts(t, s); len(got) != 1 {
		t.Errorf("read %q while it was locked", got)
	}
	must(other.Exec("COMMIT"))(t)
	closeStore(t, s)
	if got := texts(t, open(t, Options{Dir: dir})); len(got) != 2 {
		t.Errorf("got %q once the lock was gone", got)
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	failures := make(chan error, 1)
	s := open(t, Options{Dir: filled(t, nil), OnFailure: func(err error) { failures <- err }})
	s.db.SetMaxOpenConns(1) // the limit belongs to a connection
	must(s.db.Exec("PRAGMA max_page_count = 1"))(t)
	for i := range 40 {
		follow(s, talk(fmt.Sprint(i), strings.Repeat("word ", 90)), today)
	}
	if err := <-failures; !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("got %v", err)
	}
	must(s.db.Exec("PRAGMA max_page_count = 100000"))(t)
	follow(s, talk("later", "with room again"), today)
	if got := len(texts(t, s)); got != 42 {
		t.Errorf("%d prompts, want 42", got)
	}
}

func TestSettingAKeyEncryptsWhatWasThere(t *testing.T) {
	dir := filled(t, nil)
	failures := make(chan error, 1)
	unaware := open(t, Options{Dir: dir, OnFailure: func(err error) { failures <- err }})
	options := Options{Dir: dir, KeyCommand: keyCommand("key")}
	s := open(t, options)
	follow(s, talk("conversation", "rename Zanzibar", "Renamed Mombasa.", "visit Kilimanjaro"), today)
	follow(unaware, talk("c", "visit Serengeti"), today)
	if err := <-failures; !strings.Contains(err.Error(), "restart") {
		t.Errorf("a server without the key was told %v", err)
	}

	if diff := cmp.Diff([]string{"rename Zanzibar", "visit Kilimanjaro"}, texts(t, s)); diff != "" {
		t.Error(diff)
	}
	for _, text := range []string{"Zanzibar", "Mombasa", "Nairobi", "Kilimanjaro", "Serengeti", "/app", string(unaware.vault.secret)} {
		if onDisk(t, dir, text) {
			t.Errorf("%q is on disk in clear", text)
		}
	}
	if note, _, err := NoteAt[string](t.Context(), open(t, options), Place{Kind: "summary", Project: "/app"}); note != "about Nairobi" {
		t.Errorf("the note reads %q, %v", note, err)
	}
}

func TestReadOnlyLeavesNoTrace(t *testing.T) {
	for dir, want := range map[string]int{filled(t, nil): 1, t.TempDir(): 0} {
		before := filesIn(t, dir)
		s := open(t, Options{Dir: dir, ReadOnly: true})
		follow(s, talk("b", "private"), today)
		s.Record(candidate.Result{})
		must(s.Reserve(t.Context(), today, Allowance{Requests: 1}, Allowance{Requests: 1}))(t)
		if got := texts(t, s); len(got) != want {
			t.Errorf("read %q", got)
		}
		if !cmp.Equal(before, filesIn(t, dir)) {
			t.Error("the files changed")
		}
	}
}

func TestARefusedPromptIsStillUnlearntAfterAFailedRead(t *testing.T) {
	dir := t.TempDir()
	s := open(t, Options{Dir: dir})
	c := talk("a", "rename Zanzibar")
	follow(s, c, today)
	must(s.Forget(t.Context(), Selection{Text: "Zanzibar"}))(t)
	texts(t, s) // the forget itself is no longer news
	follow(s, c, today)
	s.queue.settle(t.Context())

	runSQL(t, dir, "ALTER TABLE prompts RENAME TO away")
	if s.update().Forgot {
		t.Fatal("the read did not fail")
	}
	runSQL(t, dir, "ALTER TABLE away RENAME TO prompts")
	if !s.update().Forgot {
		t.Error("the caller was left with a forgotten prompt")
	}
}
