package predict

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"predict-lsp/context/transcript"
	"predict-lsp/files"
	projects "predict-lsp/internal/project"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/promptfile"
	"predict-lsp/predict/internal/vocabulary"
)

// A project is what the boxes in one root folder share. The root is empty when there is no folder.
type project struct {
	root     string
	id       string             // see [project.Project]
	folders  []string           // root, then the workspace's other folders
	settings *settings.Settings // replaced, never changed: scenes hold them
	boxes    int

	workspace *files.Workspace // nil until a chat is open
	snapshot  files.Snapshot   // the latest, which a new turn uses until its own is ready
	words     vocabulary.Words // likewise
}

func (p *project) markers() transcript.Markers {
	return transcript.Markers{User: p.settings.UserMarkers, Assistant: p.settings.AssistantMarkers}
}

// A place is where a box is.
type place struct {
	*project
	home   string // the folder in which the person is working, or ""
	folder string // the one that they opened, which work ahead is confined to
	barred bool   // it may also be about another project, which is off or incognito
}

// loadSettings is called at each turn, so that no setting needs a restart.
func (e *Engine) loadSettings(root string) *settings.Settings {
	if e.options.Replay != nil {
		return e.options.Replay
	}
	if e.memory != nil {
		e.memory.Gate.NoteSettings(root)
	}
	effective, err := settings.Load(root, e.options.Editor)
	if err != nil && effective.Incognito {
		e.problem("%v (nothing is stored or sent until this is fixed)", err)
	} else if err != nil {
		e.problem("%v", err)
	}
	return &effective.Settings
}

// bind finds the box's project and brings its settings up to date.
func (b *Box) bind() {
	e, before := b.engine, b.place
	home, chosen := e.homeOf(b.path, b.options.Root, before.home)
	root, folders := e.foldersOf(home)
	current := e.loadSettings(root)
	e.memory.Need(current)

	key := strings.Join(folders, "\x00")
	p := e.projects[key]
	if p == nil {
		p = &project{root: root, id: projects.Of(root).ID, folders: folders, settings: current}
		e.projects[key] = p
		e.memory.Entered(root)
	}
	changed := !reflect.DeepEqual(p.settings, current)
	p.settings, b.place = current, place{project: p, home: home, folder: root}
	b.place.barred = e.options.Replay == nil && !current.Private() && slices.ContainsFunc(b.surroundings(), privacy.Bars)
	if chosen {
		b.place.folder = home
	}
	if before.project != p {
		p.boxes++
		e.leave(before.project)
	}
	for other := range e.boxes {
		if changed && other != b && other.place.project == p {
			other.restart()
		}
	}
	if changed || before != b.place {
		b.restart()
	}
}

// surroundings returns the folders, besides its project, that the box's conversation may belong to.
func (b *Box) surroundings() []string {
	switch workspace := b.engine.options.Folders; {
	case filepath.IsAbs(b.path):
		return slices.Compact([]string{filepath.Dir(b.path), filepath.Dir(projects.Real(b.path))})
	case b.options.Root == "" && len(workspace) > 1:
		return workspace
	default:
		return nil
	}
}

func (e *Engine) leave(p *project) {
	if p == nil {
		return
	}
	if p.boxes--; p.boxes == 0 {
		delete(e.projects, strings.Join(p.folders, "\x00"))
		if p.workspace != nil {
			e.loop.Spawn("stop watching", p.workspace.Close)
		}
	}
}

// foldersOf returns the root of the project that holds home, and a list of it and any other folders of the same workspace.
func (e *Engine) foldersOf(home string) (root string, folders []string) {
	if home == "" {
		return "", nil
	}
	folders = []string{projects.Of(home).Root}
	if len(e.options.Folders) > 1 && slices.Contains(e.options.Folders, home) {
		for _, folder := range e.options.Folders {
			if root := projects.Of(folder).Root; !slices.Contains(folders, root) && !privacy.Bars(root) {
				folders = append(folders, root)
			}
		}
	}
	return folders[0], folders
}

// homeOf returns the folder in which the person is working on a document, or "", and whether they chose it.
// Where a chat file happens to lie is no choice. root is the client's word, and earlier what the last call gave.
func (e *Engine) homeOf(path, root, earlier string) (home string, chosen bool) {
	if root != "" {
		return filepath.Clean(root), true
	}
	workspace := e.options.Folders
	if folder := promptfile.AgentFolder(path, workspace, earlier); folder != "" {
		return folder, true
	}
	for _, folder := range workspace {
		if projects.Inside(folder, path) && len(folder) > len(home) {
			home = folder
		}
	}
	switch {
	case home != "":
		return home, true
	case len(workspace) > 0:
		return workspace[0], true
	case path == "":
		return "", false
	default:
		return filepath.Dir(path), false
	}
}
