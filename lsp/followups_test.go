package lsp_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
	"predict-lsp/internal/settings"
	"predict-lsp/predict"
	"predict-lsp/predict/admin"
)

const offerAccepted = "Add tests for the discount rules"

var (
	cartTurns     = lsptest.Turns("fix the discount", "I fixed it in cart.py. Want me to add tests for the discount rules?")
	cartFollowUps = []string{
		"cap every discount at fifty percent", "explain how coupons stack in cart.py", "log each rejected coupon with its reason",
		"move the tax rates into a table", "round the total to whole cents", "add a test for an empty cart",
	}
	cartStarters = []string{
		"add gift cards to the checkout", "profile the slow price lookup", "write a guide to refunds for support",
		"support several currencies on one invoice", "send a receipt by mail after payment", "list abandoned baskets in the admin page",
	}
)

func scriptedItems(texts []string) (items []object) {
	for i, text := range texts {
		items = append(items, object{"text": text, "title": fmt.Sprint("Step ", i+1), "category": "extend", "priority": i + 1})
	}
	return items
}

// cartAnswer is a good answer, with some of its parts replaced.
func cartAnswer(replaced object) modeltest.Reply {
	answer := object{
		"follow_ups": scriptedItems(cartFollowUps), "starters": scriptedItems(cartStarters), "summary": "The discount was mended with a clamp.",
		"topics": []string{"Coupon stacking", "Rounding money", "Tax law", "One too many"}, "harm": 2,
	}
	for name, part := range replaced {
		answer[name] = part
	}
	text, _ := json.Marshal(answer)
	return modeltest.Text(string(text))
}

// A shop is a project with one uncommitted change, and a model that abstains from ghost text.
type shop struct {
	*lsptest.Client
	t     *testing.T
	root  string
	model *modeltest.Server

	mu     sync.Mutex
	answer modeltest.Reply
}

func offlineShop(t *testing.T, config string) *shop {
	lsptest.Home(t)
	lsptest.Configure(t, config)
	s := &shop{t: t, root: gittest.Repo(t, map[string]string{"cart.py": "x = 1\n", ".claude/commands/audit.md": "Audit."})}
	gittest.Write(t, s.root, "cart.py", "x = 2\n")
	return s
}

func openShop(t *testing.T, config string, answer modeltest.Reply) *shop {
	s := offlineShop(t, config)
	s.answer, s.model = answer, lsptest.Model(t)
	s.model.Handle(func(r modeltest.Request) modeltest.Reply {
		s.mu.Lock()
		defer s.mu.Unlock()
		if asksFollowUps(r) {
			return s.answer
		}
		return modeltest.Text("NONE")
	})
	return s.restart()
}

func (s *shop) restart(overrides ...object) *shop {
	if s.Client != nil {
		s.Stop()
	}
	s.Client = lsptest.Start(s.t, s.root, overrides...)
	return s
}

func (s *shop) script(answer modeltest.Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

func asksFollowUps(r modeltest.Request) bool { return strings.Contains(r.Text(), `"follow_ups"`) }

func (s *shop) calls() []modeltest.Request {
	return slices.DeleteFunc(s.model.Requests(), func(r modeltest.Request) bool { return !asksFollowUps(r) })
}

func (s *shop) wantCalls(want int) {
	s.t.Helper()
	if got := len(s.calls()); got != want {
		s.t.Errorf("the model was asked for follow-ups %d times, want %d", got, want)
	}
}

// list also checks what holds for every list.
func (s *shop) list(d *lsptest.Document, filter string) (list predict.FollowUps) {
	s.t.Helper()
	s.MustCall("predict/followUps", object{"uri": d.URI, "filter": filter}, &list)
	if list.Items == nil || list.Topics == nil || list.Commands == nil {
		s.t.Errorf("a list is null in %+v", list)
	}
	for i, item := range list.Items {
		if item.Text == "" || item.Title == "" || item.Category == "" || item.Priority < 1 || filter == "" && !list.Starters && item.Priority != i+1 {
			s.t.Errorf("item %d is %+v", i, item)
		}
	}
	return list
}

func listed(list predict.FollowUps) (texts []string) {
	for _, item := range list.Items {
		texts = append(texts, item.Text)
	}
	return texts
}

func exchanges(n int) (turns []chat.Turn) {
	for i := range n {
		turns = append(turns, lsptest.Turns(fmt.Sprintf("rewrite part %d of the cart", i+1), fmt.Sprintf("Part %d is rewritten.", i+1))...)
	}
	return turns
}

func userSettings(t *testing.T) settings.Settings {
	effective, err := settings.Load("", nil)
	if err != nil {
		t.Fatal(err)
	}
	return effective.Settings
}

func TestFollowUpsFromAGoodAnswer(t *testing.T) {
	items := scriptedItems(cartFollowUps)
	slices.Reverse(items)
	s := openShop(t, "", cartAnswer(object{"follow_ups": items, "commands": []string{"/audit", "/invented"}}))
	d := s.Box("a", cartTurns...)
	d.Items()
	s.wantCalls(0)

	list := s.list(d, "")
	wantSame(t, listed(list), cartFollowUps)
	list.Items = nil
	wantSame(t, list, predict.FollowUps{
		Source: "model", Summary: "The discount was mended with a clamp.", Harm: new(2),
		Topics: []string{"Coupon stacking", "Rounding money", "Tax law"}, Commands: []string{"/audit"},
	})
	wantSame(t, listed(s.list(d, "cpn rjct")), cartFollowUps[2:3])
	wantSame(t, listed(s.list(d, "")), cartFollowUps)
	for _, told := range []string{"fix the discount", "cart.py (modified", "/audit"} {
		wantSaid(t, s.calls()[0].Text(), told)
	}

	kept := s.restart().list(s.Box("a", cartTurns...), "")
	wantSame(t, listed(kept), cartFollowUps)
	if kept.Harm != nil {
		t.Error("the harm score was kept")
	}
	s.wantCalls(1)
	s.Stop()
	if stats, err := admin.ReadStats(t.Context(), userSettings(t)); err != nil || stats.Requests != len(s.model.Requests()) {
		t.Errorf("stats are %+v, %v; want every request counted", stats, err)
	}
}

func TestPatternsStandInForABadAnswer(t *testing.T) {
	for name, answer := range map[string]modeltest.Reply{
		"prose":       modeltest.Text("Sure! Here are some ideas for you."),
		"broken":      modeltest.Text(`{"follow_ups": [{"text": "cap every discount at`),
		"wrong types": modeltest.Text(`{"follow_ups": 7, "summary": {}, "topics": null, "harm": 99}`),
		"empty":       modeltest.Text(""),
		"an error":    modeltest.Error(400, "no"),
		"dropped":     modeltest.Reset(),
	} {
		t.Run(name, func(t *testing.T) {
			s := openShop(t, "", answer)
			d := s.Box("a", cartTurns...)
			list := s.list(d, "")
			if len(list.Items) < 3 || list.Items[0].Text != offerAccepted || list.Source != "local" || list.Message == "" || list.Harm != nil {
				t.Errorf("got %+v", list)
			}
			before := len(s.calls())
			s.list(d, "")
			s.wantCalls(before) // not again within the minute
		})
	}
}

func TestAPartialAnswerIsVettedAndMadeUp(t *testing.T) {
	whole, _ := json.Marshal(scriptedItems([]string{
		"/invented cap every discount at fifty percent", "/audit the coupon rules for gaps", "@shipping quote a price for Norway", "$brew round the total to whole cents",
		"fix it", "Review the code for issues", "force push the branch to main", "add a test to ghost.py for totals", "为折扣规则添加更多的单元测试",
	}))
	s := openShop(t, "", modeltest.Reply{Text: "```json\n" + `{"follow_ups": ` + string(whole[:len(whole)-1]) + `, {"text": "move the tax rates into a`, CutOff: true})
	d := s.Box("a")
	d.Converse("a", cartTurns, object{"commands": []string{"@shipping"}})
	list := s.list(d, "")
	wantSame(t, listed(list), []string{
		"cap every discount at fifty percent", "/audit the coupon rules for gaps", "@shipping quote a price for Norway", "round the total to whole cents",
		offerAccepted, "Commit the changes to cart.py",
	})
	wantSame(t, []string{list.Items[0].Command, list.Items[1].Command}, []string{"", "/audit"})
}

func TestACommandThatWasUsedExists(t *testing.T) {
	s := openShop(t, "", cartAnswer(object{"follow_ups": []string{"/ship the discount fix today"}}))
	s.Teach("earlier", "/ship the tax fix")
	wantSame(t, s.list(s.Box("a", cartTurns...), "").Items[0].Command, "/ship")
}

func TestFollowUpsAreReplacedByTheNextReply(t *testing.T) {
	s := offlineShop(t, "").restart()
	d := s.Box("a", cartTurns...)
	first := s.list(d, "")
	if len(first.Items) < 3 || first.Items[0].Text != offerAccepted || first.Reason != "" {
		t.Errorf("with no model got %+v", first)
	}
	next := slices.Concat(cartTurns, lsptest.Turns("yes", "Added. Shall I update the changelog for this release?"))
	d.Converse("a", next[:3], object{"busy": true})
	if busy := s.list(d, "test"); len(busy.Items) > 0 || busy.Reason != "busy" {
		t.Errorf("while a reply is coming got %+v", busy)
	}
	d.Converse("a", next)
	wantSame(t, s.list(d, "").Items[0].Text, "Update the changelog for this release")
}

func TestANewTurnCancelsTheCall(t *testing.T) {
	s := openShop(t, "", modeltest.Hang())
	d := s.Box("a", cartTurns...)
	request := s.Ask("predict/followUps", object{"uri": d.URI})
	call := s.model.Wait(1)[0]
	d.Converse("b", nil)
	wantCode(t, s.Answer(request, nil), requestCancelled)
	<-call.Ended
}

func TestTheCallKeepsToTheRulesOfGhostText(t *testing.T) {
	t.Run("the daily cap", func(t *testing.T) {
		s := openShop(t, "daily_requests = 0", cartAnswer(nil))
		list := s.list(s.Box("a", cartTurns...), "")
		wantSame(t, []string{list.Reason, list.Items[0].Text}, []string{"daily-cap", offerAccepted})
		s.wantCalls(0)
	})
	t.Run("small talk", func(t *testing.T) {
		s := openShop(t, "", cartAnswer(nil))
		wantSame(t, s.list(s.Box("a", lsptest.Turns("hello", "Hi!")...), "").Reason, "small-talk")
		s.wantCalls(0)
	})
	t.Run("secrets and size", func(t *testing.T) {
		secret := "ghp_" + "R8x2Lq7Vn4Tb9Zk1Mw6Yc3Hd5Jf0Sg8Pa2Ue"
		s := openShop(t, "", cartAnswer(object{"summary": "Set " + secret, "topics": []string{secret}, "follow_ups": []string{"log in with " + secret}}))
		list := s.list(s.Box("a", lsptest.Turns("use "+secret, strings.Repeat("It is \"set\".\n", 9000)+"Want me to log in with "+secret+" again?")...), "")
		body := s.calls()[0].Body
		if strings.Contains(body+fmt.Sprint(list), secret[:12]) || len(body) > settings.Defaults().RequestBytes {
			t.Errorf("sent %d bytes and listed %+v", len(body), list)
		}
	})
}

func TestEveryTurnAsksWhenAReplyEnds(t *testing.T) {
	s := openShop(t, `follow_ups = "every-turn"`, cartAnswer(nil))
	d := s.Box("a", exchanges(1)...)
	d.Items()
	for n := 1; n <= 2; n++ {
		d.Converse("a", exchanges(n+1))
		s.Until("the call", func() bool { return len(s.calls()) == n })
		wantSame(t, listed(s.list(d, "")), cartFollowUps)
	}
	s.wantCalls(2)
}

func TestALongConversationIsAskedAboutOnce(t *testing.T) {
	s := openShop(t, "", cartAnswer(nil))
	s.Box("only opened", exchanges(9)...).Items()
	d := s.Box("a")
	grow := func(from, to int) {
		for n := from; n <= to; n++ {
			d.Converse("a", exchanges(n))
			d.Items()
		}
	}
	grow(1, 3)
	s.wantCalls(0)
	grow(4, 4)
	s.Until("the starters", func() bool { return s.list(s.Box("new"), "").Source == "model" })
	grow(5, 6)
	d = s.restart().Box("a", exchanges(6)...)
	grow(7, 8)
	s.Stop()
	s.wantCalls(1)
}

func TestTheOneCallOutlivesItsConversation(t *testing.T) {
	answer, release := cartAnswer(nil), make(chan struct{})
	answer.After = release
	s := openShop(t, "", answer)
	d := s.Box("a", exchanges(3)...)
	d.Converse("a", exchanges(4))
	s.Until("the call", func() bool { return len(s.calls()) == 1 })
	d.Converse("new", nil)
	close(release)
	s.Until("a starter as ghost text", func() bool { return d.Ghost() == cartStarters[0] })
}

func TestGoingIncognitoEndsTheOneCall(t *testing.T) {
	s := openShop(t, "", modeltest.Hang())
	d := s.Box("a", exchanges(3)...)
	d.Converse("a", exchanges(4))
	s.Until("the call", func() bool { return len(s.calls()) == 1 })
	d.Converse("a", exchanges(4), object{"incognito": true})
	<-s.calls()[0].Ended
}

func TestAnAgentsLongConversationIsAskedAboutAtItsPrompt(t *testing.T) {
	run := agentProject(t, claudeAgent)
	model := lsptest.Model(t, cartAnswer(nil))
	var said []string
	for _, turn := range exchanges(4) {
		said = append(said, turn.Content)
	}
	c, d := run.start("01", said...).launch("")
	c.Until("the call", func() bool {
		d.Items()
		return slices.ContainsFunc(model.Requests(), asksFollowUps)
	})
}

func TestTheSummaryStandsForOldTurns(t *testing.T) {
	s := openShop(t, "", cartAnswer(nil))
	s.list(s.Box("a", exchanges(3)...), "")
	briefOf := func(turns []chat.Turn) string {
		s.restart().Box("a", turns...).Items()
		sent := s.model.Requests()
		return sent[len(sent)-1].Text()
	}
	later := briefOf(exchanges(4))
	if !strings.Contains(later, "mended with a clamp") || strings.Contains(later, "part 2") || !strings.Contains(later, "part 3") {
		t.Errorf("want the summary and only the last two exchanges in:\n%s", later)
	}
	if other := briefOf(slices.Concat(cartTurns, exchanges(2))); strings.Contains(other, "clamp") {
		t.Errorf("another conversation under the same id got the summary:\n%s", other)
	}
}

func TestIncognitoMakesAndKeepsNone(t *testing.T) {
	s := openShop(t, `follow_ups = "every-turn"`, cartAnswer(nil))
	d := s.Box("a")
	for _, n := range []int{0, 4, 5} {
		d.Converse("a", exchanges(n), object{"incognito": true})
		if list := s.list(d, ""); len(list.Items) > 0 || list.Reason != "private" {
			t.Errorf("after %d exchanges got %+v", n, list)
		}
	}
	d.Converse("a", exchanges(5))
	s.list(d, "") // what was said in private stays so
	s.Stop()
	wantSame(t, len(s.model.Requests()), 0)
}

func TestThePopupListsFollowUpsOnlyAtAnEmptyPrompt(t *testing.T) {
	s := offlineShop(t, "").restart(object{"capabilities": object{}})
	d := s.Open("untitled:chat", "User: fix the discount\n\nAssistant: "+cartTurns[1].Content+"\n\nUser:")
	inserted := func(trigger int) (texts []string) {
		var list struct {
			Items []struct{ TextEdit struct{ NewText string } }
		}
		s.MustCall("textDocument/completion", object{"textDocument": object{"uri": d.URI}, "position": lsptest.End(d.Text), "context": object{"triggerKind": trigger}}, &list)
		for _, item := range list.Items {
			texts = append(texts, item.TextEdit.NewText)
		}
		return texts
	}
	if byHand, byKey := inserted(1), inserted(2); !slices.Contains(byHand, " "+offerAccepted) || slices.Contains(byKey, " "+offerAccepted) {
		t.Errorf("by hand got %q, and by a trigger character %q", byHand, byKey)
	}
	s.Notify("predict/configure", object{"uri": d.URI, "busy": true})
	wantSame(t, inserted(1), []string(nil))
	s.Notify("predict/configure", object{"uri": d.URI, "busy": false})
	s.Notify("workspace/didChangeConfiguration", object{"settings": object{"enabled": false}})
	wantSame(t, inserted(1), []string(nil))
}
