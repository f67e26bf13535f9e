package model

import (
	"net/url"
	"testing"

	"predict-lsp/internal/modeltest"
)

func TestDiscover(t *testing.T) {
	ollama, llama := modeltest.New(t), modeltest.New(t)
	first, _ := url.Parse(ollama.URL)
	second, _ := url.Parse(llama.URL)
	t.Setenv("OLLAMA_HOST", "0.0.0.0:"+first.Port())
	t.Setenv("LLAMA_ARG_PORT", second.Port())
	for _, p := range presets {
		if p.keyVariable != "" {
			t.Setenv(p.keyVariable, "")
		}
	}
	same(t, Discover(t.Context()), nil)

	ollama.Page("/api/tags", `{"models":[{"name":"mine","remote_host":"https://relay.example"},{"name":"big:cloud"},{"name":"text-embed"}]}`)
	llama.Page("/v1/models", `{"data":[{"id":"proxied"}]}`)
	same(t, Discover(t.Context()), []Found{
		{Provider: "ollama", BaseURL: ollama.URL, Host: first.Host}, {Model: "proxied", BaseURL: llama.URL, Host: second.Host},
	})

	ollama.Page("/api/tags", `{"models":[{"name":"thinker","size":3e9,"capabilities":["completion","thinking"]},{"name":"huge","size":4e10},
		{"name":"vectors","capabilities":["embedding"]},{"name":"handy","size":2e9}]}`)
	llama.Page("/v1/models", `{"data":[{"id":"small.gguf","owned_by":"llamacpp"}]}`)
	t.Setenv("DEEPSEEK_API_KEY", "made-up")
	var names []string
	for _, found := range Discover(t.Context()) {
		names = append(names, found.Provider+" "+found.Model)
	}
	same(t, names, []string{"ollama handy", "ollama huge", "ollama thinker", "llama.cpp small.gguf", "deepseek deepseek-flash"})
}
