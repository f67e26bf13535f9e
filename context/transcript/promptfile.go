package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/internal/project"
)

// PromptFile reports whether path is the file that a terminal agent opens in the user's editor, and which agent's.
func PromptFile(path string) (host string, ok bool) {
	for _, f := range Formats {
		if f.promptFile != nil && f.promptFile(path) {
			return f.Name, true
		}
	}
	return "", false
}

// inFolderNamed recognises a prompt file that has a temporary folder to itself.
func inFolderNamed(prefix, name string) func(string) bool {
	return func(path string) bool {
		return filepath.Base(path) == name && strings.HasPrefix(filepath.Base(filepath.Dir(path)), prefix)
	}
}

// PromptStart returns the byte offset at which the prompt begins in the text of host's prompt file.
func PromptStart(host, text string) (start int) {
	if f := formatNamed(host); f.promptStart != nil {
		start, _ = f.promptStart(text)
	}
	return start
}

const (
	maxRivals = 12            // the newest logs that are compared
	maxOpened = 500           // in looking for those among all projects' logs
	tailBytes = 1 << 20       // read from the end of each
	liveFor   = 2 * time.Hour // without a sign of the agent, an older log is taken to be over
)

// A search is what is known while the log of a prompt file is looked for.
type search struct {
	folder string // the editor's
	agents agents // those that run there
	all    []Log  // of every project, newest first
	logs   []Log  // the newest of this project
}

// FindLog returns the log of the conversation that a prompt file of host belongs to.
// folder is the editor's, and promptText is the text of the file.
func FindLog(host, folder, promptText string) (Log, bool) {
	f := formatNamed(host)
	log := newSearch(f, folder).choose(f, promptText)
	return log, log.Path != ""
}

func (l Log) because(evidence string) Log {
	l.Evidence = evidence
	return l
}

func (s search) choose(f *Format, promptText string) Log {
	if f.promptStart != nil {
		if _, quote := f.promptStart(promptText); quote != "" {
			return s.quoted(f, quote)
		}
	}
	if f.current != nil {
		if id := f.current(s); id != "" {
			if i := slices.IndexFunc(s.all, func(log Log) bool { return strings.Contains(filepath.Base(log.Path), id) }); i >= 0 {
				return unlessRewound(f, s.all[i].because("the conversation that the agent has open"), promptText)
			}
			return Log{Evidence: "the agent's conversation is new, and has no log yet"}
		}
	}
	switch since := cmp.Or(s.agents.started, time.Now().Add(-liveFor)); {
	case len(s.logs) == 0:
		return Log{Evidence: "no log of this project was found"}
	case s.logs[0].Modified.Before(since):
		return Log{Evidence: "no log of this project is recent enough to be this conversation's"}
	default:
		log := s.logs[0].because("the project's newest log, which may be another conversation's, so nothing answers its reply")
		log.Doubtful = true
		return log
	}
}

// unlessRewound doubts a log that holds the very prompt being edited. A rewind hands that prompt back, and may not be logged yet.
func unlessRewound(f *Format, log Log, promptText string) Log {
	sent := func(turn chat.Turn) bool {
		return turn.Role == chat.User && turn.Content == strings.TrimSpace(promptText)
	}
	if log.Doubtful = !isBlank(promptText) && slices.ContainsFunc(lastTurns(f, log.Path), sent); log.Doubtful {
		log.Evidence += ", which may have been rewound, so nothing answers its reply"
	}
	return log
}

func newSearch(f *Format, folder string) search {
	s := search{folder: folder}
	if folder == "" || f.newReader == nil {
		return s
	}
	s.agents, s.all = runningAgents(f.Program, s.includes), f.Logs(folder)
	if f.sessions != nil {
		var sessions []Log
		for _, log := range s.all {
			sessions = append(sessions, f.sessions(log.Path)...)
		}
		s.all = sessions
		slices.SortStableFunc(s.all, func(a, b Log) int { return a.Modified.Compare(b.Modified) })
	}
	slices.Reverse(s.all)
	for _, log := range s.all[:min(len(s.all), maxOpened)] {
		// The newest alone is wanted unless the agent quotes its reply.
		if len(s.logs) == maxRivals || len(s.logs) > 0 && f.promptStart == nil {
			break
		}
		if s.includes(attendedFolder(f, log.Path)) {
			s.logs = append(s.logs, log)
		}
	}
	return s
}

// includes reports whether an agent that runs in a folder could have opened the editor, which may have moved to the project's top.
func (s search) includes(folder string) bool {
	if !filepath.IsAbs(folder) {
		return false
	}
	own, other := project.Real(s.folder), project.Real(folder)
	ownTop, _ := project.Repository(own)
	otherTop, _ := project.Repository(other)
	holds := func(a, b string) bool { return project.Inside(a, b) && (!project.Personal(a) || project.Inside(b, a)) }
	return ownTop == otherTop && (holds(own, other) || holds(other, own))
}

func (s search) quoted(f *Format, quote string) Log {
	for _, log := range s.logs {
		if reply, _ := chat.Last(lastTurns(f, log.Path), chat.Assistant); strings.HasSuffix(withoutSpace(reply.Content), quote) {
			return log.because("its last reply is the one quoted in the prompt file")
		}
	}
	return Log{Evidence: "no log ends with the reply that is quoted in the prompt file"}
}

// attendedFolder returns the folder that a log's agent started in, or "" unless a person ran it.
func attendedFolder(f *Format, path string) string {
	file, err := Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	input, err := unpacked(file)
	if err != nil {
		return ""
	}
	p := newParser(Markers{}, (&recent{}).add)
	p.reader = f.newReader()
	w := p.decoded()
	for lines := bufio.NewReader(io.LimitReader(input, 8*headBytes)); p.out.origin.Root == "" && err == nil; {
		var line []byte
		line, err = lines.ReadBytes('\n')
		if _, failed := w.Write(line); failed != nil || f.project != nil {
			break
		}
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF), p.takeRest() != nil, p.out.unattended:
		return ""
	case f.project != nil:
		return f.project(path)
	default:
		return p.out.origin.Root
	}
}

// endOf returns the lines in the last bytes of a file, or none if it cannot be read.
func endOf(path string, most int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd)
	end, _ := io.ReadAll(io.NewSectionReader(file, max(0, size-most), most))
	if size > most {
		_, end, _ = bytes.Cut(end, []byte("\n"))
	}
	return end
}

// lastTurns returns the end of a log, or nothing if it cannot be read.
func lastTurns(f *Format, path string) []chat.Turn {
	var seen recent
	p := newParser(Markers{}, seen.add)
	if p.reader = f.newReader(); p.readAll(bytes.NewReader(endOf(path, tailBytes))) != nil {
		return nil
	}
	latest, _ := seen.with(p)
	return latest.Turns
}
