package gladiators

import (
	abi "ludus/abi/gladiators"
	"ludus/host/internal/game/dice"
)

const (
	towersPerIteration = 3
	towersMoveEvery    = 3 // iterations
)

var towerKinds = [...]struct {
	name          string
	damage, reach int
}{
	abi.Plain:     {"plain", 1, 1},
	abi.Fire:      {"fire", 2, 2},
	abi.Explosive: {"explosive", 4, 2},
}

var gates = only(entrance).with(exit)

type tower struct {
	cell int
	kind abi.Tower
}

// field is the towers. It always has a route from the entrance to the exit.
type field struct {
	towers []tower // in order of building
	free   cellSet
	damage [abi.Side][abi.Side]uint8
}

func (f *field) reset() {
	*f = field{towers: f.towers[:0], free: wholeField}
}

// build adds an iteration's towers, and returns how many found a place.
func (f *field) build(stream *dice.Stream) int {
	var sites [abi.Cells]int
	for built := range towersPerIteration {
		candidates := sites[:0]
		for cell := range abi.Cells {
			if f.free.minus(gates).has(cell) {
				candidates = append(candidates, cell)
			}
		}
		cell, found := drawSite(stream, candidates, f.free, only(entrance))
		if !found {
			return built
		}
		t := tower{cell, abi.Plain + abi.Tower(stream.IntN(int(abi.Explosive)))}
		f.towers = append(f.towers, t)
		f.free = f.free.without(cell)
		f.cover(t, +1)
	}
	return towersPerIteration
}

// move shifts each tower in turn by one cell, if it can. No tower steps onto
// an occupied cell, or cuts off the entrance or a standing gladiator.
func (f *field) move(stream *dice.Stream, occupied, upright cellSet) {
	var sites [4]int
	for i := range f.towers {
		t := &f.towers[i]
		open := f.free.minus(gates).minus(occupied)
		candidates := sites[:0]
		for direction := abi.Up; direction <= abi.Left; direction++ {
			if cell, onField := neighbour(t.cell, direction); onField && open.has(cell) {
				candidates = append(candidates, cell)
			}
		}
		vacated := f.free.with(t.cell)
		if cell, found := drawSite(stream, candidates, vacated, upright.with(entrance)); found {
			f.cover(*t, -1)
			t.cell, f.free = cell, vacated.without(cell)
			f.cover(*t, +1)
		}
	}
}

// drawSite draws evenly among the candidates on which a tower would leave
// every start a route. It overwrites candidates.
func drawSite(stream *dice.Stream, candidates []int, free, starts cellSet) (cell int, found bool) {
	for left := len(candidates); left > 0; left-- {
		i := stream.IntN(left)
		if cell := candidates[i]; free.without(cell).leadsToExit(starts) {
			return cell, true
		}
		candidates[i] = candidates[left-1]
	}
	return 0, false
}

// cover adds a tower's damage to the cells in its range, or takes it away.
func (f *field) cover(t tower, sign int) {
	kind := &towerKinds[t.kind]
	towerX, towerY := coordinates(t.cell)
	for y := max(towerY-kind.reach, 0); y <= min(towerY+kind.reach, abi.Side-1); y++ {
		for x := max(towerX-kind.reach, 0); x <= min(towerX+kind.reach, abi.Side-1); x++ {
			f.damage[y][x] += uint8(sign * kind.damage)
		}
	}
}

func (f *field) damageAt(cell int) int {
	x, y := coordinates(cell)
	return int(f.damage[y][x])
}

// describe puts the grid into a message.
func (f *field) describe(message *abi.Message) {
	message.Damage = f.damage
	clear(message.Towers[:])
	for _, t := range f.towers {
		x, y := coordinates(t.cell)
		message.Towers[y][x] = t.kind
	}
}
