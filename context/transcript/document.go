package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// A documentReader holds JSON that spans lines: a VS Code export, or any format's records in a list or pretty-printed.
type documentReader struct{ text strings.Builder }

func (r *documentReader) line(_ *builder, text string) error {
	if r.text.Len()+len(text) > maxHeld {
		return errTooLong
	}
	r.text.WriteString(text)
	r.text.WriteByte('\n')
	return nil
}

func (r *documentReader) flush(out *builder, last string) error {
	return readDocument(out, r.text.String()+last)
}

func readDocument(out *builder, text string) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	var values valueReader
	for {
		var raw json.RawMessage
		err := decoder.Decode(&raw)
		cutShort := errors.Is(err, io.ErrUnexpectedEOF)
		switch {
		case (errors.Is(err, io.EOF) || cutShort) && values.log != nil:
			return values.log.flush(out, "")
		case (errors.Is(err, io.EOF) || cutShort) && out.origin.Format != "":
			return nil
		case errors.Is(err, io.EOF), err != nil && !strings.Contains(text, `"requests"`) && !strings.Contains(text, `"role"`):
			return ErrUnknown
		case cutShort:
			return errCutShort
		case err != nil:
			return syntaxError(text, int(decoder.InputOffset()))
		}
		if err := values.read(out, gjson.ParseBytes(raw)); err != nil {
			return err
		}
	}
}

// syntaxError names the line at fault in the value that begins at start.
func syntaxError(text string, start int) error {
	err := json.Unmarshal([]byte(text[start:]), new(json.RawMessage))
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
		start += int(syntax.Offset) - 1
	}
	return fmt.Errorf("line %d: invalid JSON: %w", 1+strings.Count(text[:max(0, start)], "\n"), err)
}

// A valueReader reads the top-level values of a JSON document.
type valueReader struct {
	log reader // set once a record shows them to be a tool's own
}

func (r *valueReader) read(out *builder, value gjson.Result) error {
	for i, record := range value.Array() {
		if r.log == nil && !isTurnRecord(record) {
			r.log = recordReader(record)
		}
		if r.log != nil {
			if err := r.log.line(out, record.Raw); err != nil {
				return err
			}
		} else if err := readTurn(out, record); err != nil {
			return fmt.Errorf("turn %d: %w", i+1, err)
		}
	}
	return nil
}
