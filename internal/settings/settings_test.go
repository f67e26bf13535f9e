package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func emptyHome(t *testing.T) {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	for _, key := range Keys() {
		t.Setenv(key.Variable(), "")
	}
}

func write(t *testing.T, project, text string) string {
	t.Helper()
	path, err := File(project)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestLaterLayersWin(t *testing.T) {
	emptyHome(t)
	user := write(t, "", "samples = 2\nwait_ms = 1\nmax_chars = 50\neagerness = 'quiet'")
	project := write(t, "/code/app", "wait_ms = 2\nmax_chars = 60")
	t.Setenv("PREDICT_LSP_WAIT_MS", "3")
	t.Setenv("PREDICT_LSP_EAGERNESS", "normal")
	got, err := Load("/code/app", map[string]any{"eagerness": "eager", "trace": "off"})
	if err != nil || got.Samples != 2 || got.MaxChars != 60 || got.WaitMS != 3 || got.Eagerness != "eager" {
		t.Fatalf("got %+v, %v", got, err)
	}
	want := map[string]string{"samples": user, "max_chars": project, "wait_ms": "PREDICT_LSP_WAIT_MS", "eagerness": "the editor's settings"}
	if !reflect.DeepEqual(got.Sources, want) {
		t.Errorf("sources = %v", got.Sources)
	}
	if other, _ := Load("/other/app", nil); other.MaxChars != 50 {
		t.Errorf("another project of the same name has max_chars %d", other.MaxChars)
	}
}

func TestOffAndIncognitoWinFromAnyLayer(t *testing.T) {
	emptyHome(t)
	write(t, "", "enabled = false\nincognito = true")
	t.Setenv("PREDICT_LSP_ENABLED", "true")
	got, err := Load("", map[string]any{"enabled": true, "incognito": false})
	if err != nil || got.Enabled || !got.Incognito {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEditorCannotRaiseWhatLeavesTheMachine(t *testing.T) {
	emptyHome(t)
	got, err := Load("", map[string]any{
		"base_url": "http://example.invalid", "model": "m", "allowRemote": true, "ahead": "draft",
		"api_key_command": []any{"x"}, "transcripts": map[string]any{"*": "x"},
	})
	if !reflect.DeepEqual(got.Settings, Defaults()) || err == nil || !strings.Contains(err.Error(), "cannot set allow_remote") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMistakesAreNamedAndFailPrivate(t *testing.T) {
	for text, want := range map[string]string{
		`eagerness = "loud"`:             `eagerness must be one of quiet, normal, eager, not "loud"`,
		"\neagerness = quiet":            "eagerness must be one of quiet, normal, eager, and text goes in straight quotes",
		`samples = 99`:                   "samples must be a whole number from 1 to 8",
		`samples = 1.5`:                  "samples must be a whole number",
		`show_from = "0,5"`:              "show_from must be a number from 0 to 1",
		`incognito = "maybe"`:            "incognito must be true or false",
		`incognto = true`:                `"incognto" is not a setting; the settings are enabled, incognito`,
		`api_key = "hunter2"`:            "set PREDICT_LSP_API_KEY or api_key_command",
		`api_key_command = "pass x | y"`: "api_key_command must be a list of strings",
		"[sequences]\nmodel = 'm'":       "move model above the [sequences] line",
		"[transcripts]\nask.md = 'log'":  `put quotes around the key that starts "ask."`,
		"# mine\rsamples = 2\r":          "lines end in CR alone",
		"samples =\u00a02":               "invisible character (U+00A0)",
		"model = 'caf\xe9'":              "save the file as UTF-8",
		"```toml\nsamples = 2\n```":      "code fence",
		`api_key_command = ["C:\Users"]`: "Windows path in single quotes",
	} {
		emptyHome(t)
		path := write(t, "", text)
		got, err := Load("", nil)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) || !got.Incognito {
			t.Errorf("%q: incognito %v, error %v; want %q", text, got.Incognito, err, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "eagerness = \"quiet\"\non_empty = false\napi_key_command = [\"pass\", \"ai\"]\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := Defaults()
	want.Eagerness, want.OnEmpty, want.APIKeyCommand = "quiet", false, []string{"pass", "ai"}
	for _, text := range []string{
		clean, "\ufeff" + clean, wide, strings.ReplaceAll(clean, "\n", "\r\n"),
		"Eagerness = 'Quiet '\non-empty = 'False'\napiKeyCommand = 'pass ai'",
	} {
		emptyHome(t)
		write(t, "", text)
		if got, err := Load("", nil); err != nil || !reflect.DeepEqual(got.Settings, want) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
}

func TestSetKeepsTheRestOfTheFile(t *testing.T) {
	emptyHome(t)
	path := write(t, "", "# mine\nsamples = 2\nwait_ms = 5\n[sequences]\n'/plan' = '/implement'\n")
	for _, pair := range [][2]string{{"samples", "4"}, {"model", `a"b`}} {
		if _, err := Set("", pair[0], pair[1]); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := Unset("", "wait_ms"); err != nil {
		t.Fatal(err)
	}
	for _, pair := range [][2]string{{"sequences", `{"a":"b"}`}, {"samples", "0"}, {"api_key", "k"}} {
		if _, err := Set("", pair[0], pair[1]); err == nil {
			t.Errorf("set %v succeeded", pair)
		}
	}
	got, _ := os.ReadFile(path)
	if want := "# mine\nsamples = 4\nmodel = 'a\"b'\n[sequences]\n'/plan' = '/implement'\n"; string(got) != want {
		t.Errorf("file is\n%s", got)
	}
}
