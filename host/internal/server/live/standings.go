package live

import (
	"encoding/json"
	"math"
	"slices"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/results"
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
	Result results.Division
	Notes  Notes
	Draw   Draw

	// The rings are copies, so that later matches change nothing here.
	rings   numbering
	samples map[string]sample // by name, except for rows that are kept from an earlier draw
	whole   int               // blocks that all of the field has finished
}

// sample says which matches a row is made of: the first so many seats that a bot holds in a ring.
type sample struct {
	ring       *ring
	bot, seats int
}

// Standings returns the standings, or nil while there are none. It also decides whose ranks are unsure, and so what is played next.
func (g *Ladder) Standings() (*Standings, error) {
	if g.field == nil {
		return nil, nil
	}
	rings := numbering(g.rings())
	standings := &Standings{Draw: drawOf(rings), Notes: Notes{Measuring: []string{}, Slow: []string{}}, samples: map[string]sample{}, whole: math.MaxInt}
	for _, r := range rings {
		copied := *r
		copied.blocks, copied.records = slices.Clone(r.blocks), nil
		standings.rings = append(standings.rings, &copied)
	}
	for _, c := range g.field.records {
		standings.whole = min(standings.whole, c.whole.Blocks())
	}
	var rows []results.Standing
	fresh := g.takeFigures()
	for _, bot := range g.entered {
		if row, listed := g.shown[bot.Name]; listed {
			rows = append(rows, row)
		}
		c := g.recordOf(bot)
		if row := g.shown[bot.Name]; fresh[bot.Name] {
			standings.samples[bot.Name] = sample{standings.rings[slices.Index(rings, c.ring)], c.bot, g.seatsIn(row)}
		}
		if c == nil || c.whole.Blocks() < c.ring.first {
			standings.Notes.Measuring = append(standings.Notes.Measuring, bot.Name)
		}
		if g.slowRings[bot.Name] != nil {
			standings.Notes.Slow = append(standings.Notes.Slow, bot.Name)
		}
	}
	if len(rows) == 0 {
		return nil, nil
	}
	names, cross := g.crossTable(rows)
	rows = g.field.ranker.Rank(rows, cross)
	clear(g.doubts)
	for _, row := range rows {
		if row.RankRange != nil {
			g.doubts[row.Bot] = row.RankRange[1] - row.RankRange[0]
		}
	}
	var err error
	standings.Result, standings.Notes.Played, err = g.result(rows)
	standings.Result.HeadToHead = cross.HeadToHead(names)
	return standings, err
}

// crossTable counts each match that is in some record, unless one of its bots has no row or has been replaced.
func (g *Ladder) crossTable(rows []results.Standing) (names []string, _ *rank.CrossTable) {
	for _, row := range rows {
		names = append(names, row.Bot)
	}
	cross := rank.NewCrossTable(len(rows))
	for _, r := range g.rings() {
		rowOf, lineup, scores := make([]int, len(r.bots)), make([]int, r.seats), make([]float64, r.seats)
		for i, bot := range r.bots {
			if rowOf[i] = slices.Index(names, bot.Name); !has(g.entered, bot) {
				rowOf[i] = -1
			}
		}
		for _, b := range r.blocks {
			if b == nil {
				continue
			}
			for match, s := range b.slots {
				if !s.hasScores() {
					continue
				}
				for seat := range lineup {
					lineup[seat], scores[seat] = rowOf[b.botAt(match, seat)], s.result.Seats[seat].Score
				}
				if slices.Min(lineup) >= 0 {
					cross.Add(lineup, scores)
				}
			}
			cross.EndBlock()
		}
	}
	return names, cross
}

// result puts ranked rows in the form of a contest's results, and counts the matches that they are made of.
func (g *Ladder) result(rows []results.Standing) (_ results.Division, played int, err error) {
	terms, rings := g.Terms.With(), numbering(g.rings())
	for _, bot := range g.refused { // the true reason may quote a trap
		terms.Refused = append(terms.Refused, contest.Refused{Bot: bot, Reason: "is not admitted by this release of Ludus"})
	}
	result, err := terms.NewResult(g.field.seats)
	figures, _ := json.Marshal(rows) // their numbers are finite
	result.Blocks, result.Digest, result.Standings = 1, blob.Hash(figures), rows
	var failed []int
	for _, r := range rings {
		played += r.counted
		for _, c := range r.records {
			result.Blocks = max(result.Blocks, (c.count()+r.seats-1)/r.seats)
		}
		for _, at := range r.failed {
			failed = append(failed, rings.number(r, at))
		}
	}
	for _, number := range slices.Sorted(slices.Values(failed)) {
		result.AddFailed(number)
	}
	result.Matches = result.Blocks * rings.stride()
	return result, played, err
}

// takeFigures gives each bot the row of its present record, and says which it gave one. The rest keep
// what they had: an earlier figure is better than one from a few matches, or none.
func (g *Ladder) takeFigures() (fresh map[string]bool) {
	earlier, present := g.shown, g.figures()
	g.shown, fresh = map[string]results.Standing{}, map[string]bool{}
	for _, bot := range g.entered {
		row, listed := earlier[bot.Name]
		row.FirstFaults, row.Cases = results.FirstFaults{}, slices.Clone(row.Cases) // their numbers may be of another draw
		for i := range row.Cases {
			row.Cases[i].Match = -1
		}
		if c := g.recordOf(bot); c != nil && c.count() >= c.ring.fewest {
			if now := present[c]; c.whole.Blocks() >= c.ring.first || row.SHA256 != bot.SHA256 || g.seatsIn(now) >= g.seatsIn(row) {
				row, listed, fresh[bot.Name] = now, true, true
			}
		}
		if listed {
			g.shown[bot.Name] = row
		}
	}
	return fresh
}

// figures returns each record's row, without a rank.
func (g *Ladder) figures() map[*record]results.Standing {
	rings, rows := numbering(g.rings()), map[*record]results.Standing{}
	for _, r := range rings {
		var tallies []*rank.Tally
		for _, c := range r.records {
			tallies = append(tallies, c.shown())
		}
		for i, row := range r.ranker.Figures(tallies...) {
			bot := r.records[i].entry()
			bot.Describe(&row, g.pace(bot.Identity()).Language)
			for _, kind := range results.FaultKinds(&row.Faults, &row.FirstFaults) {
				if index := *kind.First; index != nil {
					*kind.First = new(rings.number(r, r.positionOf(*index)))
				}
			}
			for i, c := range row.Cases {
				row.Cases[i].Match = rings.number(r, r.positionOf(c.Match))
			}
			rows[r.records[i]] = row
		}
	}
	return rows
}

// seatsIn counts the seats that a row is made of.
func (g *Ladder) seatsIn(row results.Standing) int {
	if g.Terms.HasRulings() {
		return row.Matches
	}
	return row.Matches + row.Failed
}
