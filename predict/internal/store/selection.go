package store

import (
	"context"
	"database/sql"
	"slices"

	"predict-lsp/internal/project"
	"predict-lsp/predict/internal/privacy"
)

// A Selection picks prompts. The zero value picks all.
type Selection struct {
	Text    string // held anywhere in the prompt, whatever the case, spacing or Unicode form, and with or without its secrets
	Project string // a folder of the project, by any path
	Derived bool   // for History: the text may also be in the prompt's digest
}

// A picker is a selection, worked out for one store.
type picker struct {
	anyText  bool
	quote    privacy.Quote
	projects map[string]bool // as they are stored; nil for all
}

func (p picker) holds(project string) bool { return p.projects == nil || p.projects[project] }

func (p picker) finds(stored string) (text string, found bool) {
	if p.anyText {
		return "", true
	}
	return p.quote.In(stored)
}

func (p picker) findsAny(stored []string) bool {
	return slices.ContainsFunc(stored, func(text string) bool {
		_, found := p.finds(text)
		return found
	})
}

func (s *Store) picker(ctx context.Context, selection Selection) (picker, error) {
	p := picker{anyText: selection.Text == "", quote: privacy.NewQuote(selection.Text)}
	if selection.Project == "" {
		return p, nil
	}
	s.Recognise(ctx, selection.Project)
	stored, err := s.projects(ctx)
	wanted, idOf := project.Recorded(selection.Project), s.projectIDs()
	p.projects = map[string]bool{}
	// Without a repository nothing marks a project's top, so a subfolder that is none itself stands for the nearest that is.
	for _, folder := range append([]string{wanted.ID}, wanted.Above()...) {
		whole := project.Recorded(folder)
		if folder != wanted.ID && !slices.ContainsFunc(stored, func(other string) bool { return idOf(other) == folder }) {
			continue
		}
		for _, other := range stored {
			if whole.Includes(project.Recorded(idOf(other))) {
				p.projects[other], p.projects[idOf(other)] = true, true
			}
		}
		if len(p.projects) > 0 {
			break
		}
	}
	p.projects[wanted.ID], p.projects[wanted.Root] = true, true
	return p, err
}

// projects returns every folder under which something is stored.
func (s *Store) projects(ctx context.Context) (folders []string, err error) {
	seen := map[string]bool{"": true}
	add := func(folder string) {
		if !seen[folder] {
			seen[folder], folders = true, append(folders, folder)
		}
	}
	err = s.read(ctx, func(tx *sql.Tx) error {
		if err := s.vault.eachPrompt(tx, func(r row) { add(r.Project) }); err != nil {
			return err
		}
		return s.vault.eachNote(tx, func(r noteRow) { add(r.Project) })
	})
	return folders, err
}

// projectIDs says which project a stored folder belongs to now: a link may have led to it, or a repository been made around it.
func (s *Store) projectIDs() func(folder string) string {
	ids := map[string]string{}
	return func(folder string) string {
		id, known := ids[folder]
		if !known {
			if here, found := s.found.Load(folder); found {
				id, _ = here.(string)
			} else {
				id = project.Recorded(folder).ID
			}
			ids[folder] = id
		}
		return id
	}
}
