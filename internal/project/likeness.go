package project

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"

	"predict-lsp/internal/git"
)

// A Likeness is how a project is known on another machine, where it has another path.
type Likeness struct {
	Name   string `json:"name,omitempty"`
	Remote string `json:"remote,omitempty"` // a hash of where it was cloned from
	Start  string `json:"start,omitempty"`  // its first commit
}

// remoteNoise is what differs between the addresses of one repository: the scheme, the user and the suffix.
var remoteNoise = regexp.MustCompile(`^\w+://|[^/@]*@|(\.git)?/?$`)

// Named describes a project of any kind of machine by its folder's name alone.
func Named(folder string) Likeness {
	folder = strings.TrimRight(folder, `/\`)
	return Likeness{Name: folder[strings.LastIndexAny(folder, `/\`)+1:]}
}

// Likeness describes the project. For one that is not on this machine, only the name is known.
func (p Project) Likeness(ctx context.Context) Likeness {
	l := Named(p.ID)
	if !p.isRepository() {
		return l
	}
	repo, err := git.Open(ctx, p.ID)
	if err != nil {
		return l
	}
	if address, err := repo.Output(ctx, "config", "--get", "remote.origin.url"); err == nil {
		address = remoteNoise.ReplaceAllString(strings.ToLower(strings.TrimSpace(address)), "")
		sum := sha256.Sum256([]byte(strings.ReplaceAll(address, ":", "/")))
		l.Remote = hex.EncodeToString(sum[:8])
	}
	first, _ := repo.Output(ctx, "rev-list", "--max-parents=0", "--first-parent", "HEAD") // a new repository has none
	l.Start = strings.TrimSpace(first)
	return l
}

// Resembles reports whether two descriptions are of one project. A name, or a start that a template shares,
// counts only if their remotes do not say otherwise; both together are a fork.
func (l Likeness) Resembles(other Likeness) bool {
	name, start := l.Name != "" && strings.EqualFold(l.Name, other.Name), l.Start != "" && l.Start == other.Start
	if l.Remote != "" && other.Remote != "" {
		return l.Remote == other.Remote || name && start
	}
	return name || start
}
