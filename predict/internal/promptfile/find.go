// Package promptfile ties the file in which a terminal agent has a prompt edited to the log of its conversation.
package promptfile

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"predict-lsp/context/transcript"
	"predict-lsp/internal/project"
)

// AgentFolder returns the folder of the agent that opened a prompt file, or "" for any other document.
// The file is in a temporary folder, which says nothing even if the editor calls it a workspace.
// earlier is what the last call gave, which stays while it is in the workspace.
func AgentFolder(path string, workspace []string, earlier string) string {
	host, recognised := transcript.PromptFile(path)
	switch {
	case !recognised && !inTempFolder(path):
		return ""
	case len(workspace) == 0 || slices.ContainsFunc(workspace, func(folder string) bool { return project.Inside(folder, path) }):
		cwd, _ := os.Getwd() // the editor's, which it has from the agent
		return cwd
	case !recognised || len(workspace) == 1:
		return workspace[0]
	case slices.Contains(workspace, earlier):
		return earlier
	default:
		return folderWithNewestLog(host, workspace)
	}
}

func inTempFolder(path string) bool {
	if path == "" {
		return false
	}
	folder, _ := os.Stat(filepath.Dir(path)) // one that cannot be read is the same as no other
	temp, _ := os.Stat(os.TempDir())
	return os.SameFile(folder, temp)
}

func folderWithNewestLog(host string, folders []string) string {
	best, newest := folders[0], time.Time{}
	for _, folder := range folders {
		if log, _ := transcript.FindLog(host, folder, ""); log.Modified.After(newest) {
			best, newest = folder, log.Modified
		}
	}
	return best
}

// Mapped returns the transcript that the transcripts setting gives a file of the project at root, or "", and the setting's faults.
func Mapped(transcripts map[string]string, root, file string) (mapped string, faults []error) {
	if file == "" {
		return "", nil
	}
	for _, glob := range slices.Sorted(maps.Keys(transcripts)) {
		matched, err := matches(glob, root, file)
		if err != nil {
			faults = append(faults, fmt.Errorf("the key %q in transcripts is not a glob: %w", glob, err))
		}
		if !matched {
			continue
		}
		path := withHome(transcripts[glob])
		if !filepath.IsAbs(path) {
			if path = filepath.Join(root, path); filepath.IsLocal(transcripts[glob]) && linksOut(root, path) {
				faults = append(faults, fmt.Errorf("%s is a link that leaves the project, so it is not read. Name its target in transcripts", path))
				continue
			}
		}
		if path != file {
			return path, faults
		}
	}
	return "", faults
}

// matches tries a glob on the file's name, its whole path, and its path in the project.
func matches(glob, root, file string) (bool, error) {
	relative, _ := filepath.Rel(root, file)
	for _, name := range []string{filepath.Base(file), file, relative} {
		if matched, err := filepath.Match(withHome(glob), name); matched || err != nil {
			return matched, err
		}
	}
	return false, nil
}

func withHome(path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	return filepath.Clean(path)
}

// linksOut catches a cloned repository that points its transcript at some other file of the person's.
func linksOut(root, path string) bool {
	target, err := filepath.EvalSymlinks(path)
	root, _ = filepath.EvalSymlinks(root)
	return err == nil && !project.Inside(root, target)
}
