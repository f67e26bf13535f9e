package lsp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"predict-lsp/context/chat"
	"predict-lsp/internal/project"
	"predict-lsp/predict"
)

const (
	draftCommand      = "predict-lsp.draft"
	applyDraftCommand = "predict-lsp.applyDraft"
)

// told makes an error safe to show, as it may quote a file's name or a check's output.
func told(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(inert(err.Error()))
}

// promptAt finds the document that a command's argument names.
func (s *server) promptAt(argument string) (uri.URI, *document, error) {
	var id uri.URI
	if protocol.Unmarshal(jsonString(argument), &id) != nil { // decoding normalises it, like the URIs of documents
		id = uri.URI(argument)
	}
	d, err := s.document(id)
	return id, d, err
}

func (s *server) draft(argument, suggestion string) (any, error) {
	_, d, err := s.promptAt(argument)
	if err != nil {
		return nil, err
	}
	return nil, told(d.box.Draft(suggestion))
}

type codeActionParams struct {
	Document documentID `json:"textDocument"`
	Context  struct {
		Only []string `json:"only"`
	} `json:"context"`
}

// codeActions have no kind, so that nothing which runs fixes on saving can hand over a draft.
func (s *server) codeActions(params codeActionParams) (any, error) {
	actions := []protocol.Command{}
	d, open := s.documents[params.Document.URI]
	if !open || len(params.Context.Only) > 0 {
		return actions, nil
	}
	arguments := []protocol.LSPAny{jsonString(string(params.Document.URI))}
	canStart, ready := d.box.Drafts()
	if ready != nil {
		actions = append(actions, protocol.Command{Title: "Apply the " + ready.Label, Command: applyDraftCommand, Arguments: []protocol.LSPAny{arguments[0], jsonString(ready.Draft)}})
	}
	if canStart {
		actions = append(actions, protocol.Command{Title: "Draft the predicted turn", Command: draftCommand, Arguments: arguments})
	}
	return actions, nil
}

type previewedFile struct {
	URI    uri.URI `json:"uri"`
	Before string  `json:"before"`
	After  string  `json:"after"`
}

func (s *server) previewDraft(params boxParams) (any, error) {
	d, err := s.document(params.URI)
	if err != nil {
		return nil, err
	}
	open := s.openFiles()
	plan, err := d.box.Plan(open.text)
	if err != nil {
		return nil, told(err)
	}
	files := []previewedFile{}
	for _, file := range plan.Files {
		files = append(files, previewedFile{open.find(file.Path).uri, file.Before, file.After})
	}
	return struct {
		Draft  string          `json:"draft"`
		Prompt string          `json:"prompt"`
		Label  string          `json:"label"`
		Diff   string          `json:"diff"`
		Files  []previewedFile `json:"files"`
	}{plan.ID, plan.Prompt, plan.Label, plan.Diff, files}, nil
}

func (s *server) applyDraft(argument, draft string) (any, error) {
	id, d, err := s.promptAt(argument)
	if err != nil {
		return nil, err
	}
	open := s.openFiles()
	plan, done, err := d.box.HandOver(draft, open.text)
	if err != nil {
		return nil, told(err)
	}
	if len(plan.Files) == 0 {
		done(false)
		return nil, errors.New("the draft changes no file")
	}
	changes, files := s.fileChanges(plan, open)
	if start, end, writable := d.box.Prompt(); writable && id.IsFile() {
		note := udiff.Edit{Start: start, End: end, New: plan.Note}
		if before, size := utf8.DecodeLastRune(d.bytes[:start]); size > 0 && !unicode.IsSpace(before) && before != '\ufeff' {
			note.New = " " + note.New
		}
		changes = append(changes, s.textChange(openFile{id, d}, &d.text, 0, note))
	}
	return s.applying(changes, done, struct {
		Note  string    `json:"note"`
		Files []uri.URI `json:"files"`
	}{plan.Note, files}), nil
}

type handOverParams struct {
	URI    uri.URI `json:"uri"`
	Prompt string  `json:"prompt"`
}

type handOverResult struct {
	Matched  bool        `json:"matched"`
	Messages []chat.Turn `json:"messages,omitempty"`
}

func (s *server) handOver(params handOverParams) (any, error) {
	d, err := s.document(params.URI)
	if err != nil {
		return nil, err
	}
	draft := d.box.Sending(params.Prompt)
	if draft == "" {
		return handOverResult{}, nil
	}
	open := s.openFiles()
	plan, done, err := d.box.HandOver(draft, open.text)
	if err != nil {
		return nil, told(err)
	}
	changes, _ := s.fileChanges(plan, open)
	return s.applying(changes, done, handOverResult{true, []chat.Turn{{Role: chat.User, Content: params.Prompt}, plan.Reply}}), nil
}

// applying has the editor make all the changes in one edit, and then answers with result.
// Cancelling the request does not end the wait: only the editor's answer says whether the files changed.
func (s *server) applying(changes []protocol.DocumentChange, done func(applied bool), result any) later {
	return func(context.Context) (any, error) {
		answer := protocol.ApplyWorkspaceEditResult{Applied: len(changes) == 0}
		defer func() { done(answer.Applied) }()
		if len(changes) > 0 {
			params := &protocol.ApplyWorkspaceEditParams{Label: new("Apply draft"), Edit: protocol.WorkspaceEdit{DocumentChanges: changes}}
			if err := protocol.Call(s.ctx, s.conn, protocol.MethodWorkspaceApplyEdit, params, &answer); err != nil {
				answer.FailureReason = new(err.Error())
			}
		}
		if !answer.Applied {
			return nil, told(fmt.Errorf("the editor did not apply the draft: %s", *cmp.Or(answer.FailureReason, new("a file may have just changed"))))
		}
		return result, nil
	}
}

func (s *server) fileChanges(plan predict.Plan, open openFiles) (changes []protocol.DocumentChange, files []uri.URI) {
	for _, file := range plan.Files {
		target, before, shift := open.find(file.Path), &text{}, 0
		if target.document != nil && bytes.HasSuffix(target.bytes, []byte(file.Before)) {
			before, shift = &target.text, len(target.bytes)-len(file.Before) // a byte order mark, if the editor sent one
		} else {
			before.replace(0, 0, file.Before)
		}
		if file.Create {
			changes = append(changes, &protocol.CreateFile{Kind: "create", URI: target.uri})
		}
		changes, files = append(changes, s.textChange(target, before, shift, file.Edits...)), append(files, target.uri)
	}
	return changes, files
}

// textChange names the version of an open document, so that the editor refuses the edit if it has changed since.
func (s *server) textChange(target openFile, before *text, shift int, edits ...udiff.Edit) *protocol.TextDocumentEdit {
	change := &protocol.TextDocumentEdit{Edits: []protocol.TextDocumentEditElement{}}
	if change.TextDocument.URI = target.uri; target.document != nil {
		change.TextDocument.Version = new(target.version)
	}
	for _, edit := range edits {
		span := protocol.Range{Start: before.position(edit.Start+shift, s.client.encoding), End: before.position(edit.End+shift, s.client.encoding)}
		change.Edits = append(change.Edits, &protocol.TextEdit{Range: span, NewText: edit.New})
	}
	return change
}

// An openFile is a file as the editor names it. Its document is nil if it is not open.
type openFile struct {
	uri uri.URI
	*document
}

// openFiles are keyed by their path without links, since an editor may reach the project by another way than its root.
type openFiles map[string]openFile

func (s *server) openFiles() openFiles {
	open := openFiles{}
	for id, d := range s.documents {
		if name := path(id); name != "" {
			open[project.Real(name)] = openFile{id, d}
		}
	}
	return open
}

func (o openFiles) find(name string) openFile {
	return cmp.Or(o[project.Real(name)], openFile{uri: uri.File(name)})
}

func (o openFiles) text(name string) (string, bool) {
	if file := o.find(name); file.document != nil {
		return string(file.bytes), true
	}
	return "", false
}
