package setup

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/smollm"
	"predict-lsp/predict/internal/smollm/smollmtest"
)

func TestTheTypingModelIsTurnedOnOnlyOnceItIsThere(t *testing.T) {
	lsptest.Home(t)
	empty := httptest.NewServer(http.NotFoundHandler())
	defer empty.Close()
	t.Setenv("HF_ENDPOINT", empty.URL)
	install := func(from, wantError, wantFolder string, wantDone bool) {
		t.Helper()
		_, err := InstallTypingModel(t.Context(), from, func(_, _ int64) {})
		if (err == nil) != (wantError == "") || err != nil && !strings.Contains(err.Error(), wantError) {
			t.Errorf("got %v, want %q", err, wantError)
		}
		now, _ := settings.Load("", nil)
		if done := typingOffers(now.Settings)[0].Done; now.TypingModel != wantFolder || done != wantDone {
			t.Errorf("typing_model is %q, and the offer's Done is %v", now.TypingModel, done)
		}
	}
	install("", "404 Not Found", "", false)
	install(smollmtest.Published(t), "is not the file of HuggingFaceTB/SmolLM2-135M", "", false)

	ready := smollmtest.Folder(t)
	install(ready, "", ready, true)

	data, _ := settings.DataDir()
	own := filepath.Join(data, "typing-model")
	if err := os.CopyFS(own, os.DirFS(ready)); err != nil {
		t.Fatal(err)
	}
	install("", "", own, true)

	if err := os.Truncate(filepath.Join(own, smollm.FileName), 1000); err != nil {
		t.Fatal(err)
	}
	install("", "404 Not Found", own, false)
	install(own, "is damaged", own, false)
}
