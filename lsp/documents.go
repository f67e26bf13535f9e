package lsp

import (
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"predict-lsp/predict"
)

const maxDocumentBytes = 16 << 20

var errTooLarge = fmt.Errorf("the document is over the limit of %d MiB", maxDocumentBytes>>20)

// A document is an open text and the engine's view of it.
type document struct {
	text
	box      *predict.Box
	version  int32
	tooLarge bool // its text was let go, so only a whole new text can bring it back
}

type documentID struct {
	URI     uri.URI `json:"uri"`
	Version int32   `json:"version"`
	Text    string  `json:"text"` // only when opening
}

type change struct {
	Range *protocol.Range `json:"range"`
	Text  string          `json:"text"`
}

type syncParams struct {
	Document documentID `json:"textDocument"`
	Changes  []change   `json:"contentChanges"`
}

func (s *server) document(id uri.URI) (*document, error) {
	if d, open := s.documents[id]; open {
		return d, nil
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%.200q is not open", string(id))
}

func (s *server) didOpen(params syncParams) error {
	id := params.Document.URI
	if id == "" {
		return jsonrpc2.NewError(jsonrpc2.InvalidParams, "textDocument.uri is missing")
	}
	if old, open := s.documents[id]; open {
		old.box.Close()
	}
	d := &document{box: s.engine.Open(string(id), path(id)), version: params.Document.Version}
	s.documents[id] = d
	return d.apply([]change{{Text: params.Document.Text}}, s.client.encoding)
}

func (s *server) didChange(params syncParams) error {
	d, err := s.document(params.Document.URI)
	if err != nil {
		return err
	}
	d.version = params.Document.Version
	return d.apply(params.Changes, s.client.encoding)
}

func (s *server) didClose(params syncParams) error {
	d, err := s.document(params.Document.URI)
	if err != nil {
		return err
	}
	d.box.Close()
	delete(s.documents, params.Document.URI)
	return nil
}

func (d *document) apply(changes []change, units encoding) error {
	changedFrom := len(d.bytes)
	for _, c := range changes {
		start, end := 0, len(d.bytes)
		if c.Range != nil {
			from, to := d.offset(c.Range.Start, units), d.offset(c.Range.End, units)
			start, end = min(from, to), max(from, to)
		}
		if d.tooLarge = d.tooLarge && c.Range != nil || len(d.bytes)-(end-start)+len(c.Text) > maxDocumentBytes; d.tooLarge {
			d.text, changedFrom = text{}, 0
			continue
		}
		changedFrom = min(changedFrom, d.replace(start, end, c.Text))
	}
	d.box.SetText(d.bytes, changedFrom)
	if d.tooLarge {
		return errTooLarge
	}
	return nil
}
