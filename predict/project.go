package predict

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"predict-lsp/context/transcript"
	"predict-lsp/files"
	"predict-lsp/internal/settings"
)

// A project is what the boxes in one root folder share. The root is empty when there is no folder.
type project struct {
	root     string
	folders  []string // root, then the workspace's other folders
	settings settings.Settings
	boxes    int

	workspace *files.Workspace // nil until a chat is open
	snapshot  files.Snapshot   // the latest, which a new turn uses until its own is ready
}

func (p *project) markers() transcript.Markers {
	return transcript.Markers{User: p.settings.UserMarkers, Assistant: p.settings.AssistantMarkers}
}

// loadSettings reads files, so call it without the lock. Settings are read anew at each turn, so none needs a restart.
func (e *Engine) loadSettings(root string) settings.Settings {
	if e.options.Replay != nil {
		return *e.options.Replay
	}
	effective, err := settings.Load(root, e.options.Editor)
	if err != nil && effective.Incognito {
		e.problem("%v (nothing is stored or sent until this is fixed)", err)
	} else if err != nil {
		e.problem("%v", err)
	}
	return effective.Settings
}

// bind finds the box's project and brings its settings up to date.
func (b *Box) bind() {
	e := b.engine
	folders := b.folders()
	root := ""
	if len(folders) > 0 {
		root = folders[0]
	}
	current, opened := e.loadSettings(root), b.openedFolder(root)
	e.locked(func() {
		b.folder = opened
		e.needMemory(current)
		key := strings.Join(folders, "\x00")
		p := e.projects[key]
		if p == nil {
			p = &project{root: root, folders: folders, settings: current}
			e.projects[key] = p
		}
		changed := !reflect.DeepEqual(p.settings, current)
		if p.settings = current; b.project != p {
			p.boxes++
			b.leaveProject()
			b.project, b.conversation.Root = p, root
			b.restartTurn()
		}
		for other := range e.boxes {
			if changed && other.project == p {
				other.restartTurn()
			}
		}
	})
}

func (b *Box) leaveProject() {
	p, e := b.project, b.engine
	if p == nil {
		return
	}
	if p.boxes--; p.boxes == 0 {
		delete(e.projects, strings.Join(p.folders, "\x00"))
		if p.workspace != nil {
			e.jobs.Go("stop watching", p.workspace.Close)
		}
	}
}

// folders returns the root of the box's project, and after it any other folders of the same workspace.
func (b *Box) folders() []string {
	workspace := b.engine.options.Folders
	home := b.home()
	if home == "" {
		return nil
	}
	folders := []string{files.Root(home)}
	if slices.Contains(workspace, home) {
		for _, folder := range workspace {
			if root := files.Root(folder); !slices.Contains(folders, root) {
				folders = append(folders, root)
			}
		}
	}
	return folders
}

// home returns the folder in which the person is working on this box, or "".
func (b *Box) home() string {
	if b.options.Root != "" {
		return filepath.Clean(b.options.Root)
	}
	if folder := b.agentFolder(); folder != "" {
		return folder
	}
	workspace := b.engine.options.Folders
	nearest := ""
	for _, folder := range workspace {
		if inside(folder, b.path) && len(folder) > len(nearest) {
			nearest = folder
		}
	}
	switch {
	case nearest != "":
		return nearest
	case len(workspace) > 0:
		return workspace[0]
	case b.path == "":
		return ""
	default:
		return filepath.Dir(b.path)
	}
}

func inside(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
