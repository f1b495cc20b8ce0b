package sandbox

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox/memory"
)

// usage is an amount of what a process can run out of.
type usage struct {
	bytes     int64 // of RAM, apart from what the system can read again from a file
	addresses int64
	mappings  int64
	files     int64
}

func (u usage) plus(v usage) usage {
	return usage{u.bytes + v.bytes, u.addresses + v.addresses, u.mappings + v.mappings, u.files + v.files}
}

func (u usage) times(n int64) usage {
	return usage{u.bytes * n, u.addresses * n, u.mappings * n, u.files * n}
}

func usageOf(image *memory.Image) usage {
	size := int64(image.Used())
	if image.InFile() {
		return usage{addresses: size, mappings: 1}
	}
	return usage{bytes: size, addresses: size}
}

// budget keeps the process within the machine, by evicting idle instances.
// Nothing that it does can change a result: an instance is always made again.
type budget struct {
	// age goes up whenever an instance is made or grows. It tells recent instances from old ones.
	age atomic.Uint64

	mu        sync.Mutex
	machine   machine
	fixed     usage // code and images, which stay until they are closed
	seats     usage // instances
	sheddable int64 // the bytes of those that are written pages
	matches   int64 // the bytes of every pool's largest match
	instances []*Instance
}

// process is the one budget.
var process budget

func (b *budget) lock() {
	b.mu.Lock()
	if b.machine == (machine{}) {
		b.machine = thisMachine()
	}
}

// hold counts code or an image. It does so even if it fails.
func (b *budget) hold(u usage) error {
	b.lock()
	defer b.mu.Unlock()
	b.fixed = b.fixed.plus(u)
	b.trim()
	if short := b.machine.shortOf(b.fixed); short != "" {
		return fmt.Errorf("does not fit beside the bots that are loaded: together they need %s", short)
	}
	return nil
}

func (b *budget) letGo(u usage) {
	b.lock()
	defer b.mu.Unlock()
	b.fixed = b.fixed.plus(u.times(-1))
}

func (b *budget) hasFileToSpare() bool {
	b.lock()
	defer b.mu.Unlock()
	return b.fixed.files < b.machine.files/2
}

// add counts a new instance, which is not idle.
func (b *budget) add(in *Instance) {
	b.lock()
	defer b.mu.Unlock()
	in.place = len(b.instances)
	b.instances = append(b.instances, in)
	in.module.instances = append(in.module.instances, in)
	b.recount(in)
	b.trim()
}

// grow counts what an instance has grown by, and what a pool's largest match has.
func (b *budget) grow(in *Instance, match int64) {
	b.lock()
	defer b.mu.Unlock()
	b.matches += match
	b.recount(in)
	b.trim()
}

func (b *budget) forgetMatch(bytes int64) {
	b.lock()
	defer b.mu.Unlock()
	b.matches -= bytes
	b.trim()
}

func (b *budget) recount(in *Instance) {
	now := in.module.seatUsage(in.footprint())
	b.seats = b.seats.plus(now).plus(in.counted.times(-1))
	var sheddable int64
	if in.memory != nil {
		sheddable = int64(in.memory.Sheddable())
	}
	b.sheddable += sheddable - in.sheddable
	in.counted, in.sheddable = now, sheddable
	b.age.Add(1)
}

// close takes an instance that is not idle out of the budget, and closes it.
func (b *budget) close(in *Instance) {
	b.lock()
	defer b.mu.Unlock()
	b.remove(in)
}

func (b *budget) closeInstances(m *Image) {
	b.lock()
	defer b.mu.Unlock()
	for _, in := range slices.Clone(m.instances) {
		if in.claim() {
			b.remove(in)
		}
	}
}

func (b *budget) remove(in *Instance) {
	last := len(b.instances) - 1
	b.instances[in.place], b.instances[last].place = b.instances[last], in.place
	b.instances = slices.Delete(b.instances, last, last+1)
	in.module.instances = slices.DeleteFunc(in.module.instances, func(other *Instance) bool { return other == in })
	b.seats = b.seats.plus(in.counted.times(-1))
	b.sheddable -= in.sheddable
	in.close()
}

// over says whether the process would hold too much RAM with more, and whether too much of anything else.
// It leaves a quarter or more of the machine to the rest of the program.
func (b *budget) over(more usage) (inBytes, inSpace bool) {
	seats := b.seats.plus(more)
	all := seats.plus(b.fixed)
	// One match's bots are extra, whatever their size: most of them play in the next.
	return seats.bytes > b.machine.idleBytes+b.matches || all.bytes > b.machine.bytes/4*3,
		all.mappings > b.machine.mappings/4*3 || all.addresses > b.machine.reservable/2
}

func (b *budget) trim() {
	for {
		inBytes, inSpace := b.over(usage{})
		if !inBytes && !inSpace {
			return
		}
		// Written pages are cheaper to get back than a whole instance, so they go first while they are the bulk.
		if !inSpace && b.sheddable > b.seats.bytes/2 && b.shed() {
			continue
		}
		in := b.claimVictim(anyInstance)
		if in == nil {
			return
		}
		b.remove(in)
	}
}

// shed drops the written pages of an idle instance, and reports whether there was one with any.
func (b *budget) shed() bool {
	in := b.claimVictim(func(in *Instance) bool { return in.sheddable > 0 })
	if in == nil {
		return false
	}
	if in.adopt(in.module.memory) != nil {
		b.remove(in)
		return true
	}
	b.recount(in)
	in.idle.Store(true)
	return true
}

func anyInstance(*Instance) bool { return true }

// claimVictim returns the oldest of a few idle instances picked at random, or nil if none is idle.
// Strictly the oldest would make a field that is one bot too large miss every time that it came round.
func (b *budget) claimVictim(fits func(*Instance) bool) *Instance {
	const picks = 4
	for {
		var oldest *Instance
		for range picks {
			in := b.anyIdle(fits)
			if in == nil {
				return nil
			}
			if oldest == nil || in.released.Load() < oldest.released.Load() {
				oldest = in
			}
		}
		if oldest.claim() {
			return oldest
		}
	}
}

func (b *budget) anyIdle(fits func(*Instance) bool) *Instance {
	start := rand.IntN(len(b.instances) + 1)
	for i := range b.instances {
		if in := b.instances[(start+i)%len(b.instances)]; in.idle.Load() && fits(in) {
			return in
		}
	}
	return nil
}

// retry calls something that asks the system for memory. While that fails, it closes half of the idle instances.
func (b *budget) retry(ask func() error) error {
	for {
		err := ask()
		if err == nil {
			return nil
		}
		if !b.closeHalf() {
			return fmt.Errorf("%w; %s; try fewer --jobs", err, b.describe())
		}
	}
}

func (b *budget) closeHalf() (closedAny bool) {
	b.lock()
	defer b.mu.Unlock()
	for keep := len(b.instances) / 2; len(b.instances) > keep; closedAny = true {
		in := b.claimVictim(anyInstance)
		if in == nil {
			break
		}
		b.remove(in)
	}
	return closedAny
}

func (b *budget) describe() string {
	b.lock()
	defer b.mu.Unlock()
	all := b.fixed.plus(b.seats)
	return fmt.Sprintf("bots hold about %s of RAM, %s of address space and %s mappings",
		roughSize(all.bytes), roughSize(all.addresses), text.Count(all.mappings))
}

// borrow claims an idle instance of an image for a pool that has none, or returns nil if it should make one.
func (b *budget) borrow(m *Image, p *Pool) *Instance {
	b.lock()
	defer b.mu.Unlock()
	const fewest = 16 // a learner's slots can hold thousands, which would take long to look through
	for _, in := range m.instances[:min(len(m.instances), max(fewest, b.machine.cores))] {
		if last := in.pool.Load(); (last == nil || last == p || last.closed.Load()) && in.claim() {
			return in
		}
	}
	// Passing an instance between cores slows both. So each core gets its own, while there is room.
	// But that matters little to a patched bot, whose memory does not go with its instance.
	inBytes, inSpace := b.over(m.seatUsage(m.leastFootprint()))
	if m.patch == nil && !inBytes && !inSpace && len(m.instances) < b.machine.cores {
		return nil
	}
	for range m.instances {
		m.lastLent = (m.lastLent + 1) % len(m.instances)
		if in := m.instances[m.lastLent]; in.idle.Load() && in.claim() {
			return in
		}
	}
	return nil
}
