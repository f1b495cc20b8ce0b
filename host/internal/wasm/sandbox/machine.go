package sandbox

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"os"
	"runtime"
	"slices"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"ludus/host/internal/text"
)

// machine is the most that this process can have.
type machine struct {
	usage
	// ownAddresses is the address space that Go has taken for itself, where the system tells.
	ownAddresses int64
	// reservable is the address space that idle instances are held to. The system may allow more.
	reservable int64
	// idleBytes is the RAM that is worth spending to keep instances between matches.
	idleBytes int64
	cores     int
}

const unlimited = math.MaxInt64 / 2

func thisMachine() machine {
	m := machine{usage: usage{bytes: unlimited, mappings: unlimited}, cores: runtime.GOMAXPROCS(0)}
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := source(); err == nil {
			m.bytes = int64(min(uint64(m.bytes), limit))
		}
	}
	if limit, err := os.ReadFile("/proc/sys/vm/max_map_count"); err == nil {
		_, _ = fmt.Sscan(string(limit), &m.mappings) // it stays unlimited
	}
	if sizes, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(sizes), &m.ownAddresses)
		m.ownAddresses *= int64(os.Getpagesize())
	}
	var data int64
	m.addresses, data, m.files = processLimits()
	m.addresses = min(m.addresses, 1<<min(bits.UintSize-1, 47))
	m.bytes, m.reservable = min(m.bytes, data), min(m.addresses-m.ownAddresses, data)
	m.idleBytes = min(m.bytes/8, int64(max(m.cores, 2))*256<<20)
	return m
}

// shortOf says what the machine has too little of, as "so much, and this machine has so much", or returns "".
func (m *machine) shortOf(need usage) string {
	need.addresses += m.ownAddresses
	switch {
	case need.bytes > m.bytes:
		return fmt.Sprintf("about %s of RAM, and this machine has %s", roughSize(need.bytes), roughSize(m.bytes))
	case need.addresses > m.addresses:
		return fmt.Sprintf("%s of address space, and this process may have %s (ulimit -v)", roughSize(need.addresses), roughSize(m.addresses))
	case need.mappings > m.mappings:
		return fmt.Sprintf("about %s memory mappings, and Linux allows %s (vm.max_map_count)", text.Count(need.mappings), text.Count(m.mappings))
	}
	return ""
}

func roughSize(bytes int64) string {
	if bytes < 10<<30 {
		return text.Count((bytes+1<<20-1)>>20) + " MiB"
	}
	return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
}

// CheckRoom returns an error, with the figures, if this machine cannot hold so
// many matches at once among these images, beside all else that is loaded. It
// reckons that a seat may write to as much memory as its start-up filled.
func CheckRoom(images []*Image, seats, jobs int) error {
	if len(images) == 0 {
		return nil
	}
	each := make([]usage, len(images))
	for i, m := range images {
		each[i] = m.playingUsage()
	}
	// The dearest lineup, in each of the things that can run out. A small field fills its seats by repeating bots.
	dearest := func(part func(usage) int64) (sum int64) {
		slices.SortFunc(each, func(a, b usage) int { return cmp.Compare(part(b), part(a)) })
		for seat := range seats {
			sum += part(each[seat%len(each)])
		}
		return sum
	}
	match := usage{
		bytes:     dearest(func(u usage) int64 { return u.bytes }),
		addresses: dearest(func(u usage) int64 { return u.addresses }),
		mappings:  dearest(func(u usage) int64 { return u.mappings }),
	}

	process.lock()
	defer process.mu.Unlock()
	shortFor := func(jobs int) string { return process.machine.shortOf(process.fixed.plus(match.times(int64(jobs)))) }
	short := shortFor(jobs)
	if short == "" {
		return nil
	}
	advice := "even one match at a time is too much: enter fewer or smaller bots, or use a larger machine"
	for fewer := 1; fewer < jobs && shortFor(fewer) == ""; fewer++ {
		advice = fmt.Sprint("use --jobs ", fewer, " or less")
	}
	return fmt.Errorf("these bots, with --jobs %d, need %s; %s", jobs, short, advice)
}
