package lsptest

import (
	"maps"
	"strings"
	"unicode/utf16"

	"predict-lsp/context/chat"
)

// A Position counts UTF-16 units.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// A Range is from one position up to another.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// End returns the position after text.
func End(text string) Position {
	last := text[strings.LastIndex(text, "\n")+1:]
	return Position{strings.Count(text, "\n"), len(utf16.Encode([]rune(last)))}
}

// A Document is open in the client.
type Document struct {
	URI     string
	Text    string
	Version int
	client  *Client
}

// Open opens a document.
func (c *Client) Open(uri, text string) *Document {
	c.Notify("textDocument/didOpen", Object{"textDocument": Object{"uri": uri, "languageId": "markdown", "version": 1, "text": text}})
	return &Document{URI: uri, Text: text, Version: 1, client: c}
}

// Box opens an empty input box in the conversation id.
func (c *Client) Box(id string, turns ...chat.Turn) *Document {
	d := c.Open("box:"+id, "")
	d.Converse(id, turns)
	return d
}

// Turns makes turns that alternate, starting with the user's.
func Turns(contents ...string) []chat.Turn {
	turns := make([]chat.Turn, len(contents))
	for i, content := range contents {
		turns[i] = chat.Turn{Role: []chat.Role{chat.User, chat.Assistant}[i%2], Content: content}
	}
	return turns
}

// Converse sends predict/setConversation, with any optional fields.
func (d *Document) Converse(id string, turns []chat.Turn, options ...Object) {
	params := Object{"uri": d.URI, "id": id, "turns": append([]chat.Turn{}, turns...)}
	for _, fields := range options {
		maps.Copy(params, fields)
	}
	d.client.Notify("predict/setConversation", params)
}

// Teach sends each prompt in a conversation of its own called id, with a short reply after each.
func (c *Client) Teach(id string, prompts ...string) {
	d := c.Box(id)
	var contents []string
	for _, prompt := range prompts {
		contents = append(contents, prompt, "Done.")
		d.Converse(id, Turns(contents...))
	}
	d.Close()
}

// Type appends text by an incremental change.
func (d *Document) Type(text string) {
	end := End(d.Text)
	d.change(d.Text+text, Object{"range": Range{end, end}, "text": text})
}

// Set replaces the whole text.
func (d *Document) Set(text string) { d.change(text, Object{"text": text}) }

func (d *Document) change(result string, change Object) {
	d.Text, d.Version = result, d.Version+1
	d.client.Notify("textDocument/didChange", Object{"textDocument": Object{"uri": d.URI, "version": d.Version}, "contentChanges": []Object{change}})
}

// Close closes the document.
func (d *Document) Close() {
	d.client.Notify("textDocument/didClose", Object{"textDocument": Object{"uri": d.URI}})
}

// Status asks why nothing is showing.
func (d *Document) Status() Status {
	d.client.t.Helper()
	return d.client.Status(d.URI)
}

// An Item is one inline completion.
type Item struct{ ID, Ghost string }

// A Request is an inline completion that may not have been answered yet.
type Request struct {
	ID     int
	before string // the text up to the cursor
	client *Client
}

// Ask requests an inline completion at a byte offset.
func (d *Document) Ask(cursor int, invoked bool) Request {
	trigger := map[bool]int{true: 1, false: 2}[invoked]
	params := Object{"textDocument": Object{"uri": d.URI}, "position": End(d.Text[:cursor]), "context": Object{"triggerKind": trigger}}
	return Request{d.client.Ask("textDocument/inlineCompletion", params), d.Text[:cursor], d.client}
}

// Items waits for the answer, and fails the test if it breaks the protocol's promises about items.
func (r Request) Items() ([]Item, *Error) {
	t := r.client.t
	t.Helper()
	var result struct {
		Items []struct {
			InsertText string
			Range      Range
			Command    struct {
				Command   string
				Arguments []string
			}
		}
	}
	if err := r.client.Answer(r.ID, &result); err != nil {
		return nil, err
	}
	if result.Items == nil || len(result.Items) > 3 {
		t.Fatalf("want a list of up to three items, got %#v", result.Items)
	}
	cursor, line := End(r.before), utf16.Encode([]rune(r.before[strings.LastIndex(r.before, "\n")+1:]))
	var items []Item
	for _, item := range result.Items {
		if item.Range.End != cursor || item.Range.Start.Line != cursor.Line || item.Range.Start.Character > cursor.Character {
			t.Fatalf("the range %v does not end at the cursor %v", item.Range, cursor)
		}
		ghost, fits := strings.CutPrefix(item.InsertText, string(utf16.Decode(line[item.Range.Start.Character:])))
		if !fits || ghost == "" || item.Command.Command != "predict-lsp.accepted" || len(item.Command.Arguments) != 1 {
			t.Fatalf("a broken item after %q: %+v", string(utf16.Decode(line)), item)
		}
		items = append(items, Item{item.Command.Arguments[0], ghost})
	}
	return items, nil
}

// Items returns the automatic suggestions at the end of the document.
func (d *Document) Items() []Item {
	d.client.t.Helper()
	items, err := d.Ask(len(d.Text), false).Items()
	if err != nil {
		d.client.t.Fatal(err)
	}
	return items
}

// Ghost returns the ghost text at the end of the document, or "".
func (d *Document) Ghost() string {
	d.client.t.Helper()
	if items := d.Items(); len(items) > 0 {
		return items[0].Ghost
	}
	return ""
}

// Accept presses Tab on an item.
func (d *Document) Accept(item Item) {
	d.client.t.Helper()
	d.Type(item.Ghost)
	d.client.MustCall("workspace/executeCommand", Object{"command": "predict-lsp.accepted", "arguments": []string{item.ID}}, nil)
}
