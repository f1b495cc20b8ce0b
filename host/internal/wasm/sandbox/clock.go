package sandbox

// Every clock shows one nanosecond for each unit of fuel since start-up began, plus sleeps.
const (
	clockEpoch = 946_684_800e9 // 2000-01-01; some runtimes take zero for a broken clock
	lastClock  = 3             // WASI has four
	// longestSleep, in all, leaves the clock room for the most fuel that a match can have.
	longestSleep = 1 << 62
)

func (in *Instance) now() uint64 { return uint64(clockEpoch + in.clock + in.spent()) }

func (in *Instance) clockResolution(stack []uint64) errno {
	return in.answerForClock(stack[0], stack[1], 1)
}

func (in *Instance) clockTime(stack []uint64) errno {
	return in.answerForClock(stack[0], stack[2], in.now())
}

func (in *Instance) answerForClock(clock, address, answer uint64) errno {
	if uint32(clock) > lastClock {
		return errnoInvalid
	}
	le.PutUint64(in.bytes(uint32(address), 8), answer)
	return errnoSuccess
}

const subscriptionSize, eventSize = 48, 32

// poll is poll_oneoff. It moves the clock on to the first timeout, and returns at once.
func (in *Instance) poll(stack []uint64) errno {
	count := uint64(uint32(stack[2]))
	subscriptions, events := in.bytes(uint32(stack[0]), count*subscriptionSize), in.bytes(uint32(stack[1]), count*eventSize)
	eventCount := in.bytes(uint32(stack[3]), 4)
	if count == 0 {
		return errnoInvalid
	}
	in.pay(int64(count) * in.prices().PerItem)

	now, sleep := in.now(), ^uint64(0)
	for s := subscriptions; len(s) > 0; s = s[subscriptionSize:] {
		wait, _ := in.waitFor(s, now)
		sleep = min(sleep, wait)
	}
	in.clock += int64(min(sleep, uint64(max(0, longestSleep-in.clock))))

	var happened uint32
	for s := subscriptions; len(s) > 0; s = s[subscriptionSize:] {
		if wait, result := in.waitFor(s, now); wait == sleep {
			var event [eventSize]byte
			copy(event[:8], s) // the bot's own tag
			event[8], event[10] = byte(result), s[8]
			events = events[copy(events, event[:]):]
			happened++
		}
	}
	le.PutUint32(eventCount, happened)
	return errnoSuccess
}

// waitFor returns the nanoseconds until a subscription's event. Any but a clock's
// comes at once: a program's streams are always ready, and the rest fail.
func (in *Instance) waitFor(subscription []byte, now uint64) (wait uint64, result errno) {
	const kindClock, flagAbsolute = 0, 1
	if subscription[8] != kindClock {
		if in.program != nil && le.Uint32(subscription[16:]) <= stderr {
			return 0, errnoSuccess
		}
		return 0, errnoBadFile
	}
	wait = le.Uint64(subscription[24:])
	if subscription[40]&flagAbsolute != 0 {
		wait -= min(wait, now)
	}
	return wait, errnoSuccess
}
