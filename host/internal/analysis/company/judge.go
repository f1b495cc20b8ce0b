package company

import (
	"math"

	"ludus/host/internal/contest/stats"
)

// risk is the chance that luck lists any pair in a game.
const risk = 0.05

// judge tells a favour from luck, and from the good that a weak bot does to everyone at its table.
type judge struct {
	// given has, for each bot, the weighted sums of the changes that it causes in all the others.
	given []given
	// evenSlope turns a bot's effect on the others into its effect on one more, where all are affected alike.
	// It is not quite 1, since each bot is measured in a field that lacks itself.
	evenSlope float64
	// The bounds of an interval, of a gain among all pairs, and of a change among all effects.
	intervalBound, gainBound, changeBound bound

	fitted line // of the current row
}

type given struct{ weight, change, variance float64 }

// newJudge reads every row once.
func newJudge(r *row, pairs int) *judge {
	k := 1 / float64(len(r.names)-2)
	j := &judge{
		given:         make([]given, len(r.names)),
		evenSlope:     (1 + k) / (1 + k - float64(k*k)),
		intervalBound: bound{risk: risk},
		gainBound:     bound{risk: 2 * risk / float64(pairs)}, // only one tail counts
		changeBound:   bound{risk: risk / float64(2*pairs)},
	}
	for bot := range r.names {
		r.measure(bot)
		for _, other := range r.met {
			j.given[other].add(r, other, 1)
		}
	}
	return j
}

func (g *given) add(r *row, other int, sign float64) {
	c := &r.cells[other]
	weight := float64(sign * c.weight)
	g.weight += weight
	g.change += float64(weight * c.change)
	g.variance += float64(weight * r.spread)
}

// usual returns the mean change that another bot causes in all but the row's bot, and its variance.
func (j *judge) usual(r *row, other int) (change, variance float64) {
	g := j.given[other]
	if g.add(r, other, -1); g.weight < 0.1 { // only rounding is left
		return 0, 0
	}
	return g.change / g.weight, max(0, g.variance) / float64(g.weight*g.weight)
}

// fit finds how the row's changes follow the usual ones: some bots make more than others of a weak table.
func (j *judge) fit(r *row) {
	j.fitted = line{}
	for _, other := range r.met {
		usual, _ := j.usual(r, other)
		j.fitted.add(usual, r.cells[other].change, r.cells[other].weight)
	}
}

// gain returns what the row's bot gets from another beyond what it would get anyway, and whether that is beyond chance.
// A pair is listed only if both of its gains pass, so a gift in one direction cannot list it.
func (j *judge) gain(r *row, other int) (_ Side, isClear bool) {
	c := &r.cells[other]
	if c.change <= 0 {
		return Side{}, false
	}
	usual, usualVariance := j.usual(r, other)
	// The pair itself stays out of the slope, or a favour would explain itself.
	others := j.fitted
	others.add(usual, c.change, -c.weight)
	slope := max(j.evenSlope, others.slope(j.evenSlope, r.spread))
	// To be hurt less than others are is no gain, so nothing below 0 is expected.
	expected := float64(slope * max(0, usual-j.fitted.x/j.fitted.weight))
	gain, spread := c.change-expected, math.Sqrt(c.variance+float64(slope*slope*usualVariance))
	side := Side{Change: c.change, Gain: gain, Margin: float64(j.intervalBound.at(c.blocks) * spread)}
	return side, gain > float64(j.gainBound.at(c.blocks)*spread)
}

func (j *judge) changeIsClear(r *row, other int) bool {
	c := &r.cells[other]
	return r.judged(other) && math.Abs(c.change) > float64(j.changeBound.at(c.blocks)*math.Sqrt(c.variance))
}

// line holds the weighted sums for a least-squares line.
type line struct{ weight, x, y, xx, xy float64 }

func (l *line) add(x, y, weight float64) {
	l.weight += weight
	l.x += float64(weight * x)
	l.y += float64(weight * y)
	l.xx += float64(weight * x * x)
	l.xy += float64(weight * x * y)
}

// slope stays near a prior, give or take 1, until the points say otherwise. A point's variance is noise over its weight.
func (l *line) slope(prior, noise float64) float64 {
	if l.weight < 0.1 {
		return prior
	}
	xx, xy := l.xx-float64(l.x*l.x)/l.weight, l.xy-float64(l.x*l.y)/l.weight
	return (xy + float64(prior*noise)) / (max(0, xx) + noise)
}

// bound remembers Student's critical values for one risk, which are slow to work out.
type bound struct {
	risk     float64
	byBlocks map[int]float64
}

func (b *bound) at(blocks int) float64 {
	value, known := b.byBlocks[blocks]
	if !known {
		if b.byBlocks == nil {
			b.byBlocks = map[int]float64{}
		}
		value = stats.CriticalValue(b.risk, blocks)
		b.byBlocks[blocks] = value
	}
	return value
}
