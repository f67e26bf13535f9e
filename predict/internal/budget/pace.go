// Package budget decides when a language model is not asked: caps, pauses, cooldown and back-off.
package budget

import (
	"maps"
	"time"
)

const (
	cooldown       = time.Minute
	patience       = 20 // unused predictions in a row
	backedOffEvery = 10 // turns
)

// A Cooldown keeps one turn from being asked about twice in a minute. The zero value is ready; its owner locks it.
type Cooldown struct{ asked map[string]time.Time }

// Try reports whether the turn may be asked about, and if so starts its minute.
func (c *Cooldown) Try(turn string, now time.Time) bool {
	maps.DeleteFunc(c.asked, func(_ string, at time.Time) bool { return now.Sub(at) >= cooldown })
	if _, recent := c.asked[turn]; recent {
		return false
	}
	if c.asked == nil {
		c.asked = map[string]time.Time{}
	}
	c.asked[turn] = now
	return true
}

// A Backoff thins out the requests for a person who is not using the predictions. The zero value is ready; its owner locks it.
type Backoff struct {
	Unused  int // predictions in a row
	Skipped int // turns since the model was last asked
}

// Record counts a prediction's outcome.
func (b *Backoff) Record(used bool) {
	if used {
		*b = Backoff{}
	} else {
		b.Unused++
	}
}

// Try reports whether this turn may be asked about. Call it once a turn.
func (b *Backoff) Try() bool {
	if b.Unused >= patience && b.Skipped < backedOffEvery-1 {
		b.Skipped++
		return false
	}
	b.Skipped = 0
	return true
}
