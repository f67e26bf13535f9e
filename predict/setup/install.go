package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"predict-lsp/editors"
	"predict-lsp/internal/settings"
)

// A tool is an editor or an agent.
type tool struct {
	id       string
	programs []string                                  // any of these on PATH shows that the tool is here
	folder   string                                    // and so does this folder of its own, if it has one
	offer    func() Offer                              // with a title, a detail, and what is done or must be done by hand
	install  func(ctx context.Context) (string, error) // nil if it is all done by hand
}

func (t tool) present() bool {
	return slices.ContainsFunc(t.programs, onPath) || exists(t.folder)
}

func installOffers() (offers []Offer) {
	for _, t := range tools() {
		if !t.present() {
			continue
		}
		offer := t.offer()
		if offer.ID, offer.Kind = t.id, KindInstall; t.install != nil {
			offer.Plan.Install = []string{t.id}
		}
		offers = append(offers, offer)
	}
	return offers
}

// Installable names the tools whose plugin Install can put in place.
func Installable() (ids []string) {
	for _, t := range tools() {
		if t.install != nil {
			ids = append(ids, t.id)
		}
	}
	return ids
}

// Install puts one tool's plugin in place, or brings it up to date.
func Install(ctx context.Context, id string) (string, error) {
	all := tools()
	at := slices.IndexFunc(all, func(t tool) bool { return t.id == id })
	if _, err := os.UserHomeDir(); err != nil {
		return "", err
	}
	switch {
	case at < 0:
		return "", fmt.Errorf("--install takes one of %s, not %.40q", strings.Join(Installable(), ", "), id)
	case all[at].install == nil:
		offer := all[at].offer()
		return "", fmt.Errorf("%s is set up by hand. %s\n%s", id, offer.Detail, offer.Manual)
	}
	return all[at].install(ctx)
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// inHome returns a path below the folder that a variable names, or else below a folder of the home.
func inHome(variable, usual string, below ...string) string {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		base = filepath.Join(home, usual)
	}
	return filepath.Join(append([]string{base}, below...)...)
}

// server is how a plugin starts this program: by name if that finds it, which outlasts an upgrade that moves it.
func server() string {
	const name = "predict-lsp"
	self, err := os.Executable()
	if onPath(name) || err != nil {
		return name
	}
	return self
}

// names reports whether a file speaks of this program.
func names(path string) bool {
	content, _ := os.ReadFile(path)
	return bytes.Contains(content, []byte("predict-lsp"))
}

// A plugin is a folder of [editors.Plugins].
type plugin string

// folder is where its copy goes: a place of ours, so that replacing it loses nothing of the person's.
func (p plugin) folder() string {
	data, _ := settings.DataDir() // Install has checked that there is a home
	return filepath.Join(data, "plugins", string(p))
}

func (p plugin) files() fs.FS {
	files, _ := fs.Sub(editors.Plugins, string(p))
	return files
}

// current reports whether the copy is this program's.
func (p plugin) current() bool {
	return fs.WalkDir(p.files(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		ours, _ := fs.ReadFile(p.files(), name)
		if theirs, _ := os.ReadFile(filepath.Join(p.folder(), name)); !bytes.Equal(ours, theirs) {
			return errors.New("it differs")
		}
		return nil
	}) == nil
}

func (p plugin) unpack() error {
	if err := os.MkdirAll(filepath.Dir(p.folder()), 0o700); err != nil {
		return err
	}
	if err := os.RemoveAll(p.folder()); err != nil {
		return err
	}
	return os.CopyFS(p.folder(), p.files())
}
