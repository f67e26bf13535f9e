package predict_test

import (
	"slices"
	"strings"
	"testing"

	"predict-lsp/internal/lsptest"
	"predict-lsp/predict"
	"predict-lsp/predict/internal/smollm/smollmtest"
)

// typingInto returns an engine with the typing model in folder, and a function that sends prompts in a project and opens a box after them.
func typingInto(t *testing.T, folder string) func(root string, contents ...string) *predict.Box {
	lsptest.Home(t)
	t.Setenv("PREDICT_LSP_TYPING_MODEL", folder)
	engine := predict.New(predict.Options{Memory: predict.Scratch, OnProblem: func(message string) { t.Error(message) }})
	t.Cleanup(engine.Close)
	return func(root string, contents ...string) *predict.Box {
		id := root + strings.Join(contents, "")
		box := engine.Open("box:"+id, "")
		for n := 0; n <= len(contents); n += 2 {
			box.SetConversation(id, lsptest.Turns(contents[:n]...), predict.BoxOptions{Root: root})
		}
		return box
	}
}

// forecast types the last letters one by one, and returns what is offered in the end.
func forecast(t *testing.T, box *predict.Box, typed string) (texts []string) {
	t.Helper()
	for _, typed := range []string{typed[:len(typed)-1], typed} {
		answer, err := box.Forecast(t.Context(), typed)
		if err != nil {
			t.Fatal(err)
		}
		texts = nil
		for _, s := range answer.Suggestions {
			texts = append(texts, s.Text)
		}
	}
	return texts
}

func holds(texts []string, part string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, part) })
}

func TestAKeyWaitsForTheTypingModelOnlyWithNothingOnScreen(t *testing.T) {
	box := typingInto(t, smollmtest.Folder(t))("", "polish the wicker basket", "Done.", "polish the wicker basket", "Done.")
	forecast(t, box, "zq") // by which time the turn has been read
	for _, key := range []struct {
		typed string
		waits bool
	}{{"polish the w", true}, {"polish the wi", false}, {"修正", false}} {
		box.SetText([]byte(key.typed), 0)
		answer, wait := box.Suggest(predict.Request{Cursor: len(key.typed)})
		if (wait != nil) != key.waits {
			t.Fatalf("after %q, waiting is %v", key.typed, !key.waits)
		} else if wait != nil {
			answer, _ = wait(t.Context())
		}
		if key.typed[0] == 'p' && (len(answer.Suggestions) == 0 || answer.Suggestions[0].Text != "polish the wicker basket") {
			t.Errorf("after %q: got %+v", key.typed, answer)
		}
	}
}

func TestTheRealTypingModelKnowsTheLanguage(t *testing.T) {
	const typed, word = "spring is my favourite season, and I also like summer, autumn and wi", "winter"
	for folder, want := range map[string]bool{smollmtest.Real(t): true, "": false} {
		if got := forecast(t, typingInto(t, folder)("", "hello", "Hello."), typed); holds(got, word) != want {
			t.Errorf("with the model %q: got %q", folder, got)
		}
	}
}

func TestTheRealTypingModelRepeatsNoSecretAndNoOtherProject(t *testing.T) {
	open := typingInto(t, smollmtest.Real(t))
	open(t.TempDir(), "the launch is called Zephyrine Marigold", "Noted.", "so the launch is called Zephyrine Marigold", "Yes.")
	box := open(t.TempDir(), "my password is tangerine-Walrus7", "I will use tangerine-Walrus7 to log in.")
	for typed, part := range map[string]string{"the launch is called Zephyrine Mar": "Marigold", "so my password is tangerine-W": "Walrus", "use tang": "tangerine-"} {
		if got := forecast(t, box, typed); holds(got, part) {
			t.Errorf("after %q: got %q", typed, got)
		}
	}
}
