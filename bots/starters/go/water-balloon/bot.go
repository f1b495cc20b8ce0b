// A Water Balloon Wars bot. The last player to hit gains when the balloon
// bursts, and somebody nearby loses: so hit it, then get away.
package main

import (
	"math"

	wb "ludus/abi/sdk/go/waterballoon"
)

func init() { wb.Play(&bot{}) }

type bot struct {
	hasHit bool // since the balloon was last up high
}

func (b *bot) Stats(wb.Setup) wb.Stats {
	return wb.Stats{Speed: 4, Strength: 2, Luck: 4}
}

func (b *bot) Act(state *wb.State) wb.Action {
	me, balloon := state.Me(), state.Balloon
	switch {
	case balloon.Height > wb.ReachHeight:
		b.hasHit = false
		return state.MoveTowards(balloon.X, balloon.Y)
	case state.InReach() && !b.hasHit:
		b.hasHit = true
		return wb.Hit(math.Copysign(me.Stats.Strength, balloon.X-me.X), 0, 0)
	default:
		return wb.Move(-math.Copysign(me.Stats.Speed, balloon.X-me.X), 0)
	}
}

// main never runs, but Go requires it.
func main() {}
