package sandbox

import "time"

// Every clock gains one nanosecond for each unit of fuel since start-up began, plus sleeps.
const (
	clockEpoch = 946_684_800e9 // 2000-01-01; some runtimes take zero for a broken clock
	wallClock  = 0
	lastClock  = 3 // WASI has four
	// longestSleep, in all, leaves the clock room for the most fuel that a match can have.
	longestSleep = 1 << 62

	year = int64(365 * 24 * time.Hour)
	// otherDate is when an other start begins. It differs from the epoch in every unit of time.
	otherDate = 12_345_678_987_654_321
)

// dates has the state of the wall clock, and then that of the other three.
type dates struct {
	Shift [2]int64
	Read  [2]bool
}

func (in *Instance) now(clock uint32) uint64 {
	if in.leapDue {
		in.leap()
	}
	clock = min(clock, 1)
	in.dates.Read[clock] = true
	return uint64(clockEpoch + in.dates.Shift[clock] + in.clock + in.spent())
}

// leap gives a match a date of its own, so that a seed taken from the clock varies. But a bot
// may be timing its first move from a reading in start-up, so a clock that it read there barely moves.
func (in *Instance) leap() {
	in.leapDue = false
	chance := in.sideStream(forClocks)
	for clock, read := range in.dates.Read {
		draw := int64(chance.Uint64() >> 1)
		if read && (clock != wallClock || !in.module.spec.Referee) {
			in.dates.Shift[clock] += draw % int64(time.Millisecond)
		} else {
			in.dates.Shift[clock] = year + draw%(30*year) - in.startState.clock // seconds still fit in 31 bits
		}
	}
}

func (in *Instance) clockResolution(stack []uint64) errno {
	return in.answerForClock(stack[0], stack[1], 1)
}

func (in *Instance) clockTime(stack []uint64) errno {
	return in.answerForClock(stack[0], stack[2], in.now(uint32(stack[0])))
}

func (in *Instance) answerForClock(clock, address, answer uint64) errno {
	if uint32(clock) > lastClock {
		return errnoInvalid
	}
	le.PutUint64(in.bytes(uint32(address), 8), answer)
	return errnoSuccess
}

const subscriptionSize, eventSize = 48, 32

const eventClock, eventRead = 0, 1

// poll is poll_oneoff. It moves the clock on to the first timeout, and returns at once.
func (in *Instance) poll(stack []uint64) errno {
	count := uint64(uint32(stack[2]))
	subscriptions, events := in.bytes(uint32(stack[0]), count*subscriptionSize), in.bytes(uint32(stack[1]), count*eventSize)
	eventCount := in.bytes(uint32(stack[3]), 4)
	if count == 0 {
		return errnoInvalid
	}
	in.pay(int64(count) * in.prices().PerItem)

	sleep := ^uint64(0)
	for s := subscriptions; len(s) > 0; s = s[subscriptionSize:] {
		wait, _ := in.waitFor(s)
		sleep = min(sleep, wait)
	}

	var happened uint32
	for s := subscriptions; len(s) > 0; s = s[subscriptionSize:] {
		if wait, result := in.waitFor(s); wait == sleep {
			var event [eventSize]byte
			copy(event[:8], s) // the bot's own tag
			event[8], event[10] = byte(result), s[8]
			if d, n := in.file(uint64(le.Uint32(s[16:]))); s[8] == eventRead && d != nil && result == errnoSuccess {
				le.PutUint64(event[16:], uint64(max(0, int64(len(n.data))-d.Position)))
			}
			events = events[copy(events, event[:]):]
			happened++
		}
	}
	le.PutUint32(eventCount, happened)
	in.clock += int64(min(sleep, uint64(max(0, longestSleep-in.clock))))
	return errnoSuccess
}

// waitFor returns the nanoseconds until a subscription's event. Any but a clock's
// comes at once: files and a program's streams are always ready, and the rest fail.
func (in *Instance) waitFor(subscription []byte) (wait uint64, result errno) {
	const flagAbsolute = 1
	subject := le.Uint32(subscription[16:]) // a descriptor, or a clock
	if subscription[8] != eventClock {
		if d, _ := in.file(uint64(subject)); d != nil && !in.module.spec.Format1 || in.program != nil && subject <= stderr {
			return 0, errnoSuccess
		}
		return 0, errnoBadFile
	}
	wait = le.Uint64(subscription[24:])
	if subscription[40]&flagAbsolute != 0 {
		wait -= min(wait, in.now(subject))
	}
	return wait, errnoSuccess
}
