package season

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/archive"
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

// Season returns the rounds, and a table of those who have had a bot in a final. Of a planned round, only the organiser learns more than its deadline.
func (b *Book) Season(forOrganiser bool) (api.Season, error) {
	about, _, err := b.season(false)
	for i, round := range about.Rounds {
		if round.State == api.Planned && !forOrganiser {
			about.Rounds[i] = api.Round{Round: round.Round, State: round.State, Deadline: round.Deadline, Games: []string{}}
		}
	}
	return about, err
}

// season can add to the table the entrants who have never had a bot in a final. It returns the records of the finished rounds too.
func (b *Book) season(everyone bool) (about api.Season, finished []*Record, _ error) {
	season, err := b.store.Season()
	if err != nil {
		return about, nil, err
	} else if season.Current == 0 {
		return about, nil, store.ErrNotOpened
	}
	about = api.Season{SeasonChoices: api.SeasonChoices{PublishCode: api.AfterEachRound, PublishResults: api.WhenPlayed, BestRounds: &season.BestRounds}, Rule: Rule(season.BestRounds), EndedAt: api.Time(season.EndedAt)}
	if about.CodeChosen = season.CodeChosen; season.WithholdCode {
		about.PublishCode = api.AfterTheSeason
	}
	if season.KeepBack {
		about.PublishResults = api.WhenTold
	}
	if about.Rounds, err = b.rounds(season.Current); err != nil {
		return about, nil, err
	}
	if slices.ContainsFunc(about.Rounds[:season.Current], func(r api.Round) bool { return r.HasPlayoff }) {
		about.Rule += " Those who reach a play-off are ranked by their places in it."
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
	entrants, err := b.store.Competitors()
	about.Table = tableOf(finished, entrants, season.BestRounds, everyone)
	return about, finished, err
}

// rounds lists those up to the current one, and then the planned ones.
func (b *Book) rounds(current int) (rounds []api.Round, _ error) {
	isCopy, err := b.store.IsCopy() // and no server has started on it yet
	if err != nil {
		return nil, err
	}
	var name string
	var terms *stored.Contest
	add := func(round api.Round, newName string, newTerms []byte) (err error) {
		if before := terms; newTerms != nil {
			if terms, err = stored.Decode(newTerms); err != nil {
				return err
			} else if before != nil {
				round.Changes = archive.Changes(terms, "now", before, "before")
			}
		}
		name = cmp.Or(newName, name)
		for _, g := range terms.Games {
			round.Games, round.HasPlayoff = append(round.Games, g.Game), round.HasPlayoff || g.Playoff != nil
		}
		round.Round, round.Name = len(rounds)+1, name
		rounds = append(rounds, round)
		return nil
	}
	for number := 1; number <= current; number++ {
		opening, err := b.store.InRound(number).Opening()
		if err != nil {
			return nil, err
		}
		phase, err := b.store.InRound(number).Phase()
		if err != nil {
			return nil, err
		}
		round := api.Round{State: stateOf(phase), KeptBack: phase.KeptBack(), Commitment: opening.Commitment(), Deadline: api.Time(phase.Deadline), ClosedAt: api.Time(phase.ClosedAt)}
		round.Held = phase.Held || isCopy && round.State == api.Closed && !round.KeptBack
		if err := add(round, opening.Name, opening.Terms); err != nil {
			return nil, err
		}
	}
	plans, err := b.store.Plans()
	for _, plan := range plans {
		if err == nil {
			err = add(api.Round{State: api.Planned, Deadline: api.Time(plan.Deadline)}, plan.Name, plan.Terms)
		}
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

// runningRow is a row of the table while it is being added up.
type runningRow struct {
	api.SeasonRow
	tenths []int // by round
	total  int
	begun  bool
}

func tableOf(finished []*Record, entrants []store.Entrant, best int, everyone bool) []api.SeasonRow {
	var rows []*runningRow
	byName := map[string]*runningRow{}
	row := func(name, kind string) *runningRow {
		if byName[name] == nil {
			byName[name] = &runningRow{SeasonRow: api.SeasonRow{Name: name, Kind: kind, Rounds: make([]api.RoundScore, len(finished))}, tenths: make([]int, len(finished))}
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
func (t *runningRow) addUp(rounds, best int) {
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
func rank(rows []*runningRow) {
	waiting := map[bool]int{false: 1}
	slices.SortFunc(rows, func(a, b *runningRow) int {
		return cmp.Or(b.total-a.total, waiting[a.begun]-waiting[b.begun], cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	var above *runningRow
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
