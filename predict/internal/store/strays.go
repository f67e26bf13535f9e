package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"os"
	"slices"

	"predict-lsp/internal/project"
)

// A stray is a project that came with an export, and has not been found on this machine yet.
type stray struct {
	Folder string `json:"folder"`
	project.Likeness
}

func (w *writer) dropStrays(gone func(folder string) bool) error {
	strays, err := decoded[stray](w.vault, w, "strays")
	if err != nil {
		return err
	}
	maps.DeleteFunc(strays, func(_ int64, one *stray) bool { return !gone(one.Folder) })
	return w.deleteRows("strays", slices.Collect(maps.Keys(strays)))
}

// Strays describes the projects that are not on this machine, by their folders on the one that they came from.
func (s *Store) Strays(ctx context.Context) (map[string]project.Likeness, error) {
	likenesses := map[string]project.Likeness{}
	if s.outdated != nil {
		return likenesses, nil
	}
	return likenesses, s.read(ctx, func(tx *sql.Tx) error {
		strays, err := decoded[stray](s.vault, tx, "strays")
		for _, one := range strays {
			likenesses[one.Folder] = one.Likeness
		}
		return err
	})
}

// place looks for an export's projects among those in use here, and returns their ids by their old folders. The rest become strays.
func (s *Store) place(ctx context.Context, likenesses map[string]project.Likeness) (map[string]string, error) {
	stored, err := s.projects(ctx)
	if err != nil {
		return nil, err
	}
	cwd, _ := os.Getwd() // without one, the stored projects are all there is to go by
	rest := maps.Clone(likenesses)
	maps.DeleteFunc(rest, func(folder string, _ project.Likeness) bool { return slices.Contains(stored, folder) && exists(folder) })
	here := match(ctx, rest, append([]string{cwd}, stored...))
	return here, s.explain(s.writeNow(ctx, func(w *writer) error {
		if err := w.dropStrays(func(folder string) bool { _, again := likenesses[folder]; return again }); err != nil {
			return err
		}
		for folder, likeness := range rest {
			if _, found := here[folder]; found {
				continue
			}
			body, _ := json.Marshal(stray{folder, likeness}) // strings always encode
			if err := w.exec("INSERT INTO strays VALUES (NULL, ?)", w.vault.seal(body)); err != nil {
				return err
			}
		}
		return w.move(here)
	}))
}

func exists(folder string) bool {
	_, err := os.Stat(folder)
	return err == nil
}

// match returns, for each described project that one of folders belongs to, the id of that.
func match(ctx context.Context, likenesses map[string]project.Likeness, folders []string) map[string]string {
	here := map[string]string{}
	for _, folder := range folders {
		if len(here) == len(likenesses) || !exists(folder) {
			continue
		}
		p := project.Of(folder)
		if _, same := likenesses[p.ID]; same {
			here[p.ID] = p.ID
			continue
		}
		own := p.Likeness(ctx)
		for old, likeness := range likenesses {
			if _, found := here[old]; !found && own.Resembles(likeness) {
				here[old] = p.ID
			}
		}
	}
	return here
}

// move gives prompts the ids that their projects have here.
func (w *writer) move(here map[string]string) error {
	if len(here) == 0 {
		return nil
	}
	moved, err := w.rewritePrompts(func(r *row) {
		if id, found := here[r.Project]; found {
			r.Project = id
		}
	})
	if err == nil {
		err = w.dropStrays(func(folder string) bool { _, found := here[folder]; return found })
	}
	if err != nil || moved == 0 {
		return err
	}
	return w.relearn()
}

// Recognise gives the projects of these folders the prompts that an export brought for them from another path.
// It may run git, so it is for a job. If it fails, the next time that they are opened will do.
func (s *Store) Recognise(ctx context.Context, folders ...string) {
	if len(folders) == 0 {
		return
	}
	strays, err := s.Strays(ctx)
	here := match(ctx, strays, folders)
	for old, id := range here {
		s.found.Store(old, id)
	}
	if err == nil && len(here) > 0 {
		err = s.writeNow(ctx, func(w *writer) error { return w.move(here) })
	}
	if err != nil && ctx.Err() == nil {
		s.options.Log.Warn("looking for imported projects", "error", err)
	}
}
