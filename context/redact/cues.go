package redact

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
)

var passwordCues = strings.Split(passwordNames+"|"+eastAsian+"|_pass|_pwd|bearer", "|")

func hasCue(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(passwordCues, func(cue string) bool { return strings.Contains(lower, cue) }) ||
		strings.Contains(lower, "://") && strings.Contains(lower, "@")
}

// nearPasswords returns the lines of texts that speak of a password.
func nearPasswords(texts []string) []string {
	var places []string
	for _, text := range texts {
		for _, line := range cueLines.of(text) {
			places = append(places, line.in(text))
		}
	}
	return places
}

// A cueCache remembers where texts have cues, since each turn brings the same earlier ones and a key waits for the search.
// It keeps hashes and offsets, never text.
type cueCache struct {
	seed maphash.Seed

	mu    sync.Mutex
	lines map[uint64][]span
}

var cueLines = cueCache{seed: maphash.MakeSeed(), lines: map[uint64][]span{}}

func (c *cueCache) of(text string) []span {
	const mostTexts = 8192
	hash := maphash.String(c.seed, text)
	c.mu.Lock()
	defer c.mu.Unlock()
	found, known := c.lines[hash]
	if !known {
		if len(c.lines) == mostTexts {
			clear(c.lines)
		}
		found = linesWithCues(text)
		c.lines[hash] = found
	}
	return found
}

func linesWithCues(text string) (found []span) {
	if !hasCue(text) {
		return nil
	}
	at := 0
	for line := range strings.Lines(text) {
		if hasCue(line) {
			found = append(found, span{at, at + len(line)})
		}
		at += len(line)
	}
	return found
}
