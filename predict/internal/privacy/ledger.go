package privacy

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// LedgerName is the file, beside the store, that says what was incognito or off. It is apart from the store so that it can be
// written without the store's key or lock. It holds times and salted hashes, never text.
const LedgerName = "withheld.jsonl"

type hash uint64

// An entry is one line of the ledger, to which every process appends. Later lines win.
type entry struct {
	Salt     string `json:"salt,omitempty"` // only the first counts
	Withheld []hash `json:"withheld,omitempty"`
	Of       hash   `json:"of,omitempty"` // the conversation of those marks
	Open     hash   `json:"open,omitempty"`
	Span     *span  `json:"span,omitempty"`
}

type ledger struct {
	path     string // empty in memory
	readOnly bool
	offset   int64
	unsaved  []byte

	salt   string
	marks  map[hash]hash // to the conversation in which the turn was withheld, or 0 if it was made in the open
	marked map[hash]bool // the conversations among those
	spans  map[spanKey]int64
}

func newLedger(path string, readOnly bool) ledger {
	return ledger{path: path, readOnly: readOnly, marks: map[hash]hash{}, marked: map[hash]bool{}, spans: map[spanKey]int64{}}
}

func (l *ledger) empty() bool { return len(l.marks) == 0 && len(l.spans) == 0 }

func (l *ledger) hash(parts ...string) hash {
	sum := sha256.Sum256([]byte(l.salt + "\x00" + strings.Join(parts, "\x00")))
	return hash(binary.BigEndian.Uint64(sum[:]))
}

// catchUp reads what other processes have added.
func (l *ledger) catchUp() error {
	info, err := os.Stat(l.path)
	if l.path == "" || err != nil && !errors.Is(err, fs.ErrPermission) {
		l.startOver()
		return nil
	} else if err != nil || info.Size() == l.offset {
		return err
	}
	if info.Size() < l.offset {
		l.startOver()
	}
	file, err := os.Open(l.path)
	if err != nil {
		return err
	}
	defer file.Close()
	added, err := io.ReadAll(io.NewSectionReader(file, l.offset, info.Size()-l.offset))
	added = added[:bytes.LastIndexByte(added, '\n')+1]
	l.offset += int64(len(added))
	for line := range bytes.Lines(added) {
		var e entry
		if json.Unmarshal(line, &e) == nil { // a full disk may have cut a line short, which is then written again
			l.apply(e)
		}
	}
	return err
}

// startOver follows a person who deleted the file.
func (l *ledger) startOver() {
	if l.offset > 0 {
		*l = newLedger(l.path, l.readOnly)
	}
}

func (l *ledger) apply(e entry) {
	if l.salt == "" {
		l.salt = e.Salt
	}
	for _, mark := range e.Withheld {
		l.marks[mark], l.marked[e.Of] = e.Of, true
	}
	if e.Open != 0 {
		l.marks[e.Open] = 0
	}
	if e.Span != nil {
		l.spans[e.Span.spanKey] = e.Span.Until
	}
}

// salted makes sure that there is a salt, which must come before any hash that is to be written.
// Of two processes that start the file at once, both take the one that got there first.
func (l *ledger) salted() {
	if l.salt != "" {
		return
	}
	own := entry{Salt: rand.Text()}
	if l.queue(own); l.save() == nil {
		_ = l.catchUp() // the next look reports it
	}
	l.apply(own)
}

func (l *ledger) add(e entry) {
	l.apply(e)
	l.queue(e)
}

func (l *ledger) queue(e entry) {
	if l.path != "" && !l.readOnly {
		l.unsaved = append(append(l.unsaved, encoded(e)...), '\n')
	}
}

// save appends what is new in one write, so that the lines of two processes do not mix. What fails is tried again next time.
func (l *ledger) save() error {
	if len(l.unsaved) == 0 {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(l.path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append([]byte{'\n'}, l.unsaved...)) // the break ends any line that was cut short
	if err = errors.Join(err, file.Close()); err == nil {
		l.unsaved = nil
	}
	return err
}
