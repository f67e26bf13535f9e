package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/privacy"
)

var today = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

// talk makes a conversation whose turns alternate, starting with the user.
func talk(id string, turns ...string) chat.Conversation {
	c := chat.Conversation{ID: id, Root: "/app", Host: "pi"}
	for i, content := range turns {
		c.Turns = append(c.Turns, chat.Turn{Role: []chat.Role{chat.User, chat.Assistant}[i%2], Content: content})
	}
	return c
}

func at(start time.Time, step time.Duration, c chat.Conversation) chat.Conversation {
	for i := range c.Turns {
		c.Turns[i].Time = start.Add(time.Duration(i) * step)
	}
	return c
}

func cue(turns []chat.Turn) string {
	if len(turns) == 0 {
		return "start"
	}
	return "reply"
}

// follow shows the store a conversation turn by turn, as an engine does.
func follow(s *Store, c chat.Conversation, now time.Time) {
	for i, turn := range c.Turns {
		sofar := c
		if sofar.Turns = c.Turns[:i+1]; turn.Role == chat.User {
			s.Add(Live(share(sofar), i, i+1, cue, now)...)
		} else {
			s.SaveDigests(share(sofar), 10)
		}
	}
}

func importLog(t testing.TB, s *Store, c chat.Conversation, named bool) Tally {
	t.Helper()
	return readLog(t, s, c, named, true)
}

// readLog is an import if it was asked for, and otherwise a catch-up.
func readLog(t testing.TB, s *Store, c chat.Conversation, named, asked bool) (tally Tally) {
	t.Helper()
	err := s.Importing(t.Context(), privacy.Blank(), asked, func(batch Batch) (err error) {
		log := batch.Import(Log{Path: c.ID, Modified: today}, cue)
		for _, turn := range c.Turns {
			if err := log.Take(t.Context(), c, named, turn); err != nil {
				return err
			}
		}
		tally, err = log.Finish(t.Context())
		return err
	})
	return must(tally, err)(t)
}

func share(c chat.Conversation) privacy.Shared { return privacy.Blank().Past(c) }

func noteOf(value any) privacy.Note { return share(chat.Conversation{}).Note(value) }

// TestMain keeps the person's own settings, which can make a project incognito, out of the tests.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		err = errors.Join(err, os.Setenv(name, home))
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	m.Run()
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func inMemory(t testing.TB) *Store {
	s := InMemory()
	t.Cleanup(func() { closeStore(t, s) })
	return s
}

func open(t testing.TB, options Options) *Store {
	t.Helper()
	s := must(Open(t.Context(), options))(t)
	t.Cleanup(func() { s.Close() })
	return s
}

func closeStore(t testing.TB, s *Store) {
	t.Helper()
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
}

func texts(t testing.TB, s *Store) []string {
	t.Helper()
	all := []string{}
	for _, p := range must(s.Load(t.Context()))(t) {
		all = append(all, p.Text)
	}
	return all
}

// filesIn returns the bytes of each file in dir.
func filesIn(t testing.TB, dir string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	for _, entry := range must(os.ReadDir(dir))(t) {
		files[entry.Name()] = must(os.ReadFile(filepath.Join(dir, entry.Name())))(t)
	}
	return files
}

func onDisk(t testing.TB, dir, text string) bool {
	t.Helper()
	for _, content := range filesIn(t, dir) {
		if bytes.Contains(content, []byte(text)) {
			return true
		}
	}
	return false
}

// keyCommand prints key with git, the one program that the tests may count on.
func keyCommand(key string) []string {
	return []string{"git", "-c", "store.key=" + key, "config", "store.key"}
}
