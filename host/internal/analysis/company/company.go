// Package company finds who helps whom: how each bot's score changes with each other bot
// at the table, and which pairs gain from each other beyond chance. A Tally gathers
// matches and gives Findings; Tallies feeds one for each game of a running contest.
//
// Findings must be the same on every machine, so each product is converted before it is added.
package company

import (
	"cmp"
	"slices"
)

// Bounds that hold however large a contest is.
const (
	// MaxSeats is how many scores a tally takes. Later blocks are left out.
	MaxSeats   = 1 << 22
	maxEffects = 40_000 // in a game's findings: all those of 200 bots
	maxPairs   = 100
)

// Findings is who helps whom in one game.
type Findings struct {
	Game string `json:"game"`
	// AlwaysTogether says that every bot sits in every match, which leaves nothing to compare.
	AlwaysTogether bool `json:"always_together"`
	Matches        int  `json:"matches"` // that were looked at
	// Possible counts the pairs of bots, Judged those that met often enough to be tested, and Found those that passed.
	Possible int `json:"possible_pairs"`
	Judged   int `json:"judged_pairs"`
	Found    int `json:"found_pairs"`
	// Pairs are the first of those found, from the largest Gain down.
	Pairs []Pair `json:"pairs"`
	// Bots run from the highest mean down. Unless Complete, each keeps only its largest rises and falls.
	Bots     []Bot `json:"bots"`
	Complete bool  `json:"complete"`
}

// Bot is how one bot does in each company.
type Bot struct {
	Bot     string   `json:"bot"`
	Mean    float64  `json:"mean"`
	Effects []Effect `json:"effects"` // from the largest rise down
}

// Effect is what another bot's presence does to a bot's score.
type Effect struct {
	With    string `json:"with"`
	Matches int    `json:"matches"` // that both sat in
	// Change is the bot's mean score with the other, less its mean without, seat for seat.
	Change float64 `json:"change"`
	// Clear says that the change is beyond chance, allowing for the number of effects.
	Clear bool `json:"clear"`
}

// Pair is two bots that each gain from the other, beyond chance and beyond what the other brings to any table.
type Pair struct {
	Bots    [2]Side `json:"bots"`
	Matches int     `json:"matches"` // that both sat in
}

// Side is what one bot of a pair gets from the other.
type Side struct {
	Bot    string  `json:"bot"`
	Change float64 `json:"change"`
	// Gain is the change, less what the other's company would bring anyway. Margin is half of its 95% interval.
	Gain   float64 `json:"gain"`
	Margin float64 `json:"margin"`
}

// Gain is the mutual gain: the smaller of the two.
func (p Pair) Gain() float64 { return min(p.Bots[0].Gain, p.Bots[1].Gain) }

// Findings analyses the matches so far.
func (t *Record) Findings() *Findings {
	count := len(t.names)
	f := &Findings{
		Game: t.game, AlwaysTogether: count <= t.seats, Matches: len(t.lineups) / t.seats, Possible: count * (count - 1) / 2,
		Pairs: []Pair{}, Bots: []Bot{}, Complete: count*count <= maxEffects,
	}
	if f.Matches == 0 {
		return f
	}
	r := &row{Record: t, cells: make([]cell, count)}
	judge := newJudge(r, f.Possible)
	// gains holds a bot's clear gains from later bots, until their turn comes.
	gains := map[[2]int]Side{}
	for bot, name := range t.names {
		r.measure(bot)
		r.measureSpread()
		judge.fit(r)
		for _, other := range r.met {
			if !r.judged(other) {
				continue
			} else if other < bot {
				f.Judged++
			}
			side, isClear := judge.gain(r, other)
			if side.Bot = name; isClear && other > bot {
				gains[[2]int{bot, other}] = side
			} else if first, mutual := gains[[2]int{other, bot}]; isClear && mutual {
				f.Pairs = append(f.Pairs, Pair{Bots: [2]Side{first, side}, Matches: r.cells[other].matches})
			}
		}
		f.Bots = append(f.Bots, Bot{Bot: name, Mean: r.mean, Effects: effects(r, judge, f.Complete)})
	}
	slices.SortStableFunc(f.Bots, func(a, b Bot) int { return cmp.Compare(b.Mean, a.Mean) })
	slices.SortStableFunc(f.Pairs, func(a, b Pair) int { return cmp.Compare(b.Gain(), a.Gain()) })
	f.Found, f.Pairs = len(f.Pairs), slices.Clone(f.Pairs[:min(len(f.Pairs), maxPairs)])
	return f
}

func effects(r *row, j *judge, complete bool) []Effect {
	all := []Effect{}
	for _, other := range r.met {
		// Among many, the extremes of those that seldom met would be mere luck.
		if c := &r.cells[other]; complete || r.judged(other) {
			all = append(all, Effect{With: r.names[other], Matches: c.matches, Change: c.change, Clear: j.changeIsClear(r, other)})
		}
	}
	slices.SortFunc(all, func(a, b Effect) int { return cmp.Or(cmp.Compare(b.Change, a.Change), cmp.Compare(a.With, b.With)) })
	if each := maxEffects / len(r.names) / 2; !complete && len(all) > 2*each {
		return slices.Concat(all[:each], all[len(all)-each:])
	}
	return all
}
