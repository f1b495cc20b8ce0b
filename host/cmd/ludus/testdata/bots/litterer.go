// The litterer makes garbage at every step of a balloon match. Its moves depend
// on map order and on when it was collected, so any difference shows in results.
package main

import (
	"fmt"
	"runtime"

	wb "ludus/abi/sdk/go/waterballoon"
)

func init() { wb.Play(&litterer{kept: map[int32][]byte{}}) }

type litterer struct {
	kept   map[int32][]byte
	memory runtime.MemStats
}

func (*litterer) Stats(wb.Setup) wb.Stats { return wb.Stats{Speed: 4, Strength: 2, Luck: 4} }

func (l *litterer) Act(state *wb.State) wb.Action {
	l.kept[state.Step%50] = fmt.Appendf(make([]byte, 0, 20<<10), "step %d", state.Step)
	if state.Step%100 == 99 {
		runtime.ReadMemStats(&l.memory)
	}
	if state.Step == state.Steps-1 {
		fmt.Println("collections:", l.memory.NumGC)
	}
	if state.InReach() {
		return wb.Hit(0, 0, -1)
	}
	for key := range l.kept {
		return state.MoveTowards(state.Balloon.X+float64(key)/50, state.Balloon.Y+float64(l.memory.NumGC)/10)
	}
	return wb.Wait()
}

func main() {}
