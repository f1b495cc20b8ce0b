package service

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/live"
	"ludus/host/internal/server/store"
)

// Ranking returns a game's standings by their number, or the latest for 0.
func (r *Round) Ranking(game string, id int64) (*Ranking, error) {
	switch latest := r.Status().Game(game).Ranking; {
	case latest != nil && (id == 0 || id == latest.ID):
		return latest, nil
	case id == 0:
		return nil, denial.New(denial.NotFound, "%s has no standings yet", game)
	}
	return r.store.Ranking(game, id)
}

// RankingOfMatches is Ranking, but also finds live standings, of any round, of which only the matches are left.
func (r *Round) RankingOfMatches(game string, id int64) (*Ranking, error) {
	ranked, err := r.Ranking(game, id)
	if id != 0 && denial.Is(err, denial.NotFound) {
		ranked, _, err = r.store.Drawn(game, id)
	}
	return ranked, err
}

// longestReplay bounds a replay, with its wait in the queue.
const longestReplay = 2 * time.Minute

// Replay plays a ranking's match again. It keeps the logs and traps of only those bots that the viewer may read, and the seed
// only if it is the published final's. The next replay begins once encode has returned, so encode must not wait for the client.
func (s *Service) Replay(ctx context.Context, viewer Entrant, client string, ranked *Ranking, number int, encode func(*replay.Replay) error) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, longestReplay, denial.New(denial.Unavailable, "this match could not be played again within %s", longestReplay))
	defer cancel()
	r, err := s.Numbered(ranked.Round) // a link to a live match outlasts its round
	if err != nil {
		return err
	}
	pass, err := s.replaying.Enter(ctx, client)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer pass.Leave()
	single, err := r.match(ranked, number)
	if err != nil {
		return err
	}
	played, err := s.Arena.Replay(ctx, arena.JobOf(single.Game, single.Seed), single.Number, single.Seated, nil)
	if s.setAsideLethal(err); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if conceal(played, viewer); ranked.Final {
		s.outcomes.remember(ranked, number, played)
	}
	if played.Match = number; !ranked.Final || r.Status().Reveal == nil {
		played.Seed = ""
	}
	return encode(played)
}

func conceal(played *replay.Replay, viewer Entrant) {
	played.Conceal(func(seat int) bool { return viewer.MayRead(played.Seats[seat].Bot) })
}

// drawOf returns who sits in the matches of live standings.
func (r *Round) drawOf(ranked *Ranking) (live.Draw, error) {
	_, encoded, err := r.store.Drawn(ranked.Result.Game, ranked.ID)
	if err != nil {
		return live.Draw{}, err
	}
	draw, err := results.DecodeFormat[live.Draw](encoded, live.DrawFormat)
	if err != nil {
		return live.Draw{}, fmt.Errorf("the draw of ranking %d: %w", ranked.ID, err)
	}
	return *draw, nil
}

// match returns the bots and the dice of one of a ranking's matches.
func (r *Round) match(ranking *store.Ranking, number int) (play.Single, error) {
	if count := ranking.Result.AllMatches(); number < 0 || number >= count {
		return play.Single{}, denial.New(denial.NotFound, "these standings have matches 0 to %d, and no match %d", count-1, number)
	}
	if ranking.Live == nil {
		g, err := r.scheduledGame(ranking)
		if err != nil {
			return play.Single{}, err
		}
		single, err := play.Scheduled(g, ranking.Seed, number)
		if fixture, ok := g.Paired(number); ok { // whose dice the arena could not tell from its number
			single.Game, single.Number = g.With(single.Seated...), fixture.Dice
		}
		return single, err
	}
	g, err := r.Terms.Game(ranking.Result.Game)
	if err != nil {
		return play.Single{}, err
	}
	drawn, err := r.drawOf(ranking)
	if err != nil {
		return play.Single{}, err
	}
	seated, dice := drawn.Match(g, ranking.Seed, number)
	return play.Single{Game: g.With(seated...), Seed: ranking.Seed, Number: dice, Seated: seated}, nil
}

// MatchesOf yields the matches behind a bot's row in a game's latest standings. Only live matches have their outcomes: a final keeps none.
func (r *Round) MatchesOf(status GameStatus, bot string) (iter.Seq[live.Match], error) {
	if status.Standings != nil {
		return status.Standings.MatchesOf(bot), nil
	} else if status.Ranking == nil || status.Ranking.Live != nil {
		return func(func(live.Match) bool) {}, nil
	}
	g, err := r.scheduledGame(status.Ranking)
	return func(yield func(live.Match) bool) {
		index := slices.IndexFunc(g.Bots, func(b contest.Bot) bool { return b.Name == bot })
		seating := g.Plan(status.Ranking.Seed).NewSeating()
		for number := 0; index >= 0 && number < g.Planned(); number++ {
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

// SeatedIn returns the bots of one of a ranking's matches, by seat.
func (r *Round) SeatedIn(ranking *store.Ranking, number int) (names []string) {
	single, _ := r.match(ranking, number) // a match that cannot be found has no bots
	for _, bot := range single.Seated {
		names = append(names, bot.Name)
	}
	return names
}

// logFailures tells the organiser who sat in the first matches that the referee failed in.
func (r *Round) logFailures(ranking *store.Ranking) {
	for _, number := range ranking.Result.FirstFailed {
		r.log.Warn("the referee failed", "game", ranking.Result.Game, "ranking", ranking.ID, "match", number, "seated", r.SeatedIn(ranking, number))
	}
}

// scheduledGame returns the game of a ranking that followed a contest's schedule.
func (r *Round) scheduledGame(ranking *store.Ranking) (*contest.Division, error) {
	listed, err := r.Terms.Game(ranking.Result.Game)
	if err != nil {
		return nil, err
	}
	g := listed.Entering(r.botsOf(ranking)...)
	g.MatchesPerBot, g.Cases = ranking.Result.MatchesPerBot(), ranking.Result.Cases // a final may have its own
	g.Casebook = g.Fetching(g, r.store.File)
	if g, err = g.Settle(nil); err != nil {
		return nil, err
	}
	return g.After(&ranking.Result)
}

func (r *Round) botsOf(ranking *store.Ranking) (bots []contest.Bot) {
	for _, row := range ranking.Result.Standings {
		bots = append(bots, r.bot(row.Bot, row.SHA256, row.Params))
	}
	return bots
}

// Company finds who helps whom in a game's latest standings. It returns nil if their matches are not at hand.
func (r *Round) Company(status GameStatus) (*company.Findings, error) {
	if status.Ranking.Result.Seats == 1 {
		return nil, nil
	} else if status.Ranking.Final {
		games, err := archive.ReadCompany(r.dir())
		if i := slices.IndexFunc(games, func(f *company.Findings) bool { return f.Game == status.Game }); i >= 0 {
			return games[i], nil
		}
		return nil, err
	} else if status.Standings == nil {
		return nil, nil
	}
	// The field is taken from the matches, since the standings also list bots that are still being measured.
	ranked, matches, places := status.Ranking, status.Standings.WholeBlocks(), map[string]int{}
	for m := range matches {
		for _, bot := range m.Bots {
			places[bot] = 0
		}
	}
	if len(places) == 0 {
		return nil, nil
	}
	names := slices.Sorted(maps.Keys(places))
	for place, name := range names {
		places[name] = place
	}
	seats := ranked.Result.Seats
	tally, lineup, scores := company.NewRecord(ranked.Result.Game, names, seats), make([]int, seats), make([]float64, seats)
	for m := range matches {
		for seat, outcome := range m.Seats {
			lineup[seat], scores[seat] = places[m.Bots[seat]], outcome.Score
		}
		if m.Seats != nil && !m.Seats[0].Failed && !tally.Add(m.Block, lineup, scores) {
			break
		}
	}
	return tally.Findings(), nil
}
