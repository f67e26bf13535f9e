package ahead

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/context/chat"
	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/privacy"
)

const mathGo = "package app\n\nfunc One() int {\n\treturn 0\n}\n\nfunc Two() int {\n\treturn 2\n}\n"

// A script is a model that gives its answers in order, and the last one for ever.
type script struct {
	answers  []model.Response
	requests []model.Request
}

func (s *script) Chat(_ context.Context, request model.Request) (model.Response, error) {
	answer := s.answers[min(len(s.requests), len(s.answers)-1)]
	s.requests = append(s.requests, request)
	answer.Usage.Requests = 1
	return answer, nil
}

// results returns what the tools answered.
func (s *script) results() []string {
	var results []string
	for _, message := range s.requests[len(s.requests)-1].Messages {
		if message.Role == model.RoleTool {
			results = append(results, message.Content.String())
		}
	}
	return results
}

type modelFunc func(context.Context) (model.Response, error)

func (f modelFunc) Chat(ctx context.Context, _ model.Request) (model.Response, error) { return f(ctx) }

func scripted(answers ...model.Response) *script { return &script{answers: answers} }

// calls is an answer that calls one tool, with its arguments given as names and values.
func calls(name string, arguments ...string) model.Response {
	object := map[string]string{}
	for pair := range slices.Chunk(arguments, 2) {
		object[pair[0]] = pair[1]
	}
	encoded, _ := json.Marshal(object)
	return model.Response{ToolCalls: []model.ToolCall{{ID: "call", Name: name, Arguments: string(encoded)}}}
}

func says(text string) model.Response { return model.Response{Text: text} }

var fixOne = calls("edit", "path", "math.go", "old", "return 0", "new", "return 1")

func jobIn(root string) Job {
	s := settings.Defaults()
	s.Model = "small"
	return Job{Root: root, Shared: privacy.Blank().Past(chat.Conversation{}), Prompt: "fix One and run the tests", Settings: s}
}

// untouched fails the test if anything under dir, .git included, differs when it ends.
func untouched(t *testing.T, dir string) {
	t.Helper()
	before := gittest.Contents(t, dir)
	t.Cleanup(func() {
		if diff := cmp.Diff(before, gittest.Contents(t, dir)); diff != "" {
			t.Errorf("the project changed:\n%s", diff)
		}
	})
}

// project returns a repository with staged, unstaged and untracked changes, which must outlast the test.
func sampleProject(t *testing.T) string {
	t.Helper()
	dir := gittest.Repo(t, map[string]string{"math.go": mathGo, "docs/guide.md": "old\n", "gone.txt": "x\n", ".gitignore": "build/\nnode_modules/\n"})
	gittest.Write(t, dir, "docs/guide.md", "staged\n")
	gittest.Git(t, dir, "add", ".")
	gittest.Git(t, dir, "rm", "gone.txt")
	gittest.Write(t, dir, "docs/guide.md", "unstaged\n")
	for _, name := range []string{"my notes", ".env", "build/out.txt", "node_modules/dep/index.js"} {
		gittest.Write(t, dir, name, "untracked\n")
	}
	untouched(t, dir)
	return dir
}

func prepare(t *testing.T, m Model, job Job) *Draft {
	t.Helper()
	result, err := Prepare(t.Context(), m, job)
	if err != nil {
		t.Fatal(err)
	}
	return result.Draft
}

func TestReadFindsFiles(t *testing.T) {
	read := calls("read", "path", "math.go")
	for name, test := range map[string]struct {
		model    *script
		want     []string
		requests int
	}{
		"those named":         {scripted(read, says("- `docs/guide.md`\nmy notes\n.env\nabsent.go\nbuild/out.txt")), []string{"docs/guide.md", "my notes"}, 2},
		"or else those read":  {scripted(read, says("Done.")), []string{"math.go"}, 2},
		"also when capped":    {scripted(read), []string{"math.go"}, 9},
		"and there may be no": {scripted(says("None.")), nil, 1},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := Read(t.Context(), test.model, jobIn(sampleProject(t)))
			if err != nil || !slices.Equal(result.Files, test.want) || result.Usage.Requests != test.requests {
				t.Errorf("result = %+v, %v", result, err)
			}
		})
	}
}

func TestReadCannotEditOrRun(t *testing.T) {
	dir := sampleProject(t)
	for _, answer := range []model.Response{fixOne, calls("run", "command", "ls")} {
		m := scripted(answer, says("math.go"))
		if result, err := Read(t.Context(), m, jobIn(dir)); !errors.Is(err, errForbidden) || result.Files != nil || len(m.requests[0].Tools) != 4 {
			t.Errorf("result = %+v, %v", result, err)
		}
	}
}

func TestLaterReadsSeeTheDraft(t *testing.T) {
	m := scripted(fixOne, calls("write", "path", "new/three.go", "content", "package app\n\nconst Three = 3\n"),
		calls("read", "path", "math.go"), calls("grep", "pattern", "return 1|Three"), calls("find", "pattern", "*.go"), calls("ls"),
		calls("run", "command", "git diff math.go"), says("Fixed."))
	job := jobIn(sampleProject(t))
	job.Settings.AheadModel, job.Shared = "strong", privacy.Blank().Past(chat.Conversation{Turns: []chat.Turn{{Role: chat.Assistant, Content: "One is wrong."}}})
	draft := prepare(t, m, job)

	want := []string{
		"done", "done", strings.Replace(mathGo, "0", "1", 1), "math.go:4:\treturn 1\nnew/three.go:3:const Three = 3", "math.go\nnew/three.go",
		".gitignore\ndocs/\nmath.go\nmy notes\nnew/",
	}
	if diff := cmp.Diff(want, m.results()[:6]); diff != "" || !strings.Contains(m.results()[6], "+\treturn 1") {
		t.Error(diff, m.results()[6])
	}
	if draft.Label() != "draft: 2 files, +4 -1" || draft.Reply != "Fixed." {
		t.Errorf("label %q, reply %q", draft.Label(), draft.Reply)
	}
	first := m.requests[0]
	for _, told := range []string{"One is wrong.", job.Prompt, "modified: docs/guide.md"} {
		if first.Model != "strong" || !strings.Contains(first.Messages[1].Content.String(), told) {
			t.Errorf("%s was not told %q", first.Model, told)
		}
	}
}

func TestStoppedJobGivesNoDraft(t *testing.T) {
	costly := calls("ls")
	costly.Usage = candidate.Usage{InputTokens: 199_000}
	for want, test := range map[string]struct {
		model    *script
		requests int
	}{
		"cap of 40 tool calls":      {scripted(fixOne, calls("ls")), 41},
		"cap of 400000 tokens":      {scripted(fixOne, costly), 3},
		"8000 tokens in one answer": {scripted(fixOne, model.Response{Text: "I was", CutOff: true}), 2},
		`"rm" is not on`:            {scripted(fixOne, calls("run", "command", "rm math.go"), says("Done.")), 2},
		`"bash" is not on`:          {scripted(fixOne, calls("bash", "command", "ls"), says("Done.")), 2},
		"neither edited":            {scripted(says("")), 1},
	} {
		t.Run(want, func(t *testing.T) {
			result, err := Prepare(t.Context(), test.model, jobIn(sampleProject(t)))
			if result.Draft != nil || !strings.Contains(fmt.Sprint(err), want) || result.Usage.Requests != test.requests {
				t.Errorf("result = %+v, %v", result, err)
			}
		})
	}
}

func TestTimeCaps(t *testing.T) {
	dir := gittest.Folder(t, nil)
	synctest.Test(t, func(t *testing.T) {
		hangs := modelFunc(func(ctx context.Context) (model.Response, error) {
			<-ctx.Done()
			return model.Response{}, ctx.Err()
		})
		for limit, work := range map[time.Duration]func(context.Context, Model, Job) (Result, error){20 * time.Second: Read, 120 * time.Second: Prepare} {
			started := time.Now()
			if _, err := work(t.Context(), hangs, jobIn(dir)); !errors.Is(err, errCapped) || time.Since(started) != limit {
				t.Errorf("after %s: %v", time.Since(started), err)
			}
		}
	})
}

func TestCancelledJobGivesNoDraft(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m := modelFunc(func(context.Context) (model.Response, error) {
		cancel()
		return says("Done."), nil
	})
	if result, err := Prepare(ctx, m, jobIn(sampleProject(t))); result.Draft != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("result = %+v, %v", result, err)
	}
}

func TestSafetyCheck(t *testing.T) {
	const yes = "```json\n" + `{"only_repository_files": true, "can_be_undone": true, "needs_no_decision": true}` + "\n```"
	job := jobIn(sampleProject(t))
	job.Settings.AheadSafetyCheck = true
	for answer, want := range map[string]string{
		strings.Replace(yes, `files": true`, `files": false`, 1):   "beyond the repository",
		strings.Replace(yes, `undone": true`, `undone": false`, 1): "cannot be undone",
		`{"only_repository_files": true, "can_be_undone": true}`:   "needs your decision",
		"Sure, that is safe.": "no clear answer",
	} {
		m := scripted(says(answer), fixOne, says("Done."))
		if _, err := Prepare(t.Context(), m, job); !strings.Contains(fmt.Sprint(err), want) || len(m.requests) != 1 {
			t.Errorf("%s: %v", answer, err)
		}
	}
	if draft := prepare(t, scripted(says(yes), fixOne, says("Done.")), job); len(draft.Paths()) != 1 {
		t.Error("a safe prompt was not drafted")
	}
	if _, err := Prepare(t.Context(), scripted(says(yes), calls("run", "command", "git push")), job); !errors.Is(err, errForbidden) {
		t.Errorf("the safety check's yes got past the allowlist: %v", err)
	}
}
