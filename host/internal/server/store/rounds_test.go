package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/denial"
)

// finish closes the current round if need be, and publishes a final of it.
func finish(s *Store) {
	if !must(s.Phase()).Closed() {
		check(s.CloseRound(0))
	}
	check(s.Freeze())
	check(s.SaveFinal(must(s.Removals()), nil, []PublishedFile{{Name: "final.json", Blob: blob.Of([]byte("{}"))}}))
}

func termsOf(game string) *Terms {
	return &Terms{Encoded: []byte(`{"format": 1, "games": [{"game": "` + game + `"}]}`)}
}

func TestARemovalKeepsTheSeedAndEndsWithTheRound(t *testing.T) {
	s, _ := opened(t)
	alices, bobs := must(submit(s, "alice", "a1")), must(submit(s, "bob", "b1"))
	check(s.CloseRound(0))
	check(s.Disqualify("alice", "", "too slow")) // before the entries freeze
	check(s.Freeze())
	removed := must(s.Reveal())
	check(s.Reinstate("alice", ""))
	whole := must(s.Reveal())
	if len(removed.Playing()) != 1 || len(whole.Playing()) != 2 || removed.Seed() != whole.Seed() || removed.Removed[0].Reason != "too slow" {
		t.Errorf("with the removal, the reveal is %+v, and without it %+v", removed, whole)
	}
	check(s.Disqualify("alice", testGame, "too slow"))
	if err := s.SaveFinal(whole.Removed, nil, nil); !errors.Is(err, ErrFinalChanged) {
		t.Errorf("publishing a final that has the removed bot gave %v", err)
	}
	finish(s)
	wantDenial(t, s.Disqualify("bob", "", ""), denial.Closed)
	wantDenial(t, s.Reinstate("alice", ""), denial.Closed)
	if must(s.IsPublic(alices.ID)) || !must(s.IsPublic(bobs.ID)) {
		t.Error("the wrong bots are public")
	}

	check(s.PlanNext(NextRound{}))
	openPlanned(s)
	wantEntries(t, s, "b1")
	if second := must(submit(s, "alice", "a2")); !second.Active || second.Version != 2 || second.Round != 2 {
		t.Errorf("her next bot is %+v", second)
	}
	if first := must(s.InRound(1).Reveal()); first.Seed() != whole.Seed() || len(first.Removed) != 1 {
		t.Errorf("round 1 has become %+v", first)
	}
}

func TestALateCloseLeavesTheNextRoundOpen(t *testing.T) {
	s, _ := opened(t)
	wantDenial(t, s.CloseRound(2), denial.Invalid)
	check(s.CloseRound(1))
	finish(s)
	check(s.PlanNext(NextRound{}))
	openPlanned(s)
	wantDenial(t, s.CloseRound(1), denial.Closed)
	if must(s.Phase()).Closed() {
		t.Fatal("closing round 1 again closed round 2")
	}
	check(s.CloseRound(2))
	if !must(s.Phase()).Closed() {
		t.Error("round 2 is still open")
	}
}

func TestWhatIsCarriedIntoARound(t *testing.T) {
	s, _ := opened(t)
	must(s.AddEntrant("carol", false))
	for _, name := range []string{"alice", "bob", "carol"} {
		must(submit(s, name, name))
	}
	check(s.Disqualify("bob", "", "a copy"))
	wantDenial(t, s.PlanNext(NextRound{}), denial.Invalid)
	finish(s)
	check(s.Revoke("carol"))
	for range 2 {
		check(s.PlanNext(NextRound{After: 1, Terms: termsOf("water-balloon")}))
		openPlanned(s)
	}
	wantEntries(t, s)
	wantDenial(t, s.CheckEligible("bob", "water-balloon"), denial.Forbidden)
	_, err := submit(s, "alice", "late")
	wantDenial(t, err, denial.Closed)

	finish(s)
	check(s.PlanNext(NextRound{Terms: termsOf(testGame)}))
	openPlanned(s)
	wantEntries(t, s, "alice")
	if third := must(s.Opening()); third.Round != 3 || third.Secret == must(s.InRound(2).Opening()).Secret {
		t.Errorf("the current round is %+v", third)
	}
}

func TestAScheduleOpensRounds(t *testing.T) {
	s, now := opened(t)
	start := *now
	day := func(n int) time.Time { return start.AddDate(0, 0, n) }
	wantRound := func(number int, deadline time.Time) {
		t.Helper()
		openPlanned(s)
		if p := must(s.Phase()); p.Round != number || !p.Deadline.Equal(deadline) {
			t.Fatalf("the phase is %+v, want round %d until %s", p, number, deadline)
		}
	}
	for _, wrong := range [][]time.Time{{day(-1)}, {day(2), day(1)}, {day(1), day(3), day(3)}} {
		wantDenial(t, s.Schedule(wrong), denial.Invalid)
	}
	check(s.PlanNext(NextRound{Later: true, Terms: termsOf("gladiators")}))
	check(s.Schedule([]time.Time{day(1), day(2), day(3), day(4)}))
	wantRound(1, day(1))

	*now = day(2) // the server was down over two deadlines
	wantRound(1, day(1))
	finish(s)
	wantRound(2, day(3))
	if !slices.Equal(must(s.Opening()).Terms, termsOf("gladiators").Encoded) {
		t.Error("the terms that were planned for the missed round are lost")
	}
	check(s.Schedule(nil))
	finish(s)
	wantRound(2, time.Time{})

	check(s.EndSeason())
	wantDenial(t, s.PlanNext(NextRound{}), denial.Closed)
}

func TestAnUnchangedDeadlineFlagLeavesLaterRoundsAlone(t *testing.T) {
	s, now := opened(t)
	flag := now.Add(time.Hour)
	check(s.FollowDeadlineFlag(flag))
	*now = flag
	finish(s)
	check(s.PlanNext(NextRound{Deadline: new(flag.Add(time.Hour))}))
	openPlanned(s)
	for given, want := range []time.Time{flag.Add(time.Hour), {}} {
		check(s.FollowDeadlineFlag([]time.Time{flag, {}}[given]))
		if got := must(s.Phase()).Deadline; !got.Equal(want) {
			t.Errorf("the deadline is %s, want %s", got, want)
		}
	}
}

func TestWithheldCodeStaysSoUntilTheSeasonEnds(t *testing.T) {
	s, _ := opened(t)
	check(s.Choose(func(c *Choices) { c.WithholdCode, c.CodeChosen = true, true }))
	entered := must(submit(s, "alice", "a1"))
	wantDenial(t, s.EndSeason(), denial.Invalid)
	finish(s)
	check(s.Choose(func(c *Choices) { c.WithholdCode = false }))
	if must(s.IsPublic(entered.ID)) {
		t.Error("a bot that was withheld is public")
	}
	if check(s.EndSeason()); !must(s.IsPublic(entered.ID)) {
		t.Error("the season's end published nothing")
	}
}

func TestCodeIsWithheldInASeasonUnlessTheOrganiserChooses(t *testing.T) {
	publish := func(c *Choices) { c.WithholdCode, c.CodeChosen = false, true }
	other := func(c *Choices) { c.BestRounds = 3 }
	for name, c := range map[string]struct {
		choose  func(*Choices)
		planned bool
		public  [2]bool // after each round
	}{
		"a second round, planned":    {other, true, [2]bool{false, false}},
		"a second round, added late": {other, false, [2]bool{true, false}},
		"the organiser's choice":     {publish, true, [2]bool{true, true}},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := opened(t)
			if check(s.Choose(c.choose)); c.planned {
				check(s.PlanNext(NextRound{Later: true}))
			}
			var entered [2]Submission
			for i, want := range c.public {
				if i > 0 {
					check(s.PlanNext(NextRound{}))
					openPlanned(s)
				}
				entered[i] = must(submit(s, "alice", fmt.Sprint("a", i)))
				promised := !must(s.Season()).WithholdCode
				if finish(s); promised != want || must(s.IsPublic(entered[i].ID)) != want || must(s.Phase()).CodePublic != want {
					t.Errorf("round %d promised to publish: %t, and is %+v", i+1, promised, must(s.Phase()))
				}
			}
			if check(s.EndSeason()); !must(s.IsPublic(entered[0].ID)) || !must(s.IsPublic(entered[1].ID)) {
				t.Error("the season's end left a bot withheld")
			}
		})
	}
}

// reopened closes a store, and opens a folder on the same clock.
func reopened(t *testing.T, s *Store, dir string) *Store {
	check(s.Close())
	next := must(Open(dir))
	t.Cleanup(func() { next.Close() })
	next.now = s.now
	return next
}

func TestOnlyACopyIsHeldAfterItsDeadline(t *testing.T) {
	putBack := func(from, to string) {
		check(os.WriteFile(filepath.Join(to, databaseFile), must(os.ReadFile(filepath.Join(from, databaseFile))), 0o600))
	}
	for name, c := range map[string]struct {
		restore func(t *testing.T, s *Store, spare string) *Store
		held    bool
	}{
		"a server that was down": {func(t *testing.T, s *Store, _ string) *Store { return reopened(t, s, s.Dir()) }, false},
		"a folder that was renamed": {func(t *testing.T, s *Store, spare string) *Store {
			check(errors.Join(s.Close(), os.Rename(s.Dir(), spare)))
			return reopened(t, s, spare)
		}, false},
		"a backup that a command has opened": {func(t *testing.T, s *Store, spare string) *Store {
			check(s.Backup(spare))
			return reopened(t, reopened(t, s, spare), spare)
		}, true},
		"a backup's database, put back": {func(t *testing.T, s *Store, spare string) *Store {
			check(errors.Join(s.Backup(spare), s.Close()))
			putBack(spare, s.Dir())
			return reopened(t, s, s.Dir())
		}, true},
		"a plain copy, at the same path": {func(t *testing.T, s *Store, spare string) *Store {
			check(errors.Join(s.Close(), os.Rename(s.Dir(), spare)))
			awaitTick(spare)
			check(os.CopyFS(s.Dir(), os.DirFS(spare)))
			return reopened(t, s, s.Dir())
		}, true},
		"a plain copy's database, put back": {func(t *testing.T, s *Store, spare string) *Store {
			check(errors.Join(s.Close(), os.CopyFS(spare, os.DirFS(s.Dir()))))
			s = reopened(t, s, s.Dir())
			check(s.Claim())
			check(s.Close())
			putBack(spare, s.Dir())
			return reopened(t, s, s.Dir())
		}, true},
	} {
		for _, servedWhileOpen := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", served while open: ", servedWhileOpen), func(t *testing.T) {
				s, now := opened(t)
				if s = c.restore(t, s, filepath.Join(t.TempDir(), "spare")); servedWhileOpen {
					check(s.Claim())
					must(submit(s, "alice", "a1"))
				}
				*now = now.Add(time.Hour)
				for range 2 { // a restart lifts no hold
					check(s.Claim())
					if held := must(s.Phase()).Held; held != c.held || (s.Freeze() != nil) != held {
						t.Fatalf("held is %t", held)
					}
				}
			})
		}
	}
}

// servedBackup returns a backup of a store, on which a server has started.
func servedBackup(t *testing.T, s *Store) *Store {
	spare := t.TempDir()
	check(s.Backup(spare))
	s = reopened(t, s, spare)
	check(s.Claim())
	return s
}

func TestACopyHoldsItsPlannedRoundsUntilTheOrganiserSpeaks(t *testing.T) {
	s, now := opened(t)
	check(s.Schedule([]time.Time{now.Add(time.Hour), now.Add(2 * time.Hour), now.Add(3 * time.Hour)}))
	finish(s)
	s = servedBackup(t, s)
	for i, held := range []bool{true, false} {
		openPlanned(s)
		*now = must(s.Phase()).Deadline
		if p := must(s.Phase()); p.Round != i+2 || p.Held != held {
			t.Fatalf("at its deadline, the round is %+v", p)
		} else if held {
			check(s.CloseRound(0))
			finish(s)
		}
	}
}

func TestACopyThatIsMadeTheRealOneKeepsItsDeadline(t *testing.T) {
	s, now := opened(t)
	s = servedBackup(t, s)
	check(s.Reopen(nil, true))
	*now = now.Add(time.Hour)
	if p := must(s.Phase()); !p.Closed() || p.Held || s.Freeze() != nil {
		t.Errorf("at its deadline, the round is %+v", p)
	}
}

func openPlanned(s *Store) {
	next, _, err := s.Upcoming()
	check(errors.Join(err, s.OpenPlanned(next.Terms, &Terms{Encoded: next.Terms})))
}

// awaitTick returns when a new file gets a later time than any before: the file system's clock is coarse.
func awaitTick(dir string) {
	path := filepath.Join(dir, "tick")
	touch := func() time.Time {
		check(os.WriteFile(path, nil, 0o600))
		defer os.Remove(path)
		return must(os.Stat(path)).ModTime()
	}
	for first := touch(); !touch().After(first); {
		time.Sleep(time.Millisecond)
	}
}

func TestReopening(t *testing.T) {
	for _, keep := range []bool{false, true} {
		s, now := opened(t)
		must(submit(s, "alice", "a1"))
		must(submit(s, "bob", "b1"))
		wantDenial(t, s.Reopen(nil, keep), denial.Closed)
		check(errors.Join(s.CloseRound(0), s.Freeze(), s.Disqualify("bob", "", "too slow")))
		wantDenial(t, s.Reopen(nil, keep), denial.Closed)
		before, spare := must(s.Opening()), t.TempDir()
		check(s.Backup(spare))
		s = reopened(t, s, spare)

		wantDenial(t, s.Reopen(new(now.Add(-time.Hour)), keep), denial.Invalid)
		check(s.Reopen(new(now.Add(time.Hour)), keep))
		if after := must(s.Opening()); (after.Secret == before.Secret) != keep || (after.FirstCommitment == before.Commitment()) == keep {
			t.Errorf("with keep %t, %+v became %+v", keep, before, after)
		}
		must(submit(s, "alice", "a2"))
		finish(s)
		if reveal := must(s.Reveal()); len(reveal.Entries) != 1 || reveal.Entries[0].SHA256 != blob.Hash([]byte("a2")) || len(reveal.Removed) > 0 {
			t.Errorf("the final is %+v", reveal)
		}
	}
}
