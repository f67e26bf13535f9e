package lsp_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
)

// A life is one person's random use of the server. Every prompt holds a word of its own, by which it is looked for.
type life struct {
	*testing.T
	random *rand.Rand
	timed  bool // the client states the times of turns
	home   string
	roots  []string
	model  *modeltest.Server

	editor  *lsptest.Client
	box     *lsptest.Document
	chats   []*lifeChat
	current *lifeChat
	mode    string // how the server was made private, or ""

	words    int
	hidden   map[string]hiddenWord
	expected map[string]string // the words that must be remembered, to their projects
	looked   int               // requests that have been checked
}

type hiddenWord struct {
	why    string
	atHome bool // it may be suggested in its own conversation
}

type lifeChat struct {
	id, root  string
	turns     []chat.Turn
	incognito bool
	private   []bool // for each exchange
}

// TestPrivateTextNeverComesBack runs a few seeds, or as many as TEST_PRIVACY_SEEDS says.
func TestPrivateTextNeverComesBack(t *testing.T) {
	seeds, _ := strconv.Atoi(os.Getenv("TEST_PRIVACY_SEEDS"))
	for seed := range uint64(max(seeds, 4)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			l := newLife(t, seed)
			steps := []func(){
				l.send, l.send, l.send, l.send, l.paste, l.tellSecret, l.switchMode, l.switchMode, l.switchChatIncognito, l.switchChat,
				l.newChat, l.restart, l.retry, l.edit, l.fork, l.useAgent, l.importLogs, l.forget,
			}
			for range 3 {
				for _, i := range l.random.Perm(len(steps)) {
					steps[i]()
					l.checkWire()
					time.Sleep(2 * time.Millisecond) // times are kept to the millisecond
				}
			}
			l.finish()
		})
	}
}

func newLife(t *testing.T, seed uint64) *life {
	l := &life{
		T: t, random: rand.New(rand.NewPCG(seed, 12)), timed: seed%2 == 0, home: lsptest.Home(t),
		roots: []string{gittest.Folder(t, nil), gittest.Folder(t, nil)}, hidden: map[string]hiddenWord{}, expected: map[string]string{},
	}
	l.model = lsptest.Model(t)
	l.model.Handle(parrot)
	l.start()
	l.newChat()
	return l
}

// parrot says back what it was told, so that whatever reaches a model is also offered to the store as a note.
func parrot(r modeltest.Request) modeltest.Reply {
	var items []object
	var said []string
	for line := range strings.Lines(r.Text()) {
		if prompt, ok := strings.CutPrefix(strings.TrimSpace(line), "User: "); ok {
			prompt = prompt[:min(len(prompt), 70)]
			said, items = append(said, prompt), append(items, object{"text": prompt + " once more", "title": "Again", "category": "extend", "priority": 1})
		}
	}
	if !strings.Contains(r.Text(), "follow_ups") {
		return modeltest.Text(said...)
	}
	answer, _ := json.Marshal(object{"summary": strings.Join(said, " "), "topics": said, "follow_ups": items, "starters": items})
	return modeltest.Text(string(answer))
}

// word reads as a word, since a random string would be kept out of the store for that alone.
func (l *life) word() string {
	syllables := strings.Fields("ba de fi go lu ma ne pi ro su")
	l.words++
	return "zor" + syllables[l.words/100%10] + syllables[l.words/10%10] + syllables[l.words%10]
}

func (l *life) editorSettings() object {
	return object{"incognito": l.mode == "incognito", "enabled": l.mode != "off"}
}

func (l *life) start() {
	folders := []object{{"uri": lsptest.URI(l.roots[0]), "name": "a"}, {"uri": lsptest.URI(l.roots[1]), "name": "b"}}
	l.editor = lsptest.Start(l.T, l.roots[0], object{"initializationOptions": l.editorSettings(), "workspaceFolders": folders})
	l.box = l.editor.Box("start")
}

func (l *life) check(place, text string, ownChat bool) {
	l.Helper()
	for word, hidden := range l.hidden {
		if at := strings.Index(text, word); at >= 0 && (!ownChat || !hidden.atHome) {
			l.Fatalf("%s, which was %s, is %s: %q", word, hidden.why, place, text[max(0, at-80):min(len(text), at+80)])
		}
	}
}

func (l *life) checkWire() {
	l.Helper()
	requests := l.model.Requests()
	for _, request := range requests[l.looked:] {
		l.check("on the wire", request.Body, false)
	}
	l.looked = len(requests)
}

func (l *life) checkDisk() {
	l.Helper()
	for name, content := range gittest.Contents(l.T, memoryDir(l.T)) {
		l.check("in "+name, content, false)
	}
}

// finish takes every way back once more, in the open, and then looks everywhere.
func (l *life) finish() {
	l.setMode("")
	for _, l.current = range l.chats {
		l.show(object{"incognito": false})
		l.current.incognito = false
		time.Sleep(2 * time.Millisecond)
		l.send()
	}
	l.importLogs()
	l.restart()
	l.checkWire()

	remembered, _ := json.Marshal(memoryHistory(l.T))
	for word := range l.expected {
		if !strings.Contains(string(remembered), word) {
			l.Errorf("%s was sent in the open, and is not remembered", word)
		}
	}
	if last := l.current.turns[len(l.current.turns)-2].Content; !slices.ContainsFunc(l.model.Requests(), func(r modeltest.Request) bool { return strings.Contains(r.Text(), last) }) {
		l.Errorf("%q was sent in the open, and never reached the model", last)
	}
	offered := ""
	for _, root := range l.roots {
		l.open(lifeChat{root: root})
		var starters json.RawMessage
		l.editor.MustCall("predict/followUps", object{"uri": l.box.URI}, &starters)
		offered += string(starters)
		for word := range l.words {
			l.words = word
			next := l.word()
			for _, lead := range []string{"please rename the ", "try ", "a row of the "} {
				l.box.Set(lead + next[:len(next)-1])
				offered += fmt.Sprintln(l.box.Items())
			}
		}
		l.box.Set("")
	}
	if l.check("offered in another chat", offered, false); !strings.Contains(offered, " module") {
		l.Error("nothing was offered at all")
	}
	l.editor.Stop()
	l.checkDisk()
}
