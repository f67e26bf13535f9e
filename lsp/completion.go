package lsp

import (
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"predict-lsp/predict"
)

// byHand is the trigger kind of a request that the person made, in both kinds of completion.
const byHand = 1

type completionParams struct {
	Document documentID        `json:"textDocument"`
	Position protocol.Position `json:"position"`
	Context  struct {
		TriggerKind int       `json:"triggerKind"`
		Selected    *selected `json:"selectedCompletionInfo"`
	} `json:"context"`
}

// selected is the item on which the editor's own completion menu rests. Ghost text must go on from it.
type selected struct {
	Range protocol.Range `json:"range"`
	Text  string         `json:"text"`
}

// An anchor is the word before the cursor. Items replace it, so that editors which filter by it keep them.
type anchor struct {
	word string
	span protocol.Range
}

func (d *document) anchor(cursor int, typed string, units encoding) anchor {
	word := typed
	if space := strings.LastIndexFunc(typed, unicode.IsSpace); space >= 0 {
		_, size := utf8.DecodeRuneInString(typed[space:])
		word = typed[space+size:]
	}
	return anchor{word, protocol.Range{Start: d.position(cursor-len(word), units), End: d.position(cursor, units)}}
}

// addedBy returns what a menu's item would insert at the cursor, unless it would change any text that is there.
func (d *document) addedBy(item selected, cursor int, units encoding) (string, bool) {
	start := d.offset(item.Range.Start, units)
	if item.Range.Start.Line != item.Range.End.Line || start > cursor || d.offset(item.Range.End, units) != cursor {
		return "", false
	}
	return strings.CutPrefix(item.Text, string(d.bytes[start:cursor]))
}

func accepted(id string) protocol.Command {
	return protocol.Command{Title: "Accept", Command: acceptedCommand, Arguments: []protocol.LSPAny{jsonString(id)}}
}

func (s *server) inlineCompletion(params completionParams) (any, error) {
	d, open := s.documents[params.Document.URI]
	if !open || d.tooLarge {
		return inlineItems(predict.Answer{}, anchor{}), nil
	}
	cursor := d.offset(params.Position, s.client.encoding)
	request, menu := predict.Request{Cursor: cursor, Invoked: params.Context.TriggerKind == byHand, WhileBusy: true}, params.Context.Selected
	if menu != nil {
		var extends bool
		if request.Picked, extends = d.addedBy(*menu, cursor, s.client.encoding); !extends {
			return inlineItems(predict.Answer{}, anchor{}), nil
		}
	}
	answer, wait := d.box.Suggest(request)
	at := d.anchor(cursor, answer.Typed, s.client.encoding)
	if menu != nil {
		at = anchor{menu.Text, menu.Range}
	}
	if wait == nil {
		return inlineItems(answer, at), nil
	}
	return later(func(ctx context.Context) (any, error) {
		answer, err := wait(ctx)
		return inlineItems(answer, at), err
	}), nil
}

func inlineItems(answer predict.Answer, at anchor) *protocol.InlineCompletionList {
	items := make([]protocol.InlineCompletionItem, len(answer.Suggestions))
	for i, suggestion := range answer.Suggestions {
		items[i] = protocol.InlineCompletionItem{InsertText: protocol.String(at.word + suggestion.Ghost), Range: &at.span, Command: accepted(suggestion.ID)}
	}
	return &protocol.InlineCompletionList{Items: items}
}

// completion serves editors that have only a popup. They send the same trigger kind for typing a word as for
// asking by hand, so only a request on an empty prompt is known to be by hand, and none has a model continue text.
func (s *server) completion(params completionParams) (any, error) {
	d, open := s.documents[params.Document.URI]
	if !open || d.tooLarge || s.client.inline {
		return popupItems(predict.Answer{}, nil, anchor{}), nil
	}
	cursor := d.offset(params.Position, s.client.encoding)
	answer, wait := d.box.Suggest(predict.Request{Cursor: cursor})
	at := d.anchor(cursor, answer.Typed, s.client.encoding)
	wantsFollowUps := answer.AtPrompt && answer.Typed == "" && params.Context.TriggerKind == byHand
	if wait == nil && !wantsFollowUps {
		return popupItems(answer, nil, at), nil
	}
	list := func(context.Context) (predict.FollowUps, error) { return predict.FollowUps{}, nil }
	if wantsFollowUps {
		list = d.box.FollowUps(predict.Want{})
	}
	gap := answer.Gap
	return later(func(ctx context.Context) (result any, err error) {
		if wait != nil {
			if answer, err = wait(ctx); err != nil {
				return nil, err
			}
		}
		followUps, err := list(ctx)
		for i := range followUps.Items {
			followUps.Items[i].Text = gap + followUps.Items[i].Text
		}
		return popupItems(answer, followUps.Items, at), err
	}), nil
}

func popupItems(answer predict.Answer, followUps []predict.FollowUp, at anchor) *protocol.CompletionList {
	list := &protocol.CompletionList{IsIncomplete: true, Items: []protocol.CompletionItem{}}
	listed := map[string]bool{}
	add := func(text, detail string, command protocol.Command) {
		label := strings.TrimSpace(text)
		if listed[label] {
			return
		}
		listed[label] = true
		list.Items = append(list.Items, protocol.CompletionItem{
			Label: label, Kind: protocol.CompletionItemKindText, Detail: protocol.NewOptional(detail), Command: command,
			FilterText: protocol.NewOptional(text), SortText: protocol.NewOptional(fmt.Sprintf("%02d", len(list.Items))),
			TextEdit: &protocol.TextEdit{Range: at.span, NewText: text},
		})
	}
	for _, suggestion := range answer.Suggestions {
		add(at.word+suggestion.Ghost, "next prompt", accepted(suggestion.ID))
	}
	for _, followUp := range followUps {
		add(followUp.Text, followUp.Category, protocol.Command{})
	}
	return list
}

type followUpParams struct {
	boxParams
	predict.Want
}

func (s *server) followUps(params followUpParams) (any, error) {
	d, err := s.document(params.URI)
	if err != nil {
		return nil, err
	}
	list := d.box.FollowUps(params.Want)
	return later(func(ctx context.Context) (any, error) { return list(ctx) }), nil
}
