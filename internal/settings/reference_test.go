package settings

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/settings.md")

func reference() string {
	var page strings.Builder
	group := ""
	for _, key := range Keys() {
		if key.Group != group {
			group = key.Group
			fmt.Fprintf(&page, "\n## %s\n\n| Key | Default | Takes | Meaning |\n|---|---|---|---|\n", group)
		}
		name := "`" + key.Name + "`"
		if key.Editor {
			name += " *editor*"
		}
		fmt.Fprintf(&page, "| %s | `%s` | %s | %s |\n", name, key.Format(Defaults()), key.Allowed(), key.Doc)
	}
	return page.String()
}

func TestTheSettingsPageMatchesTheStruct(t *testing.T) {
	const path, marker = "../../docs/settings.md", "-update -->\n"
	raw, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, generated, _ := strings.Cut(strings.ReplaceAll(string(raw), "\r\n", "\n"), marker)
	if *update {
		if err := os.WriteFile(path, []byte(prose+marker+reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if generated != reference() {
		t.Error("docs/settings.md is out of date; run go test ./internal/settings -update")
	}
}

func TestTheVSCodeSchemaMatchesTheStruct(t *testing.T) {
	type property struct {
		Default          any
		Description      string
		Enum             []string
		Minimum, Maximum float64
		Scope            string
	}
	var manifest struct {
		Contributes struct {
			Configuration struct{ Properties map[string]property }
		}
	}
	raw, err := os.ReadFile("../../editors/vscode/package.json")
	if err == nil {
		err = json.Unmarshal(raw, &manifest)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range Keys() {
		got, listed := manifest.Contributes.Configuration.Properties["predict-lsp."+key.Name]
		if !key.Editor {
			if listed && got.Scope != "machine" && got.Scope != "application" {
				t.Errorf("a workspace's settings could set %s", key.Name)
			}
			continue
		}
		got.Default = fmt.Sprint(got.Default)
		if want := (property{fmt.Sprint(key.Value(Defaults())), key.Doc, key.OneOf, key.Min, key.Max, got.Scope}); !reflect.DeepEqual(got, want) {
			t.Errorf("package.json has %s as\n%+v, want\n%+v", key.Name, got, want)
		}
	}
}
