package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestPromptsThatALockKeptOutAreSavedAtTheNextStart(t *testing.T) {
	options := Options{Dir: t.TempDir(), KeyCommand: keyCommand("k")}
	s, outsider := open(t, options), open(t, options)
	lock := must(outsider.db.Begin())(t)
	follow(s, talk("a", "visit Zanzibar"), time.Now())
	if unsaved, ok := errors.AsType[*Unsaved](s.Close()); !ok || !unsaved.Kept || unsaved.Prompts != 1 || onDisk(t, options.Dir, "Zanzibar") {
		t.Fatalf("closing gave %v, or the prompt waits in clear", unsaved)
	}
	rollBack(lock)
	if got := texts(t, open(t, options)); len(got) != 1 || got[0] != "visit Zanzibar" || len(unsavedIn(options.Dir)) > 0 {
		t.Errorf("the next start has %q", got)
	}
}

func TestPromptsThatFoundNoRoomAreReportedOnce(t *testing.T) {
	told := 0
	options := Options{Dir: t.TempDir(), OnLoss: func(error) { told++ }}
	if err := os.WriteFile(filepath.Join(options.Dir, unsavedPrefix+"1"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	open(t, options)
	if open(t, options); told != 1 {
		t.Errorf("told %d times", told)
	}
}
