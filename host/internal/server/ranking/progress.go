package ranking

import (
	"time"

	"ludus/host/internal/analysis/forecast"
	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
)

// ShowProgress shows how far the final has come.
func (r *Ranker) ShowProgress(p play.Progress) {
	r.mu.Lock()
	clocks := r.clocks
	r.mu.Unlock()
	if clocks == nil {
		clocks = r.newClocks()
	}
	r.update(p.Game, func(s *GameStatus) {
		s.Activity, s.Played, s.Matches = api.Running, p.Played, p.Matches
		if r.clocks = clocks; clocks[p.Game] == nil {
			clocks[p.Game] = new(finalClock)
		}
		clocks[p.Game].note(p, time.Now())
	})
}

func (r *Ranker) newClocks() map[string]*finalClock {
	clocks := map[string]*finalClock{}
	f, _ := r.Forecast() // without one, the time left is known only once a game has finished a block
	for _, g := range f.Games {
		if clocks[g.Game] = new(finalClock); f.Cores > 0 && g.Unmeasured < len(g.Bots) {
			clocks[g.Game].expected = new(g.On(f.Cores))
		}
	}
	return clocks
}

// finalClock says how long one game's final will still take: by its own speed so far, and before that by the forecast.
type finalClock struct {
	expected        *time.Duration
	first, last     play.Progress // the first has what an earlier server played
	firstAt, lastAt time.Time
}

func (c *finalClock) note(p play.Progress, now time.Time) {
	if c.firstAt.IsZero() {
		c.first, c.firstAt = p, now
	}
	c.last, c.lastAt = p, now
}

func (c *finalClock) left(now time.Time) *time.Duration {
	var perMatch float64
	switch played := c.last.Played - c.first.Played; {
	case c.firstAt.IsZero():
		return c.expected
	case c.last.Played == c.last.Matches:
	case played > 0:
		perMatch = float64(c.lastAt.Sub(c.firstAt)) / float64(played)
	case c.expected != nil:
		perMatch = float64(*c.expected) / float64(c.last.Matches)
	default:
		return nil
	}
	return new(max(0, forecast.Times(perMatch, c.last.Matches-c.last.Played)-now.Sub(c.lastAt)))
}
