package match

import (
	"slices"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/wasm/sandbox"
)

// playSides gives each of a side's seats an instance of its own, with its own limits, and the side their mean score.
func (r *Runner) playSides(lineup []*sandbox.Image, source dice.Source, watch Watch) ([]rank.Outcome, error) {
	r.seated = r.seated[:0]
	for _, side := range r.SideOf {
		r.seated = append(r.seated, lineup[side])
	}
	bySeat, err := r.playSeats(r.seated, source, watch)
	if err != nil {
		return nil, err
	}
	r.bySide = r.bySide[:0]
	for side := range lineup {
		r.bySide = append(r.bySide, rank.OfSide(bySeat, r.Manifest.SeatsOf(side)))
	}
	return r.bySide, nil
}

// BySeat returns how the latest match went for each seat, also where it has sides or has failed.
func (r *Runner) BySeat() []rank.Outcome { return r.outcomes }

// MostFuel returns the most that one of a side's seats used in the latest match. It is that which the limit is for.
func (r *Runner) MostFuel(side int) (fuel int64) {
	for _, s := range r.seats {
		if s.side == side {
			fuel = max(fuel, s.outcome.Fuel)
		}
	}
	return fuel
}

// withPartners returns some seats, and the others of their sides, in order.
func (r *Runner) withPartners(seats []int) (all []int) {
	for _, s := range r.seats {
		if slices.ContainsFunc(seats, func(seat int) bool { return r.seats[seat].side == s.side }) {
			all = append(all, s.index)
		}
	}
	return all
}
