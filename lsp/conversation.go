package lsp

import (
	"cmp"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"predict-lsp/context/chat"
	"predict-lsp/predict"
)

const acceptedCommand = "predict-lsp.accepted"

// commands are the handlers of workspace/executeCommand. Each takes a string, and some a second that may be left out.
var commands = map[string]func(s *server, first, second string) (any, error){
	acceptedCommand:   func(s *server, id, _ string) (any, error) { return nil, s.engine.Feedback(id, predict.Accepted) },
	draftCommand:      (*server).draft,
	applyDraftCommand: (*server).applyDraft,
}

type configureParams struct {
	URI       uri.URI  `json:"uri"`
	Busy      *bool    `json:"busy"`
	Incognito *bool    `json:"incognito"`
	Root      *uri.URI `json:"root"`
	Host      *string  `json:"host"`
	Commands  []string `json:"commands"`
}

// onto returns options with the fields that were sent replaced.
func (p configureParams) onto(options predict.BoxOptions) predict.BoxOptions {
	options.Busy = *cmp.Or(p.Busy, &options.Busy)
	options.Incognito = cmp.Or(p.Incognito, options.Incognito)
	options.Host = *cmp.Or(p.Host, &options.Host)
	if p.Root != nil {
		options.Root = path(*p.Root)
	}
	if p.Commands != nil {
		options.Commands = p.Commands
	}
	return options
}

type conversationParams struct {
	configureParams
	ID         string `json:"id"`
	Turns      turns  `json:"turns"`
	Transcript string `json:"transcript"`
}

// turns are as a client sends them, which may be with system and tool messages among them.
type turns []struct {
	chat.Turn
	Time string `json:"time"`
}

func (sent turns) spoken() []chat.Turn {
	spoken := make([]chat.Turn, 0, len(sent))
	for _, turn := range sent {
		if turn.Role = chat.Role(strings.ToLower(string(turn.Role))); turn.Role == chat.User || turn.Role == chat.Assistant {
			turn.Turn.Time, _ = time.Parse(time.RFC3339, turn.Time) // optional, so not worth losing the conversation for
			spoken = append(spoken, turn.Turn)
		}
	}
	return spoken
}

// setConversation lets go of the old conversation if the new one cannot be read: it is stale, and may now be incognito.
func (s *server) setConversation(raw []byte) (any, error) {
	result, err := notification((*server).follow)(s, raw)
	if err != nil {
		_, _ = notification(func(s *server, params boxParams) error {
			if d, open := s.documents[params.URI]; open {
				d.box.Disown()
			}
			return nil
		})(s, raw)
	}
	return result, err
}

func (s *server) follow(params conversationParams) error {
	d, err := s.document(params.URI)
	if err != nil {
		return err
	}
	if options := params.onto(predict.BoxOptions{}); strings.TrimSpace(params.Transcript) != "" {
		err = d.box.SetTranscript(params.ID, strings.NewReader(params.Transcript), options)
	} else {
		d.box.SetConversation(params.ID, params.Turns.spoken(), options)
	}
	return err
}

func (s *server) configure(params configureParams) error {
	d, err := s.document(params.URI)
	if err != nil {
		return err
	}
	d.box.Configure(params.onto(d.box.Options()))
	return nil
}

type feedbackParams struct {
	ID     string         `json:"id"`
	Action predict.Action `json:"action"`
}

func (s *server) feedback(params feedbackParams) error {
	return s.engine.Feedback(params.ID, params.Action)
}

func (s *server) executeCommand(params protocol.ExecuteCommandParams) (any, error) {
	run, known := commands[params.Command]
	if !known {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%.100q is not a command of predict-lsp", params.Command)
	}
	var first, second string
	if given := params.Arguments; len(given) == 0 || protocol.Unmarshal(given[0], &first) != nil || len(given) > 1 && protocol.Unmarshal(given[1], &second) != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes strings, and at least one", params.Command)
	}
	return run(s, first, second)
}

type boxParams struct {
	URI uri.URI `json:"uri"`
}

type statusParams struct {
	boxParams
	Position *protocol.Position `json:"position"` // of the cursor
}

func (s *server) status(params statusParams) (any, error) {
	var status struct {
		predict.Status
		Prompt *protocol.Range `json:"prompt,omitzero"`
	}
	if d, open := s.documents[params.URI]; open {
		cursor := -1
		if params.Position != nil {
			cursor = d.offset(*params.Position, s.client.encoding)
		}
		if status.Status = d.box.Status(cursor); d.tooLarge {
			status.Reason, status.Message = "too-large", errTooLarge.Error()
		}
		if start, end, ok := d.box.Prompt(); ok {
			status.Prompt = &protocol.Range{Start: d.position(start, s.client.encoding), End: d.position(end, s.client.encoding)}
		}
	} else if status.Status = s.engine.Status(); params.URI != "" {
		status.Reason, status.Message = "not-open", "The editor has not opened this document in predict-lsp."
	}
	for _, sentence := range []*string{&status.Message, &status.Model, &status.ModelFailure.Message, &status.Memory, &status.Transcript} {
		*sentence = inert(*sentence)
	}
	if status.Ahead != nil {
		status.Ahead.Note = inert(status.Ahead.Note)
	}
	return status, nil
}
