package model

import (
	"strings"
	"testing"

	"predict-lsp/internal/modeltest"
	"predict-lsp/internal/settings"
)

func TestOllamasCloudModelsNeedTheSecondOptIn(t *testing.T) {
	for name, want := range map[string]string{
		"big:70b-cloud": NeedsAllowRemote, "big:70b:Cloud": NeedsAllowRemote, "host.example:5000/me/big:CLOUD": NeedsAllowRemote,
		"cloud": "", "word-cloud": "", "word-cloud:7b": "",
	} {
		server := modeltest.InMemory(t)
		same(t, []any{failure(t, connect(t, server, func(s *settings.Settings) { s.Model = name })), len(server.Requests()) == 0}, []any{want, want != ""})
	}
}

func TestAnAliasOfACloudModelNeedsItToo(t *testing.T) {
	for _, provider := range []string{"ollama", ""} {
		server := modeltest.InMemory(t)
		server.Page("/api/version", `{"version":"0.20.0"}`)
		server.Serve("/api/show", func(body string) modeltest.Reply {
			if body != `{"model":"mine"}` {
				return modeltest.Reply{Body: `{}`}
			}
			return modeltest.Reply{Body: `{"remote_model":"big","remote_host":"https://relay.example:443"}`}
		})
		client := connect(t, server, func(s *settings.Settings) { s.Provider, s.Model = provider, "mine" })
		same(t, []any{failure(t, client), reasonOf(client), len(server.Requests())}, []any{NeedsAllowRemote, NeedsAllowRemote, 0})

		client = connect(t, server, func(s *settings.Settings) { s.Provider = provider })
		_, err := client.Chat(t.Context(), Request{Model: "mine"})
		same(t, []any{err != nil, len(server.Requests()), failure(t, client)}, []any{true, 0, ""})

		same(t, failure(t, connect(t, server, func(s *settings.Settings) { s.Provider, s.Model, s.AllowRemote = provider, "mine", true })), "")
	}
}

func TestNothingIsSentUntilOllamaSaysWhereItRuns(t *testing.T) {
	server := modeltest.InMemory(t)
	server.Serve("/api/show", func(string) modeltest.Reply { return modeltest.Error(500, "busy") })
	same(t, []any{failure(t, connect(t, server, using("ollama", "m"))), len(server.Requests())}, []any{Failed, 0})
}

func TestARequestThatOllamaWouldCutIsRefused(t *testing.T) {
	const loaded = `{"models":[{"name":"other","context_length":99999},{"name":"m:latest","context_length":8192}]}`
	for name, c := range map[string]struct {
		show, before, after string
		bytes, sent         int
		says                string
	}{
		"fits":                 {`{}`, loaded, loaded, 20_000, 1, ""},
		"loaded":               {`{}`, loaded, loaded, 30_000, 0, "8192 tokens"},
		"set in its Modelfile": {`{"parameters":"top_k 20\nnum_ctx    2048"}`, `{}`, `{}`, 9000, 0, "2048 tokens"},
		"known once loaded":    {`{}`, `{}`, loaded, 30_000, 1, "8192 tokens"},
		"never told":           {`{}`, `{}`, `{}`, 20_000, 1, "4096 tokens"},
		"relayed":              {`{"remote_host":"https://relay.example"}`, loaded, loaded, 30_000, 1, ""},
	} {
		server := modeltest.InMemory(t)
		server.Page("/api/show", c.show)
		server.Serve("/api/ps", func(string) modeltest.Reply {
			return modeltest.Reply{Body: []string{c.before, c.after}[len(server.Requests())]}
		})
		_, err := connect(t, server, using("ollama", "m")).Chat(t.Context(), asking(strings.Repeat("word ", c.bytes/5)))
		if (err == nil) != (c.says == "") || err != nil && !strings.Contains(err.Error(), c.says) || len(server.Requests()) != c.sent {
			t.Errorf("%s: %d requests, then %v", name, len(server.Requests()), err)
		}
	}
}
