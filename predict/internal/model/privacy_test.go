package model

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/internal/modeltest"
	"predict-lsp/internal/settings"
)

// Every URL here leads to the server in memory, whatever host it names.
func TestOptIns(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "lying-around-key")
	at := func(url string) func(*settings.Settings) { return func(s *settings.Settings) { s.BaseURL = url } }
	for want, changes := range map[string][]func(*settings.Settings){
		"": {
			at("http://localhost:9/v1"), at("http://LOCALHOST:9/v1/"), at("http://[::1]:9/v1/chat/completions"), at("http://127.0.0.2:9/v1"),
			func(s *settings.Settings) { s.BaseURL, s.AllowRemote = "https://models.example/v1", true },
		},
		NeedsAllowRemote: {
			at("https://models.example/v1"), at("http://localhost.example/v1"), at("http://127.0.0.1.example/v1"),
			at("http://localhost@models.example/v1"), at("http://192.0.2.1/v1"),
			func(s *settings.Settings) { s.BaseURL, s.Provider = "", "openai" },
			func(s *settings.Settings) { s.Model = "big:120b-cloud" },
		},
		NoModel:    {func(s *settings.Settings) { s.Model, s.Provider, s.AllowRemote, s.APIKey = "", "openai", true, "key" }},
		NoEndpoint: {at(""), at("localhost:8080"), at("file:///v1"), at("http://")},
		Private:    {func(s *settings.Settings) { s.Incognito = true }, func(s *settings.Settings) { s.Enabled = false }},
		DailyCap:   {func(s *settings.Settings) { s.DailyRequests = 0 }},
	} {
		for i, change := range changes {
			t.Run(fmt.Sprint(want, i), func(t *testing.T) {
				server := modeltest.InMemory(t)
				client := connect(t, server, change)
				_, continued := client.Continue(t.Context(), turn, "add")
				_, chatted := client.Chat(t.Context(), Request{})
				same(t, []any{reasonOf(client), failure(t, client), continued == nil, chatted == nil}, []any{want, want, want == "", want == ""})
				same(t, len(server.Requests()) > 0, want == "")
				for _, request := range server.Requests() {
					same(t, []string{request.Path, request.Header.Get("Authorization")}, []string{"/v1/chat/completions", ""})
				}
			})
		}
	}
}

func TestLocalhostMustResolveToLoopback(t *testing.T) {
	same(t, []bool{stayOnLoopback("tcp", "[::1]:80", nil) == nil, stayOnLoopback("tcp", "192.0.2.1:80", nil) == nil}, []bool{true, false})
}

func TestAProvidersKeyGoesOnlyToThatProvider(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "theirs")
	for _, c := range []struct{ provider, url, key, want string }{
		{"openai", "", "", "Bearer theirs"},
		{"openai", "", "ours", "Bearer ours"},
		{"openai", "https://proxy.example/v1", "", ""},
		{"openai", "http://api.openai.com/v1", "", ""},
		{"", "https://api.openai.com/v1", "", ""},
	} {
		server := modeltest.InMemory(t)
		predict(t, connect(t, server, func(s *settings.Settings) {
			s.Provider, s.BaseURL, s.APIKey, s.AllowRemote = c.provider, c.url, c.key, true
		}))
		same(t, server.Requests()[0].Header.Get("Authorization"), c.want)
	}
}

func TestTheKeyIsOnlyEverAHeader(t *testing.T) {
	const key = "plain-words-nobody-would-guess"
	in := briefOf([]chat.Turn{{Role: chat.User, Content: "is " + key + " right?"}, {Role: chat.Assistant, Content: "No."}})
	for _, reply := range []modeltest.Reply{modeltest.Error(401, "\x1b[2Jwrong: "+key), modeltest.Reset(), {Body: key}} {
		server := modeltest.InMemory(t, reply)
		var seen bytes.Buffer
		options := Options{Settings: server.Settings(), Transport: server.Transport, Log: slog.New(slog.NewTextHandler(&seen, nil))}
		options.Settings.APIKey, options.Settings.BaseURL = key, "http://me:"+key+"@127.0.0.1:1/v1?key="+key
		client := New(options)
		_, err := client.Predict(t.Context(), in)
		preview, _ := client.Preview(in, "")
		if seen.Len() == 0 {
			t.Error("the cause was not logged")
		}
		fmt.Fprint(&seen, err, client, preview.URL, string(preview.Body), server.Requests()[0].Body)
		if strings.Contains(seen.String(), key) || strings.Contains(seen.String(), "\x1b") {
			t.Errorf("leaked: %q", &seen)
		}
		same(t, server.Requests()[0].Header.Get("Authorization"), "Bearer "+key)
	}
}

func TestKeyCommand(t *testing.T) {
	vault := filepath.Join(t.TempDir(), "vault")
	store := func(key string) {
		if err := os.WriteFile(vault, []byte("[api]\nkey = "+key+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	server := modeltest.InMemory(t)
	accept := func(key string) {
		server.Handle(func(r modeltest.Request) modeltest.Reply {
			if r.Header.Get("Authorization") != "Bearer "+key {
				return modeltest.Error(401, "expired")
			}
			return modeltest.Text("commit it")
		})
	}
	useVault := func(s *settings.Settings) { s.APIKeyCommand = []string{"git", "config", "--file", vault, "api.key"} }
	same(t, failure(t, connect(t, server, useVault)), BadKey)
	same(t, len(server.Requests()), 0)

	client := connect(t, server, useVault)
	store("first")
	accept("first")
	same(t, predict(t, client).Usage.Requests, 3)
	store("second") // not read while the first works
	same(t, predict(t, client).Usage.Requests, 3)
	accept("second")
	same(t, predict(t, client).Samples, 3)

	accept("third")
	sent := len(server.Requests())
	same(t, failure(t, client), BadKey)
	if again := len(server.Requests()) - sent; again > 3 {
		t.Errorf("a refused key was sent again: %d requests", again)
	}
}
