package service

import (
	"time"

	"ludus/host/internal/analysis/forecast"
	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/server/api"
)

// Forecast is what a round's final would take with the entries as they are.
type Forecast struct {
	Games []forecast.Estimate // those with bots enough
	// Cores is how many play the final. It is 0 if workers do.
	Cores int
}

// Forecast works from the time that each bot has taken in live matches.
func (r *Round) Forecast() (Forecast, error) {
	var f Forecast
	if !r.service.settings.Workers {
		f.Cores = r.service.settings.Cores
	}
	entries, err := r.store.Entries()
	if err != nil {
		return f, err
	}
	for _, terms := range r.Terms.Games {
		paces, err := r.paces(terms.Name())
		if err != nil {
			return f, err
		}
		if g, _ := r.withEntries(terms, entries); len(g.Bots) >= g.FewestBots() {
			f.Games = append(f.Games, forecast.Measured(g, func(bot contest.Bot) (time.Duration, bool) { return paces[bot.Identity()].PerSeat() }))
		}
	}
	return f, nil
}

// WorstCases returns what one entrant could cost in each game, however many others enter.
func (r *Round) WorstCases() (all []forecast.Worst) {
	for _, terms := range r.Terms.Games {
		all = append(all, forecast.WorstCase(terms.With(make([]contest.Bot, contest.MaxBots)...)))
	}
	return all
}

func (r *Round) logWorstCase() {
	for _, worst := range r.WorstCases() {
		facts := []any{"game", worst.Game}
		if advice := findings.WorstCaseAdvice(worst); advice != "" {
			facts = append(facts, "advice", advice+" A round's terms are fixed when it opens, but you can remove a bot until its final is published.")
		}
		r.log.Info(findings.WorstCase(worst), facts...)
	}
}

// showProgress shows how far the final has come.
func (r *Round) showProgress(p play.Progress) {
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

func (r *Round) newClocks() map[string]*finalClock {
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
