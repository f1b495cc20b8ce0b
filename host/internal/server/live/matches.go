package live

import (
	"iter"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/play/match"
)

// Match is a played match of the board's present Draw.
type Match struct {
	Number, Block int
	Bots          []string        // by seat
	Seats         []match.Outcome // nil if the referee failed
}

func (n numbering) match(r *ring, at position) Match {
	m := Match{Number: n.number(r, at), Block: at.block, Seats: r.slot(at).result.Seats}
	for _, bot := range r.fixture(at).Lineup {
		m.Bots = append(m.Bots, r.bots[bot].Name)
	}
	return m
}

// Draw says who sits where as things stand.
func (b *Board) Draw() Draw { return drawOf(b.rings()) }

// MatchesOf yields a bot's matches so far, in order.
func (b *Board) MatchesOf(bot contest.Bot) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		t, rings := b.tallyOf(bot), numbering(b.rings())
		for number := 0; t != nil && number*t.ring.seats < t.count(); number++ {
			seatings := t.ring.seatings(t.bot, number)[:min(t.ring.seats, t.count()-number*t.ring.seats)]
			for _, seated := range slices.CompactFunc(seatings, func(x, y seating) bool { return x.position == y.position }) {
				if !yield(rings.match(t.ring, seated.position)) {
					return
				}
			}
		}
	}
}

// WholeBlocks yields the matches of the blocks that all of the field has finished, in order. In those, any opponent is as likely as any other.
func (b *Board) WholeBlocks() iter.Seq[Match] {
	return func(yield func(Match) bool) {
		rings := numbering(b.rings())
		for number := 0; b.field != nil && !slices.ContainsFunc(b.field.tallies, func(t *tally) bool { return t.whole.blocks <= number }); number++ {
			for _, at := range b.field.matches(number) {
				if !yield(rings.match(b.field, at)) {
					return
				}
			}
		}
	}
}
