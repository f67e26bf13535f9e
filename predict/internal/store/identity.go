package store

import (
	"cmp"
	"slices"
	"time"
)

// sameSend bounds how far apart two sightings of one send can be timed, when one of them was made live.
const sameSend = time.Hour

// A sighting is a [Key] as it is stored.
type sighting struct {
	id, prompt                         int64
	slot, moment, script, answer, next int64
	time                               int64
	timed, live, named                 bool
	paired                             bool // its prompt has been seen both live and in a log
	first, precise                     bool // not stored
}

func (w *writer) sightingOf(k Key, at time.Time) sighting {
	return sighting{
		slot: w.vault.blind(k.Slot), moment: w.vault.blind(k.Moment), script: w.vault.blind(k.Script),
		answer: w.vault.blind(k.Answer), next: w.vault.blind(k.Next), time: at.UnixMilli(),
		timed: k.Moment != 0, live: k.Live, named: k.Named, first: k.First, precise: k.Precise,
	}
}

// sameSlot recognises a conversation that is read again, or followed by two editors.
func (s sighting) sameSlot(old sighting) bool {
	switch {
	case s.slot != old.slot:
		return false
	case s.timed && old.timed: // another branch of the conversation may repeat the text
		return s.moment == old.moment || s.script == old.script && s.answer != 0 && s.answer == old.answer
	case s.live && old.live: // a scratch file holds one chat after another
		return s.script == old.script && s.near(old)
	default:
		return true
	}
}

// sameMoment recognises a resumed, copied or renamed log by the times of its turns.
func (s sighting) sameMoment(old sighting) bool {
	return s.timed && s.moment == old.moment && (s.precise || !differ(s.answer, old.answer))
}

// sameScript recognises an exchange by its words, where there are no two times to compare.
func (s sighting) sameScript(old sighting) bool {
	if s.script != old.script || s.timed && old.timed || differ(s.answer, old.answer) || differ(s.next, old.next) {
		return false
	}
	onlyText := s.first && s.answer == 0
	switch {
	case s.live && old.live:
		return false
	case s.live:
		return !old.paired && !onlyText && (!old.timed || s.near(old))
	case old.live:
		return !old.paired
	case s.named && old.named:
		return false
	default:
		return !onlyText || old.answer == 0
	}
}

func (s sighting) near(old sighting) bool {
	return max(s.time-old.time, old.time-s.time) <= sameSend.Milliseconds()
}

func differ(a, b int64) bool { return a != 0 && b != 0 && a != b }

const (
	selectSightings = "SELECT id, prompt, slot, coalesce(moment, 0), script, answer, next, time, timed, live, named, paired FROM sightings "
	newestFirst     = " ORDER BY id DESC LIMIT 32)"
	selectLikely    = "SELECT * FROM (" + selectSightings + "WHERE slot = ?1" + newestFirst +
		" UNION ALL SELECT * FROM (" + selectSightings + "WHERE moment = ?2" + newestFirst +
		" UNION ALL SELECT * FROM (SELECT * FROM (" + selectScript + "0 AND answer = 0" + newestFirst +
		" UNION ALL SELECT * FROM (" + selectScript + "1 AND ?4 AND answer = 0" + newestFirst +
		" UNION ALL SELECT * FROM (" + selectScript + "0" + anyAnswer +
		" UNION ALL SELECT * FROM (" + selectScript + "1 AND ?4" + anyAnswer + newestFirst

	// Each of these walks the index in its own order. Sorting instead would take longer with every repeat of an exchange.
	selectScript = selectSightings + "WHERE script = ?3 AND timed = "
	anyAnswer    = " AND answer BETWEEN iif(?5, ?5, -1 << 63) AND iif(?5, ?5, ~(-1 << 63)) ORDER BY answer DESC, id DESC LIMIT 32)"
)

// recognise returns the earlier sighting of the same send, if there is one.
func (w *writer) recognise(sent Sent) (old sighting, found bool, err error) {
	old, found, err = w.match(w.sightingOf(sent.key, sent.about.Time))
	if found || err != nil || sent.plain == (Key{}) {
		return old, found, err
	}
	return w.match(w.sightingOf(sent.plain, sent.about.Time))
}

func (w *writer) match(s sighting) (old sighting, found bool, err error) {
	var likely []sighting
	fields := []any{&old.id, &old.prompt, &old.slot, &old.moment, &old.script, &old.answer, &old.next,
		&old.time, &old.timed, &old.live, &old.named, &old.paired}
	err = each(w, selectLikely, []any{s.slot, s.moment, s.script, !s.timed, s.answer}, fields, func() error {
		likely = append(likely, old)
		return nil
	})
	for _, same := range []func(sighting) bool{s.sameSlot, s.sameMoment, s.sameScript} {
		if i := slices.IndexFunc(likely, same); i >= 0 {
			return likely[i], true, err
		}
	}
	return sighting{}, false, err
}

// seeAgain ties s to the prompt of old, and adds to old what has become known since.
func (w *writer) seeAgain(s, old sighting) error {
	updated := old
	updated.paired = old.paired || s.live != old.live
	updated.answer, updated.next = cmp.Or(s.answer, old.answer), cmp.Or(s.next, old.next)
	if updated != old {
		err := w.exec("UPDATE sightings SET answer = ?, next = ?, paired = ? WHERE id = ?", updated.answer, updated.next, updated.paired, old.id)
		if err != nil {
			return err
		}
	}
	if s.slot == old.slot && s.live == old.live {
		return nil
	}
	s.prompt, s.paired = old.prompt, updated.paired
	return w.see(s)
}

func (w *writer) see(s sighting) error {
	return w.exec("INSERT INTO sightings VALUES (NULL, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?)",
		s.prompt, s.slot, s.moment, s.script, s.answer, s.next, s.time, s.timed, s.live, s.named, s.paired)
}

// promptAt returns the remembered prompt that was last seen in a slot, or 0.
func (w *writer) promptAt(slot hash) (int64, error) {
	if slot == 0 {
		return 0, nil
	}
	return number(w, "SELECT id FROM prompts WHERE id = (SELECT prompt FROM sightings WHERE slot = ? ORDER BY id DESC LIMIT 1)", w.vault.blind(slot))
}
