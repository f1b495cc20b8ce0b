// A Water Balloon Wars bot. The last player to hit gains when the balloon
// bursts, and somebody nearby loses: so spike it, or else get away.
package main

import (
	"math"

	wb "ludus/abi/sdk/go/waterballoon"
)

func init() { wb.Play(&bot{}) }

// Fields added here are kept from move to move.
type bot struct{}

func (b *bot) Stats(wb.Setup) wb.Stats {
	return wb.Stats{Speed: 4, Strength: 1, Luck: 5}
}

func (b *bot) Act(state *wb.State) wb.Action {
	me, balloon := state.Me(), state.Balloon
	switch {
	case balloon.Height > wb.ReachHeight:
		return state.MoveTowards(balloon.X, balloon.Y)
	case state.InReach():
		return wb.Hit(0, 0, -me.Stats.Strength)
	default:
		return wb.Move(-math.Copysign(me.Stats.Speed, balloon.X-me.X), 0)
	}
}

// main never runs, but Go requires it.
func main() {}
