package session

import (
	"strings"
	"unicode/utf8"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/rank"
)

// An Offer is a candidate that the client was given.
type Offer struct {
	rank.Entry
	ID    string `privacy:"id"`
	Empty bool   // it was offered before the first key
	Seen  bool   // it was the ghost text, not just an alternative
	Taken bool   // whole or in part
	Saved int    // keystrokes: the characters taken, less the key that took them each time

	from, at  int // bytes typed when it was first offered, and bytes of it that are typed or taken
	dismissed bool

	// A client reports that a word was taken either before or after the edit, and only the edit says how long the word is.
	reported   bool // the next edit is a taking
	unreported int  // what the last edit saved, if it turns out to be one
	counted    bool // the last edit was counted as one without a report
}

// Take records that the rest of the offer was accepted. Doing so twice counts once.
func (o *Offer) Take() { o.takeTo(len(o.Text)) }

func (o *Offer) takeTo(end int) {
	o.Saved += o.savedUpTo(end)
	o.Seen, o.Taken, o.at, o.unreported = true, true, max(o.at, end), 0
}

func (o *Offer) savedUpTo(end int) int {
	return max(utf8.RuneCountInString(o.Text[o.at:max(o.at, end)])-1, 0)
}

// TakeWord records the client's report that a part was accepted.
func (o *Offer) TakeWord() {
	o.Saved += o.unreported
	o.reported = o.unreported == 0 && !o.counted
	o.Seen, o.Taken, o.unreported, o.counted = true, true, 0, false
}

// grewTo follows an edit that brought the prompt further along the offer. Several characters at once that end it, or a word
// of it, were taken whether or not the client says so; an input method's do not count, as it commits whole words too.
func (o *Offer) grewTo(end int) {
	saved, last := o.savedUpTo(end), text.LastRune(o.Text[:end])
	endsWord := last < utf8.RuneSelf && (last == ' ' || !text.InWord(text.FirstRune(o.Text[end:])))
	if o.counted = !o.reported && saved > 0 && (end == len(o.Text) || o.Seen && endsWord); o.counted || o.reported {
		o.takeTo(end)
		o.reported = false
	} else {
		o.at, o.unreported = max(o.at, end), saved
	}
}

func (o *Offer) goesThrough(typed string) bool { return strings.HasPrefix(o.Text, typed) }
