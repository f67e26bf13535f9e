package model

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tidwall/gjson"

	"predict-lsp/internal/modeltest"
	"predict-lsp/internal/settings"
)

func using(provider, model string) func(*settings.Settings) {
	return func(s *settings.Settings) {
		s.Provider, s.Model, s.BaseURL, s.AllowRemote, s.Samples = provider, model, "", true, 1
	}
}

// dialectOf returns the fields of a request that differ between providers.
func dialectOf(r modeltest.Request) string {
	return gjson.Get(r.Body, "{model,max_tokens,max_completion_tokens,reasoning_effort,reasoning,thinking,output_config,chat_template_kwargs,temperature}").Raw
}

// The server is in memory, so no provider is contacted.
func TestPresets(t *testing.T) {
	for _, c := range []struct {
		provider, model string
		light, thinking bool
		url, want       string
	}{
		{"openai", "big", true, false, "api.openai.com/v1", `{"model":"gpt-6-luna","max_completion_tokens":120,"reasoning_effort":"none"}`},
		{"openai", "gpt-4.1", false, false, "api.openai.com/v1", `{"model":"gpt-4.1","max_completion_tokens":120}`},
		{"openai", "gpt-5-mini", false, false, "api.openai.com/v1", `{"model":"gpt-5-mini","max_completion_tokens":2120,"reasoning_effort":"minimal"}`},
		{"openai", "o4-mini", false, false, "api.openai.com/v1", `{"model":"o4-mini","max_completion_tokens":2120,"reasoning_effort":"low"}`},
		{"openai", "gpt-6-astra", false, false, "api.openai.com/v1", `{"model":"gpt-6-astra","max_completion_tokens":2120,"reasoning_effort":"low"}`},
		{"anthropic", "big", true, false, "api.anthropic.com/v1", `{"model":"claude-haiku-4-5","max_tokens":120,"thinking":{"type":"disabled"}}`},
		{"anthropic", "big", false, true, "api.anthropic.com/v1", `{"model":"big","max_tokens":2120,"thinking":{"budget_tokens":2000,"type":"enabled"}}`},
		{"gemini", "big", true, false, "generativelanguage.googleapis.com/v1beta/openai", `{"model":"gemini-3.1-flash-lite","max_tokens":2120,"reasoning_effort":"minimal"}`},
		{"gemini", "gemini-2.5-flash", false, false, "generativelanguage.googleapis.com/v1beta/openai", `{"model":"gemini-2.5-flash","max_tokens":120,"reasoning_effort":"none"}`},
		{"openrouter", "big", true, false, "openrouter.ai/api/v1", `{"model":"openai/gpt-6-luna","max_tokens":120,"reasoning":{"effort":"none"}}`},
		{"deepseek", "big", true, false, "api.deepseek.com", `{"model":"deepseek-flash","max_tokens":120,"thinking":{"type":"disabled"}}`},
		{"ollama", "qwen3", true, false, "127.0.0.1:11434/v1", `{"model":"qwen3","max_tokens":120,"reasoning_effort":"none"}`},
		{"llama.cpp", "qwen3", true, false, "127.0.0.1:8080/v1", `{"model":"qwen3","max_tokens":120,"chat_template_kwargs":{"enable_thinking":false}}`},
		{"llama.cpp", "qwen3", true, true, "127.0.0.1:8080/v1", `{"model":"qwen3","max_tokens":2120}`},
	} {
		server := modeltest.InMemory(t)
		predict(t, connect(t, server, func(s *settings.Settings) {
			using(c.provider, c.model)(s)
			s.LightModel, s.Thinking = c.light, c.thinking
		}))
		request := server.Requests()[0]
		same(t, []string{request.Host + request.Path, dialectOf(request)}, []string{c.url + "/chat/completions", c.want})
	}
}

func TestAMissingLightModelFallsBackQuietly(t *testing.T) {
	server := modeltest.InMemory(t, modeltest.Error(404, "retired"), modeltest.Text("commit it"))
	options := Options{Settings: server.Settings(), Transport: server.Transport, Report: func(message string) { t.Error(message) }}
	using("anthropic", "named")(&options.Settings)
	client := New(options)
	predict(t, client)
	predict(t, client)
	var models []string
	for _, request := range server.Requests() {
		models = append(models, request.Model)
	}
	same(t, models, []string{"claude-haiku-4-5", "named", "named"})
}

func TestARefusalIsLearntFromOnce(t *testing.T) {
	for _, c := range []struct {
		first modeltest.Reply
		want  string
	}{
		{modeltest.OnlyThinking(), `{"model":"m","max_tokens":2120,"reasoning_effort":"none"}`},
		{modeltest.Reply{Text: "<think>Let me see", CutOff: true}, `{"model":"m","max_tokens":2120,"reasoning_effort":"none"}`},
		{modeltest.Error(400, "Reasoning is mandatory"), `{"model":"m","max_tokens":2120,"reasoning_effort":"low"}`},
		{modeltest.Error(400, "use max_completion_tokens"), `{"model":"m","max_completion_tokens":120,"reasoning_effort":"none"}`},
	} {
		server := modeltest.InMemory(t, c.first, modeltest.Text("commit it"))
		client := connect(t, server, using("ollama", "m"))
		same(t, []int{predict(t, client).Usage.Requests, predict(t, client).Usage.Requests}, []int{2, 1})
		same(t, dialectOf(server.Requests()[2]), c.want)

		server.Script(c.first)
		same(t, failure(t, client) != "", true)
		if again := len(server.Requests()) - 3; again > 2 {
			t.Errorf("a refusal that nothing avoids took %d requests", again)
		}
	}
}

func TestAModelThatMustThinkThinksLittle(t *testing.T) {
	for _, c := range []struct{ provider, model, refusal, want string }{
		{"openai", "gpt-6.2-sol", "Unsupported value: 'reasoning_effort' does not support 'none' with this model.", `"max_completion_tokens":2120,"reasoning_effort":"low"`},
		{"gemini", "gemini-3.8-flash", "Thinking level MINIMAL is not supported for this model.", `"max_tokens":2120,"reasoning_effort":"low"`},
		{"anthropic", "claude-sonnet-5-6", `"thinking.type.disabled" is not supported for this model.`,
			`"max_tokens":2120,"thinking":{"type":"adaptive"},"output_config":{"effort":"low"}`},
		{"openrouter", "a/b", "Reasoning is mandatory for this endpoint.", `"max_tokens":2120,"reasoning":{"effort":"low"}`},
	} {
		refusal := modeltest.Error(400, c.refusal)
		server := modeltest.InMemory(t, refusal, refusal, modeltest.Text("commit it"))
		predict(t, connect(t, server, func(s *settings.Settings) { using(c.provider, c.model)(s); s.LightModel = false }))
		same(t, dialectOf(server.Requests()[1]), `{"model":"`+c.model+`",`+c.want+`}`)
		same(t, gjson.Get(server.Requests()[2].Body, "[reasoning_effort,reasoning,thinking,output_config]").Raw, "[]")
	}
}

func TestAzureGetsItsOwnHeader(t *testing.T) {
	for _, c := range []struct{ url, key, apiKey, bearer string }{
		{"https://shop.openai.azure.com/openai/v1", "abc", "abc", ""},
		{"https://gateway.example/openai/deployments/small?api-version=2026-01-01", "abc", "abc", ""},
		{"https://shop.openai.azure.com/openai/v1", "eyJhbGc.e30.x", "", "Bearer eyJhbGc.e30.x"},
		{"https://openai.azure.com.example/v1", "abc", "", "Bearer abc"},
	} {
		server := modeltest.InMemory(t)
		predict(t, connect(t, server, func(s *settings.Settings) { s.BaseURL, s.APIKey, s.AllowRemote = c.url, c.key, true }))
		header := server.Requests()[0].Header
		same(t, []string{header.Get("Api-Key"), header.Get("Authorization")}, []string{c.apiKey, c.bearer})
	}
}

func TestLocalPresetsSampleOneAtATime(t *testing.T) {
	for provider, want := range map[string]int{"ollama": 1, "llama.cpp": 1, "openai": 6} {
		synctest.Test(t, func(t *testing.T) {
			release := make(chan struct{})
			server := modeltest.InMemory(t, modeltest.Reply{Text: "commit it", After: release})
			client := connect(t, server, func(s *settings.Settings) { s.Provider = provider })
			for range 2 { // conversations
				go func() { _, _ = client.Predict(t.Context(), turn) }()
			}
			synctest.Wait()
			same(t, len(server.Requests()), want)
			close(release)
			synctest.Wait()
			same(t, len(server.Requests()), 6)
		})
	}
}

func TestEveryProviderSettingHasAPreset(t *testing.T) {
	key, err := settings.Find("provider")
	if err != nil {
		t.Fatal(err)
	}
	for _, provider := range key.OneOf {
		if base := presets[provider].baseURL; provider != "" && provider != "editor" && !strings.HasPrefix(base, "http") {
			t.Errorf("%s has no preset", provider)
		}
	}
}
