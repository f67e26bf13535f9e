package store

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The release of format 1 wrote these stores. It let through passwords in a table, an answer and a flag, and a paste in a note.
// "Straße，" was then forgotten.
func leakyStore(t *testing.T, kind string) Options {
	options := Options{Dir: t.TempDir()}
	if kind == "encrypted" {
		options.KeyCommand = keyCommand("fixture")
	}
	if err := os.WriteFile(filepath.Join(options.Dir, fileName), filesIn(t, "testdata")["v1-leaky-"+kind+".db"], 0o600); err != nil {
		t.Fatal(err)
	}
	return options
}

func TestAnUpgradeRemovesOnlySecretsAndPastes(t *testing.T) {
	want := []string{
		"try [redacted] on the staging box", "the login is in the table:\n| Password | [redacted] |", "open the vault", "[redacted]",
		"bake the marzipan cake", "revert 3f786850e387550fdab836ed7e6dc881de23001b", "look up order q7Zr2LmX9vKd", "mysql -u ann -p[redacted] shop",
	}
	for _, kind := range []string{"plain", "encrypted"} {
		for _, readOnly := range []bool{false, true} {
			options := leakyStore(t, kind)
			if kind == "plain" && (!onDisk(t, options.Dir, "otter77x") || !onDisk(t, options.Dir, "walrus")) {
				t.Fatal("the store holds no secret or paste to begin with")
			}
			options.ReadOnly = readOnly
			s := open(t, options)
			var got []string
			for _, kept := range must(s.History(t.Context(), Selection{}))(t) {
				if kept.Digest == nil || strings.Contains(kept.Digest.Goal+kept.Digest.Result, "otter") {
					t.Errorf("%s: the digest of %q is %+v", kind, kept.Text, kept.Digest)
				}
				if kept.Conversation != "s" {
					got = append(got, kept.Text)
				}
			}
			if diff := cmp.Diff(want, got); diff != "" || len(texts(t, s)) != len(want)+3 {
				t.Errorf("%s: %d prompts: %s", kind, len(texts(t, s)), diff)
			}
			if notes := must(s.AllNotes(t.Context(), Selection{Text: "walrus"}))(t); len(notes) > 0 {
				t.Errorf("%s: a paste is still in %v", kind, notes)
			}
			for _, text := range []string{"otter77x", "Pl4tyPus7", "walrus"} {
				if onDisk(t, options.Dir, text) {
					t.Errorf("%s: %s is still on disk", kind, text)
				}
			}
		}
	}
}

func TestAnUpgradedStoreStillKnowsWhatItSawAndForgot(t *testing.T) {
	s := open(t, leakyStore(t, "plain"))
	if got := importLog(t, s, talk("b", "mysql -u ann -pPl4tyPus7 shop", "Connected."), true); got != (Tally{Known: 1}) {
		t.Errorf("a prompt with a secret that is new to the rules gave %+v", got)
	}
	if got := importLog(t, s, talk("c", "die STRAßE，links"), true); got != (Tally{Forgotten: 1}) {
		t.Errorf("a forgotten text gave %+v", got)
	}
}

func TestTheWrongKeyUpgradesNothing(t *testing.T) {
	options := leakyStore(t, "encrypted")
	options.KeyCommand = keyCommand("other")
	if _, err := Open(t.Context(), options); err == nil || !bytes.Equal(filesIn(t, options.Dir)[fileName], filesIn(t, "testdata")["v1-leaky-encrypted.db"]) {
		t.Errorf("the error is %v, or the file changed", err)
	}
}
