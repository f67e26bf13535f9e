package predict

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/context/transcript"
)

// A followedLog is the transcript behind a prompt file.
type followedLog struct {
	host, home, mapped string // what it was looked for by
	markers            transcript.Markers
	stop               context.CancelFunc

	path     string // empty until it has been read
	evidence string // why this one, for the status
}

// followLog reports whether the box is a prompt file, and starts following its log if it is not doing so yet.
func (b *Box) followLog(text []byte) bool {
	e := b.engine
	host, recognised := transcript.PromptFile(b.path)
	mapped := b.mappedTranscript()
	if !recognised && mapped == "" || !b.project.settings.Enabled {
		return false
	}
	home := b.home()
	if b.log != nil && b.log.home == home && b.log.mapped == mapped {
		return true
	}
	ctx, stop := context.WithCancel(e.ctx)
	log := &followedLog{host: host, home: home, mapped: mapped, markers: b.project.markers(), stop: stop}
	e.locked(func() {
		b.become(notAChat)
		b.become(promptFile)
		b.log = log
		b.advance(chat.Conversation{ID: b.uri, Host: host, Busy: true}, nil) // an empty prompt waits for the log
	})
	read, markRead := context.WithTimeout(ctx, startGrace)
	defer markRead()
	prompt := string(text)
	e.jobs.Go("follow a log", func() { b.follow(ctx, log, prompt, markRead) })
	<-read.Done()
	return true
}

func (b *Box) readPromptFile(text []byte) {
	start := transcript.PromptStart(b.log.host, string(text))
	b.engine.locked(func() { b.openPrompt(text, start, false) })
}

// agentFolder returns the folder of the agent that opened a prompt file, or "" for any other document.
// The file is in a temporary folder, which says nothing even if the editor calls it a workspace.
func (b *Box) agentFolder() string {
	host, recognised := transcript.PromptFile(b.path)
	if !recognised && !inTempFolder(b.path) {
		return ""
	}
	workspace := b.engine.options.Folders
	if len(workspace) == 0 || slices.ContainsFunc(workspace, func(folder string) bool { return inside(folder, b.path) }) {
		cwd, _ := os.Getwd() // the editor's, which it has from the agent
		return cwd
	}
	if !recognised || len(workspace) == 1 {
		return workspace[0]
	}
	if !slices.Contains(workspace, b.agentHome) {
		b.agentHome = folderWithNewestLog(host, workspace)
	}
	return b.agentHome
}

func inTempFolder(path string) bool {
	folder, _ := os.Stat(filepath.Dir(path)) // one that cannot be read is the same as no other
	temp, _ := os.Stat(os.TempDir())
	return path != "" && os.SameFile(folder, temp)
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

// mappedTranscript returns the transcript that the user's settings give this file, or "".
func (b *Box) mappedTranscript() string {
	transcripts := b.project.settings.Transcripts
	if b.path == "" {
		return ""
	}
	for _, glob := range slices.Sorted(maps.Keys(transcripts)) {
		matched, err := b.matches(glob)
		if err != nil {
			b.engine.problem("The key %q in transcripts is not a glob: %v", glob, err)
		}
		if !matched {
			continue
		}
		path := withHome(transcripts[glob])
		if !filepath.IsAbs(path) {
			if path = filepath.Join(b.project.root, path); filepath.IsLocal(transcripts[glob]) && linksOut(b.project.root, path) {
				b.engine.problem("%s is a link that leaves the project, so it is not read. Name its target in transcripts.", path)
				continue
			}
		}
		if path != b.path {
			return path
		}
	}
	return ""
}

// matches tries a glob on the file's name, its whole path, and its path in the project.
func (b *Box) matches(glob string) (bool, error) {
	relative, _ := filepath.Rel(b.project.root, b.path)
	for _, name := range []string{filepath.Base(b.path), b.path, relative} {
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
	return err == nil && !inside(root, target)
}

func (b *Box) follow(ctx context.Context, log *followedLog, prompt string, markRead func()) {
	defer markRead()
	e := b.engine
	found, exists := transcript.Log{Path: log.mapped, Evidence: "named in the transcripts setting"}, true
	if log.mapped == "" {
		found, exists = transcript.FindLog(log.host, log.home, prompt)
	}
	evidence := "no log of this project was found"
	if exists {
		err := transcript.Follow(ctx, found.Path, log.markers, func(c chat.Conversation) {
			defer markRead()
			e.locked(func() {
				if ctx.Err() == nil {
					b.takeLog(ctx, found, c)
				}
			})
		})
		if err == nil {
			return
		}
		e.problem("Cannot follow the transcript: %v", err)
		evidence = fmt.Sprint("not followed: ", err)
	}
	e.locked(func() {
		if ctx.Err() != nil {
			return
		}
		// What was read still informs the prompt, but no end of a reply will be seen.
		next := b.conversation
		next.Busy, log.evidence = false, evidence
		b.advance(next, nil)
	})
}

// takeLog moves a prompt file on to what its log now says.
func (b *Box) takeLog(ctx context.Context, found transcript.Log, c chat.Conversation) {
	log := b.log
	c.ID, c.Host = cmp.Or(c.ID, found.Path), cmp.Or(c.Host, log.host, b.options.Host)
	first := log.path == ""
	log.path, log.evidence = found.Path, found.Evidence
	var sent []int
	if first {
		b.leaveConversation()
	} else if c.ID == b.conversation.ID {
		sent = promptsAfter(c.Turns, anchorOf(b.conversation.Turns))
	}
	if b.advance(c, sent); (first || len(sent) > 0) && !b.private() {
		log, project := *log, b.project.root
		b.engine.jobs.Go("catch up on a log", func() { b.catchUp(ctx, log, project, first) })
	}
}
