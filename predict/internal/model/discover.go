package model

import (
	"cmp"
	"context"
	"maps"
	"math"
	"net"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"predict-lsp/internal/settings"
)

// A Found is a model within reach, as the settings that would ask it.
type Found struct {
	Provider    string // empty for an unknown server that speaks OpenAI's API
	Model       string // empty for an Ollama that has none to offer
	BaseURL     string // empty if it is the preset's
	Host        string
	KeyVariable string // set for a hosted provider
	Price       Price
}

// Hosted returns a hosted provider's light model, whether or not there is a key for it.
func Hosted(provider string) (Found, bool) {
	p := presets[provider]
	address, _ := url.Parse(p.baseURL)
	return Found{Provider: provider, Model: p.light, Host: address.Host, KeyVariable: p.keyVariable, Price: p.price}, p.keyVariable != ""
}

// Discover lists the models of an Ollama or a llama.cpp that runs on loopback, and then the providers whose key is in the environment.
// It asks nothing beyond loopback, and sends no key.
func Discover(ctx context.Context) []Found {
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var ollama, llama []Found
	var asking sync.WaitGroup
	asking.Go(func() { ollama = ollamaModels(ctx) })
	asking.Go(func() { llama = llamaModels(ctx) })
	asking.Wait()
	found := slices.Concat(ollama, llama)
	for _, provider := range slices.Sorted(maps.Keys(presets)) {
		if hosted, ok := Hosted(provider); ok && strings.TrimSpace(os.Getenv(hosted.KeyVariable)) != "" {
			found = append(found, hosted)
		}
	}
	return found
}

// listAt reads a list of models from a provider's server, if that is on loopback. The host and port may be empty.
func listAt(ctx context.Context, provider, host, port, path string) (Found, gjson.Result) {
	usual, _ := url.Parse(presets[provider].baseURL)
	if address, err := netip.ParseAddr(host); host == "" || err == nil && address.IsUnspecified() {
		host = usual.Hostname()
	}
	server := Found{Provider: provider, Host: net.JoinHostPort(host, cmp.Or(port, usual.Port()))}
	if server.Host != usual.Host {
		server.BaseURL = "http://" + server.Host + "/v1"
	}
	client := New(Options{Settings: settings.Settings{Provider: provider, BaseURL: server.BaseURL}})
	defer client.Close()
	if !client.endpoint.loopback {
		return server, gjson.Result{}
	}
	list, _ := client.native(ctx, path, nil, "")
	return server, list
}

const mostOfOneServer = 5

func ollamaModels(ctx context.Context) []Found {
	setting := strings.Trim(os.Getenv("OLLAMA_HOST"), " \"'")
	if !strings.Contains(setting, "://") {
		setting = "http://" + setting
	}
	address, err := url.Parse(setting)
	if err != nil {
		return nil
	}
	server, list := listAt(ctx, "ollama", address.Hostname(), address.Port(), "/api/tags")
	if !list.Get("models").Exists() {
		return nil
	}
	models := slices.DeleteFunc(list.Get("models").Array(), func(m gjson.Result) bool {
		name, can := m.Get("name").Str, m.Get("capabilities").Raw
		return name == "" || relayed(name) || m.Get("remote_host").Str != "" ||
			mentions(name+m.Get("details.family").Str, "embed", "bert") || can != "" && !mentions(can, "completion")
	})
	slices.SortStableFunc(models, func(a, b gjson.Result) int { return cmp.Compare(unfitness(a), unfitness(b)) })
	if len(models) == 0 {
		return []Found{server}
	}
	var found []Found
	for _, m := range models[:min(len(models), mostOfOneServer)] {
		server.Model = m.Get("name").Str
		found = append(found, server)
	}
	return found
}

// unfitness puts first the models that do not think, and then those of about the size that answers within a few seconds.
func unfitness(m gjson.Result) float64 {
	const idealBytes, thinker = 3e9, 100
	distance := math.Abs(math.Log(max(m.Get("size").Float(), 1) / idealBytes))
	if mentions(m.Get("capabilities").Raw, "thinking") {
		return distance + thinker
	}
	return distance
}

func llamaModels(ctx context.Context) []Found {
	server, list := listAt(ctx, "llama.cpp", "", os.Getenv("LLAMA_ARG_PORT"), "/v1/models")
	var found []Found
	for _, m := range list.Get("data").Array() {
		one := server
		if one.Model = m.Get("id").Str; m.Get("owned_by").Str != "llamacpp" {
			one.Provider, one.BaseURL = "", "http://"+server.Host+"/v1"
		}
		if one.Model != "" && len(found) < mostOfOneServer {
			found = append(found, one)
		}
	}
	return found
}
