package lsp

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"predict-lsp/predict"
)

// initializeParams is the part of the handshake we use. Reading no more forgives a client's oddities in the rest.
type initializeParams struct {
	Locale           string                     `json:"locale"`
	RootURI          string                     `json:"rootUri"`
	RootPath         string                     `json:"rootPath"`
	WorkspaceFolders []protocol.WorkspaceFolder `json:"workspaceFolders"`
	Options          any                        `json:"initializationOptions"`
	Capabilities     struct {
		General struct {
			PositionEncodings []protocol.PositionEncodingKind `json:"positionEncodings"`
		} `json:"general"`
		TextDocument struct {
			InlineCompletion any `json:"inlineCompletion"`
		} `json:"textDocument"`
		Experimental any `json:"experimental"`
	} `json:"capabilities"`
}

func (s *server) initialize(raw []byte) (any, error) {
	if s.engine != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "initialize was already sent")
	}
	var params initializeParams
	if err := json.Unmarshal(raw, &params, lenient); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%.300s", err.Error())
	}
	extras := section(params.Capabilities.Experimental, "predict")
	s.client = &client{
		conn:     s.conn,
		encoding: negotiate(params.Capabilities.General.PositionEncodings),
		inline:   params.Capabilities.TextDocument.InlineCompletion != nil,
	}
	s.folders = params.folders()
	options := predict.Options{Log: s.Log, Locale: params.Locale, Folders: paths(s.folders), Editor: editorSettings(params.Options), OnProblem: s.client.showProblem}
	options.OnLoaded = s.OnLoaded
	if extras["events"] == true {
		options.OnEvent = s.client.sendEvent
	}
	if extras["model"] == true {
		options.Lender = s.client
	}
	s.engine = predict.New(options)
	return &protocol.InitializeResult{
		Capabilities: s.capabilities(),
		ServerInfo:   protocol.ServerInfo{Name: "predict-lsp", Version: protocol.NewOptional(s.Version)},
	}, nil
}

func (p initializeParams) folders() []uri.URI {
	var folders []uri.URI
	for _, folder := range p.WorkspaceFolders {
		folders = append(folders, folder.URI)
	}
	if root, err := uri.Parse(p.RootURI); folders == nil && p.RootURI != "" && err == nil {
		folders = append(folders, root)
	}
	if folders == nil && p.RootPath != "" {
		folders = append(folders, uri.File(p.RootPath))
	}
	return folders
}

func (s *server) capabilities() protocol.ServerCapabilities {
	capabilities := protocol.ServerCapabilities{
		PositionEncoding:         protocol.PositionEncodingKind(s.client.encoding),
		TextDocumentSync:         &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental)},
		InlineCompletionProvider: protocol.Boolean(true),
		CodeActionProvider:       protocol.Boolean(true),
		ExecuteCommandProvider:   protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
		Experimental:             protocol.LSPAny(`{"predict":{"revision":2}}`), // so that a plugin can tell an older server
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: protocol.Boolean(true)},
		},
	}
	if !s.client.inline {
		capabilities.CompletionProvider = &protocol.CompletionOptions{TriggerCharacters: []string{" ", "/", "@"}}
	}
	return capabilities
}

func (s *server) shutdown([]byte) (any, error) {
	if s.engine != nil && !s.stopping {
		s.engine.Close()
	}
	s.stopping = true
	return nil, nil
}

type configurationParams struct {
	Settings any `json:"settings"`
}

func (s *server) didChangeConfiguration(params configurationParams) error {
	// Some clients send this with nothing in it, which must not undo an incognito from initialization.
	if given, _ := params.Settings.(map[string]any); len(given) > 0 {
		s.engine.SetEditorSettings(editorSettings(given))
	}
	return nil
}

func (s *server) didChangeFolders(params protocol.DidChangeWorkspaceFoldersParams) error {
	for _, gone := range params.Event.Removed {
		s.folders = slices.DeleteFunc(s.folders, func(folder uri.URI) bool { return folder == gone.URI })
	}
	for _, added := range params.Event.Added {
		if !slices.Contains(s.folders, added.URI) {
			s.folders = append(s.folders, added.URI)
		}
	}
	s.engine.SetFolders(paths(s.folders))
	return nil
}

// editorSettings accepts settings bare or under the server's name.
func editorSettings(given any) map[string]any {
	if own := section(given, "predict-lsp"); own != nil {
		return own
	}
	bare, _ := given.(map[string]any)
	return bare
}

func section(object any, name string) map[string]any {
	fields, _ := object.(map[string]any)
	inner, _ := fields[name].(map[string]any)
	return inner
}

// path returns the file that a URI names, or "" if it names none.
func path(u uri.URI) string {
	if !u.IsFile() {
		return ""
	}
	name := u.FsPath()
	if host := u.Authority(); strings.EqualFold(host, "localhost") { // which is this machine, and no share
		return path(uri.File(name[len("//")+len(host):]))
	}
	// Windows tools keep a drive letter's capital, which a normalised URI loses.
	if len(name) > 1 && name[1] == ':' {
		return string(name[0]&^0x20) + name[1:]
	}
	return name
}

func paths(folders []uri.URI) []string {
	var names []string
	for _, folder := range folders {
		if name := path(folder); name != "" {
			names = append(names, name)
		}
	}
	return names
}
