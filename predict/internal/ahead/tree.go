package ahead

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/internal/folder"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/privacy"
)

var (
	errOutside = errors.New("paths must be relative to the project and stay inside it")
	errIgnored = errors.New("the project ignores it")
)

// A tree is the project as a job sees it: the files that may be read, with the draft laid over them.
// Every tool goes through confine, and nothing here writes to the disk.
type tree struct {
	pass    privacy.Pass
	disk    *os.Root
	listing *folder.Listing
	drafted map[string]revision
	unsaved map[string]string // the editor's text, where that is newer than the disk's
	chats   []string
	opened  []string // files that were read, in order
}

// A revision is one file of a draft. Both texts are plain: see plain.
type revision struct {
	before, after string
	created       bool
}

func openTree(ctx context.Context, root string, pass privacy.Pass) (*tree, error) {
	if root == "" {
		return nil, errors.New("the chat has no project folder")
	}
	if pass.Private() {
		return nil, model.ErrWithheld
	}
	listing := folder.List(ctx, root, nil)
	if listing.Personal {
		return nil, errors.New("the home folder is not a project")
	}
	disk, err := os.OpenRoot(listing.Dir)
	if err != nil {
		return nil, err
	}
	return &tree{pass: pass, disk: disk, listing: listing, drafted: map[string]revision{}, unsaved: map[string]string{}}, nil
}

// confine cleans a path that a model gave, or says why it is out of bounds. The path need not exist.
func (t *tree) confine(name string) (string, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	rel := path.Clean(name)
	switch {
	case !filepath.IsLocal(rel), slices.Contains(strings.Split(name, "/"), ".."), strings.HasPrefix(rel, "~"), strings.Contains(rel, ":"),
		strings.ContainsFunc(rel, func(r rune) bool { return !unicode.IsGraphic(r) }),
		runtime.GOOS == "windows" && strings.Contains(rel, "~"): // GIT~1 is another name for .git
		return "", fmt.Errorf("%q is refused: %w", name, errOutside)
	case rel == ".":
		return rel, nil
	case folder.Secret(rel):
		return "", refused(rel, folder.ErrSecret)
	case t.isChat(rel):
		return "", refused(rel, errChat)
	case t.listing.Ignored(rel):
		return "", refused(rel, errIgnored)
	}
	if _, err := folder.Stat(t.disk, rel); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", refused(rel, err)
	}
	// Where the disk ignores letter case, BUILD/x would get around a rule for build/.
	for _, part := range append(slices.Collect(folder.Parents(rel)), rel) {
		for known := range t.listing.Ending(part) {
			if len(known) == len(part) && !t.listing.Contains(part) {
				return "", refused(rel, fmt.Errorf("it is spelled %s", known))
			}
		}
	}
	return rel, nil
}

// isChat reports whether a file holds a conversation, which may be incognito, or have turns that were.
func (t *tree) isChat(rel string) bool {
	return slices.Contains(t.chats, rel) || strings.HasPrefix(path.Base(rel), ".aider.") || strings.Contains("/"+rel, "/.specstory/") ||
		!t.pass.MayRead(filepath.Join(t.listing.Dir, rel))
}

// cleared returns text as the model may see it.
func (t *tree) cleared(text string) string { return t.pass.Text(text).String() }

func refused(rel string, cause error) error { return fmt.Errorf("%s is refused: %w", rel, cause) }

// text returns a confined file as the draft has it.
func (t *tree) text(rel string) (string, error) {
	if file, ok := t.drafted[rel]; ok {
		return file.after, nil
	}
	raw, err := t.current(rel)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s: %w", rel, fs.ErrNotExist)
	case err != nil:
		return "", refused(rel, err)
	case !utf8.ValidString(raw):
		return "", refused(rel, errors.New("it is not UTF-8"))
	}
	return plain(raw), nil
}

// open returns a file for the model to read. It is redacted whole, since an excerpt of a key no longer looks like one.
func (t *tree) open(name string) (string, error) {
	rel, err := t.confine(name)
	if err != nil {
		return "", err
	}
	text, err := t.text(rel)
	if err == nil && !slices.Contains(t.opened, rel) {
		t.opened = append(t.opened, rel)
	}
	return t.cleared(text), err
}

// below lists, sorted, the files and folders at or under name whose names the model may know.
func (t *tree) below(name string) (dir string, paths []string, err error) {
	if dir, err = t.confine(name); err != nil {
		return "", nil, err
	}
	found := map[string]bool{}
	add := func(rel string) {
		if (dir == "." || rel == dir || strings.HasPrefix(rel, dir+"/")) && !t.listing.Skipped(rel) && !folder.Secret(rel) && !t.isChat(rel) {
			found[rel] = true
		}
	}
	for rel := range t.listing.All() {
		add(rel)
	}
	for rel := range t.drafted {
		add(rel)
		for parent := range folder.Parents(rel) {
			add(parent)
		}
	}
	if len(found) == 0 && dir != "." {
		return "", nil, fmt.Errorf("%s: %w", dir, fs.ErrNotExist)
	}
	return dir, slices.Sorted(maps.Keys(found)), nil
}

// isFolder reports what a listed path is. A link is neither a file nor a folder, and ok is false.
func (t *tree) isFolder(rel string) (isFolder, ok bool) {
	info, err := folder.Stat(t.disk, rel)
	if errors.Is(err, fs.ErrNotExist) {
		_, drafted := t.drafted[rel]
		return !drafted, true
	}
	return err == nil && info.IsDir(), err == nil
}

// plain drops a byte order mark and carriage returns, which models do not reproduce. Hand-over keeps each file's own.
func plain(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
}

const byteOrderMark = "\ufeff"
