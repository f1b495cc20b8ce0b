package live

import (
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/rank"
)

// record is the matches that count for one bot in a ring. It takes them in their order and stops at the
// first that has not been played, so neither a match's length nor its result decides whether it counts.
type record struct {
	ring *ring
	bot  int
	// whole has the finished blocks. Of the next block's seatings, the first so many have been played.
	whole  *rank.Tally
	next   []seating
	played int
}

func (c *record) entry() contest.Bot { return c.ring.bots[c.bot] }

// count returns how many of the bot's seats have been played.
func (c *record) count() int { return c.whole.Blocks()*c.ring.seats + c.played }

// advance takes in what has been played.
func (c *record) advance(known *resultSet) {
	for r := c.ring; c.whole.Blocks() < r.most; {
		if c.next == nil {
			c.next = r.seatings(c.bot, c.whole.Blocks())
		}
		for ; c.played < len(c.next); c.played++ {
			at := c.next[c.played].position
			s := r.slot(at)
			if known.resultOf(s) == nil {
				return
			}
			if !s.counted {
				if s.counted, r.counted = true, r.counted+1; s.result.failed() {
					r.failed = append(r.failed, at)
				}
			}
		}
		c.addPlayed(c.whole)
		c.whole.EndBlock()
		c.next, c.played = nil, 0
	}
}

// addPlayed adds the seats that have been played of the next block. The tally knows a match by its index in the ring.
func (c *record) addPlayed(to *rank.Tally) {
	for _, seated := range c.next[:c.played] {
		if outcomes := c.ring.slot(seated.position).result.Seats; outcomes == nil {
			to.LeaveOut(seated.seat)
		} else {
			to.Add(c.ring.indexOf(seated.position), seated.seat, &outcomes[seated.seat])
			c.ring.ranker.AddCase(to, seated.block, c.ring.indexOf(seated.position), outcomes[seated.seat].Score)
		}
	}
}

// shown returns the tally that the standings show. It leaves out an unfinished block, in which
// some seats would count more often than others, except while there is little else to show.
func (c *record) shown() *rank.Tally {
	const fewestBlocks = 2
	if c.whole.Blocks() >= fewestBlocks && !c.ring.ranker.MatchByMatch(c.whole) {
		return c.whole
	}
	partial := c.whole.Clone()
	c.addPlayed(partial)
	return partial
}
