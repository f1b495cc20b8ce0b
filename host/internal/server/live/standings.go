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

// Standings are a game's standings at one moment. They never change, and any goroutine may use them.
type Standings struct {
	Result results.Game
	Notes  Notes
	Draw   Draw

	// These are copies, which go only as far as the standings do.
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

// Standings returns the standings, or nil while there are none. It also decides whose ranks are unsure, and so what is played next.
func (g *Game) Standings() (*Standings, error) {
	if g.field == nil {
		return nil, nil
	}
	terms, rings := g.Terms, numbering(g.rings())
	standings := &Standings{Draw: drawOf(rings), Notes: Notes{Measuring: []string{}, Slow: []string{}}, samples: map[string]sample{}, whole: math.MaxInt}
	for _, r := range rings {
		copied := *r
		copied.blocks, copied.tallies = slices.Clone(r.blocks), nil
		standings.rings = append(standings.rings, &copied)
	}
	for _, t := range g.field.tallies {
		standings.whole = min(standings.whole, t.whole.blocks)
	}
	var rows []results.Standing
	fresh := g.takeFigures()
	for _, bot := range g.entered {
		if row, listed := g.shown[bot.Name]; listed {
			rows = append(rows, row)
		}
		t := g.tallyOf(bot)
		if row := g.shown[bot.Name]; fresh[bot.Name] {
			standings.samples[bot.Name] = sample{standings.rings[slices.Index(rings, t.ring)], t.bot, row.Matches + row.Failed}
		}
		if t == nil || t.whole.blocks < t.ring.first {
			standings.Notes.Measuring = append(standings.Notes.Measuring, bot.Name)
		}
		if g.slowRings[bot.Name] != nil {
			standings.Notes.Slow = append(standings.Notes.Slow, bot.Name)
		}
	}
	if len(rows) == 0 {
		return nil, nil
	}
	g.rank(rows)

	rules, err := json.Marshal(terms.Rules)
	if err != nil {
		return nil, err
	}
	figures, err := json.Marshal(rows)
	if err != nil {
		return nil, err
	}
	result := results.Game{
		Game: terms.Name(), Version: terms.Info().Version, SHA256: terms.Info().SHA256, Rules: rules, Limits: terms.Limits, Runtimes: terms.Runtimes.Hashes(),
		Seats: g.field.seats, Blocks: 1, Digest: blob.Hash(figures), Standings: rows,
	}
	for _, r := range rings {
		standings.Notes.Played += r.counted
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
	for _, bot := range g.refused { // the true reason may quote a trap
		result.Refused = append(result.Refused, results.Refused{Bot: bot.Name, SHA256: bot.SHA256, Params: bot.Params, Reason: "is not admitted by this release of Ludus"})
	}
	standings.Result = result
	return standings, nil
}

// takeFigures gives each bot the row of its present tally, and says which it gave one. The rest keep
// what they had: an earlier figure is better than one from a few matches, or none.
func (g *Game) takeFigures() (fresh map[string]bool) {
	earlier, rings := g.shown, numbering(g.rings())
	g.shown, fresh = map[string]results.Standing{}, map[string]bool{}
	for _, bot := range g.entered {
		row, listed := earlier[bot.Name]
		row.FirstFaults = results.FirstFaults{} // their numbers may be of another draw
		if t := g.tallyOf(bot); t != nil && t.count() > 0 {
			if now := t.standing(rings.number); t.whole.blocks >= t.ring.first || row.SHA256 != bot.SHA256 || now.Matches+now.Failed >= row.Matches+row.Failed {
				row, listed, fresh[bot.Name] = now, true, true
				row.Language = g.pace(bot.Identity()).Language
				if least, most := g.Terms.Rules.ScoreRange(); row.CI95 != nil && least <= row.Mean && row.Mean <= most {
					row.CI95 = &[2]float64{max(least, row.CI95[0]), min(most, row.CI95[1])} // that of a few matches can be wider
				}
			}
		}
		if listed {
			g.shown[bot.Name] = row
		}
	}
	return fresh
}

// rank sorts rows that are in order of name, gives them their ranks, and notes how sure those are.
func (g *Game) rank(rows []results.Standing) {
	group := func(s results.Standing) int {
		if s.Matches == 0 || g.Terms.Limits.Disqualifies(s.Faults, s.Matches) {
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

	apart := g.comparison(ranked)
	clear(g.doubts)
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
		g.doubts[s.Bot] = s.RankRange[1] - s.RankRange[0]
	}
}

// comparison returns whether two rows' means differ by more than chance explains. What one bot wins
// another may lose, so it takes their errors to be opposed in all the matches that they share.
func (g *Game) comparison(rows []results.Standing) (apart func(x, y int) bool) {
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
	shared := min(1, float64(g.field.seats-1)/float64(len(g.field.bots)-1))
	return func(x, y int) bool {
		gap, mx, my := rows[x].Mean-rows[y].Mean, margins[x], margins[y]
		return float64(gap*gap) > float64(mx*mx)+float64(my*my)+float64(2*shared*mx*my)
	}
}
