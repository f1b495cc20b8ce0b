package live

import (
	"slices"
	"time"

	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/play"
	"ludus/host/internal/wasm/pack"
)

// Pace is what has been measured of one bot's time, whatever its name.
type Pace struct {
	Language pack.Language `json:"language,omitempty"`
	Seats    int64         `json:"seats"`
	// Thought is the time in its moves, and Shared its share of what else its matches took.
	Thought time.Duration `json:"thought_ns"`
	Shared  time.Duration `json:"shared_ns"`
	// Wasted is the time of its matches that were given up. It doubles with each, so a bot cannot waste much.
	Wasted time.Duration `json:"wasted_ns,omitempty"`
	Slow   bool          `json:"slow,omitempty"`
}

// PerSeat returns what one more seat of the bot's adds to a contest. Until it has finished a match, that is only the least that it adds.
func (p Pace) PerSeat() (_ time.Duration, measured bool) {
	if p.Seats == 0 {
		return p.Wasted, false
	}
	return (p.Thought + p.Shared) / time.Duration(p.Seats), true
}

const (
	// grace is what a bot may think beyond its allowance, so that a hiccup of the machine does not make it slow.
	grace = time.Second
	// A bot is never slow if it takes at most peerFactor times as long as the median bot. So where all think long, none is set apart.
	peerFactor = 8
	// mostWasted keeps the doubling from overflowing.
	mostWasted = 1000 * time.Hour
)

func (g *Ladder) pace(identity string) *Pace {
	if g.paces[identity] == nil {
		g.paces[identity] = new(Pace)
	}
	return g.paces[identity]
}

func (g *Ladder) measure(t *Turn, f schedule.Fixture, played play.Played) {
	shared := played.Took
	for _, thought := range played.Thought {
		shared -= thought
	}
	for seat, bot := range f.Lineup {
		identity, thought := t.Bots[bot].Identity(), played.Thought[seat]
		p := g.pace(identity)
		if g.remeasured[identity] = true; !played.GivenUp {
			p.Seats, p.Thought, p.Shared = p.Seats+1, p.Thought+thought, p.Shared+shared/time.Duration(len(f.Lineup))
		} else if thought > t.Patience {
			p.Wasted = min(2*p.Wasted+thought, mostWasted)
		}
	}
}

// judgePaces sets the allowance for a seat, and says who is slow by it. It reports whether that has changed for any bot.
func (g *Ladder) judgePaces() (changed bool) {
	if len(g.entered) == 0 {
		return false
	}
	var times []time.Duration
	for _, bot := range g.entered {
		p := g.pace(bot.Identity())
		if p.Seats == 0 {
			times = append(times, p.Wasted) // which is the least that it takes
		} else {
			times = append(times, p.Thought/time.Duration(p.Seats))
		}
	}
	slices.Sort(times)
	g.allowance = max(g.LiveTime/time.Duration(g.seatsEach), peerFactor*times[(len(times)-1)/2])

	for _, bot := range g.entered {
		p := g.pace(bot.Identity())
		used, allowed := float64(p.Thought+p.Wasted), float64(p.Seats)*float64(g.allowance)
		// A slow bot must get down to half of its allowance, so that a bot near the line does not cross it again and again.
		if slow := used > allowed+float64(grace) || p.Slow && used >= allowed/2; slow != p.Slow {
			p.Slow, changed, g.remeasured[bot.Identity()] = slow, true, true
		}
	}
	return changed
}

// isCleared reports whether a slow bot's finished matches were quick, as after a hiccup of the machine. More of them will bring it back to the field.
func (g *Ladder) isCleared(p *Pace) bool {
	return p.Thought/time.Duration(max(1, p.Seats)) < g.allowance/2
}
