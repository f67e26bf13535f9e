package candidate

import (
	"slices"
	"strings"
)

// A Vocabulary is a project's own words, which are completed before the person has ever used them. Each list is best first.
type Vocabulary struct {
	Commands []string // slash commands and skills, with their sigil
	Branches []string
	Scripts  []Script
	Names    []string // defined in the modified files
}

// A Script is a make target or a package's script.
type Script struct {
	Name    string
	Runners []string // what may be typed before it, such as "make" or "npm run"
}

// Has reports whether name, which may look like a path, is a branch or a script.
func (v *Vocabulary) Has(name string) bool {
	return slices.Contains(v.Branches, strings.TrimPrefix(name, "origin/")) ||
		slices.ContainsFunc(v.Scripts, func(s Script) bool { return s.Name == name })
}
