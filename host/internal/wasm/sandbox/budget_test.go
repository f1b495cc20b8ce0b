package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm/sandbox/memory"
)

// onMachine has the rest of a test run on a smaller machine. The test must not be parallel.
func onMachine(t *testing.T, change func(*machine)) {
	process.lock()
	defer process.mu.Unlock()
	usual := process.machine
	change(&process.machine)
	t.Cleanup(func() {
		process.lock()
		defer process.mu.Unlock()
		process.machine = usual
	})
}

// copies loads distinct copies of a module.
func copies(t *testing.T, count int, binary []byte, spec Spec) (images []*Image) {
	for i := range count {
		images = append(images, load(t, fmt.Appendf(bytes.Clone(binary), "\x00\x05\x04%04d", i), spec))
	}
	return images
}

// visit plays one move, and returns the instance that made it.
func visit(t *testing.T, pool *Pool, m *Image) *Instance {
	in, err := pool.Acquire(m, seatStream(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, _, fault := in.Move(vote(0, 5)); fault != nil {
		t.Fatal(fault)
	}
	pool.Release(in)
	return in
}

func TestBudgetDropsWrittenPagesBeforeInstances(t *testing.T) {
	const written = 4 << 20
	bot := hostile.Bot(nil, "\x41\x00\x41\x01\x41\x80\x80\x80\x02\xfc\x0b\x00") // fills it all
	bot.Memories[0].Min = 64
	onMachine(t, func(m *machine) { m.idleBytes = 2 * written })
	forEachMethod(t, testSpec(), func(t *testing.T, spec Spec) {
		images, pool := copies(t, 10, bot.Encode(), spec), NewPool(t.Context())
		defer pool.Close()
		for _, m := range images {
			visit(t, pool, m)
			if process.seats.bytes > 3*written+engineState*2 {
				t.Fatalf("instances hold %d bytes", process.seats.bytes)
			}
		}
		if kept := len(process.instances); (kept == len(images)) != (spec.method != memory.Compare) {
			t.Errorf("%d instances are kept", kept)
		}
	})
	if process.seats != (usage{}) || process.fixed != (usage{}) || process.matches != 0 {
		t.Errorf("with nothing loaded the budget counts %+v, %+v and %d", process.seats, process.fixed, process.matches)
	}
}

func TestFieldJustPastTheBudgetFallsOffNoCliff(t *testing.T) {
	const bots, room, rounds = 40, 36, 20
	images, pool := copies(t, bots, fixture(t, "start-up"), testSpec()), NewPool(t.Context())
	defer pool.Close()
	each := visit(t, pool, images[0]).footprint()
	onMachine(t, func(m *machine) { m.idleBytes = (room - 1) * each })
	made := map[*Instance]bool{}
	for i := range bots * rounds {
		made[visit(t, pool, images[i%bots])] = true
	}
	if len(made) <= bots || len(made) > bots*rounds/2 {
		t.Errorf("%d seats took %d instances", bots*rounds, len(made))
	}
}

func TestJobsShareOneBudget(t *testing.T) {
	const jobs, seats = 8, 3
	images := copies(t, 12, hostile.Named(t, "stateful").Binary, testSpec())
	seat := images[0].seatUsage(0)
	for name, change := range map[string]func(*machine){
		"mappings":  func(m *machine) { m.mappings = (process.fixed.mappings + 10*seat.mappings) * 4 / 3 },
		"addresses": func(m *machine) { m.reservable = (process.fixed.addresses + 10*seat.addresses) * 2 },
		"bytes":     func(m *machine) { m.idleBytes, m.bytes = 0, process.fixed.bytes*2 },
	} {
		t.Run(name, func(t *testing.T) {
			if name == "mappings" && seat.mappings == 0 {
				t.Skip("this system maps nothing")
			}
			onMachine(t, func(m *machine) { m.cores = jobs; change(m) })
			var group sync.WaitGroup
			for job := range jobs {
				group.Go(func() { playAmong(t, images, job, seats) })
			}
			group.Wait()
			if kept := len(process.instances); kept > 10 {
				t.Errorf("%d instances are kept", kept)
			}
		})
	}
}

// playAmong has probes of state check that no eviction or loan leaves a trace.
func playAmong(t *testing.T, images []*Image, job, seats int) {
	pool := NewPool(t.Context())
	defer pool.Close()
	for match := range 40 {
		var seated []*Instance
		for seat := range seats {
			in, err := pool.Acquire(images[(job+match+seat)%len(images)], nil, nil)
			if err != nil {
				t.Error(err)
				break
			}
			if reply, _, fault := in.Move(vote(0, 5)); !bytes.Equal(reply, words(5)) {
				t.Errorf("got %x, %v", reply, fault)
			}
			seated = append(seated, in)
		}
		for _, in := range seated {
			pool.Release(in)
		}
	}
}

func TestNewPoolTakesOverAClosedOnesInstances(t *testing.T) {
	m, first, second := load(t, fixture(t, "start-up"), testSpec()), NewPool(t.Context()), NewPool(t.Context())
	defer second.Close()
	in := visit(t, first, m)
	if first.Close(); visit(t, second, m) != in {
		t.Error("it made a new one")
	}
}

func TestFailedReservationEvictsAndTriesAgain(t *testing.T) {
	copies(t, 8, fixture(t, "start-up"), testSpec())
	full := errors.New("cannot allocate memory")
	needs := func(room int) func() error {
		return func() error {
			if len(process.instances) > room {
				return full
			}
			return nil
		}
	}
	if err := process.retry(needs(3)); err != nil || len(process.instances) != 2 {
		t.Errorf("got %v, with %d instances left", err, len(process.instances))
	}
	if err := process.retry(needs(-1)); !errors.Is(err, full) || !strings.Contains(err.Error(), "mappings; try fewer --jobs") {
		t.Errorf("got %v", err)
	}
}

func TestFieldTooLargeIsToldSo(t *testing.T) {
	images := []*Image{load(t, fixture(t, "heavy"), heavySpec(testSpec())), load(t, fixture(t, "start-up"), testSpec())}
	t.Run("figure", func(t *testing.T) {
		onMachine(t, func(m *machine) { m.bytes = 1 << 30 })
		var thousands, more int
		_, err := fmt.Sscanf(fmt.Sprint(CheckRoom(images, 4, 72)), "these bots, with --jobs 72, need about %d,%d MiB", &thousands, &more)
		if need, tables := thousands*1000+more, 72*2*20; err != nil || need < tables || need > tables*21/20 {
			t.Errorf("%d MiB for tables of %d: %v", need, tables, err)
		}
	})
	for _, c := range []struct {
		change func(*machine)
		jobs   int
		want   string
	}{
		{func(m *machine) { m.bytes = 200 << 20 }, 4, ""},
		{func(m *machine) { m.bytes = 200 << 20 }, 72, "MiB of RAM, and this machine has 200 MiB; use --jobs 4 or less"},
		{func(m *machine) { m.bytes = 30 << 20 }, 2, "even one match at a time is too much"},
		{func(m *machine) { m.addresses = 100 << 20 }, 8, "of address space, and this process may have 100 MiB (ulimit -v)"},
		{func(m *machine) { m.mappings = 10 }, 8, "memory mappings, and Linux allows 10 (vm.max_map_count)"},
	} {
		t.Run(c.want, func(t *testing.T) {
			onMachine(t, c.change)
			if err := CheckRoom(images, 4, c.jobs); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v", err)
			}
		})
	}

	onMachine(t, func(m *machine) { m.bytes = process.fixed.bytes })
	_, err := Load(t.Context(), fixture(t, "scribbler"), testSpec())
	if err == nil || errors.As(err, new(*Refusal)) || !strings.Contains(err.Error(), "does not fit beside the bots that are loaded") {
		t.Errorf("got %v", err)
	}
}

func TestImagesPastTheLimitOnFilesStillPlay(t *testing.T) {
	onMachine(t, func(m *machine) { m.files = 0 })
	m := load(t, longBot(t), testSpec())
	if expectLikeOwnStartUp(t, m); m.held.files != 0 {
		t.Error("the image keeps its file open")
	}
}
