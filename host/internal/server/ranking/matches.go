package ranking

import (
	"context"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
)

// Replay plays a ranking's match again. It keeps the logs and traps of only those
// bots that mayRead allows, and the seed only if it is the published final's.
func (r *Ranker) Replay(ctx context.Context, ranking *store.Ranking, number int, mayRead func(bot string) bool) (*replay.Replay, error) {
	if count := ranking.Result.Matches; number < 0 || number >= count {
		return nil, denial.New(denial.NotFound, "these standings have matches 0 to %d, and no match %d", count-1, number)
	}
	g, err := r.gameOf(ranking)
	if err != nil {
		return nil, err
	}
	played, err := r.Loader.Replay(ctx, g, ranking.Seed, number)
	if err != nil {
		return nil, err
	}
	conceal(played, mayRead)
	if !ranking.Final || r.Status().Reveal == nil {
		played.Seed = ""
	}
	return played, nil
}

// MatchesOf returns the numbers of a bot's first few matches in a ranking.
func (r *Ranker) MatchesOf(ranking *store.Ranking, bot string, most int) ([]int, error) {
	g, err := r.gameOf(ranking)
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(g.Bots, func(b contest.Bot) bool { return b.Name == bot })
	seating := g.Plan(ranking.Seed).NewSeating()
	var numbers []int
	for number := 0; index >= 0 && number < g.Matches() && len(numbers) < most; number++ {
		if slices.Contains(seating.Lineup(number), index) {
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}

// SeatedIn returns the bots of one of a ranking's matches, by seat.
func (r *Ranker) SeatedIn(ranking *store.Ranking, number int) (names []string) {
	if g, err := r.gameOf(ranking); err == nil {
		for _, bot := range g.Plan(ranking.Seed).NewSeating().Lineup(number) {
			names = append(names, g.Bots[bot].Name)
		}
	}
	return names
}

// logFailures tells the organiser who sat in the first matches that the referee failed in.
func (r *Ranker) logFailures(ranking *store.Ranking) {
	for _, number := range ranking.Result.FirstFailed {
		r.Log.Warn("the referee failed", "game", ranking.Result.Game, "ranking", ranking.ID, "match", number, "seated", r.SeatedIn(ranking, number))
	}
}

// gameOf returns the game that a ranking came from.
func (r *Ranker) gameOf(ranking *store.Ranking) (*contest.Game, error) {
	listed, err := r.Terms.Game(ranking.Result.Game)
	if err != nil {
		return nil, err
	}
	g := listed.With()
	g.MatchesPerBot = ranking.Result.Blocks * ranking.Result.Seats
	for _, standing := range ranking.Result.Standings {
		g.Bots = append(g.Bots, r.Store.Bot(standing.Bot, standing.SHA256))
	}
	return g.Settle(nil)
}

// conceal leaves of each fault only its kind, which the standings count in public anyway.
func conceal(played *replay.Replay, mayRead func(bot string) bool) {
	for _, entry := range played.Events {
		for i, move := range entry.Moves {
			if mayRead(played.Seats[move.Seat].Bot) {
				continue
			}
			entry.Moves[i] = replay.Move{Seat: move.Seat, Fuel: move.Fuel}
			if move.Fault != nil {
				entry.Moves[i].Fault = &replay.Fault{Kind: move.Fault.Kind}
			}
		}
	}
}
