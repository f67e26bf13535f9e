package admin

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/smollm"
	"predict-lsp/predict/internal/smollm/smollmtest"
)

func TestTheTypingModelIsTurnedOnOnlyOnceItIsThere(t *testing.T) {
	patient(t)
	os.Unsetenv("PREDICT_LSP_TYPING_MODEL")
	empty := httptest.NewServer(http.NotFoundHandler())
	defer empty.Close()
	t.Setenv("HF_ENDPOINT", empty.URL)
	install := func(from, wantError string) {
		t.Helper()
		_, err := InstallTypingModel(t.Context(), from, func(int64) {})
		if (err == nil) != (wantError == "") || err != nil && !strings.Contains(err.Error(), wantError) {
			t.Errorf("from %q: got %v, want %q", from, err, wantError)
		}
	}
	install("", "404 Not Found")
	install(smollmtest.Published(t), "is not the file of HuggingFaceTB/SmolLM2-135M")
	diagnose(t, t.TempDir(), "ok typing: No typing model")

	ready := smollmtest.Folder(t)
	install(ready, "")
	diagnose(t, t.TempDir(), "typing: The typing model in "+ready+" is sound")

	data, _ := settings.DataDir()
	own := filepath.Join(data, "typing-model")
	if err := os.CopyFS(own, os.DirFS(ready)); err != nil {
		t.Fatal(err)
	}
	install("", "") // with nothing to download
	if err := os.Truncate(filepath.Join(own, smollm.FileName), 1000); err != nil {
		t.Fatal(err)
	}
	diagnose(t, t.TempDir(), "problem typing: Suggestions go on without it, but the typing model in "+own+" is damaged; run")
	install("", "404 Not Found")
}
