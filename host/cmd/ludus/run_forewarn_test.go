package main

import (
	"fmt"
	"testing"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/testkit/contesttest"
)

func TestALongRunSaysWhatAStrangersBotCouldCost(t *testing.T) {
	stranger := contest.NewBot("fox", []byte("fox"))
	withStranger, cheap := contesttest.Game("gladiators", stranger, stranger), contesttest.Game("weakest-link", stranger, stranger)
	cheap.MatchesPerBot = 9
	c := &contest.Contest{Games: []*contest.Division{contesttest.Game("water-balloon", contesttest.House("water-balloon")...), cheap, withStranger}}
	notes := make(chan string, len(c.Games))
	note := func(format string, args ...any) { notes <- fmt.Sprintf(format, args...) }

	if forewarn(c, time.Hour, note)(); len(notes) > 0 {
		t.Errorf("a short run says %q", <-notes)
	}
	stop := forewarn(c, 0, note)
	const want = "Note: One bot that burns all its fuel could add about 3.5 hours of one core to gladiators: 62 s in each of its 200 matches. " +
		"To keep that within 1 hour, set limits.fuel_per_match = 1_400_000_000 or matches_per_bot = 56 under [games.gladiators]; or add cores or workers."
	got := <-notes
	if stop(); got != want || len(notes) > 0 {
		t.Errorf("a long run says %q and %d more, want only %q", got, len(notes), want)
	}
}
