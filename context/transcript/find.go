package transcript

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"predict-lsp/context/chat"
)

// A Log is the transcript chosen for a prompt file.
type Log struct {
	Path     string
	Modified time.Time
	Evidence string // why this one, as a phrase for the status
}

const (
	maxRivals = 12        // the newest logs that are compared
	tailBytes = 1 << 20   // read from the end of each
	liveFor   = time.Hour // a log this much older than the newest is not a running agent's
)

// A logFile is one of a project's logs.
type logFile struct {
	path     string
	modified time.Time
	exact    bool // the agent ran in the editor's own folder
	busy     bool
}

func (l logFile) because(evidence string) Log {
	return Log{Path: l.path, Modified: l.modified, Evidence: evidence}
}

// FindLog returns the log of the conversation that a prompt file of host belongs to.
// root is the editor's folder, and promptText is the text of the file.
func FindLog(host, root, promptText string) (Log, bool) {
	quote := quotedEnd(promptText[:PromptStart(host, promptText)])
	var logs []logFile
	p := newProject(root)
	for _, log := range p.candidates(host) {
		// Codex files all projects together, so looking further back would open every log it has ever written.
		if len(logs) == maxRivals || len(logs) > 0 && quote == "" && logs[0].modified.Sub(log.modified) > liveFor {
			break
		}
		if p.owns(host, &log) {
			logs = append(logs, log)
		}
	}
	if len(logs) == 0 {
		return Log{}, false
	}
	if len(logs) == 1 {
		return logs[0].because("the project's newest log, and the only one active"), true
	}
	var live []logFile
	for _, log := range logs {
		end := readEnd(host, log.path)
		if reply, _ := chat.Last(end.Turns, chat.Assistant); quote != "" && strings.HasSuffix(withoutSpace(reply.Content), quote) {
			return log.because("its last reply is the one quoted in the prompt file"), true
		}
		if log.busy = end.Busy; logs[0].modified.Sub(log.modified) <= liveFor {
			live = append(live, log)
		}
	}
	evidence := fmt.Sprintf("the most recently written log, of %d active", len(live))
	if kept := only(live, func(l logFile) bool { return l.exact }); len(kept) < len(live) {
		live, evidence = kept, "the most recently written log of an agent started in this very folder"
	}
	if kept := only(live, func(l logFile) bool { return !l.busy }); len(kept) < len(live) {
		evidence = fmt.Sprintf("the newest log whose turn has finished, of %d active", len(live))
		live = kept
	}
	return live[0].because(evidence), true
}

// only returns the logs that pass a test, or all of them if none does.
func only(logs []logFile, passes func(logFile) bool) []logFile {
	if kept := slices.DeleteFunc(slices.Clone(logs), func(l logFile) bool { return !passes(l) }); len(kept) > 0 {
		return kept
	}
	return logs
}

// quotedEnd returns the end of the reply that Claude Code quoted above its rule, without white space.
func quotedEnd(header string) string {
	var quote strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(header, "\uFEFF")) {
		if strings.Contains(line, "earlier output truncated") || strings.Contains(line, "last response") && quote.Len() == 0 {
			quote.Reset()
		} else if !strings.Contains(line, claudeRule) && !strings.HasPrefix(line, "# ─") {
			quote.WriteString(withoutSpace(strings.TrimPrefix(line, "#")))
		}
	}
	const enough = 300
	return quote.String()[max(0, quote.Len()-enough):]
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// ProjectLogs returns host's logs of the project at root, newest first. Those of sub-agents and headless runs are left out.
func ProjectLogs(host, root string) []string {
	var paths []string
	p := newProject(root)
	for _, log := range p.candidates(host) {
		if p.owns(host, &log) && (log.exact || p.top != "") { // outside a repository, each folder is a project of its own
			paths = append(paths, log.path)
		}
	}
	return paths
}

// owns reports whether a person ran the log's agent in this project, and notes if that was at its very root.
func (p project) owns(host string, log *logFile) bool {
	cwd := attendedFolder(host, log.path)
	log.exact = samePath(resolved(cwd), p.root)
	return cwd != "" && p.includes(resolved(cwd))
}

// candidates returns the files that may be the project's logs, newest first.
func (p project) candidates(host string) []logFile {
	var logs []logFile
	top := logFolder(host)
	if top == "" || p.root == "" {
		return nil
	}
	top = resolved(top)
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == top:
		case entry.IsDir():
			// Codex files logs by date. The others have a folder for each project, and sub-agents below it.
			if host != hostCodex && (filepath.Dir(path) != top || !p.mayBeNamed(entry.Name())) {
				return filepath.SkipDir
			}
		case strings.HasSuffix(path, ".jsonl") && !strings.HasPrefix(entry.Name(), "agent-"):
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				logs = append(logs, logFile{path: path, modified: info.ModTime()})
			}
		}
		return nil // what cannot be read is no log
	})
	slices.SortFunc(logs, func(a, b logFile) int {
		if order := b.modified.Compare(a.modified); order != 0 {
			return order
		}
		return strings.Compare(b.path, a.path)
	})
	return logs
}

// agentParser returns a parser that takes its input to be host's log, wherever that input starts.
func agentParser(host string, seen *recent) *parser {
	p := newParser(Markers{}, seen.add)
	p.reader = map[string]reader{hostClaude: &claudeReader{}, hostCodex: &codexReader{}, hostPi: &piReader{}}[host]
	return p
}

// attendedFolder returns the folder that a log's agent started in, or "" unless a person ran it.
func attendedFolder(host, path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	p := agentParser(host, &recent{})
	w := p.decoded()
	for lines := bufio.NewReader(io.LimitReader(file, 8*headBytes)); p.out.origin.Root == "" && err == nil; {
		var line []byte
		line, err = lines.ReadBytes('\n')
		if _, failed := w.Write(line); failed != nil {
			return ""
		}
	}
	if p.takeRest() != nil || p.out.unattended {
		return ""
	}
	return p.out.origin.Root
}

// readEnd returns the last turns of a log, or none if it cannot be read.
func readEnd(host, path string) Chat {
	file, err := os.Open(path)
	if err != nil {
		return Chat{}
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd)
	end := bufio.NewReader(io.NewSectionReader(file, max(0, size-tailBytes), tailBytes))
	if size > tailBytes {
		_, _ = end.ReadBytes('\n') // the rest of a record
	}
	var seen recent
	p := agentParser(host, &seen)
	if p.readAll(end) != nil {
		return Chat{}
	}
	latest, _ := seen.with(p)
	return latest
}
