package schedule

import (
	"cmp"
	"slices"

	"ludus/host/internal/game/dice"
)

// Swiss pairs each round by the results so far, so that bots meet others of their own strength.
type Swiss struct {
	lot  []int // an order of the bots, which settles equal strengths
	met  map[[2]int]int
	byes []int // by bot
}

// NewSwiss returns a field that has yet to play.
func NewSwiss(seed, game string, bots int) *Swiss {
	return &Swiss{lot: Lot(seed, game, bots), met: map[[2]int]int{}, byes: make([]int, bots)}
}

// Lot returns so many bots in an order that follows from the seed, and not from their names.
func Lot(seed, game string, bots int) []int {
	order := make([]int, bots)
	dice.Source{Seed: seed, Game: game, Scope: dice.Block}.Stream("lot", 0).Permute(order)
	return order
}

// Round returns the next round's meetings. From the strongest down, each bot takes the strongest that is
// free among those it has met least. In an odd field, the weakest of those with the fewest byes sits out.
func (s *Swiss) Round(strengths []float64) (meetings [][2]int) {
	free := slices.Clone(s.lot)
	slices.SortStableFunc(free, func(a, b int) int { return cmp.Compare(strengths[b], strengths[a]) })
	if len(free)%2 == 1 {
		out := len(free) - 1
		for fewest := slices.Min(s.byes); s.byes[free[out]] > fewest; {
			out--
		}
		s.byes[free[out]]++
		free = slices.Delete(free, out, out+1)
	}
	for len(free) > 0 {
		bot, pick := free[0], 1
		for i := 2; i < len(free) && s.times(bot, free[pick]) > 0; i++ {
			if s.times(bot, free[i]) < s.times(bot, free[pick]) {
				pick = i
			}
		}
		meetings = append(meetings, [2]int{bot, free[pick]})
		s.avoidRematch(meetings)
		free = slices.Delete(free, pick, pick+1)[1:]
	}
	for _, m := range meetings {
		s.met[[2]int{min(m[0], m[1]), max(m[0], m[1])}]++
	}
	return meetings
}

func (s *Swiss) times(a, b int) int { return s.met[[2]int{min(a, b), max(a, b)}] }

// avoidRematch exchanges opponents between the last meeting and the nearest one with which that makes fewer rematches.
func (s *Swiss) avoidRematch(meetings [][2]int) {
	last := &meetings[len(meetings)-1]
	for i := len(meetings) - 2; i >= 0 && s.times(last[0], last[1]) > 0; i-- {
		other := &meetings[i]
		for side := range 2 {
			if s.times(other[0], last[side])+s.times(other[1], last[1-side]) < s.times(other[0], other[1])+s.times(last[0], last[1]) {
				other[1], last[side] = last[side], other[1]
			}
		}
	}
}
