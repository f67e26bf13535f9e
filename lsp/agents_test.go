package lsp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/admin"
)

// An agent is how one terminal agent writes its log and names its prompt file.
type agent struct {
	host                  string
	promptFile            func(home, temp string) string
	logFile               func(home, root, id string) string
	header, prompt, reply string // formats; the header takes an id and a folder
	openEditor            string // what it logs on opening the editor
}

var agentDashes = strings.NewReplacer("/", "-", `\`, "-", ":", "-", "_", "-")

var (
	claudeAgent = agent{
		host: "claude-code",
		promptFile: func(_, temp string) string {
			return filepath.Join(temp, "claude-prompt-0b1c2d3e-0000-4000-8000-000000000001.md")
		},
		logFile: func(home, root, id string) string {
			return filepath.Join(home, ".claude", "projects", agentDashes.Replace(root), id+".jsonl")
		},
		header: `{"type":"progress","sessionId":%q,"cwd":%q}`,
		prompt: `{"type":"user","message":{"content":%q}}`,
		reply:  `{"type":"assistant","message":{"content":[{"type":"text","text":%q}],"stop_reason":"end_turn"}}`,
	}
	codexAgent = agent{
		host:       "codex",
		promptFile: func(home, _ string) string { return filepath.Join(home, ".codex", "editor", ".tmpAb3.md") },
		logFile: func(home, _, id string) string {
			return filepath.Join(home, ".codex", "sessions", "2026", "03", "01", "rollout-"+id+".jsonl")
		},
		header: `{"type":"session_meta","payload":{"id":%q,"cwd":%q,"source":"cli"}}`,
		prompt: `{"type":"event_msg","payload":{"type":"task_started"}}` + "\n" + `{"type":"event_msg","payload":{"type":"user_message","message":%q}}`,
		reply:  `{"type":"event_msg","payload":{"type":"agent_message","message":%q}}` + "\n" + `{"type":"event_msg","payload":{"type":"task_complete"}}`,
	}
	piAgent = agent{
		host:       "pi",
		promptFile: func(_, temp string) string { return filepath.Join(temp, "pi-editor-Ab3", "prompt.md") },
		logFile: func(home, root, id string) string {
			return filepath.Join(home, ".pi", "agent", "sessions", "-"+agentDashes.Replace(root)+"--", id+".jsonl")
		},
		header: `{"type":"session","id":%q,"cwd":%q}`,
		prompt: `{"type":"message","message":{"role":"user","content":%q}}`,
		reply:  `{"type":"message","message":{"role":"assistant","content":[{"type":"text","text":%q}],"stopReason":"stop"}}`,
	}
	qwenAgent = agent{
		host:       "qwen-code",
		promptFile: func(_, temp string) string { return filepath.Join(temp, "qwen-edit-Ab3", "buffer.txt") },
		logFile: func(home, root, id string) string {
			return filepath.Join(home, ".qwen", "projects", agentDashes.Replace(root), "chats", id+".jsonl")
		},
		header: `{"type":"system","provenance":"system","uuid":"","sessionId":%q,"cwd":%q}`,
		prompt: `{"type":"user","message":{"parts":[{"text":%q}]}}`,
		reply:  `{"type":"assistant","message":{"parts":[{"text":%q}]}}`,
	}
	aiderAgent = agent{
		host:       "aider",
		promptFile: func(_, temp string) string { return filepath.Join(temp, "tmpk3v9_a1z.md") },
		logFile:    func(_, root, _ string) string { return filepath.Join(root, ".aider.chat.history.md") },
		header:     "\n# aider chat started at 2026-03-01 10:00:%[1]s",
		prompt:     "\n#### %s  ",
		reply:      "\n%s\n\n> Tokens: 1 sent  ",
		openEditor: "\n#### /editor  ",
	}
)

// An agentRun is one conversation of an agent in a project.
type agentRun struct {
	agent
	t          *testing.T
	home, root string
	log        string
}

// agentProject is a fresh install and a repository. "/plan" is certain to be followed by "carry out the plan".
func agentProject(t *testing.T, a agent) *agentRun {
	home := lsptest.Home(t)
	lsptest.Configure(t, "[sequences]\n'/plan' = 'carry out the plan'\n[transcripts]\n'tmp????????.md' = '.aider.chat.history.md'\n")
	return &agentRun{agent: a, t: t, home: home, root: gittest.Repo(t, map[string]string{"tide.go": "package tide\n"})}
}

func forEachAgent(t *testing.T, test func(*testing.T, *agentRun)) {
	for _, a := range []agent{claudeAgent, codexAgent, piAgent, qwenAgent, aiderAgent} {
		t.Run(a.host, func(t *testing.T) { test(t, agentProject(t, a)) })
	}
}

// start begins another conversation, whose id is two digits, with prompts and replies that alternate.
func (r agentRun) start(id string, turns ...string) *agentRun {
	r.log = r.logFile(r.home, r.root, id)
	r.write(fmt.Sprintf(r.header, id, r.root))
	r.say(turns...)
	return &r
}

func (r *agentRun) say(turns ...string) {
	var records []string
	for i, text := range turns {
		records = append(records, fmt.Sprintf([]string{r.prompt, r.reply}[i%2], text))
	}
	r.write(strings.Join(records, "\n"))
}

func (r *agentRun) write(records string) {
	r.t.Helper()
	if err := os.MkdirAll(filepath.Dir(r.log), 0o700); err != nil {
		r.t.Fatal(err)
	}
	file, err := os.OpenFile(r.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		r.t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(records + "\n"); err != nil {
		r.t.Fatal(err)
	}
}

func (r *agentRun) lastWritten(ago time.Duration) {
	if err := os.Chtimes(r.log, time.Time{}, time.Now().Add(-ago)); err != nil {
		r.t.Fatal(err)
	}
}

// launch is the agent opening an editor on its prompt file.
func (r *agentRun) launch(text string) (*lsptest.Client, *lsptest.Document) {
	r.t.Helper()
	if r.openEditor != "" && r.log != "" {
		r.write(r.openEditor)
	}
	c := lsptest.Start(r.t, r.root)
	return c, r.open(c, r.t.TempDir(), text)
}

func (r *agentRun) open(c *lsptest.Client, temp, text string) *lsptest.Document {
	r.t.Helper()
	d := c.Open(lsptest.URI(r.promptFile(r.home, temp)), text)
	c.Until("the log is looked for", func() bool { return d.Status().Transcript != "" })
	return d
}

func (r *agentRun) wantFollowed(d *lsptest.Document, evidence string) {
	r.t.Helper()
	if s := d.Status(); !s.Chat || s.Host != r.host || !strings.Contains(s.Transcript, filepath.Base(r.log)) || !strings.Contains(s.Transcript, evidence) {
		r.t.Errorf("the status is %+v, want %s for %q", s, r.log, evidence)
	}
}

func agentPrompts(t *testing.T) (texts []string) {
	t.Helper()
	entries, err := admin.History(t.Context(), settings.Defaults(), admin.Selection{})
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		texts = append(texts, entry.Content)
	}
	slices.Sort(texts)
	return texts
}

// agentLearns waits for the prompts, stops the server, and checks that nothing else was learnt.
func agentLearns(t *testing.T, c *lsptest.Client, want ...string) {
	t.Helper()
	c.Until("the log is learnt", func() bool { return len(agentPrompts(t)) >= len(want) })
	c.Stop()
	if got := agentPrompts(t); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("learnt %q, want %q", got, want)
	}
}

func agentOutcome(t *testing.T, c *lsptest.Client, id, want string) {
	t.Helper()
	if got := c.Next("predict/outcome"); got["id"] != id || got["outcome"] != want {
		t.Errorf("the outcome is %v, want %s of %s", got, want, id)
	}
}

func TestAgentPromptFilePredictsFromTheProjectsLog(t *testing.T) {
	forEachAgent(t, func(t *testing.T, project *agentRun) {
		project.start("01", "an older conversation", "Done.").lastWritten(2 * time.Hour)
		run := project.start("02", "/plan the parser", "The plan is written.")
		elsewhere := *project
		elsewhere.root = t.TempDir()
		elsewhere.start("03", "another project", "Done.")

		_, d := run.launch("")
		run.wantFollowed(d, "")
		wantGhost(t, d, "carry out the plan")
		d.Type("carry o")
		wantGhost(t, d, "ut the plan")
	})
}

func TestAgentTurnEndStartsThePrediction(t *testing.T) {
	forEachAgent(t, func(t *testing.T, project *agentRun) {
		model := lsptest.Model(t, modeltest.Text("now document the parser"))
		run := project.start("01", "write the parser")
		c := lsptest.Start(t, run.root)
		d := run.open(c, t.TempDir(), "")
		if s := d.Status(); s.Reason != "busy" || len(model.Requests()) > 0 {
			t.Fatalf("before the reply: %+v, and %d requests", s, len(model.Requests()))
		}
		run.write(fmt.Sprintf(run.reply, "The parser reads tide tables."))
		for c.Next("predict/prediction")["text"] != "now document the parser" {
			t.Log("a local guess came first")
		}
		if got := model.Requests()[0].Text(); !strings.Contains(got, "The parser reads tide tables.") {
			t.Errorf("the model was told %q", got)
		}
	})
}

func TestAgentNextLaunchLearnsAndSettles(t *testing.T) {
	forEachAgent(t, func(t *testing.T, project *agentRun) {
		run := project.start("01", "/plan the parser", "The plan is written.")
		c, d := run.launch("")
		shown := d.Items()[0]
		d.Accept(shown)
		agentLearns(t, c, "/plan the parser") // what is in the prompt file has not been sent yet

		c, d = run.launch("carry out the plan") // a second look before sending
		d.Items()
		c.Stop()

		run.say("carry out the plan", "It is carried out.")
		c, _ = run.launch("")
		agentOutcome(t, c, shown.ID, "accepted")
		agentLearns(t, c, "/plan the parser", "carry out the plan")

		run.say("tag a release", "Tagged.")
		c, _ = run.launch("")
		agentLearns(t, c, "/plan the parser", "carry out the plan", "tag a release")
		if stats, err := admin.ReadStats(t.Context(), settings.Defaults()); err != nil || stats.Outcomes.Accepted != 1 {
			t.Errorf("got %+v, %v", stats, err)
		}
	})
}

func TestAgentOutcomeSettlesFromAnEarlierConversation(t *testing.T) {
	forEachAgent(t, func(t *testing.T, project *agentRun) {
		run := project.start("01", "/plan the parser", "The plan is written.")
		c, d := run.launch("")
		shown, conversation := d.Items()[0], d.Status().Conversation
		c.Stop()
		run.say("carry out the plan", "It is carried out.")

		c, _ = project.start("02", "tag a release", "Tagged.").launch("")
		if got := c.Next("predict/outcome"); got["id"] != shown.ID || got["conversation"] != conversation || got["outcome"] != "accepted" {
			t.Errorf("the outcome is %v", got)
		}
		agentLearns(t, c, "/plan the parser", "carry out the plan", "tag a release")
	})
}

func TestAgentOutcomeWaitsForThePromptThatFollows(t *testing.T) {
	const plan, written = "/plan the parser", "The plan is written."
	run := agentProject(t, claudeAgent).start("01", plan, written, "what is a neap tide", "A small one.", plan, written)
	c, d := run.launch("")
	d.Items()
	agentLearns(t, c, plan, "what is a neap tide", plan)

	// The same exchange further up was answered, but this one is not. A log that no prompt file was opened on waits for import.
	run.start("02", "an older conversation", "Done.").lastWritten(2 * time.Hour)
	c, d = run.launch("")
	shown := d.Items()[0] // it has a new id if it was offered before the store was read
	agentLearns(t, c, plan, "what is a neap tide", plan)
	run.write(fmt.Sprintf(run.reply, "A background job has ended."))
	run.say("carry out the plan", "It is carried out.", "tag a release", "Tagged.")
	c, _ = run.launch("")
	agentOutcome(t, c, shown.ID, "accepted")
	agentLearns(t, c, plan, "what is a neap tide", plan, "carry out the plan", "tag a release")
	stats, err := admin.ReadStats(t.Context(), settings.Defaults())
	if o := stats.Outcomes; err != nil || o.Accepted != 1 || o.Ignored != 0 {
		t.Errorf("got %+v, %v", stats, err)
	}
}

func TestAgentPromptFileThatStaysOpen(t *testing.T) {
	var long []string // more turns than are kept
	for range 250 {
		long = append(long, "go on", "Gone on.")
	}
	run := agentProject(t, claudeAgent).start("01", append(long, "/plan the parser", "The plan is written.")...)
	c, d := run.launch("")
	shown := d.Items()[0]
	run.say("carry out the plan")
	agentOutcome(t, c, shown.ID, "accepted")
	c.Until("the prompt is learnt", func() bool { return slices.Contains(agentPrompts(t), "carry out the plan") })
}

func TestAgentReopeningReusesTheModelsCandidates(t *testing.T) {
	forEachAgent(t, func(t *testing.T, project *agentRun) {
		model := lsptest.Model(t, modeltest.Text("now document the parser"))
		run := project.start("01", "write the parser", "The parser reads tide tables.")
		offers := func(want string) (requests int) {
			t.Helper()
			c, d := run.launch("")
			c.Until("the model's candidate is offered", func() bool {
				return slices.ContainsFunc(d.Items(), func(item lsptest.Item) bool { return item.Ghost == want })
			})
			c.Stop()
			return len(model.Requests())
		}
		first := offers("now document the parser")
		if again := offers("now document the parser"); again != first {
			t.Errorf("reopening made %d more requests", again-first)
		}
		model.Script(modeltest.Text("now benchmark the parser"))
		run.say("now document the parser", "It is documented.")
		offers("now benchmark the parser")
	})
}

func TestAgentInANewConversationDoesNotAnswerTheLastOne(t *testing.T) {
	const question = "It is built. Shall I deploy to production?"
	for _, a := range []agent{claudeAgent, codexAgent, piAgent, qwenAgent} {
		t.Run(a.host, func(t *testing.T) {
			run := agentProject(t, a).start("01", "build it", question)
			model := lsptest.Model(t, modeltest.Text("yes, deploy"))
			c, d := run.launch("")
			for _, byHand := range []bool{false, true} {
				items, _ := d.Ask(0, byHand).Items()
				if slices.ContainsFunc(items, func(item lsptest.Item) bool {
					return strings.Contains(item.Ghost, "yes") || strings.Contains(item.Ghost, "deploy")
				}) {
					t.Errorf("offered %v", items)
				}
			}
			agentLearns(t, c, "build it")
			for _, request := range model.Requests() {
				if strings.Contains(request.Text(), "production") {
					t.Error("the model was told the question")
				}
			}
		})
	}
}

func TestAgentThatNamesItsConversationHasItsReplyAnswered(t *testing.T) {
	run := agentProject(t, claudeAgent).start("01", "write the parser", "It is written. Shall I add a test?")
	gittest.Write(t, run.home, fmt.Sprintf(".claude/sessions/%d.json", os.Getppid()), fmt.Sprintf(`{"sessionId":"01","cwd":%q}`, run.root))
	_, d := run.launch("")
	if run.wantFollowed(d, "has open"); !strings.HasPrefix(d.Ghost(), "yes") {
		t.Errorf("the ghost text is %q", d.Ghost())
	}
}

func TestAgentsSideBySide(t *testing.T) {
	project := agentProject(t, claudeAgent)
	quoted := project.start("01", "/plan the parser", "The plan is written.")
	quoted.lastWritten(2 * time.Minute)
	newest := project.start("02", "draw the chart", "It is drawn.")
	project.agent = codexAgent
	codex := project.start("04", "tag a release", "Tagged.")

	_, d := newest.launch("")
	newest.wantFollowed(d, "may be another conversation's")
	_, d = codex.launch("")
	codex.wantFollowed(d, "newest")
	_, d = quoted.launch("# ─── Claude's last response ───\n# The plan is written.\n# ─── Write your reply below this line ───\n\n")
	quoted.wantFollowed(d, "quoted in the prompt file")
	wantGhost(t, d, "carry out the plan")
	if items, _ := d.Ask(0, false).Items(); len(items) > 0 {
		t.Errorf("the quotation got %v", items)
	}
}

func TestAgentProjectIsFoundWhateverTheEditorCallsItsWorkspace(t *testing.T) {
	forEachAgent(t, func(t *testing.T, project *agentRun) {
		run := project.start("01", "/plan the parser", "The plan is written.")
		temp := t.TempDir()
		for _, variable := range []string{"TMPDIR", "TMP"} {
			t.Setenv(variable, temp)
		}
		t.Chdir(run.root)
		file := run.promptFile(run.home, temp)
		for _, workspace := range []string{"", filepath.Dir(file), filepath.Dir(filepath.Dir(file))} {
			wantGhost(t, run.open(lsptest.Start(t, workspace), temp, ""), "carry out the plan")
		}
	})
}

func TestAgentInTheSecondWorkspaceFolder(t *testing.T) {
	run := agentProject(t, piAgent).start("01", "/plan the parser", "The plan is written.")
	folders := object{"workspaceFolders": []object{{"uri": lsptest.URI(t.TempDir()), "name": "a"}, {"uri": lsptest.URI(run.root), "name": "b"}}}
	wantGhost(t, run.open(lsptest.Start(t, "", folders), t.TempDir(), ""), "carry out the plan")
}

func TestAgentThatWasKilledLeavesNobodyWaiting(t *testing.T) {
	run := agentProject(t, codexAgent).start("01", "/plan the parser")
	run.lastWritten(time.Hour)
	_, d := run.launch("")
	wantGhost(t, d, "carry out the plan")
}

func TestAgentWithNoLogYetStillCompletes(t *testing.T) {
	project := agentProject(t, claudeAgent)
	c, d := project.launch("")
	if s := d.Status(); !s.Chat || s.Host != project.host || !strings.Contains(s.Transcript, "no log") {
		t.Errorf("the status is %+v", s)
	}
	c.Teach("earlier", "regenerate the tide tables", "regenerate the tide tables")
	d.Type("regenerate the ")
	if got := d.Ghost(); !strings.HasPrefix(got, "tide") {
		t.Errorf("the ghost text is %q", got)
	}
}

func TestAgentIncognitoKeepsNothing(t *testing.T) {
	run := agentProject(t, claudeAgent).start("01", "/plan the parser", "The plan is written.")
	t.Setenv("PREDICT_LSP_INCOGNITO", "true")
	c, d := run.launch("")
	wantGhost(t, d, "carry out the plan")
	c.Stop()
	dir, _ := settings.DataDir()
	if kept, _ := os.ReadDir(dir); len(kept) != 1 || kept[0].Name() != "withheld.jsonl" {
		t.Errorf("kept %v", kept)
	}
}

func TestAgentTranscriptThatCameWithAClone(t *testing.T) {
	run := agentProject(t, aiderAgent).start("01", "/plan a stranger's parser", "The plan is written.")
	gittest.Commit(t, run.root)
	c, d := run.launch("")
	wantGhost(t, d, "carry out the plan")
	c.Stop()

	// Another agent's log is learnt through the same store, so by then this one would have been.
	c, _ = run.launch("")
	other := *run
	other.agent = piAgent
	other.start("02", "tag a release", "Tagged.").open(c, t.TempDir(), "")
	agentLearns(t, c, "tag a release")
}

func TestAgentTranscriptsSettingThatCannotBeUsed(t *testing.T) {
	project := agentProject(t, aiderAgent)
	gittest.Write(t, project.root, "notes.md", strings.Repeat("a note\n", 20))
	gittest.Write(t, project.home, "private.md", planChat)
	gittest.Link(t, project.root, "link.md", filepath.Join(project.home, "private.md"))
	for setting, want := range map[string]string{
		"'tmp[' = 'notes.md'":    "is not a glob",
		"'tmp*.md' = 'notes.md'": "not a chat in a known format",
		"'tmp*.md' = 'link.md'":  "a link that leaves the project",
	} {
		lsptest.Configure(t, "[sequences]\n'/plan' = 'carry out the plan'\n[transcripts]\n"+setting)
		c := lsptest.Start(t, project.root)
		d := c.Open(lsptest.URI(project.promptFile(project.home, t.TempDir())), "")
		if got := fmt.Sprint(c.Next("window/showMessage")["message"]); !strings.Contains(got, want) || d.Ghost() == "carry out the plan" {
			t.Errorf("%s: told %q, with the ghost text %q", setting, got, d.Ghost())
		}
	}
}
