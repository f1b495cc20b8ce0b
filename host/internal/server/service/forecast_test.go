package service

import (
	"testing"
	"time"

	"ludus/host/internal/play"
)

func TestTimeLeftFollowsTheForecastAndThenTheFinalsOwnSpeed(t *testing.T) {
	start, clock := time.Now(), finalClock{expected: new(1000 * time.Second)}
	want := func(at, left time.Duration) {
		t.Helper()
		if got := clock.left(start.Add(at * time.Second)); got == nil || *got != left*time.Second {
			t.Errorf("after %d s, %v is left, want %d s", at, got, left)
		}
	}
	note := func(at time.Duration, played int) {
		clock.note(play.Progress{Played: played, Matches: 100}, start.Add(at*time.Second))
	}
	want(0, 1000)
	note(0, 40) // what an earlier server played says nothing of the speed
	want(5, 595)
	note(20, 50)
	want(30, 90)
	want(500, 0)
	note(600, 100)
	want(600, 0)

	clock = finalClock{}
	if note(0, 0); clock.left(start) != nil {
		t.Error("time is left with neither a forecast nor a speed")
	}
}
