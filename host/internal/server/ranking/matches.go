package ranking

import (
	"context"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
)

// Replay plays a table's match again. It keeps the logs and traps of only those
// bots that mayRead allows, and the seed only if it is the published final's.
func (r *Ranker) Replay(ctx context.Context, ranking *store.Ranking, number int, mayRead func(bot string) bool) (*replay.Replay, error) {
	if count := ranking.Result.Matches; number < 0 || number >= count {
		return nil, denial.New(denial.NotFound, "these standings have matches 0 to %d, and no match %d", count-1, number)
	}
	d, err := r.divisionOf(ranking)
	if err != nil {
		return nil, err
	}
	var seated []contest.Bot
	for _, i := range d.Plan(ranking.Seed).NewSeating().Lineup(number) {
		if err := r.fetch(&d.Bots[i]); err != nil {
			return nil, err
		}
		seated = append(seated, d.Bots[i])
	}
	defer r.Library.Hold(seated...)()
	played, err := r.Library.Loader.Replay(ctx, d, ranking.Seed, number)
	if err != nil {
		return nil, err
	}
	conceal(played, mayRead)
	if !ranking.Final || r.Status().Reveal == nil {
		played.Seed = ""
	}
	return played, nil
}

// MatchesOf returns the numbers of a bot's first few matches in a table.
func (r *Ranker) MatchesOf(ranking *store.Ranking, bot string, most int) ([]int, error) {
	d, err := r.divisionOf(ranking)
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(d.Bots, func(b contest.Bot) bool { return b.Name == bot })
	seating := d.Plan(ranking.Seed).NewSeating()
	var numbers []int
	for number := 0; index >= 0 && number < d.Matches() && len(numbers) < most; number++ {
		if slices.Contains(seating.Lineup(number), index) {
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}

// divisionOf returns the division that a table came from, without its modules.
func (r *Ranker) divisionOf(ranking *store.Ranking) (*contest.Division, error) {
	listed, err := r.Terms.Division(ranking.Result.Game)
	if err != nil {
		return nil, err
	}
	d := listed.Clone()
	d.Bots, d.MatchesPerBot = botsOf(ranking), ranking.Result.Blocks*ranking.Result.Seats
	return d, d.Settle()
}

func botsOf(ranking *store.Ranking) []contest.Bot {
	bots := make([]contest.Bot, len(ranking.Result.Standings))
	for i, standing := range ranking.Result.Standings {
		bots[i] = contest.Bot{Name: standing.Bot, SHA256: standing.SHA256}
	}
	return bots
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
