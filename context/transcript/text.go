package transcript

import (
	"cmp"
	"strings"

	"predict-lsp/context/chat"
)

// A textReader reads the formats that are Markdown at heart. Whether a marker is quoted depends on what follows it,
// so lines are held and read a batch at a time.
type textReader struct {
	held    []byte
	batch   int // bytes to hold beyond headBytes before the next batch is read
	opened  bool
	dialect dialect
	story   specStoryState
}

func (r *textReader) line(out *builder, text string) error {
	r.held = append(append(r.held, text...), '\n')
	if len(r.held) < headBytes+r.batch {
		return nil
	}
	if len(r.held) > maxHeld {
		return errTooLong
	}
	held := string(r.held)
	sections, err := r.split(out, held)
	if err != nil {
		return err
	}
	// The batch ends early enough that what follows cannot change its reading, and not after a bare marker, which the next may go on from.
	cut := len(sections) - 1
	for cut > 0 && (sections[cut].start > len(held)-lookAhead || isBlank(sections[cut-1].body(held))) {
		cut--
	}
	r.add(out, held, sections[:cut])
	r.held = append(r.held[:0], held[sections[cut].start:]...)
	r.batch = min(2*len(r.held), maxHeld-headBytes)
	return nil
}

func (r *textReader) flush(out *builder, last string) error {
	rest := *r
	text := string(r.held) + last
	sections, err := rest.split(out, text)
	if err != nil {
		return err
	}
	if f := rest.dialect.format; f != nil && f.readSections != nil {
		rest.add(out, text, sections)
	} else {
		rest.addUpToPrompt(out, text, sections)
	}
	return nil
}

// split returns at least one section. On the first batch it detects the format and begins the conversation.
func (r *textReader) split(out *builder, text string) ([]section, error) {
	d := &r.dialect
	if r.opened {
		return d.splitAll(text), nil
	}
	var sections []section
	if sections, r.opened = d.open(text); !r.opened {
		return nil, whyUnknown(text)
	}
	out.begin(d.origin(text, sections[0]))
	return sections, nil
}

// origin says what wrote a text, and names its conversation if the format does.
func (d *dialect) origin(text string, first section) (_ Origin, id string) {
	if d.format == nil || d.format.session == nil {
		return Origin{Format: cmp.Or(d.host, "markdown"), Host: d.host}, ""
	}
	host, id := d.format.session(text, first)
	return Origin{Format: d.format.Name, Host: host}, id
}

// add reads sections that are complete.
func (r *textReader) add(out *builder, text string, sections []section) {
	if f := r.dialect.format; f != nil && f.readSections != nil {
		f.readSections(r, out, text, sections)
		return
	}
	for _, s := range sections {
		switch s.kind {
		case opensPrompt:
			typed, _ := r.dialect.promptText(s.body(text))
			out.prompt(withoutRules(typed), noTime)
		case opensReply:
			out.say(withoutRules(r.dialect.replyText(s.body(text))), noTime)
			out.mark("")
		case opensFailure:
			out.say(s.body(text), noTime)
			out.mark(chat.Failed)
		}
	}
}

// addUpToPrompt reads the sections of a chat buffer, whose last is either the open prompt or the newest reply.
func (r *textReader) addUpToPrompt(out *builder, text string, sections []section) {
	last := sections[len(sections)-1]
	if last.kind == opensPrompt {
		r.add(out, text, sections[:len(sections)-1])
		out.settle()
		typed, _ := r.dialect.promptText(last.body(text))
		out.typed = clean(strings.TrimRight(typed, "\r\n"))
		if isBlank(out.typed) {
			out.typed = ""
		}
		return
	}
	r.add(out, text, sections)
	// A plugin writes the next user marker as soon as a reply ends. A saved plain chat often just stops.
	if last.kind == opensWork || last.kind == opensReply && (r.dialect.host != "" || isBlank(last.body(text))) {
		out.mark(chat.Unfinished)
	} else {
		out.settle()
	}
}

// withoutRules removes the horizontal rules that part one turn from the next.
func withoutRules(text string) string {
	for {
		text = strings.TrimSpace(text)
		before, ok := strings.CutSuffix(text, "---")
		if !ok || before != "" && !strings.HasSuffix(before, "\n") {
			return text
		}
		text = before
	}
}
