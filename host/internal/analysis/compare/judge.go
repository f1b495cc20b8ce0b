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

// judge adds up the candidates' blocks, and decides after each.
type judge struct {
	game    *contest.Division // as a contest with one of the candidates would be
	seats   int               // that a candidate holds in a block
	options Options

	blocks  int
	all     []*entry
	left    []*entry // not beaten, the leader first
	verdict Verdict
	margin  float64
	// early has the scores of the first blocks, which settle the default margin.
	early stats.Sequence
	// scale is the size of the first scores of a game of one seat, whose manifest may allow any.
	scale float64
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

func newJudge(g *contest.Division, bots []contest.Bot, options Options) *judge {
	j := &judge{game: g, seats: g.Plan("").Shape().SeatsEach(), options: options, verdict: Undecided, margin: options.Margin}
	// The risk is shared as if the count were a power of two. One more candidate
	// then seldom widens the others' intervals, which would have them all play on.
	rounded := 1 << bits.Len(uint(len(bots)-1))
	var blank stats.Sequence
	blank.Share(rounded * (rounded - 1) / 2)
	// Two bots may differ so rarely that it has not shown yet: allow for one
	// match that goes from the worst score that the game has to the best.
	blank.Beware(j.scoreRange() / float64(j.seats))
	for i, bot := range bots {
		j.all = append(j.all, &entry{bot: bot, listed: i, leads: slices.Repeat([]stats.Sequence{blank}, i)})
	}
	j.left = slices.Clone(j.all)
	return j
}

func (j *judge) scoreRange() float64 {
	if j.game.IsSolo() {
		return j.scale
	}
	least, most := j.game.Rules.ScoreRange()
	return most - least
}

// add takes one more block, and stops the candidates that are now beaten.
func (j *judge) add(played []*play.CandidateTotals) {
	if j.blocks++; j.blocks <= stats.FewestLooks {
		j.learnScale(played[0], played[1])
	}
	for _, e := range j.left {
		e.blocks++
		e.totals.Add(&played[e.listed].Totals)
		sum := played[e.listed].Sum()
		for i, earlier := range played[:e.listed] {
			if earlier != nil {
				e.leads[i].Add((sum - earlier.Sum()) / float64(j.seats))
			}
		}
	}
	slices.SortFunc(j.left, byStanding)
	if j.blocks*j.seats >= j.options.MinMatches && j.blocks%max(1, len(j.game.Cases)) == 0 { // every case counts alike
		j.decide()
	}
	for _, e := range j.all {
		if e.beatenBy != nil {
			played[e.listed] = nil
		}
	}
}

// learnScale takes one of the first blocks of the first two candidates.
func (j *judge) learnScale(a, b *play.CandidateTotals) {
	spread := slices.Concat(a.AllScores, b.AllScores)
	if j.game.IsSolo() { // its contest compares bots case by case
		spread, j.scale = []float64{a.Sum() - b.Sum()}, max(j.scale, math.Abs(a.Sum()), math.Abs(b.Sum()))
		for _, e := range j.all {
			for i := range e.leads {
				e.leads[i].Beware(j.scale)
			}
		}
	}
	if j.options.Margin == 0 {
		j.setMargin(spread)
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

// decide lets any candidate beat one below it. One that plays much like it can do so long before the leader can.
func (j *judge) decide() {
	same := true
	for place, e := range j.left {
		for _, above := range j.left[:place] {
			verdict := between(e, above).Verdict(j.margin)
			if verdict == stats.Better || verdict == stats.Worse {
				e.beatenBy = above
				break
			}
			same = same && (above != j.left[0] || verdict == stats.Same)
		}
	}
	if j.left = slices.DeleteFunc(j.left, func(e *entry) bool { return e.beatenBy != nil }); len(j.left) == 1 {
		j.verdict = Won
	} else if same {
		j.verdict = Same
	}
}

// setMargin takes half the width of the 95% interval that the game's own matches would give
// a typical bot, to two digits. If all scores so far are equal, it takes what one match could change.
func (j *judge) setMargin(scores []float64) {
	for _, score := range scores {
		j.early.Add(score)
	}
	const normal95 = 1.96
	matches := float64(j.game.SeatsEach())
	exact := cmp.Or(normal95*j.early.Spread()/math.Sqrt(matches), j.scoreRange()/matches)
	j.margin, _ = strconv.ParseFloat(fmt.Sprintf("%.2g", exact), 64) // a number was printed
}

// race returns the result so far.
func (j *judge) race() *Race {
	r := &Race{Setting: SettingOf(j.game, j.options.Seed, Format), Verdict: j.verdict, Blocks: j.blocks, Matches: j.blocks * j.seats, Margin: j.margin}
	if j.verdict == Won {
		r.Winner = &j.left[0].bot.Name
	}
	beaten := slices.DeleteFunc(slices.SortedFunc(slices.Values(j.all), byStanding), func(e *entry) bool { return e.beatenBy == nil })
	for _, e := range slices.Concat(j.left, beaten) {
		r.Candidates = append(r.Candidates, j.candidate(e))
	}
	return r
}

func (j *judge) candidate(e *entry) Candidate {
	matches := e.blocks * j.seats
	c := Candidate{Listed: e.listed, Matches: matches, Beaten: e.beatenBy != nil, Side: Side{
		Bot: e.bot.Name, SHA256: e.bot.SHA256, Params: e.bot.Params, Mean: e.totals.Sum() / float64(matches),
		Faults: e.totals.Faults, Fuel: e.totals.FuelUsed(), Disqualified: j.game.Limits.Disqualifies(e.totals.Faults, matches),
	}}
	if LowerIsBetter(j.game) {
		c.Mean = 0 - c.Mean
	}
	against := cmp.Or(e.beatenBy, j.left[0])
	if against == e {
		return c
	}
	differences := between(e, against)
	c.Against, c.Difference = against.bot.Name, differences.Mean()
	if interval, ok := differences.Interval(); ok {
		c.CI95 = &interval
	}
	if e.listed < against.listed != LowerIsBetter(j.game) {
		c.Difference, c.CI95 = reversed(c.Difference, c.CI95)
	}
	return c
}
