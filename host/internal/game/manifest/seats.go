package manifest

import (
	"fmt"
	"math"
	"slices"

	"ludus/host/internal/text"
)

const maxSeats = 64

// Entries returns how many entries fill a match of so many seats.
func (m *Manifest) Entries(seats int) int {
	if m.Sides != nil {
		return len(m.Sides)
	}
	return seats
}

// SeatsOf returns the seats that one of a match's entries fills.
func (m *Manifest) SeatsOf(entry int) []int {
	if m.Sides != nil {
		return m.Sides[entry]
	}
	return []int{entry}
}

// BySeat returns, for each seat of a match, the index of the entry that fills it.
func (m *Manifest) BySeat(entries int) (entryOf []int) {
	for entry := range entries {
		for _, seat := range m.SeatsOf(entry) {
			entryOf = append(entryOf, make([]int, max(0, seat+1-len(entryOf)))...)
			entryOf[seat] = entry
		}
	}
	return entryOf
}

func (m *Manifest) readSeats(top entry) error {
	seats := top.Child("seats")
	least, most, ok := pair(seats)
	if count, single := seats.Data.(int64); single {
		least, most, ok = float64(count), float64(count), true
	}
	if !ok || least < 1 || most > maxSeats || least != math.Trunc(least) || most != math.Trunc(most) {
		return seats.MustBe(fmt.Sprintf("a whole number from 1 to %d, or a range such as [2, 6]", maxSeats))
	}
	m.MinSeats, m.MaxSeats = int(least), int(most)
	return nil
}

func (m *Manifest) readSides(top entry) error {
	const form = "a list of each side's seats, such as [[0, 2], [1, 3]]"
	given := top.Child("sides")
	sides, isList := given.Data.([]any)
	switch {
	case given.Data == nil:
		return nil
	case !isList:
		return given.MustBe(form)
	case m.MinSeats != m.MaxSeats:
		return given.Errorf("needs one number of seats, and not a range")
	}
	taken := make([]bool, m.MaxSeats)
	for _, side := range sides {
		listed, _ := side.([]any)
		var seats []int
		for _, item := range listed {
			switch seat, isWhole := item.(int64); {
			case !isWhole:
				return given.MustBe(form)
			case seat < 0 || seat >= int64(len(taken)):
				return given.Errorf("names seat %d, and the seats count from 0 to %d", seat, len(taken)-1)
			case taken[seat]:
				return given.Errorf("names seat %d twice", seat)
			default:
				taken[seat], seats = true, append(seats, int(seat))
			}
		}
		if m.Sides = append(m.Sides, seats); seats == nil {
			return given.MustBe(form)
		}
	}
	if seat := slices.Index(taken, false); seat >= 0 {
		return given.Errorf("leaves out seat %d; each seat is on one side", seat)
	}
	return nil
}

// Places words the size of a match of so many entries: "4 seats", or "2 sides".
func (m *Manifest) Places(entries int) string {
	if m.Sides != nil {
		return text.Plural(entries, "side", "sides")
	}
	return text.Plural(entries, "seat", "seats")
}
