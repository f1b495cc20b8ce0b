package live

import (
	"iter"
	"slices"

	"ludus/host/internal/contest/rank"
)

// Match is one of the matches of some standings.
type Match struct {
	Number, Block int
	Bots          []string       // by seat
	Seats         []rank.Outcome // nil if the referee failed without a ruling
}

func (n numbering) match(r *ring, at position) Match {
	m := Match{Number: n.number(r, at), Block: at.block, Seats: r.slot(at).result.Seats}
	for _, bot := range r.fixture(at).Lineup {
		m.Bots = append(m.Bots, r.bots[bot].Name)
	}
	return m
}

// MatchesOf yields the matches that a bot's row is made of, in order. A row that is kept from an earlier draw has none.
func (t *Standings) MatchesOf(bot string) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		s := t.samples[bot]
		for number, left := 0, s.seats; left > 0; number, left = number+1, left-s.ring.seats {
			seatings := s.ring.seatings(s.bot, number)[:min(s.ring.seats, left)]
			for _, seated := range slices.CompactFunc(seatings, func(x, y seating) bool { return x.position == y.position }) {
				if !yield(t.rings.match(s.ring, seated.position)) {
					return
				}
			}
		}
	}
}

// WholeBlocks yields the matches of the blocks that all of the field has finished, in order. In those, any opponent is as likely as any other.
func (t *Standings) WholeBlocks() iter.Seq[Match] {
	return func(yield func(Match) bool) {
		field := t.rings[0]
		for number := range t.whole {
			for _, at := range field.matches(number) {
				if !yield(t.rings.match(field, at)) {
					return
				}
			}
		}
	}
}
