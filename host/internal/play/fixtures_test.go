package play

import (
	"slices"
	"testing"
	"time"

	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/play/match"
	"ludus/host/internal/testkit"
)

func TestAFixturePausedAtEveryMoveIsTheMatchOfTheSchedule(t *testing.T) {
	for _, name := range []string{"weakest-link", "gladiators"} {
		g := admit(t, &loader, "seed", entered(name, 2)).Games[0]
		defer g.Close()
		const number = 1 // in the first block of any schedule, so shared dice agree too
		lineup, scheduled := g.Schedule.NewSeating().Lineup(number), g.NewJob(t.Context())
		defer scheduled.Close()
		want := testkit.Must(scheduled.PlayMatch(number, lineup, match.Watch{}))

		job, pauses := g.NewFixtureJob(t.Context(), Fixtures{Matches: []schedule.Fixture{{Lineup: lineup, Dice: number}}}), 0
		defer job.Close()
		job.Pause = func() {
			pauses++
			job.zero = job.zero.Add(-time.Hour) // as if the pause had taken that long
		}
		got := testkit.Must(job.Play(0))
		if !slices.Equal(got.Seats, want) || int64(pauses) < want[0].Moves || got.Took > time.Hour || slices.Max(got.Thought) > got.Took {
			t.Errorf("%s gave %+v with %d pauses, want %+v", name, got, pauses, want)
		}
	}
}

func TestAFixtureIsGivenUpInMidMoveAndTheJobGoesOn(t *testing.T) {
	d := entered("weakest-link", 9, hostile(t, "endless-loop"), "house:sniper")
	d.Limits.FuelPerMove, d.Limits.FuelPerMatch = 1<<50, 1<<50
	g := admit(t, &loader, "seed", d).Games[0]
	defer g.Close()
	snipers := slices.Repeat([]int{1}, 9)
	job := g.NewFixtureJob(t.Context(), Fixtures{Matches: []schedule.Fixture{{Lineup: append([]int{0}, snipers[1:]...)}, {Lineup: snipers}}, Patience: time.Millisecond})
	defer job.Close()
	if got := testkit.Must(job.Play(0)); !got.GivenUp || got.Seats != nil || got.Thought[0] <= time.Millisecond {
		t.Errorf("the endless match gave %+v", got)
	}
	job.fixtures.Patience = time.Hour
	if got := testkit.Must(job.Play(1)); got.GivenUp || len(got.Seats) != 9 {
		t.Errorf("the next match gave %+v", got)
	}
	for _, lineup := range [][]int{nil, snipers[1:], append([]int{2}, snipers[1:]...), append([]int{-1}, snipers[1:]...)} {
		if (Fixtures{Matches: []schedule.Fixture{{Lineup: lineup}}}).Check(g) == nil {
			t.Errorf("the lineup %v passed", lineup)
		}
	}
}
