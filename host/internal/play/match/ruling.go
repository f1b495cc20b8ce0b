package match

import (
	"bytes"
	"errors"
	"hash/crc32"
	"slices"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/wasm/sandbox"
)

// A bot is tried alone with this many of its last different replies, and of dice.
const repliesTried, diceTried = 3, 3

// inquiry finds out who is behind a referee's failure, by playing its match again in other ways.
// Stored results depend on each step here, and on their order. docs/referees.md explains them.
type inquiry struct {
	*Runner
	lineup  []*sandbox.Image
	source  dice.Source
	hooks   Watch // those that see every play
	failure *game.Failure

	heard *transcript // of the match as it failed
	err   error       // the machine's trouble, after which nothing more is played
}

// rule gives scores to a match whose referee has just failed. The blamed seats get the worst score, so that nobody gains
// by a failure. The others get theirs from the match without the blamed replies, or the worst too if there is none.
func (r *Runner) rule(lineup []*sandbox.Image, source dice.Source, watch Watch, failure *game.Failure) ([]rank.Outcome, error) {
	q := &inquiry{Runner: r, lineup: lineup, source: source, hooks: Watch{Asked: watch.Asked, Moved: watch.Moved, Thinking: watch.Thinking}, failure: failure}
	outcomes := slices.Clone(r.outcomes)
	q.heard, _ = q.try(lineup, q.hooks, nil)
	ruling := &replay.Ruling{Blamed: r.withPartners(q.blame())}
	if ruling.PlayedAgain = len(ruling.Blamed) > 0 && q.playWithout(ruling.Blamed, watch); q.err != nil {
		return nil, q.err
	} else if !ruling.PlayedAgain {
		copy(r.outcomes, outcomes)
	}
	for seat := range r.outcomes {
		o, isBlamed := &r.outcomes[seat], slices.Contains(ruling.Blamed, seat)
		if o.Failed = true; isBlamed || !ruling.PlayedAgain {
			o.Score = r.WorstScore
		}
		if isBlamed { // a match has at most one crash for each seat
			o.Faults.Fuel, o.Faults.Trap, o.Faults.Referee = 0, 0, 1
		}
	}
	if r.Failure, r.Ruling = failure, ruling; watch.Recording != nil {
		watch.Recording.addRuling(failure, ruling)
	}
	return r.outcomes, nil
}

// blame returns the seats that are behind the failure, which may be none. That the failure follows a reply
// proves nothing, since an opponent may have planted it. So a bot is blamed only if it can cause it alone.
func (q *inquiry) blame() []int {
	last := q.decidingSeat()
	if last >= 0 && q.failsAlone(last) {
		return []int{last}
	}
	var guilty []int
	for seat, image := range q.lineup {
		if first := slices.Index(q.lineup, image); slices.Contains(guilty, first) || first == seat && seat != last && q.failsAlone(seat) {
			guilty = append(guilty, seat)
		}
	}
	if len(guilty) == len(q.lineup) { // the referee fails whoever plays
		return nil
	}
	return guilty
}

// decidingSeat returns the only seat whose last reply the failure needs, or -1. A reply that changed
// what a later seat was told does not count: without it, the match would be another one.
func (q *inquiry) decidingSeat() int {
	deciding := -1
	for seat, moves := range q.heard.moves {
		if moves == 0 {
			continue
		}
		again, failure := q.try(q.lineup, q.hooks, q.standIn(moves, nil, seat))
		if failure == nil && again.digest == q.heard.digest {
			if deciding >= 0 {
				return -1
			}
			deciding = seat
		}
	}
	return deciding
}

// failsAlone reports whether the referee fails in the same way on one bot's replies alone:
// when every seat gives one of its last replies again and again, or when the bot holds every seat.
func (q *inquiry) failsAlone(seat int) bool {
	all := make([]int, len(q.lineup))
	for i := range all {
		all[i] = i
	}
	hooks := q.hooks // the work is this seat's, wherever its bot sits
	if asked := q.hooks.Asked; asked != nil {
		hooks.Asked = func(_ int, message []byte) { asked(q.seats[seat].side, message) }
	}
	if moved := q.hooks.Moved; moved != nil {
		hooks.Moved = func(_ int, fuel int64) bool { return moved(q.seats[seat].side, fuel) }
	}
	defer func(own dice.Source) { q.source = own }(q.source)
	for range diceTried {
		latest := q.heard.replies[seat]
		for _, tried := range slices.Backward(latest) {
			if _, failure := q.try(make([]*sandbox.Image, len(all)), Watch{}, q.standIn(1, append(slices.Clone(latest), tried), all...)); q.isSame(failure) {
				return true
			}
		}
		if _, failure := q.try(slices.Repeat(q.lineup[seat:seat+1], len(all)), hooks, nil); q.isSame(failure) {
			return true
		}
		q.source.Number++
	}
	return false
}

// isSame reports whether a failure has the cause or the place of the one in question. A reason may quote the values of its match.
func (q *inquiry) isSame(other *game.Failure) bool {
	place := func(f *game.Failure) []string { return f.Stack[:min(1, len(f.Stack))] }
	return other != nil && (other.Reason == q.failure.Reason || slices.Equal(place(other), place(q.failure)))
}

// playWithout reports whether the match can be finished without some seats' replies, and leaves that match in the runner and the recording.
// It changes as little as it can: their last replies, and then all. If the referee cannot bear a missing reply, they repeat earlier ones.
func (q *inquiry) playWithout(blamed []int, watch Watch) bool {
	var asFailed Recording
	if watch.Recording != nil {
		asFailed = *watch.Recording
	}
	for _, repeating := range []bool{false, true} {
		for _, fromLast := range []bool{true, false} {
			standIns, again := q.standIn(1, nil, blamed...), q.hooks
			for _, seat := range blamed {
				if fromLast {
					standIns[seat].from = max(1, q.heard.moves[seat])
				}
				if repeating {
					standIns[seat].replies = q.heard.earlierReplies(seat)
				}
			}
			if again.Ended, again.Recording = watch.Ended, watch.Recording; again.Recording != nil {
				again.Recording.reset()
			}
			if _, failure := q.try(q.lineup, again, standIns); failure == nil {
				return true
			}
		}
	}
	if watch.Recording != nil {
		*watch.Recording = asFailed
	}
	return false
}

// standIn answers in a bot's place from one of its moves on.
type standIn struct {
	from int // counts from 1; 0 leaves the bot alone
	// replies has what it says: the last one for the kind of message, or else nothing.
	replies []heardReply
}

type heardReply struct {
	kind  string // of the message
	bytes []byte
	ok    bool
}

// standIn returns a stand-in for some seats, by seat.
func (q *inquiry) standIn(from int, replies []heardReply, seats ...int) []standIn {
	standIns := make([]standIn, len(q.lineup))
	for _, seat := range seats {
		standIns[seat] = standIn{from, replies}
	}
	return standIns
}

// transcript is what was said in a match.
type transcript struct {
	asks    int
	digest  uint32         // of the messages, up to as many as the failed match had
	moves   []int          // by seat
	replies [][]heardReply // by seat: its last few different ones, in order
}

// earlierReplies returns what a seat could repeat: the other seats' replies, and then its own but for the last.
func (t *transcript) earlierReplies(seat int) []heardReply {
	own := t.replies[seat]
	earlier := slices.Concat(slices.Concat(t.replies[:seat]...), slices.Concat(t.replies[seat+1:]...), own[:max(0, len(own)-1)])
	return slices.DeleteFunc(earlier, func(r heardReply) bool { return !r.ok })
}

// try plays the match once more, and returns how the referee failed, if it did.
func (q *inquiry) try(lineup []*sandbox.Image, watch Watch, standIns []standIn) (*transcript, *game.Failure) {
	said := &transcript{moves: make([]int, len(lineup)), replies: make([][]heardReply, len(lineup))}
	if q.err != nil {
		return said, nil
	}
	for i := range q.seats {
		tap := &tappedSeat{seat: &q.seats[i], inquiry: q, said: said}
		if q.match.Seats[i] = tap; standIns != nil {
			tap.standIn = standIns[i]
		}
	}
	_, err := q.playOnce(lineup, q.source, watch)
	for i := range q.seats {
		q.match.Seats[i] = &q.seats[i]
	}
	failure, failed := errors.AsType[*game.Failure](err)
	if !failed {
		q.err = err
	}
	return said, failure
}

// tappedSeat adds a seat's moves to a transcript, and lets a stand-in answer for it.
type tappedSeat struct {
	*seat
	standIn
	inquiry *inquiry
	said    *transcript
}

func (s *tappedSeat) Ask(message []byte) (reply []byte, ok bool) {
	said, kind := s.said, ""
	if of, err := s.runner.Manifest.MessageOf(message); err == nil {
		kind = of.Name
	}
	if said.asks++; s.inquiry.heard == nil || said.asks <= s.inquiry.heard.asks {
		said.digest = crc32.Update(crc32.Update(said.digest, crc32.IEEETable, []byte{byte(s.index)}), crc32.IEEETable, message)
	}
	said.moves[s.index]++
	if s.from == 0 || said.moves[s.index] <= s.from { // the first withheld move is still made, so that a replay shows it
		reply, ok = s.seat.Ask(message)
	}
	if s.from > 0 && said.moves[s.index] >= s.from {
		reply, ok = nil, false
		for _, given := range s.replies {
			if given.kind == kind {
				reply, ok = given.bytes, given.ok
			}
		}
	}
	latest := slices.DeleteFunc(said.replies[s.index], func(r heardReply) bool { return r.kind == kind && r.ok == ok && bytes.Equal(r.bytes, reply) })
	said.replies[s.index] = append(latest[max(0, len(latest)-repliesTried+1):], heardReply{kind, bytes.Clone(reply), ok})
	return reply, ok
}

// Illegal charges no bot for what its stand-in said.
func (s *tappedSeat) Illegal(reason string) {
	if s.from == 0 || s.said.moves[s.index] < s.from {
		s.seat.Illegal(reason)
	}
}
