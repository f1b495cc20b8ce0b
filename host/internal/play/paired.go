package play

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/playoff"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
)

// playSwiss plays round after round. A round's matches are played side by side.
func (r *ranking) playSwiss(ctx context.Context) error {
	g := r.game
	swiss := schedule.NewSwiss(g.Seed, g.Name(), len(g.Bots))
	for turn := range g.Blocks() {
		var round []results.Match
		for _, meeting := range swiss.Round(r.table.Cross.Strengths()) {
			first := r.result.Matches + len(round)
			for side := range 2 {
				bots := []string{g.Bots[meeting[side]].Name, g.Bots[meeting[1-side]].Name}
				round = append(round, results.Match{Number: first + side, Dice: g.DiceOn(first, turn), Bots: bots, Scores: make([]float64, 2)})
			}
		}
		due := make([]*results.Match, len(round))
		for i := range round {
			due[i] = &round[i]
		}
		err := r.playPaired(ctx, g, due, func(m *results.Match, lineup []int, played Played) {
			r.table.Add(lineup, m.Scores)
			r.table.AddCase(turn, m.Number, lineup, m.Scores)
			for seat, bot := range lineup {
				r.table.Tallies[bot].AddSeat(m.Number, &played.Seats[seat])
			}
		})
		if err != nil {
			return err
		}
		r.endBlock(len(round))
		r.result.Swiss = append(r.result.Swiss, round)
	}
	return nil
}

// playOff holds the play-off among the best of the standings. Bots that share a rank are seeded by lot.
func (r *ranking) playOff(ctx context.Context) (err error) {
	g, ranks := r.game, map[string]*int{}
	for _, row := range r.result.Standings {
		ranks[row.Bot] = row.Rank
	}
	var best []contest.Bot
	for _, bot := range schedule.Lot(g.Seed, g.Name(), len(g.Bots)) {
		if ranks[g.Bots[bot].Name] != nil {
			best = append(best, g.Bots[bot])
		}
	}
	slices.SortStableFunc(best, func(a, b contest.Bot) int { return *ranks[a.Name] - *ranks[b.Name] })
	best = best[:min(len(best), g.Playoff.Top)]
	stage := playoff.Stage{Settings: *g.Playoff, Seats: g.PlayoffSeats, Dice: g.DiceOn, Next: r.result.Matches}
	for _, bot := range best {
		stage.Seeds = append(stage.Seeds, bot.Name)
	}
	if err := contest.SortBots(best); err != nil {
		return err
	}
	few, err := g.loader.Load(ctx, g.With(best...), g.Seed) // so that workers are not sent the whole field again and again
	if err != nil {
		return err
	}
	defer few.Close()
	stage.Play = func(due []*results.Match) error { return r.playPaired(ctx, few, due, nil) }
	r.result.Playoff, err = stage.Hold()
	return err
}

// playPaired fills in the scores of matches of g's bots, and then shows each to take, if there is one, in order.
func (r *ranking) playPaired(ctx context.Context, g *Loaded, due []*results.Match, take func(*results.Match, []int, Played)) error {
	if err := r.restorePaired(); err != nil {
		return err
	}
	all, missing, numbers := make([]schedule.Fixture, len(due)), Fixtures{}, []int(nil)
	for i, m := range due {
		if all[i], _ = g.FixtureOf(*m); len(r.paired[m.Number].Seats) != len(m.Bots) {
			delete(r.paired, m.Number)
			missing.Matches, numbers = append(missing.Matches, all[i]), append(numbers, m.Number)
		}
	}
	last, left := due[len(due)-1].Number+1, len(numbers)
	if r.report(last-left, last); left > 0 {
		err := r.options.executor().PlayFixtures(ctx, g, missing, func(i int, played Played) error {
			if _, twice := r.paired[numbers[i]]; twice {
				return nil
			}
			r.paired[numbers[i]], left = played, left-1
			r.report(last-left, last)
			return r.savePaired(numbers[i], played)
		})
		if err != nil {
			return err
		}
	}
	for i, m := range due {
		played := r.paired[m.Number]
		if delete(r.paired, m.Number); played.Failure != nil {
			return &FailedError{Game: g.Name(), Match: m.Number, Seated: m.Bots, Failure: played.Failure}
		} else if played.Seats == nil {
			return fmt.Errorf("match %d of %s was never played", m.Number, g.Name())
		} else if played.Seats[0].Failed {
			r.result.AddFailed(m.Number)
		}
		for seat, bot := range all[i].Lineup {
			m.Scores[seat] = played.Seats[seat].Score
			r.digest.Write(appendOutcome(nil, bot, &played.Seats[seat]))
		}
		if take != nil {
			take(m, all[i].Lineup, played)
		}
	}
	return nil
}

// report counts the play-off's matches as they become known.
func (r *ranking) report(played, known int) {
	if r.options.Progress != nil {
		r.options.Progress(Progress{Game: r.game.Name(), Played: played, Matches: max(known, r.game.Matches())})
	}
}

// restorePaired reads, once, the matches that a checkpoint holds one by one.
func (r *ranking) restorePaired() error {
	if r.paired != nil {
		return nil
	} else if r.paired = map[int]Played{}; r.options.Checkpoint == nil {
		return nil
	}
	return r.options.Checkpoint.Restore(r.game.Name(), func(block *Block) error {
		if played := (Played{}); json.Unmarshal(block.Played, &played) == nil {
			r.paired[block.Number] = played
		}
		return nil
	})
}

func (r *ranking) savePaired(number int, played Played) error {
	if r.options.Checkpoint == nil || played.Seats == nil {
		return nil
	}
	encoded, err := json.Marshal(Played{Seats: played.Seats})
	return cmp.Or(err, r.options.Checkpoint.Save(&Block{Game: r.game.Name(), Number: number, Played: encoded}))
}
