package store

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/context/chat"
)

func TestEachSendIsLearntOnce(t *testing.T) {
	long := strings.Repeat("A reply that no other chat would have. ", 8)
	logged := time.Date(2026, 3, 1, 9, 0, 0, 250e6, time.UTC)
	coarse := logged.Truncate(time.Minute)
	type step = func(*testing.T, *Store)
	live := func(c chat.Conversation) step { return func(_ *testing.T, s *Store) { follow(s, c, today) } }
	liveLater := func(c chat.Conversation) step {
		return func(_ *testing.T, s *Store) { follow(s, c, today.Add(24*time.Hour)) }
	}
	log := func(c chat.Conversation) step { return func(t *testing.T, s *Store) { importLog(t, s, c, true) } }
	file := func(c chat.Conversation) step { return func(t *testing.T, s *Store) { importLog(t, s, c, false) } }

	for name, test := range map[string]struct {
		steps []step
		want  string
	}{
		"two editors follow one conversation": {
			[]step{live(talk("a", "test", "ok", "commit")), live(talk("a", "test", "ok", "commit"))}, "test commit"},
		"the same text again in one conversation": {
			[]step{live(talk("a", "yes", "ok", "yes", "ok", "yes"))}, "yes yes yes"},
		"the same exchange in two live conversations": {
			[]step{live(talk("a", "test", "ok")), live(talk("b", "test", "ok"))}, "test test"},
		"a scratch file is reused the next day": {
			[]step{live(talk("a", "test", "ok")), liveLater(talk("a", "test", "ok"))}, "test test"},
		"a retried reply": {
			[]step{live(talk("a", "test", "no")), live(talk("a", "test", "ok"))}, "test"},
		"seen live, then imported under another id": {
			[]step{live(talk("a", "test", "ok", "commit")), log(at(logged, time.Minute, talk("b", "test", "ok", "commit", "done", "push")))}, "push test commit"},
		"one live send accounts for only one log": {
			[]step{live(talk("a", "test", "ok")), log(at(logged, 0, talk("b", "test", "ok"))), log(at(coarse, 0, talk("c", "test", "ok")))}, "test test"},
		"seen live, and another chat with that opener imported": {
			[]step{live(talk("a", "test", "all pass")), log(talk("b", "test", "two fail"))}, "test test"},
		"imported, then really sent": {
			[]step{log(at(logged, time.Minute, talk("a", "test", "ok", "commit"))), live(talk("b", "test", "ok", "commit"))}, "test commit test commit"},
		"imported, then the same opener sent": {
			[]step{file(talk("a", "test", "ok")), live(talk("b", "test"))}, "test test"},
		"a log imported again after growing": {
			[]step{log(talk("a", "yes", "ok")), log(talk("a", "yes", "ok", "yes")), log(talk("a", "yes", "ok", "yes"))}, "yes yes"},
		"a resumed log repeats turns with their times": {
			[]step{log(at(logged, time.Minute, talk("a", "test", "ok", "commit"))), log(at(logged.Add(2*time.Minute), time.Minute, talk("b", "commit", "done", "push")))}, "test commit push"},
		"the same chat on two days": {
			[]step{log(at(logged, 0, talk("a", "test", long))), log(at(logged.AddDate(0, 0, 1), 0, talk("b", "test", long)))}, "test test"},
		"two sends within one tick of a coarse clock, and a copy": {
			[]step{log(at(coarse, 0, talk("a", "yes", "ok", "yes"))), log(at(coarse, 0, talk("b", "yes", "ok", "yes")))}, "yes yes"},
		"an untimed file moved and grown": {
			[]step{file(talk("a", "test", "ok", "commit")), file(talk("b", "test", "ok", "commit", "done", "push"))}, "test commit push"},
		"an older copy under another name": {
			[]step{file(talk("a", "test", "ok", "commit", "done")), file(talk("b", "test", "ok", "commit"))}, "test commit"},
		"one chat saved under two ids": {
			[]step{log(talk("a", "test", long, "commit")), log(talk("b", "test", long, "commit"))}, "test commit"},
		"two named chats with stock replies": {
			[]step{log(talk("a", "test", "ok")), log(talk("b", "test", "ok"))}, "test test"},
		"untimed files that only start alike": {
			[]step{file(talk("a", "test", "ok", "commit")), file(talk("b", "test", "ok", "push")), file(talk("c", "test", "failed"))}, "test commit test push test"},
	} {
		t.Run(name, func(t *testing.T) {
			s := inMemory(t)
			for _, step := range test.steps {
				step(t, s)
			}
			if diff := cmp.Diff(strings.Fields(test.want), texts(t, s)); diff != "" {
				t.Error(diff)
			}
		})
	}
}
