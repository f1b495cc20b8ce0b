package ranking

import (
	"context"
	"iter"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/live"
	"ludus/host/internal/server/store"
)

// Replay plays a ranking's match again. It keeps the logs and traps of only those
// bots that mayRead allows, and the seed only if it is the published final's.
func (r *Ranker) Replay(ctx context.Context, ranking *store.Ranking, number int, mayRead func(bot string) bool) (*replay.Replay, error) {
	single, err := r.match(ranking, number)
	if err != nil {
		return nil, err
	}
	played, err := r.Loader.RecordSingle(ctx, single)
	if err != nil {
		return nil, err
	}
	played.Conceal(func(seat int) bool { return mayRead(played.Seats[seat].Bot) })
	if played.Match = number; !ranking.Final || r.Status().Reveal == nil {
		played.Seed = ""
	}
	return played, nil
}

// match returns the bots and the dice of one of a ranking's matches.
func (r *Ranker) match(ranking *store.Ranking, number int) (play.Single, error) {
	if count := ranking.Result.Matches; number < 0 || number >= count {
		return play.Single{}, denial.New(denial.NotFound, "these standings have matches 0 to %d, and no match %d", count-1, number)
	}
	if ranking.Live == nil {
		g, err := r.scheduledGame(ranking)
		if err != nil {
			return play.Single{}, err
		}
		return play.Scheduled(g, ranking.Seed, number)
	}
	g, err := r.Terms.Game(ranking.Result.Game)
	if err != nil {
		return play.Single{}, err
	}
	drawn, err := r.Store.Drawn(g.Name(), ranking.ID)
	if err != nil {
		return play.Single{}, err
	}
	seated, dice := drawn.Match(g, ranking.Seed, number)
	return play.Single{Game: g.With(seated...), Seed: ranking.Seed, Number: dice, Seated: seated}, nil
}

// MatchesOf yields the matches behind a bot's row in a game's latest standings. Only live matches have their outcomes: a final keeps none.
func (r *Ranker) MatchesOf(status GameStatus, bot string) (iter.Seq[live.Match], error) {
	if status.Standings != nil {
		return status.Standings.MatchesOf(bot), nil
	} else if status.Ranking == nil || status.Ranking.Live != nil {
		return func(func(live.Match) bool) {}, nil
	}
	g, err := r.scheduledGame(status.Ranking)
	return func(yield func(live.Match) bool) {
		index := slices.IndexFunc(g.Bots, func(b contest.Bot) bool { return b.Name == bot })
		seating := g.Plan(status.Ranking.Seed).NewSeating()
		for number := 0; index >= 0 && number < g.Matches(); number++ {
			if lineup := seating.Lineup(number); slices.Contains(lineup, index) {
				m := live.Match{Number: number, Block: number / len(g.Bots)}
				for _, seated := range lineup {
					m.Bots = append(m.Bots, g.Bots[seated].Name)
				}
				if !yield(m) {
					return
				}
			}
		}
	}, err
}

// WholeBlocks yields the matches with a result in the whole blocks of live standings, in order.
// It yields none of a final, or of standings that are no longer the latest.
func (r *Ranker) WholeBlocks(ranked *store.Ranking) iter.Seq[live.Match] {
	status := r.Status().Game(ranked.Result.Game)
	return func(yield func(live.Match) bool) {
		if status.Standings == nil || status.Ranking.ID != ranked.ID {
			return
		}
		for m := range status.Standings.WholeBlocks() {
			if m.Seats != nil && !yield(m) {
				return
			}
		}
	}
}

// SeatedIn returns the bots of one of a ranking's matches, by seat.
func (r *Ranker) SeatedIn(ranking *store.Ranking, number int) (names []string) {
	single, _ := r.match(ranking, number) // a match that cannot be found has no bots
	for _, bot := range single.Seated {
		names = append(names, bot.Name)
	}
	return names
}

// LogFailures tells the organiser who sat in the first matches that the referee failed in.
func (r *Ranker) LogFailures(ranking *store.Ranking) {
	for _, number := range ranking.Result.FirstFailed {
		r.Log.Warn("the referee failed", "game", ranking.Result.Game, "ranking", ranking.ID, "match", number, "seated", r.SeatedIn(ranking, number))
	}
}

// scheduledGame returns the game of a ranking that followed a contest's schedule.
func (r *Ranker) scheduledGame(ranking *store.Ranking) (*contest.Game, error) {
	listed, err := r.Terms.Game(ranking.Result.Game)
	if err != nil {
		return nil, err
	}
	g := listed.With()
	g.MatchesPerBot = ranking.Result.Blocks * ranking.Result.Seats
	for _, standing := range ranking.Result.Standings {
		bot := r.Store.Bot(standing.Bot, standing.SHA256)
		bot.Params = standing.Params
		g.Bots = append(g.Bots, bot)
	}
	return g.Settle(nil)
}

// Conceal takes the logs and traps of all bots out of a match.
func Conceal(played *replay.Replay) { played.Conceal(func(int) bool { return false }) }
