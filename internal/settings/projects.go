package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"predict-lsp/internal/project"
)

// projectHeading opens a project's file and names its folder, which the file's own name only hashes.
const projectHeading = "# Settings for "

// A projectFile is a settings file that bears on a project.
type projectFile struct {
	path   string
	folder string // that it was written for
	within bool   // that folder is part of the project, not above it
	whole  bool   // it is the project itself. Of any other file, only off and incognito apply.
}

// filesOf finds a project's files under whatever path the project had when they were written. Its own comes last.
func filesOf(p project.Project) []projectFile {
	own, err := File(p.ID)
	if p.ID == "" || err != nil {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Dir(own)) // most people have none
	var files []projectFile
	for _, entry := range entries {
		path := filepath.Join(filepath.Dir(own), entry.Name())
		if path == own || filepath.Ext(path) != ".toml" {
			continue
		}
		folder := folderOf(path, p)
		if other := project.Recorded(folder); other.Holds(p) {
			resolved := project.Real(folder)
			files = append(files, projectFile{path, folder, other.Is(p), resolved == p.ID || resolved == project.Real(p.Root)})
		}
	}
	return append(files, projectFile{own, p.ID, true, true})
}

// folderOf returns the folder that a file was written for. One without a heading is known only by its name.
func folderOf(path string, near project.Project) string {
	text, _ := readText(path) // it is reported if it turns out to apply
	heading, _, _ := strings.Cut(text, "\n")
	named, _ := strconv.Unquote(strings.TrimSpace(strings.TrimPrefix(heading, projectHeading)))
	for _, folder := range slices.Insert(near.Lineage(), 0, named) {
		if its, _ := File(folder); its == path {
			return folder
		}
	}
	return ""
}

// A Switch is the place in one settings file where predict-lsp can be turned off or made incognito.
type Switch struct {
	Folder  string // that the file is for; empty for the user's own
	Private bool
	Changed time.Time // when the file was last written; zero if there is none
}

// Switches returns how the user's file, and each file that bears on dir, stands.
func Switches(dir string) []Switch {
	own, err := File("")
	if err != nil {
		return nil
	}
	var switches []Switch
	for _, file := range slices.Insert(filesOf(project.Of(dir)), 0, projectFile{path: own}) {
		e := atDefaults()
		err := e.applyFile(file.path)
		state := Switch{Folder: file.folder, Private: err != nil || e.Private()}
		if info, err := os.Stat(file.path); err == nil {
			state.Changed = info.ModTime()
		}
		switches = append(switches, state)
	}
	return switches
}

// PrivateHere reports whether this process is off or incognito whatever the files say: by its environment, or its editor's settings.
func PrivateHere(editor map[string]any) bool {
	e := atDefaults()
	mistake := e.applyEnvironment()
	_ = e.applyEditor(editor) // a mistake that bears on privacy makes it incognito
	return mistake != nil || e.Private()
}
