package live

import (
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/play/match"
)

// tally adds up one bot's matches in a ring. It takes them in their order and stops at the
// first that is missing, so neither a match's length nor its result decides whether it counts.
type tally struct {
	ring *ring
	bot  int
	// whole has the finished blocks. Of the next block's seatings, the first so many have been played.
	whole  sums
	next   []seating
	played int
}

type sums struct {
	blocks, held, failed int
	all                  match.Outcome
	seatTotals           []float64
	seatsHeld            []int
	firstFaults          [3]*position // out of fuel, trap, illegal
	byBlock, byMatch     stats.Running
}

func newTally(r *ring, bot int) *tally {
	return &tally{ring: r, bot: bot, whole: sums{seatTotals: make([]float64, r.seats), seatsHeld: make([]int, r.seats)}}
}

func (t *tally) entry() contest.Bot { return t.ring.bots[t.bot] }

// count returns how many of the bot's seats have been played.
func (t *tally) count() int { return t.whole.blocks*t.ring.seats + t.played }

// advance takes in what has been played.
func (t *tally) advance(known *memory) {
	for r := t.ring; t.whole.blocks < r.most; {
		if t.next == nil {
			t.next = r.seatings(t.bot, t.whole.blocks)
		}
		for ; t.played < len(t.next); t.played++ {
			at := t.next[t.played].position
			s := r.slot(at)
			if known.resultOf(s) == nil {
				return
			}
			if !s.counted {
				if s.counted, r.counted = true, r.counted+1; s.result.Seats == nil {
					r.failed = append(r.failed, at)
				}
			}
		}
		before := t.whole
		t.whole.add(r, t.next)
		if held := t.whole.held - before.held; held > 0 {
			t.whole.byBlock.Add((t.whole.all.Score - before.all.Score) / float64(held))
		}
		t.whole.blocks++
		t.next, t.played = nil, 0
	}
}

func (s *sums) add(r *ring, played []seating) {
	for _, seated := range played {
		outcomes := r.slot(seated.position).result.Seats
		if outcomes == nil {
			s.failed++
			continue
		}
		o := outcomes[seated.seat]
		s.held++
		s.all.Add(o)
		s.seatTotals[seated.seat] += o.Score
		s.seatsHeld[seated.seat]++
		s.byMatch.Add(o.Score)
		for kind, count := range [...]int64{o.Faults.Fuel, o.Faults.Trap, o.Faults.Illegal} {
			if count > 0 && s.firstFaults[kind] == nil {
				s.firstFaults[kind] = new(seated.position)
			}
		}
	}
}

// standing returns the bot's figures, without a rank. number gives a match's number in the standings.
func (t *tally) standing(number func(*ring, position) int) results.Standing {
	// Matches of one block share opponents, and may share dice, so the sample is of whole blocks. But where
	// everyone sits in every match, the matches are independent, and give an interval much sooner.
	const fewestBlocks, steadyBlocks = 2, 5
	r, s := t.ring, t.whole
	byMatch := len(r.bots) == r.seats && !r.sharedDice && s.blocks < steadyBlocks
	if byMatch || s.blocks < fewestBlocks {
		s.seatTotals, s.seatsHeld = slices.Clone(s.seatTotals), slices.Clone(s.seatsHeld)
		s.add(r, t.next[:t.played])
	}
	bot := t.entry()
	row := results.Standing{
		Bot: bot.Name, SHA256: bot.SHA256, Params: bot.Params, Matches: s.held, Failed: s.failed,
		Total: s.all.Score, Mean: s.all.Score / float64(max(1, s.held)), Faults: s.all.Faults,
		Moves: s.all.Moves, Fuel: results.Fuel{Mean: float64(s.all.Fuel) / float64(max(1, s.all.Moves)), Max: s.all.MaxFuel},
	}
	sample := s.byBlock
	if byMatch {
		sample = s.byMatch
	}
	// A few equal scores, such as three wins, do not show that the next will be the same.
	if margin, ok := sample.Margin(); ok && (margin > 0 || s.blocks >= firstBlocks) {
		row.CI95 = &[2]float64{row.Mean - margin, row.Mean + margin}
	}
	for seat, total := range s.seatTotals {
		row.SeatMeans = append(row.SeatMeans, total/float64(max(1, s.seatsHeld[seat])))
	}
	for kind, first := range [...]**int{&row.FirstFaults.Fuel, &row.FirstFaults.Trap, &row.FirstFaults.Illegal} {
		if at := s.firstFaults[kind]; at != nil {
			*first = new(number(r, *at))
		}
	}
	return row
}
