package main

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/smollm"
	"predict-lsp/predict/internal/typing"
)

// A recording is the typing model's outlook at each byte of one prompt.
type recording map[int]candidate.Outlook

// wanted picks the prompts to learn from, with the typing model's help or without.
func (p *person) wanted(helped bool) func(n int) bool {
	if helped {
		return p.recorded
	}
	return p.sampled
}

func (p *person) outlook(helped bool, n, at int) candidate.Outlook {
	if !helped {
		return candidate.Outlook{}
	}
	return p.outlooks[n][at]
}

// recordedPerRound is about how many prompts of each person a round of recording adds.
const recordedPerRound = 3

// inRounds picks the prompts that are recorded in the first rounds, evenly from a person's whole history.
func (p *person) inRounds(rounds, n int) bool {
	hash := fnv.New32a()
	fmt.Fprint(hash, n, p.ID)
	return int(hash.Sum32()>>8)%max(len(p.Sent), fewestPrompts) < rounds*recordedPerRound
}

func (p *person) recordingPath(dir string, n int) string {
	return filepath.Join(dir, fmt.Sprintf("%s-%d.gob", p.ID, n))
}

// record runs the typing model over a sample of prompts, key by key, and keeps its outlooks in dir.
// That is the slow part of a fit, so what is there already is not done again.
func record(people []*person, folder, dir string, rounds int) error {
	model, err := smollm.Open(folder)
	if err != nil {
		return err
	}
	defer model.Close()
	err = os.MkdirAll(dir, 0o700)
	for round := 1; round <= rounds && err == nil; round++ {
		log.Printf("recording, round %d of %d", round, rounds)
		err = errors.Join(collect(people, func(p *person) (errs []error) {
			missing := func(n int) bool {
				_, err := os.Stat(p.recordingPath(dir, n))
				return p.inRounds(round, n) && err != nil
			}
			p.replay(nil, missing, func(m moment) { errs = append(errs, m.record(model, p.recordingPath(dir, m.n))) })
			return errs
		})...)
	}
	return err
}

func (m moment) record(model *smollm.Model, path string) error {
	reply, _ := chat.Reply(m.turns)
	before := typing.Context{Prompts: m.model.Recent(m.view, typing.RecentPrompts), Reply: reply.Content}
	var reader *typing.Reader
	outlooks := recording{}
	for at := range m.keys {
		typed := m.prompt[:at]
		if !typing.Follows(typed) {
			continue
		}
		if reader == nil {
			var err error
			if reader, err = typing.NewReader(context.Background(), model, before); err != nil {
				return err
			}
		}
		passes := passesAt(m.n + at)
		for outlook := range reader.Outlooks(typed, m.model.Drafts(m.view, typed)) {
			if outlooks[at], passes = outlook, passes-1; passes < 0 && len(outlook.Paths) > 0 {
				break
			}
		}
	}
	file, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	if err := errors.Join(gob.NewEncoder(file).Encode(outlooks), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// passesAt gives some keys fewer passes, as a slow or busy processor would.
func passesAt(key int) int {
	return [...]int{2, 2, 1, 2, typing.MostPasses, 2, 0, 2, typing.MostPasses, 2, 2}[key%11]
}

// loadOutlooks gives people the recordings that dir holds.
func loadOutlooks(people []*person, dir string) error {
	if found, _ := filepath.Glob(filepath.Join(dir, "*.gob")); len(found) == 0 {
		return fmt.Errorf("%s holds no outlooks; fill it with -record", dir)
	}
	for _, p := range people {
		p.outlooks = map[int]recording{}
		for n := range p.Sent {
			file, err := os.Open(p.recordingPath(dir, n))
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return err
			}
			outlooks := recording{}
			if err := errors.Join(gob.NewDecoder(file).Decode(&outlooks), file.Close()); err != nil {
				return fmt.Errorf("%s: %w", file.Name(), err)
			}
			p.outlooks[n] = outlooks
		}
	}
	return nil
}
