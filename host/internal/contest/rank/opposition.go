package rank

import (
	"math"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
)

// opposition says what a bot should score against any other in a game of two seats, from the pairs that did meet.
//
// A score is the worth of a win times the points won, and a rest. The points follow from the strengths. The rest
// is what the one bot scores beyond that against anybody, plus what the other concedes. In a game of wins and losses there is none.
type opposition struct {
	*model
	win                       float64
	matches, scores, concedes []float64 // by bot
}

func (m *model) opposition(win float64) *opposition {
	o := &opposition{model: m, win: win, matches: make([]float64, m.bots), scores: make([]float64, m.bots), concedes: make([]float64, m.bots)}
	o.splitRest()
	return o
}

// worthOfWin returns how much more a bot scores by winning than by losing, and whether that explains nearly all leads.
func (c *CrossTable) worthOfWin() (win float64, explains bool) {
	var product, wins, scores float64
	for _, p := range c.pairs {
		inWins, inScore, matches := float64(p.Wins-p.Losses), p.Total-p.OpponentTotal, float64(p.Matches())
		product, wins, scores = product+inWins*inScore/matches, wins+inWins*inWins/matches, scores+inScore*inScore/matches
	}
	if wins == 0 {
		return 0, scores == 0
	}
	return product / wins, product/wins*product > 0.9*scores
}

// bothWays calls visit with each bot's side of each pair.
func bothWays(pairs []results.Pair, visit func(p results.Pair)) {
	for _, p := range pairs {
		visit(p)
		visit(p.Reversed())
	}
}

// rest returns the part of a bot's total against an opponent that nothing explains yet.
func (o *opposition) rest(p results.Pair) float64 {
	return p.Total - float64(o.win*points(p)) - float64(float64(p.Matches())*(o.scores[p.Bot]+o.concedes[p.Opponent]))
}

// splitRest fits the two parts of the rest in turn. What a bot concedes is pulled towards nothing by one more meeting, so that two are enough.
func (o *opposition) splitRest() {
	const passes, meeting = 3, 2
	rests, matches := make([]float64, o.bots), o.matches
	bothWays(o.pairs, func(p results.Pair) { matches[p.Bot] += float64(p.Matches()) })
	for pass := range 2*passes + 1 {
		clear(rests)
		if pass%2 == 0 {
			bothWays(o.pairs, func(p results.Pair) { rests[p.Bot] += o.rest(p) })
			for bot, rest := range rests {
				o.scores[bot] += rest / max(1, matches[bot])
			}
			continue
		}
		bothWays(o.pairs, func(p results.Pair) { rests[p.Opponent] += o.rest(p) })
		for bot, rest := range rests {
			o.concedes[bot] += (rest - float64(meeting*o.concedes[bot])) / (matches[bot] + meeting)
		}
	}
}

// estimate is a bot's mean against the whole field, and the margin of its 95% interval.
type estimate struct {
	mean, margin float64
	hasMargin    bool
}

// estimates judges each bot's margin by how far its blocks fell from what was expected of them.
func (o *opposition) estimates() []estimate {
	all, others := make([]estimate, o.bots), float64(o.bots-1)
	leverage := make([]float64, o.bots) // how much a bot's mean moves with its level
	for bot := range int32(o.bots) {
		var chances, slopes, conceded float64
		for opponent := range int32(o.bots) {
			if chance := o.chance(bot, opponent); opponent != bot {
				chances, slopes, conceded = chances+chance, slopes+float64(chance*(1-chance)), conceded+o.concedes[opponent]
			}
		}
		all[bot].mean = o.scores[bot] + (float64(o.win*chances)+conceded)/others
		leverage[bot] = o.win * slopes / others
	}
	from, surprises, squares := 0, make([]float64, o.bots), make([]float64, o.bots)
	latest, blocks := make([]int, o.bots), make([]int, o.bots)
	for _, to := range o.firstMet {
		bothWays(o.pairs[from:to], func(p results.Pair) {
			surprises[p.Bot] += o.rest(p) / o.matches[p.Bot]
			if latest[p.Bot] != to {
				latest[p.Bot], blocks[p.Bot] = to, blocks[p.Bot]+1
			}
		})
		for bot, surprise := range surprises {
			squares[bot] += float64(surprise * surprise)
		}
		clear(surprises)
		from = to
	}
	for bot, blocks := range blocks {
		if freedom := blocks - o.spent(); freedom > 0 && o.hasInterval(bot) {
			ofRest, ofWins := stats.Bound(freedom+1, 1), o.bound()*leverage[bot]
			variance := o.dispersion / o.information[bot]
			if !o.allMet() {
				variance *= 1 + o.doubt[bot]
			}
			all[bot].margin = math.Sqrt(float64(ofRest*ofRest*o.refitting(blocks)*squares[bot]) + float64(ofWins*ofWins*variance))
			all[bot].hasMargin = true
		}
	}
	return all
}
