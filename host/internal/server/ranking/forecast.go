package ranking

import (
	"time"

	"ludus/host/internal/analysis/forecast"
	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
)

// Forecast is what a round's final would take with the entries as they are.
type Forecast struct {
	Games []forecast.Game // those with bots enough
	// Cores is how many play the final. It is 0 if workers do.
	Cores int
}

// Forecast works from the time that each bot has taken in live matches.
func (r *Ranker) Forecast() (Forecast, error) {
	var f Forecast
	if _, isLocal := r.Executor.(play.Local); isLocal {
		f.Cores = r.cores()
	}
	entries, err := r.Store.Entries()
	if err != nil {
		return f, err
	}
	for _, terms := range r.Terms.Games {
		paces, err := r.Store.Paces(terms.Name())
		if err != nil {
			return f, err
		}
		if g, _ := r.withEntries(terms, entries); len(g.Bots) >= 2 {
			f.Games = append(f.Games, forecast.Measured(g, func(bot contest.Bot) (time.Duration, bool) { return paces[bot.Identity()].PerSeat() }))
		}
	}
	return f, nil
}

// WorstCases returns what one entrant could cost in each game, however many others enter.
func (r *Ranker) WorstCases() (all []forecast.Worst) {
	for _, terms := range r.Terms.Games {
		all = append(all, forecast.WorstCase(terms.With(make([]contest.Bot, contest.MaxBots)...)))
	}
	return all
}

func (r *Ranker) logWorstCase() {
	for _, worst := range r.WorstCases() {
		facts := []any{"game", worst.Game}
		if advice := findings.WorstCaseAdvice(worst); advice != "" {
			facts = append(facts, "advice", advice+" A round's terms are fixed when it opens, but you can remove a bot until its final is published.")
		}
		r.Log.Info(findings.WorstCase(worst), facts...)
	}
}
