package season

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/contest/stored"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
	"ludus/host/internal/text"
)

// Rule says how the table is made when an entrant's best rounds count, or all for 0.
func Rule(best int) string {
	total := "the sum of all rounds"
	if best > 0 {
		total = fmt.Sprintf("the sum of an entrant's best %s", text.Plural(best, "round", "rounds"))
	}
	return "In a final of n bots, the organiser's included, rank r earns 100 × (n − r + 1) ÷ n points, to the nearest tenth. " +
		"A bot with no rank earns none. A round is worth the mean of its games, and the season " + total + "."
}

// Season returns the rounds, and a table of those who have had a bot in a final.
func (b *Book) Season() (api.Season, error) {
	season, _, err := b.season(false)
	return season, err
}

// season can add to the table the entrants who have never had a bot in a final. It returns the records of the finished rounds too.
func (b *Book) season(everyone bool) (about api.Season, finished []*Record, _ error) {
	season, err := b.Store.Season()
	if err != nil {
		return about, nil, err
	} else if season.Current == 0 {
		return about, nil, store.ErrNotOpened
	}
	about = api.Season{SeasonChoices: api.SeasonChoices{PublishCode: api.AfterEachRound, BestRounds: &season.BestRounds}, Rule: Rule(season.BestRounds), EndedAt: api.Time(season.EndedAt)}
	if season.WithholdCode {
		about.PublishCode = api.AfterTheSeason
	}
	if about.Rounds, err = b.rounds(season.Current); err != nil {
		return about, nil, err
	}
	for _, round := range about.Rounds {
		if round.State != api.Finished {
			break
		}
		record, err := b.Record(round.Round)
		if err != nil {
			return about, nil, err
		}
		finished = append(finished, record)
	}
	entrants, err := b.Store.Competitors()
	about.Table = tableOf(finished, entrants, season.BestRounds, everyone)
	return about, finished, err
}

// rounds lists those up to the current one, and then the planned ones.
func (b *Book) rounds(current int) (rounds []api.Round, _ error) {
	var name string
	var terms []byte
	add := func(round api.Round, newName string, newTerms []byte) (err error) {
		if terms != nil && newTerms != nil {
			if round.Changes, err = Changes(terms, newTerms); err != nil {
				return err
			}
		}
		if name = cmp.Or(newName, name); newTerms != nil {
			terms = newTerms
		}
		settings, err := stored.Decode(terms)
		if err != nil {
			return err
		}
		for _, g := range settings.Games {
			round.Games = append(round.Games, g.Game)
		}
		round.Round, round.Name = len(rounds)+1, name
		rounds = append(rounds, round)
		return nil
	}
	for number := 1; number <= current; number++ {
		opening, err := b.Store.InRound(number).Opening()
		if err != nil {
			return nil, err
		}
		phase, err := b.Store.InRound(number).Phase()
		if err != nil {
			return nil, err
		}
		round := api.Round{State: stateOf(phase), Held: phase.Held, Commitment: opening.Commitment(), Deadline: api.Time(phase.Deadline), ClosedAt: api.Time(phase.ClosedAt)}
		if err := add(round, opening.Name, opening.Terms); err != nil {
			return nil, err
		}
	}
	plans, err := b.Store.Plans()
	for _, plan := range plans {
		err = cmp.Or(err, add(api.Round{State: api.Planned, Deadline: api.Time(plan.Deadline)}, plan.Name, plan.Terms))
	}
	return rounds, err
}

func stateOf(p store.Phase) string {
	switch {
	case p.Published():
		return api.Finished
	case p.Closed():
		return api.Closed
	}
	return api.Open
}

// tally is a row of the table while it is being added up.
type tally struct {
	api.SeasonRow
	tenths []int // by round
	total  int
	begun  bool
}

func tableOf(finished []*Record, entrants []store.Entrant, best int, everyone bool) []api.SeasonRow {
	var rows []*tally
	byName := map[string]*tally{}
	row := func(name, kind string) *tally {
		if byName[name] == nil {
			byName[name] = &tally{SeasonRow: api.SeasonRow{Name: name, Kind: kind, Rounds: make([]api.RoundScore, len(finished))}, tenths: make([]int, len(finished))}
			rows = append(rows, byName[name])
		}
		return byName[name]
	}
	for _, e := range entrants {
		row(e.Name, Entrant).DisplayName = e.DisplayName
	}
	for round, record := range finished {
		for _, line := range record.Lines {
			if line.Status != Disqualified {
				t := row(line.Name, line.Kind)
				t.tenths[round] += line.Tenths
				t.Rounds[round].Played, t.begun = true, true
			}
		}
		for _, t := range rows {
			t.tenths[round] = rounded(t.tenths[round], max(1, record.Played))
			t.Rounds[round].Points = points(t.tenths[round])
			t.addUp(round+1, best)
		}
		rank(rows)
		for _, t := range rows {
			t.Rounds[round].Place = t.Rank
		}
	}
	table := []api.SeasonRow{}
	for _, t := range rows {
		if t.begun || everyone {
			table = append(table, t.SeasonRow)
		}
	}
	return table
}

// addUp totals the best of the first few rounds. Of equal ones, the earlier counts.
func (t *tally) addUp(rounds, best int) {
	order := make([]int, rounds)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return t.tenths[b] - t.tenths[a] })
	t.total = 0
	for i, round := range order {
		if t.Rounds[round].Counted = best == 0 || i < best; t.Rounds[round].Counted {
			t.total += t.tenths[round]
		}
	}
	t.Points = points(t.total)
}

// rank sorts the rows, and ranks the entrants who have begun. Equal totals share a rank.
func rank(rows []*tally) {
	waiting := map[bool]int{false: 1}
	slices.SortFunc(rows, func(a, b *tally) int {
		return cmp.Or(b.total-a.total, waiting[a.begun]-waiting[b.begun], cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	var above *tally
	ranked := 0
	for _, t := range rows {
		if t.Kind != Entrant || !t.begun {
			continue
		}
		ranked++
		if t.Rank = new(ranked); above != nil && above.total == t.total {
			t.Rank = above.Rank
		}
		above = t
	}
}
