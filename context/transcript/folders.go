package transcript

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Log is a file that a chat tool wrote, or one conversation in its database.
type Log struct {
	Path     string
	Size     int64
	Modified time.Time

	// Of the log chosen for a prompt file.
	Evidence string // why this one, or none, as a phrase for the status
	Doubtful bool   // the agent may have moved on to a conversation that has no log yet
}

// Folders returns those of the tool's log folders that exist. project is the folder that the tool would run in, if any.
func (f *Format) Folders(project string) (existing []string) {
	if f.folders == nil {
		return nil
	}
	for _, folder := range f.folders(project) {
		if info, err := os.Stat(folder); err == nil && (info.IsDir() || f.dump != nil) && !slices.Contains(existing, folder) {
			existing = append(existing, folder)
		}
	}
	return existing
}

// Logs returns the logs in the tool's folders, of every project, oldest first.
func (f *Format) Logs(project string) (logs []Log) {
	for _, folder := range f.Folders(project) {
		if log, err := Stat(folder); err == nil { // a database, named itself
			logs = append(logs, log)
		}
		for _, pattern := range f.logs {
			names, _ := fs.Glob(os.DirFS(folder), pattern) // what cannot be read is no log
			for _, name := range names {
				if log, err := Stat(filepath.Join(folder, name)); err == nil && !matchesAny(f.notLogs, path.Base(name)) {
					logs = append(logs, log)
				}
			}
		}
	}
	slices.SortFunc(logs, func(a, b Log) int { return cmp.Or(a.Modified.Compare(b.Modified), strings.Compare(a.Path, b.Path)) })
	return logs
}

// Plugin returns the file that shows predict-lsp's plugin to be installed in the tool, or "". exists says that there is one to install.
func (f *Format) Plugin() (evidence string, exists bool) {
	if f.plugins == nil {
		return "", false
	}
	for _, path := range f.plugins() {
		list, _ := os.ReadFile(path)
		entries, _ := os.ReadDir(path)
		if strings.Contains(string(list), ownName) || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.Contains(e.Name(), ownName) }) {
			return path, true
		}
	}
	return "", true
}

const ownName = "predict-lsp"

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

// agentHome returns the folder that a variable names, or else the usual one in the home folder.
func agentHome(variable string, usual ...string) string {
	return cmp.Or(withHome(os.Getenv(variable)), inHome(usual...))
}

func withHome(folder string) string {
	if rest, ok := strings.CutPrefix(folder, "~/"); ok {
		return inHome(rest)
	}
	return folder
}

func inHome(names ...string) string {
	home, _ := os.UserHomeDir() // empty without one
	return inFolder(home, names...)
}

// inFolder never turns an unknown folder into a relative path, which would lie in the workspace.
func inFolder(folder string, names ...string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, filepath.Join(names...))
}

// settingFolder returns the folder that an agent's settings file gives under key, or "".
func settingFolder(file, key, project string) string {
	folder := withHome(fileValue(file, key).Str)
	if folder == "" || filepath.IsAbs(folder) {
		return folder
	}
	return inFolder(project, folder)
}
