package main

import (
	"path/filepath"
	"testing"

	"predict-lsp/internal/lsptest"
)

func TestConfigGetPrintsBareValues(t *testing.T) {
	home := lsptest.Home(t)
	t.Chdir(t.TempDir())
	t.Setenv("PREDICT_LSP_API_KEY", "plain-words-for-a-key")
	lsptest.Configure(t, "typing_model = '~/my models'\nuser_markers = ['Me:']\n")
	check := func(key, want string) {
		t.Helper()
		if got, _, err := invoke(t, "", "config", "get", key); got != want+"\n" || err != nil {
			t.Errorf("%s is %q (%v), want %q", key, got, err, want)
		}
	}
	for key, want := range map[string]string{
		"typing_model": filepath.Join(home, "my models"), "eagerness": "normal", "enabled": "true", "daily_tokens": "2000000",
		"model": "", "user_markers": `["Me:"]`, "assistant_markers": "[]", "api_key": "(set)",
	} {
		check(key, want)
	}
	t.Setenv("PREDICT_LSP_TYPING_MODEL", "")
	check("typing_model", "")
	refuse(t, []string{"config", "get", "colour"}, "is not a setting")
}
