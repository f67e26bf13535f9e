package model

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/sashabaranov/go-openai"

	"predict-lsp/context/text"
	"predict-lsp/internal/settings"
)

// A preset is what is known of a provider.
type preset struct {
	baseURL     string
	light       string // a cheap, fast model
	price       Price  // of the light model, as listed in December 2026
	keyVariable string
	oneAtATime  bool // parallel requests would slow the person's real chat
}

// A Price is US dollars for a million tokens.
type Price struct{ Input, Output float64 }

var presets = map[string]preset{
	"openai":    {baseURL: "https://api.openai.com/v1", light: "gpt-6-luna", price: Price{0.1, 0.5}, keyVariable: "OPENAI_API_KEY"},
	"anthropic": {baseURL: "https://api.anthropic.com/v1", light: "claude-haiku-4-5", price: Price{1, 5}, keyVariable: "ANTHROPIC_API_KEY"},
	"gemini": {
		baseURL: "https://generativelanguage.googleapis.com/v1beta/openai", light: "gemini-3.1-flash-lite", price: Price{0.25, 1.5}, keyVariable: "GEMINI_API_KEY",
	},
	"openrouter": {baseURL: "https://openrouter.ai/api/v1", light: "openai/gpt-6-luna", price: Price{0.1, 0.5}, keyVariable: "OPENROUTER_API_KEY"},
	"deepseek":   {baseURL: "https://api.deepseek.com", light: "deepseek-flash", price: Price{0.3, 1.2}, keyVariable: "DEEPSEEK_API_KEY"},
	"ollama":     {baseURL: "http://127.0.0.1:11434/v1", oneAtATime: true},
	"llama.cpp":  {baseURL: "http://127.0.0.1:8080/v1", oneAtATime: true},
}

const completionsPath = "/chat/completions"

// An endpoint is where the settings say that requests go.
type endpoint struct {
	preset
	provider string   // whose dialect it speaks; empty when unknown
	url      *url.URL // of chat completions; nil if lent or on a problem
	loopback bool
	lent     bool
	problem  *Error
}

func resolve(s settings.Settings) endpoint {
	if s.Provider == "editor" {
		return endpoint{lent: true}
	}
	e := endpoint{preset: presets[s.Provider], provider: s.Provider}
	base := cmp.Or(strings.TrimSpace(s.BaseURL), e.baseURL)
	parsed, err := url.Parse(base)
	switch {
	case base == "":
		e.problem = &Error{Reason: NoEndpoint, Message: "A model is named, but not where to ask it. Set provider or base_url."}
		return e
	case err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "":
		e.problem = &Error{Reason: NoEndpoint, Message: "base_url must be a URL such as http://127.0.0.1:8080/v1, with http:// or https://."}
		return e
	}
	parsed.Path, parsed.RawPath = strings.TrimSuffix(strings.TrimRight(parsed.Path, "/"), completionsPath)+completionsPath, ""
	e.url, e.loopback = parsed, isLoopback(parsed.Hostname())

	owner := providerAt(parsed)
	if owner != s.Provider {
		e.keyVariable = "" // a provider's key goes only to that provider, and only when it is named
	}
	if s.Provider == "" {
		e.provider, e.oneAtATime = owner, presets[owner].oneAtATime
	}
	if !s.LightModel || e.light == s.Model {
		e.light = ""
	}
	return e
}

// providerAt recognises a provider by its address. Port 8080 says too little to stand for llama.cpp.
func providerAt(address *url.URL) string {
	if address.Port() == "11434" {
		return "ollama"
	}
	for name, p := range presets {
		if strings.HasPrefix(p.baseURL+"/", "https://"+address.Host+"/") && address.Scheme == "https" {
			return name
		}
	}
	return ""
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// beside returns the address of another path on the endpoint's server, in place of the end of its own.
func (e endpoint) beside(end, path string) *url.URL {
	address := *e.url
	address.Path = strings.TrimSuffix(strings.TrimSuffix(address.Path, completionsPath), end) + path
	return &address
}

// headers carry the key the way that the endpoint wants it.
func (e endpoint) headers(key string) http.Header {
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}
	switch {
	case key == "":
	case e.azure() && !strings.HasPrefix(key, "eyJ"): // an Entra token, which is a JWT, stays a bearer token
		header.Set(openai.AzureAPIKeyHeader, key)
	default:
		header.Set("Authorization", "Bearer "+key)
	}
	return header
}

var azureHost = text.Lazy(`(?i)\.(?:openai|cognitiveservices|services\.ai)\.azure\.(?:com|us|cn)$|\.api\.cognitive\.microsoft\.com$`)

// azure also knows Azure OpenAI behind a gateway, by its paths.
func (e endpoint) azure() bool {
	return azureHost().MatchString(e.url.Hostname()) || strings.Contains(e.url.Path, "/openai/deployments/") || e.url.Query().Has("api-version")
}

// shownURL is the URL without the parts that can hold a key.
func (e endpoint) shownURL() string {
	shown := *e.url
	shown.User = nil
	if shown.RawQuery != "" {
		shown.RawQuery = "…"
	}
	return shown.String()
}
