package transcript

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"predict-lsp/context/chat"
)

const hostVSCode = "vscode"

var vscodeFormat = Format{
	Name: hostVSCode, Title: "VS Code", sent: true, mention: "#file:",
	recognises: func(record gjson.Result) bool {
		return isVSCodeSession(record) || record.Get("kind").Raw == "0" && record.Get("v.requests").IsArray()
	},
	newReader: func() reader { return &vscodeReader{} },
	folders: func(string) []string {
		// The extension names its window's own, which may have been moved anywhere.
		folders := []string{withHome(os.Getenv("PREDICT_LSP_VSCODE_USER")), inHome(".vscode-server", "data", "User"), inHome(".local", "share", "code-server", "User")}
		config, _ := os.UserConfigDir() // empty without one
		for _, product := range []string{"Code", "Code - Insiders", "Code - OSS", "VSCodium"} {
			folders = append(folders, inFolder(config, product, "User"))
		}
		return folders
	},
	logs: []string{"workspaceStorage/*/chatSessions/*.json*", "globalStorage/emptyWindowChatSessions/*.json*"},
	project: func(path string) string {
		if filepath.Base(filepath.Dir(path)) != "chatSessions" {
			return ""
		}
		folder, err := url.Parse(fileValue(filepath.Join(path, "..", "..", "workspace.json"), "folder").Str)
		if err != nil {
			return ""
		}
		return withoutSlashBeforeDrive(folder.Path)
	},
}

// The values of a request's modelState that end it.
const (
	vscodeComplete  = 1
	vscodeCancelled = 2
	vscodeFailed    = 3
)

func isVSCodeSession(value gjson.Result) bool {
	requests := value.Get("requests")
	return requests.IsArray() && (requests.Get("0.message").Exists() || value.Get("responderUsername").Exists() || requests.Get("#").Int() == 0)
}

// readVSCodeSession reads an export, or the session that a patch log has built.
func readVSCodeSession(out *builder, session gjson.Result) {
	requests := session.Get("requests")
	out.begin(Origin{Format: hostVSCode, Host: hostVSCode}, cmp.Or(session.Get("sessionId").Str, requests.Get("0.requestId").Str))
	each(requests, func(request gjson.Result) {
		at := timeOf(request.Get("timestamp"))
		if answered := timeOf(request.Get("responseTimestamp")); !answered.IsZero() && (at.IsZero() || answered.Before(at)) {
			at = answered // a fork gives the requests that it copies new times
		}
		prompt := cmp.Or(request.Get("message.text").Str, request.Get("message").Str)
		if !isVSCodeButton(prompt) && request.Get("confirmation").Str == "" && !request.Get("isSystemInitiated").Bool() {
			out.prompt(prompt, at)
		}
		var text strings.Builder
		each(request.Get("response"), func(part gjson.Result) { readVSCodePart(out, &text, part) })
		out.say(withoutEmptyFences(text.String()), at)
		out.mark(vscodeStatus(request))
	})
}

// isVSCodeButton reports whether a prompt was written by pressing a button in the chat.
func isVSCodeButton(prompt string) bool {
	return hasAnyPrefix(prompt, "@agent Continue:", "@agent Pause:") || prompt == "@agent Try Again"
}

func readVSCodePart(out *builder, text *strings.Builder, part gjson.Result) {
	switch part.Get("kind").Str {
	case "":
		text.WriteString(part.Get("value").Str)
	case "markdownContent":
		text.WriteString(part.Get("content.value").Str)
	case "inlineReference": // a file or symbol named in the middle of a sentence
		target := part.Get("inlineReference")
		file := cmp.Or(target.Get("path").Str, target.Get("uri.path").Str)
		text.WriteString("`" + cmp.Or(part.Get("name").Str, target.Get("name").Str, path.Base(file)) + "`")
	case "textEditGroup", "notebookEditGroup":
		out.edited("", vscodePath(part.Get("uri")))
	case "toolInvocationSerialized":
		if text.Len() > 0 && !strings.HasSuffix(text.String(), "\n\n") {
			text.WriteString("\n\n")
		}
		if part.Get("toolId").Str == "copilot_readFile" {
			part.Get("invocationMessage.uris").ForEach(func(_, uri gjson.Result) bool {
				out.looked(vscodePath(uri))
				return true
			})
		}
		if terminal, call := part.Get("toolSpecificData"), part.Get("toolCallId").Str; terminal.Get("kind").Str == "terminal" {
			out.ran(call, cmp.Or(terminal.Get("commandLine.userEdited").Str, terminal.Get("commandLine.original").Str, terminal.Get("command").Str))
			if terminal.Get("terminalCommandState.exitCode").Int() != 0 {
				out.failed(call)
			}
		}
		if list := part.Get("toolSpecificData.todoList"); list.IsArray() {
			out.todos = openTodos(list, "title")
		}
	}
}

// withoutEmptyFences removes the fences that held an edit.
func withoutEmptyFences(text string) string {
	return strings.NewReplacer("\n```\n\n```\n", "\n", "\n````\n\n````\n", "\n").Replace(text)
}

func vscodePath(uri gjson.Result) string {
	return withoutSlashBeforeDrive(cmp.Or(uri.Get("fsPath").Str, uri.Get("path").Str))
}

func withoutSlashBeforeDrive(file string) string {
	if len(file) > 2 && file[0] == '/' && file[2] == ':' {
		return file[1:]
	}
	return file
}

func vscodeStatus(request gjson.Result) chat.Status {
	result, state := request.Get("result"), request.Get("modelState.value")
	failure := result.Get("errorDetails")
	switch {
	case request.Get("isCanceled").Bool() || failure.Get("code").Str == "canceled":
		return chat.Cancelled
	case state.Int() == vscodeCancelled && result.IsObject():
		return chat.Cancelled
	case failure.IsObject() || state.Int() == vscodeFailed:
		return chat.Failed
	case result.IsObject() || state.Int() == vscodeComplete:
		return ""
	case state.Exists() || request.Get("response.#").Int() == 0: // a running turn is exported as cancelled, but has no result
		return chat.Unfinished
	default:
		return ""
	}
}

// A vscodeReader reads whole sessions, and replays the changes that VS Code appends to a stored one.
type vscodeReader struct{ session any }

// The kinds of patch.
const (
	patchSnapshot = iota
	patchSet
	patchAppend
	patchDelete
)

type patch struct {
	Kind  int   `json:"kind"`
	Path  []any `json:"k"`
	Value any   `json:"v"`
	Keep  *int  `json:"i"` // an append first cuts the list to this length
}

func (r *vscodeReader) line(out *builder, text string) error {
	if record := gjson.Parse(text); r.session == nil && isVSCodeSession(record) && whole(text) {
		readVSCodeSession(out, record)
		return nil
	}
	var p patch
	if !gjson.Get(text, "kind").Exists() || json.Unmarshal([]byte(text), &p) != nil {
		return nil //nolint:nilerr // a record cut by a crash is skipped, as in every log
	}
	if result, ok := p.Value.(map[string]any); ok {
		delete(result, "metadata") // the whole rendered model request, and most of a log's bytes
	}
	if p.Kind == patchSnapshot {
		r.session = p.Value
	} else if len(p.Path) > 0 {
		r.session = p.apply(r.session, p.Path)
	}
	return nil
}

// apply returns node with the patch made at keys. A path that leads nowhere changes nothing.
func (p patch) apply(node any, keys []any) any {
	if len(keys) == 0 {
		return p.replacement(node)
	}
	switch parent := node.(type) {
	case map[string]any:
		if key, ok := keys[0].(string); ok {
			parent[key] = p.apply(parent[key], keys[1:])
		}
	case []any:
		if index, ok := keys[0].(float64); ok && index >= 0 && index < float64(len(parent)) {
			parent[int(index)] = p.apply(parent[int(index)], keys[1:])
		}
	}
	return node
}

func (p patch) replacement(old any) any {
	switch p.Kind {
	case patchSet:
		return p.Value
	case patchAppend:
		list, _ := old.([]any)
		if p.Keep != nil && *p.Keep >= 0 && *p.Keep < len(list) {
			list = list[:*p.Keep]
		}
		more, _ := p.Value.([]any)
		return append(list, more...)
	case patchDelete:
		return nil
	default:
		return old
	}
}

func (r *vscodeReader) flush(out *builder, _ string) error {
	if r.session == nil {
		return nil
	}
	session, err := json.Marshal(r.session)
	if err != nil {
		return fmt.Errorf("replaying the VS Code session: %w", err)
	}
	readVSCodeSession(out, gjson.ParseBytes(session))
	return nil
}
