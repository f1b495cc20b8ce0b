package plugin_test

import (
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"ludus/host/internal/game/weakestlink"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
)

// BenchmarkWeakestLinkAsAPlugin plays the same blocks under both referees by turns, and compares their CPU time.
func BenchmarkWeakestLinkAsAPlugin(b *testing.B) {
	const blocks, mostRatio = 20, 2
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	builtIn, rewritten := weakestLinks(b, weakestlink.KeepSmarter, 0)
	jobs := [2]*play.Job{builtIn.Games[0].NewJob(b.Context()), rewritten.Games[0].NewJob(b.Context())}
	var spent [2]time.Duration
	for _, job := range jobs {
		defer job.Close()
		testkit.Must(job.PlayBlock(0)) // makes the instances
	}
	for b.Loop() {
		for side, job := range jobs {
			start := threadTime(b)
			for block := range blocks {
				testkit.Must(job.PlayBlock(block))
			}
			spent[side] += threadTime(b) - start
		}
	}
	matches := float64(b.N * blocks * len(builtIn.Games[0].Bots))
	ratio := float64(spent[1]) / float64(spent[0])
	b.ReportMetric(float64(spent[0].Microseconds())/matches, "built-in-µs/match")
	b.ReportMetric(float64(spent[1].Microseconds())/matches, "plugin-µs/match")
	b.ReportMetric(ratio, "times")
	if ratio > mostRatio {
		b.Errorf("the plugin takes %v to %v, or %.2f times as long, and the target is %d", spent[1], spent[0], ratio, mostRatio)
	}
}

func threadTime(b *testing.B) time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now); err != nil {
		b.Fatal(err)
	}
	return time.Duration(now.Nano())
}
