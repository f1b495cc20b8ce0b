package compare

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/play"
)

// tally adds up blocks, and judges after each.
type tally struct {
	game    *contest.Game // as a contest with one of the candidates would be
	seats   int           // that a candidate holds in a block
	options Options

	blocks  int
	all     []*entry
	left    []*entry // not beaten, the leader first
	verdict Verdict
	margin  float64
	// early has the scores of the first blocks, which settle the default margin.
	early stats.Sequence
}

// entry is one candidate.
type entry struct {
	bot      contest.Bot
	listed   int
	blocks   int
	totals   play.Totals
	beatenBy *entry
	// leads has its score less that of each candidate listed before it.
	leads []stats.Sequence
}

func newTally(g *contest.Game, bots []contest.Bot, options Options) *tally {
	t := &tally{game: g, seats: g.Plan("").Shape().SeatsEach(), options: options, verdict: Undecided, margin: options.Margin}
	// The risk is shared as if the count were a power of two. One more candidate
	// then seldom widens the others' intervals, which would have them all play on.
	rounded := 1 << bits.Len(uint(len(bots)-1))
	var blank stats.Sequence
	blank.Share(rounded * (rounded - 1) / 2)
	// Two bots may differ so rarely that it has not shown yet: allow for one
	// match that goes from the worst score that the game has to the best.
	blank.Beware(t.scoreRange() / float64(t.seats))
	for i, bot := range bots {
		t.all = append(t.all, &entry{bot: bot, listed: i, leads: slices.Repeat([]stats.Sequence{blank}, i)})
	}
	t.left = slices.Clone(t.all)
	return t
}

func (t *tally) scoreRange() float64 {
	least, most := t.game.Rules.ScoreRange()
	return most - least
}

// add takes one more block, and stops the candidates that are now beaten.
func (t *tally) add(played []*play.CandidateTotals) {
	if t.blocks++; t.blocks <= stats.FewestLooks && t.options.Margin == 0 {
		t.setMargin(slices.Concat(played[0].AllScores, played[1].AllScores))
	}
	for _, e := range t.left {
		e.blocks++
		e.totals.Add(&played[e.listed].Totals)
		sum := played[e.listed].Sum()
		for i, earlier := range played[:e.listed] {
			if earlier != nil {
				e.leads[i].Add((sum - earlier.Sum()) / float64(t.seats))
			}
		}
	}
	slices.SortFunc(t.left, byStanding)
	if t.blocks*t.seats >= t.options.MinMatches {
		t.judge()
	}
	for _, e := range t.all {
		if e.beatenBy != nil {
			played[e.listed] = nil
		}
	}
}

func byStanding(a, b *entry) int {
	return cmp.Or(cmp.Compare(b.blocks, a.blocks), cmp.Compare(b.totals.Sum(), a.totals.Sum()), cmp.Compare(a.listed, b.listed))
}

// between returns the differences of two candidates: the later listed one's scores less the other's.
func between(a, b *entry) *stats.Sequence {
	if a.listed < b.listed {
		a, b = b, a
	}
	return &a.leads[b.listed]
}

// judge lets any candidate beat one below it. One that plays much like it can do so long before the leader can.
func (t *tally) judge() {
	same := true
	for place, e := range t.left {
		for _, above := range t.left[:place] {
			verdict := between(e, above).Verdict(t.margin)
			if verdict == stats.Better || verdict == stats.Worse {
				e.beatenBy = above
				break
			}
			same = same && (above != t.left[0] || verdict == stats.Same)
		}
	}
	if t.left = slices.DeleteFunc(t.left, func(e *entry) bool { return e.beatenBy != nil }); len(t.left) == 1 {
		t.verdict = Won
	} else if same {
		t.verdict = Same
	}
}

// setMargin takes half the width of the 95% interval that the game's own matches would give
// a typical bot, to two digits. If all scores so far are equal, it takes what one match could change.
func (t *tally) setMargin(scores []float64) {
	for _, score := range scores {
		t.early.Add(score)
	}
	const normal95 = 1.96
	matches := float64(t.game.SeatsEach())
	exact := cmp.Or(normal95*t.early.Spread()/math.Sqrt(matches), t.scoreRange()/matches)
	t.margin, _ = strconv.ParseFloat(fmt.Sprintf("%.2g", exact), 64) // a number was printed
}

// race returns the result so far.
func (t *tally) race() *Race {
	r := &Race{Setting: SettingOf(t.game, t.options.Seed, Format), Verdict: t.verdict, Blocks: t.blocks, Matches: t.blocks * t.seats, Margin: t.margin}
	if t.verdict == Won {
		r.Winner = &t.left[0].bot.Name
	}
	beaten := slices.DeleteFunc(slices.SortedFunc(slices.Values(t.all), byStanding), func(e *entry) bool { return e.beatenBy == nil })
	for _, e := range slices.Concat(t.left, beaten) {
		r.Candidates = append(r.Candidates, t.candidate(e))
	}
	return r
}

func (t *tally) candidate(e *entry) Candidate {
	matches := e.blocks * t.seats
	c := Candidate{Listed: e.listed, Matches: matches, Beaten: e.beatenBy != nil, Side: Side{
		Bot: e.bot.Name, SHA256: e.bot.SHA256, Params: e.bot.Params, Mean: e.totals.Sum() / float64(matches),
		Faults: e.totals.Faults, Fuel: e.totals.FuelUsed(), Disqualified: t.game.Limits.Disqualifies(e.totals.Faults, matches),
	}}
	against := cmp.Or(e.beatenBy, t.left[0])
	if against == e {
		return c
	}
	differences := between(e, against)
	c.Against, c.Difference = against.bot.Name, differences.Mean()
	if interval, ok := differences.Interval(); ok {
		c.CI95 = &interval
	}
	if e.listed < against.listed {
		c.Difference, c.CI95 = reversed(c.Difference, c.CI95)
	}
	return c
}
