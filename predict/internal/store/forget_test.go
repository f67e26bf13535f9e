package store

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/predict/internal/candidate"
)

func TestForgottenTextLeavesTheDiskAndStaysAway(t *testing.T) {
	dir := t.TempDir()
	server := open(t, Options{Dir: dir})
	c := talk("a", "rename Zanzibar", "Renamed Zanzibar.", "commit", "I committed the Zanzibar change.")
	follow(server, c, today)
	server.PutNote(Place{Kind: "starter", Project: "/app", Conversation: "other"}, noteOf([]string{"test Zanzibar"}), 30)
	server.PutNote(Place{Kind: "summary", Project: "/app", Conversation: "a"}, noteOf("an island was renamed"), 30)
	if texts(t, server); !onDisk(t, dir, "anzibar") || !onDisk(t, dir, "island") {
		t.Fatal("the text never reached the disk")
	}

	if count := must(open(t, Options{Dir: dir}).Forget(t.Context(), Selection{Text: "ZANZIBAR"}))(t); count != 1 {
		t.Errorf("forgot %d prompts, want 1", count)
	}
	if onDisk(t, dir, "anzibar") || onDisk(t, dir, "island") {
		t.Error("forgotten text is on disk")
	}

	server.SaveDigests(share(c), 10)
	server.PutNote(Place{Kind: "starter"}, noteOf("test Zanzibar"), 30)
	if got, want := importLog(t, server, c, true), (Tally{Known: 1, Forgotten: 1}); got != want {
		t.Errorf("importing again gave %+v, want %+v", got, want)
	}
	importLog(t, server, talk("never seen", "is zanzibar done?", "Yes.", "push"), true)
	if diff := cmp.Diff([]string{"commit", "push"}, texts(t, server)); diff != "" || onDisk(t, dir, "anzibar") {
		t.Errorf("forgotten text came back: %s", diff)
	}

	follow(server, talk("b", "back to Zanzibar"), time.Now())
	if diff := cmp.Diff([]string{"commit", "push", "back to Zanzibar"}, texts(t, server)); diff != "" {
		t.Errorf("text sent anew was not learnt: %s", diff)
	}
}

func TestForgetProjectAndAll(t *testing.T) {
	dir := t.TempDir()
	s := open(t, Options{Dir: dir})
	app, site := talk("a", "deploy the app", "Deployed."), talk("b", "build the site", "Built.")
	site.Root = "/site"
	for _, project := range []string{"/app", "/site"} {
		s.PutNote(Place{Kind: "starter", Project: project}, noteOf("start in "+project), 30)
		s.Record(candidate.Result{Project: project, Outcome: candidate.Accepted})
	}
	importLog(t, s, app, true)
	importLog(t, s, site, true)

	must(s.Forget(t.Context(), Selection{Project: "/app"}))(t)
	totals := must(s.Totals(t.Context()))(t)
	if onDisk(t, dir, "/app") || onDisk(t, dir, "Deployed") || !onDisk(t, dir, "start in /site") || totals.Typing.Outcomes[candidate.Accepted] != 1 {
		t.Errorf("after forgetting one project: %q, %+v", texts(t, s), totals)
	}

	must(s.Forget(t.Context(), Selection{}))(t)
	importLog(t, s, app, true)
	importLog(t, s, talk("b", "build the site", "Built.", "publish"), true)
	prompts := must(s.Load(t.Context()))(t)
	if len(prompts) != 1 || prompts[0].Text != "publish" || prompts[0].Previous != "" || onDisk(t, dir, "site") {
		t.Errorf("after forgetting all, got %+v", prompts)
	}
}

func TestServersHearOfEachOther(t *testing.T) {
	dir := t.TempDir()
	here, there := open(t, Options{Dir: dir}), open(t, Options{Dir: dir})
	follow(there, talk("a", "before"), today)
	texts(t, there)
	texts(t, here)
	updates := make(chan Update, 8)
	if err := here.Watch(func(u Update) { updates <- u }); err != nil {
		t.Fatal(err)
	}

	follow(here, talk("b", "my own"), today)
	texts := func(u Update) (all []string) {
		for _, p := range u.Prompts {
			all = append(all, p.Previous+">"+p.Text)
		}
		return all
	}
	follow(there, talk("a", "before", "ok", "theirs"), today)
	if u := <-updates; u.Forgot || !cmp.Equal(texts(u), []string{"before>theirs"}) {
		t.Errorf("after another editor's prompt: %+v", u)
	}
	importLog(t, here, talk("c", "caught up"), true)
	if u := <-updates; u.Forgot || !cmp.Equal(texts(u), []string{">caught up"}) {
		t.Errorf("after an import: %+v", u)
	}
	must(there.Forget(t.Context(), Selection{Text: "o"}))(t)
	if u := <-updates; !u.Forgot || !cmp.Equal(texts(u), []string{">theirs", ">caught up"}) {
		t.Errorf("after forgetting: %+v", u)
	}
}
