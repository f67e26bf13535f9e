package model

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"predict-lsp/context/brief"
	"predict-lsp/context/chat"
	"predict-lsp/internal/modeltest"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/privacy"
)

var turn = briefOf([]chat.Turn{
	{Role: chat.User, Content: "fix the parser"},
	{Role: chat.Assistant, Content: "I fixed the parser. Shall I add tests?"},
})

func briefOf(turns []chat.Turn) privacy.Brief {
	return privacy.Blank().Past(chat.Conversation{Turns: turns}).Brief(len(turns), brief.Input{})
}

// connect returns a client of the server that takes three samples, with its settings changed by change if that is not nil.
func connect(t *testing.T, server *modeltest.Server, change func(*settings.Settings)) *Client {
	options := Options{Settings: server.Settings(), Transport: server.Transport}
	options.Settings.Samples = 3
	if change != nil {
		change(&options.Settings)
	}
	client := New(options)
	t.Cleanup(client.Close)
	return client
}

func oneSample(s *settings.Settings) { s.Samples = 1 }

func predict(t *testing.T, client *Client) Round {
	t.Helper()
	round, err := client.Predict(t.Context(), turn)
	if err != nil {
		t.Fatal(err)
	}
	return round
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEachSampleIsAShortRequest(t *testing.T) {
	server := modeltest.New(t, modeltest.Text("yes, add tests", "commit it", "explain the change"))
	round := predict(t, connect(t, server, func(s *settings.Settings) { s.InputPrice, s.OutputPrice = 1000, 5000 }))
	same(t, round.Clusters, []Cluster{{Text: "yes, add tests", Votes: 3}, {Text: "commit it", Votes: 3}, {Text: "explain the change", Votes: 3}})
	same(t, fmt.Sprintf("%.2v", round.Usage), fmt.Sprintf("%.2v", candidate.Usage{Requests: 3, InputTokens: 300, CachedTokens: 180, OutputTokens: 30, Cost: 0.45}))
	same(t, len(server.Requests()), 3)
	for _, request := range server.Requests() {
		same(t, request.Path, "/v1/chat/completions")
		same(t, gjson.Get(request.Body, "[max_tokens,n,stream]").Raw, "[120,false]")
		same(t, request.Header.Get("Authorization"), "")
		if !strings.Contains(request.Text(), "Shall I add tests?") {
			t.Errorf("the reply is missing from %s", request.Body)
		}
	}
}

func clusterOf(texts [][]string) []Cluster {
	samples := make([][]guess, len(texts))
	for i, lines := range texts {
		samples[i], _ = guessesIn(Response{Text: strings.Join(lines, "\n")}, opening{})
	}
	return cluster(samples)
}

func TestStatedProbabilitiesAreAveragedOverTheSamples(t *testing.T) {
	same(t, clusterOf([][]string{{"0.25 | push it", "0.5 | add tests"}, {"0.25 | add tests"}}),
		[]Cluster{{Text: "add tests", Votes: 2, Stated: 0.375}, {Text: "push it", Votes: 1, Stated: 0.125}})
}

func TestAgreement(t *testing.T) {
	same(t, clusterOf([][]string{
		{"explain it", "run the tests", "run the tests.", "commit a.go"},
		{"please run the tests", "commit b.go"},
		{"Run the tests", "don't run the tests", "commit a.go"},
	}), []Cluster{
		{Text: "Run the tests", Votes: 3}, {Text: "commit a.go", Votes: 2},
		{Text: "explain it", Votes: 1}, {Text: "commit b.go", Votes: 1}, {Text: "don't run the tests", Votes: 1},
	})
	same(t, clusterOf([][]string{{"run the tests", "run the tests now"}, {"run the tests", "run the tests now"}}),
		[]Cluster{{Text: "run the tests", Votes: 2}, {Text: "run the tests now", Votes: 2}})
}

func TestAnAbstentionCountsAndAFailureDoesNot(t *testing.T) {
	server := modeltest.New(t, modeltest.Text("commit it"), modeltest.Text("NONE"), modeltest.Error(500, "oops"))
	round := predict(t, connect(t, server, nil))
	same(t, round.Clusters, []Cluster{{Text: "commit it", Votes: 1}})
	same(t, round.Samples, 2)
}

func TestContinue(t *testing.T) {
	const secret = "postgres://admin:hunter2Zq81x@db/app"
	long := strings.Repeat("lorem ipsum ", 500)
	for _, c := range []struct{ typed, reply, want string }{
		{"add te", "Add tests for tabs", "add tests for tabs"},
		{"add ", "1. add tests", "add tests"},
		{"add ", "additional tests", ""},
		{"add", " tests", "add tests"},
		{"add ", "...tests", "add tests"},
		{"add", "commit it", ""},
		{"add", "add", ""},
		{"add te", "0.4 | add tests", "add tests"},
		{"add", "0.4 | commit it", ""},
		{"first this\nthen ad", "then add tests", "first this\nthen add tests"},
		{long + "now ad", "now add tests", long + "now add tests"},
		{"try " + secret + " and", "and report", "try " + secret + " and report"},
	} {
		server := modeltest.InMemory(t, modeltest.Text(c.reply))
		round, err := connect(t, server, nil).Continue(t.Context(), turn, c.typed)
		var got string
		if len(round.Clusters) > 0 {
			got = round.Clusters[0].Text
		}
		if got != c.want || err != nil {
			t.Errorf("%.30q + %q: got %.60q, %v", c.typed, c.reply, got, err)
		}
		if requests := server.Requests(); len(requests) != 1 || strings.Contains(requests[0].Body, "hunter2") {
			t.Errorf("%.30q: sent %v", c.typed, requests)
		}
	}
}

func TestJudge(t *testing.T) {
	tests, commit := Cluster{Text: "add tests", Votes: 3}, Cluster{Text: "commit it", Votes: 3}
	chosen := []Cluster{{Text: "commit it", Votes: 3, Confirmed: true}, tests}
	for _, c := range []struct {
		verdict modeltest.Reply
		want    []Cluster
	}{
		{modeltest.Text("2"), chosen},
		{modeltest.Text("**Guess 2.**"), chosen},
		{modeltest.Text("commit it"), chosen},
		{modeltest.Text("0"), nil},
		{modeltest.Text("7"), []Cluster{tests, commit}},
		{modeltest.Text("hard to say"), []Cluster{tests, commit}},
		{modeltest.Error(404, "no such model"), []Cluster{tests, commit}},
	} {
		server := modeltest.InMemory(t)
		server.Handle(func(r modeltest.Request) modeltest.Reply {
			if r.Model == "judge" && strings.Contains(r.Text(), "1. add tests\n2. commit it") {
				return c.verdict
			}
			return modeltest.Text("add tests", "commit it")
		})
		client := connect(t, server, func(s *settings.Settings) { s.JudgeModel = "judge" })
		round := predict(t, client)
		same(t, round.Clusters, c.want)
		same(t, len(round.Dropped), 2-len(c.want))
		same(t, round.Usage.Requests, 4)
		same(t, reasonOf(client), "")
	}
}

func TestEveryRequestFitsAndMatchesItsPreview(t *testing.T) {
	var turns []chat.Turn
	for i := range 60 {
		turns = append(turns, chat.Turn{Role: []chat.Role{chat.User, chat.Assistant}[i%2], Content: strings.Repeat("<漢> \"x\"\n", 300) + "END"})
	}
	in := briefOf(turns)
	for _, limit := range []int{2048, 6000} {
		for _, typed := range []string{"", strings.Repeat("<>", 900)} {
			server := modeltest.InMemory(t, modeltest.Text(strings.Repeat("<a> ", 200), strings.Repeat("<b> ", 200), strings.Repeat("<c> ", 200)))
			client := connect(t, server, func(s *settings.Settings) { s.RequestBytes, s.BriefMessages, s.JudgeModel = limit, 30, "judge" })
			preview, err := client.Preview(in, typed)
			if err != nil || len(server.Requests()) > 0 {
				t.Fatalf("the preview failed or sent something: %v", err)
			}
			if _, err := client.Continue(t.Context(), in, typed); err != nil {
				t.Fatal(err)
			}
			same(t, preview.URL, server.URL+"/chat/completions")
			for i, request := range server.Requests() {
				if len(request.Body) > limit || !strings.Contains(request.Body, "END") {
					t.Errorf("limit %d: sent %d bytes: %s", limit, len(request.Body), request.Body)
				}
				same(t, request.Body == string(preview.Body), i < preview.Times)
			}
		}
	}
}

func TestCompactBriefSendsNoCode(t *testing.T) {
	server := modeltest.InMemory(t)
	in := briefOf([]chat.Turn{turn.Input().Turns[0], {Role: chat.Assistant, Content: "I fixed the parser.\n```go\nfunc secretSauce() {}\n```\n"}})
	if _, err := connect(t, server, func(s *settings.Settings) { s.Brief = "compact" }).Predict(t.Context(), in); err != nil {
		t.Fatal(err)
	}
	if text := server.Requests()[0].Text(); strings.Contains(text, "secretSauce") || !strings.Contains(text, "I fixed the parser") {
		t.Errorf("sent %s", text)
	}
}

func TestChatCarriesToolsAndRedacts(t *testing.T) {
	const secret = "postgres://admin:hunter2Zq81x@db/app"
	reply := modeltest.Call("read", map[string]string{"path": "a.go"})
	reply.Text = "<think>hm</think>It mentions <think> tags."
	server := modeltest.InMemory(t, reply)
	messages := []Message{
		Response{ToolCalls: []ToolCall{{ID: "1", Name: "find", Arguments: `{"text":"` + secret + `"}`}}}.Message(turn.Pass),
		{Role: RoleTool, ToolCallID: "1", Content: turn.Text(secret)},
	}
	response, err := connect(t, server, nil).Chat(t.Context(), Request{
		Model: "strong", Messages: messages, MaxTokens: 500, JSON: true, Tools: []Tool{{Name: "read", Parameters: `{"type":"object"}`}},
	})
	if err != nil {
		t.Fatal(err)
	}
	same(t, response.ToolCalls, []ToolCall{{ID: "call_1", Name: "read", Arguments: `{"path":"a.go"}`}})
	same(t, response.Text, "It mentions <think> tags.")
	body := server.Requests()[0].Body
	same(t, strings.Contains(body, "hunter2"), false)
	same(t, gjson.Get(body, "[model,max_tokens,response_format.type,tools.0.function.parameters.type,messages.1.tool_call_id]").Raw,
		`["strong",500,"json_object","object","1"]`)
}

type lenderFunc func(model string, messages []Message, maxTokens int) (string, error)

func (f lenderFunc) Complete(_ context.Context, model string, messages []Message, maxTokens int) (string, error) {
	return f(model, messages, maxTokens)
}

func TestLentModel(t *testing.T) {
	options := Options{Settings: settings.Defaults()}
	options.Settings.Provider, options.Settings.Model = "editor", "auto"
	options.Lender = lenderFunc(func(model string, messages []Message, maxTokens int) (string, error) {
		return fmt.Sprint(model, " ", len(messages), " ", maxTokens), nil
	})
	same(t, reasonOf(New(options)), NeedsAllowRemote)
	options.Settings.AllowRemote = true
	round := predict(t, New(options))
	same(t, round.Clusters, []Cluster{{Text: "auto 2 120", Votes: 1}})
	if round.Usage.InputTokens == 0 {
		t.Error("a lent model's tokens were not estimated")
	}

	options.Lender = lenderFunc(func(string, []Message, int) (string, error) { panic("broken") })
	same(t, failure(t, New(options)), Failed)
	options.Lender = nil
	same(t, reasonOf(New(options)), NoLender)
}
