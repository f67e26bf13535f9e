package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"predict-lsp/predict/internal/privacy"
)

// A file with this prefix holds the prompts that a process could not save before its end, sealed as the store is.
// An empty one says that there was no room even for that.
const unsavedPrefix = "unsaved-"

// Unsaved says that prompts were still waiting when the store was closed.
type Unsaved struct {
	Prompts int
	Kept    bool // they wait beside the store, and the next process to open it saves them
	cause   error
}

func (u *Unsaved) Unwrap() error { return u.cause }

func (u *Unsaved) Error() string {
	prompts := fmt.Sprintf("%d prompts", u.Prompts)
	if u.Prompts == 1 {
		prompts = "1 prompt"
	}
	if u.Kept {
		return fmt.Sprintf("%s will be saved at the next start: %v", prompts, u.cause)
	}
	return fmt.Sprintf("%s could not be saved: %v", prompts, u.cause)
}

type waitingPrompt struct {
	Body         []byte
	Time, Stated time.Time
}

// putAside keeps the prompts among changes that could not be saved, and returns the error to close with.
func (s *Store) putAside(changes []change, cause error) error {
	var waiting []waitingPrompt
	for i, c := range changes {
		for _, sent := range c.prompts {
			p := sent.Prompt()
			for _, later := range changes[i:] {
				if later.purge != nil {
					p.Text = later.purge.From(p.Conversation, p.Text)
				}
			}
			waiting = append(waiting, waitingPrompt{encode(sent.key, p), p.Time, sent.stated})
		}
	}
	if len(waiting) == 0 {
		return cause
	}
	unsaved := &Unsaved{Prompts: len(waiting), cause: cause}
	if !isBusy(cause) && !isFull(cause) { // no later process would do better, or could read them
		return unsaved
	}
	// It is written under another name, so that no process takes it up half done.
	file, err := os.CreateTemp(s.options.Dir, "."+unsavedPrefix)
	if err != nil {
		return unsaved
	}
	body, _ := json.Marshal(waiting) // bytes and times of this century always encode
	if _, err = file.Write(s.vault.seal(body)); err != nil {
		_ = file.Truncate(0) // a piece of one is as unreadable
	}
	err = errors.Join(err, file.Close(), os.Rename(file.Name(), filepath.Join(s.options.Dir, filepath.Base(file.Name())[1:])))
	unsaved.Kept = err == nil
	return unsaved
}

func unsavedIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read fails the store itself
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), unsavedPrefix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// takeUpUnsaved saves what earlier processes put aside. Sightings keep two processes from saving it twice.
func (s *Store) takeUpUnsaved(ctx context.Context) {
	if s.options.ReadOnly {
		return
	}
	for _, path := range unsavedIn(s.options.Dir) {
		sealed, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		prompts := s.readUnsaved(sealed)
		if len(prompts) == 0 {
			if s.options.OnLoss == nil {
				continue // a server will tell the person
			}
			s.options.OnLoss(errors.New("the last prompts of an earlier session could not be saved, as the disk was full; predict-lsp import can learn them from your chat tool's logs"))
		} else if _, err = s.addInBatches(ctx, prompts, nil, nil); err != nil {
			s.options.Log.Warn("prompts of an earlier session are still waiting", "error", err)
			return
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
			s.options.Log.Warn("cannot remove saved prompts' file", "error", err)
		}
	}
}

func (s *Store) readUnsaved(sealed []byte) (prompts []Sent) {
	body, err := s.vault.unseal(sealed)
	if err != nil {
		body = sealed // the store has been encrypted since
	}
	var waiting []waitingPrompt
	if json.Unmarshal(body, &waiting) != nil {
		return nil
	}
	for _, one := range waiting {
		p, err := decoder{}.prompt(one.Body)
		if err != nil {
			continue
		}
		sent := Sent{text: privacy.Again(p.Text), about: p, key: row{body: one.Body}.key(), stated: one.Stated}
		sent.about.Text, sent.about.Time = "", one.Time
		prompts = append(prompts, sent)
	}
	return prompts
}
