package matches

import (
	"slices"

	"ludus/host/internal/contest/rank"
)

// Filter chooses matches. Bots are indices into the game's. The zero value chooses all.
type Filter struct {
	// Bot must have a seat, and is whom Lost, Won and Faulted speak of. Lost and Won need it.
	Bot *int
	// With must all have seats too.
	With []int
	// Lost wants another bot to score more than Bot's best seat, and Won wants that seat to score more than every other bot.
	Lost, Won bool
	// Faulted wants a fault of Bot, or without one, of anyone.
	Faulted bool
}

// seats is the part of the filter that can be judged without playing.
func (f *Filter) seats(lineup []int) bool {
	return (f.Bot == nil || slices.Contains(lineup, *f.Bot)) &&
		!slices.ContainsFunc(f.With, func(bot int) bool { return !slices.Contains(lineup, bot) })
}

func (f *Filter) ended(m *Match) bool {
	if !m.HasScores() {
		return !f.Lost && !f.Won && !f.Faulted
	}
	var faulted bool
	var own, rival *rank.Outcome // the best seats
	for seat, bot := range m.Lineup {
		outcome, best := &m.Outcomes[seat], &rival
		if f.Bot == nil || bot == *f.Bot {
			faulted, best = faulted || outcome.Faults.Total() > 0, &own
		}
		if *best == nil || outcome.Score > (*best).Score {
			*best = outcome
		}
	}
	return (!f.Faulted || faulted) &&
		(!f.Lost || rival != nil && own.Score < rival.Score) &&
		(!f.Won || rival != nil && own.Score > rival.Score)
}
