package admin

import (
	"testing"

	"predict-lsp/predict/internal/smollm/smollmtest"
)

func TestDoctorChecksTheTypingModel(t *testing.T) {
	patient(t)
	sound, empty := smollmtest.Folder(t), t.TempDir()
	for folder, want := range map[string]string{
		"":    "ok typing: No typing model",
		sound: "typing: The typing model in " + sound + " is sound. A step takes",
		empty: "problem typing: Suggestions go on without it, but the typing model in " + empty + " is missing; run",
	} {
		t.Setenv("PREDICT_LSP_TYPING_MODEL", folder)
		diagnose(t, empty, want)
	}
}
