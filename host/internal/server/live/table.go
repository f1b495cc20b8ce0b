package live

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
)

// Notes say how far live standings can be relied on.
type Notes struct {
	// Played counts the matches that are in some bot's figure.
	Played int `json:"played"`
	// Measuring names the bots whose first measure against the present field is not done. Until it
	// is, a bot has the figure of its matches so far, an earlier figure, or no row at all.
	Measuring []string `json:"measuring"`
	// Slow names the bots that are measured against the field, and are in none of its matches.
	Slow []string `json:"slow"`
}

// Table is a board's standings at one moment. It never changes, and any goroutine may use it.
type Table struct {
	Result results.Game
	Notes  Notes
	Draw   Draw

	// These are copies, which go only as far as the table does.
	rings   numbering
	samples map[string]sample // by name, for the rows that are from this draw
	whole   int               // blocks that all of the field has finished
}

// sample is the first so many seats of a bot's in a ring.
type sample struct {
	ring       *ring
	bot, seats int
}

const failedListed = 20

// Table returns the standings, or nil while there are none. It also decides whose ranks are unsure, and so what is played next.
func (b *Board) Table() (*Table, error) {
	if b.field == nil {
		return nil, nil
	}
	g, rings := b.Game, numbering(b.rings())
	table := &Table{Draw: drawOf(rings), Notes: Notes{Measuring: []string{}, Slow: []string{}}, samples: map[string]sample{}, whole: math.MaxInt}
	for _, r := range rings {
		copied := *r
		copied.blocks, copied.tallies = slices.Clone(r.blocks), nil
		table.rings = append(table.rings, &copied)
	}
	for _, t := range b.field.tallies {
		table.whole = min(table.whole, t.whole.blocks)
	}
	var rows []results.Standing
	fresh := b.takeFigures()
	for _, bot := range b.entered {
		if row, listed := b.shown[bot.Name]; listed {
			rows = append(rows, row)
		}
		t := b.tallyOf(bot)
		if row := b.shown[bot.Name]; fresh[bot.Name] {
			table.samples[bot.Name] = sample{table.rings[slices.Index(rings, t.ring)], t.bot, row.Matches + row.Failed}
		}
		if t == nil || t.whole.blocks < t.ring.first {
			table.Notes.Measuring = append(table.Notes.Measuring, bot.Name)
		}
		if b.guests[bot.Name] != nil {
			table.Notes.Slow = append(table.Notes.Slow, bot.Name)
		}
	}
	if len(rows) == 0 {
		return nil, nil
	}
	b.rank(rows)

	rules, err := json.Marshal(g.Rules)
	if err != nil {
		return nil, err
	}
	figures, err := json.Marshal(rows)
	if err != nil {
		return nil, err
	}
	result := results.Game{
		Game: g.Name(), Version: g.Info().Version, SHA256: g.Info().SHA256, Rules: rules, Limits: g.Limits, Runtimes: g.Runtimes.Hashes(),
		Seats: b.field.seats, Blocks: 1, Digest: blob.Hash(figures), Standings: rows,
	}
	for _, r := range rings {
		table.Notes.Played += r.counted
		for _, t := range r.tallies {
			result.Blocks = max(result.Blocks, (t.count()+r.seats-1)/r.seats)
		}
		for _, at := range r.failed {
			result.FirstFailed = append(result.FirstFailed, rings.number(r, at))
		}
	}
	slices.Sort(result.FirstFailed)
	result.Matches, result.Failed = result.Blocks*rings.stride(), len(result.FirstFailed)
	result.FirstFailed = result.FirstFailed[:min(result.Failed, failedListed)]
	for _, bot := range b.refused { // the true reason may quote a trap
		result.Refused = append(result.Refused, results.Refused{Bot: bot.Name, SHA256: bot.SHA256, Params: bot.Params, Reason: "is not admitted by this release of Ludus"})
	}
	table.Result = result
	return table, nil
}

// takeFigures gives each bot the row of its present tally, and says which it gave one. The rest keep
// what they had: an earlier figure is better than one from a few matches, or none.
func (b *Board) takeFigures() (fresh map[string]bool) {
	earlier, rings := b.shown, numbering(b.rings())
	b.shown, fresh = map[string]results.Standing{}, map[string]bool{}
	for _, bot := range b.entered {
		row, listed := earlier[bot.Name]
		row.FirstFaults = results.FirstFaults{} // their numbers may be of another draw
		if t := b.tallyOf(bot); t != nil && t.count() > 0 {
			if now := t.standing(rings.number); t.whole.blocks >= t.ring.first || row.SHA256 != bot.SHA256 || now.Matches+now.Failed >= row.Matches+row.Failed {
				row, listed, fresh[bot.Name] = now, true, true
				row.Language = b.pace(bot.Identity()).Language
				if least, most := b.Game.Rules.ScoreRange(); row.CI95 != nil && least <= row.Mean && row.Mean <= most {
					row.CI95 = &[2]float64{max(least, row.CI95[0]), min(most, row.CI95[1])} // that of a few matches can be wider
				}
			}
		}
		if listed {
			b.shown[bot.Name] = row
		}
	}
	return fresh
}

// rank sorts rows that are in order of name, gives them their ranks, and notes how sure those are.
func (b *Board) rank(rows []results.Standing) {
	group := func(s results.Standing) int {
		if s.Matches == 0 || b.Game.Limits.Disqualifies(s.Faults, s.Matches) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(rows, func(x, y results.Standing) int { return cmp.Or(group(x)-group(y), cmp.Compare(y.Mean, x.Mean)) })
	ranked := rows
	for i := range slices.Backward(rows) {
		if rows[i].Rank, rows[i].RankRange, rows[i].CloseToNext = nil, nil, false; group(rows[i]) > 0 {
			ranked = rows[:i]
		}
	}

	apart := b.comparison(ranked)
	clear(b.doubts)
	for place := range ranked {
		s := &ranked[place]
		s.Rank, s.RankRange = new(place+1), &[2]int{1, len(ranked)}
		if place > 0 && ranked[place-1].Mean == s.Mean {
			s.Rank = ranked[place-1].Rank
		}
		for other := range ranked {
			if other < place && apart(place, other) {
				s.RankRange[0]++
			} else if other > place && apart(place, other) {
				s.RankRange[1]--
			}
		}
		s.CloseToNext = place+1 < len(ranked) && !apart(place, place+1)
		b.doubts[s.Bot] = s.RankRange[1] - s.RankRange[0]
	}
}

// comparison returns whether two rows' means differ by more than chance explains. What one bot wins
// another may lose, so it takes their errors to be opposed in all the matches that they share.
func (b *Board) comparison(rows []results.Standing) (apart func(x, y int) bool) {
	margins, widenings := make([]float64, len(rows)), map[int]float64{}
	for i, row := range rows {
		if margins[i] = math.Inf(1); row.CI95 == nil {
			continue
		}
		blocks := max(2, row.Matches/max(1, len(row.SeatMeans)))
		if widenings[blocks] == 0 {
			widenings[blocks] = stats.Widening(blocks, max(1, len(rows)-1))
		}
		margins[i] = float64(max(row.CI95[1]-row.Mean, row.Mean-row.CI95[0]) * widenings[blocks])
	}
	shared := min(1, float64(b.field.seats-1)/float64(len(b.field.bots)-1))
	return func(x, y int) bool {
		gap, mx, my := rows[x].Mean-rows[y].Mean, margins[x], margins[y]
		return float64(gap*gap) > float64(mx*mx)+float64(my*my)+float64(2*shared*mx*my)
	}
}
