package service

import (
	"fmt"
	"log/slog"
	"slices"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/sandboxtest"
)

const testGame = "weakest-link"

func TestMain(m *testing.M) { sandboxtest.Main(m) }

// unstarted returns the open round of a service that does nothing in the background.
func unstarted(t *testing.T, names ...string) *Round {
	s := testkit.Must(Open(t.TempDir(), true, loader.Games))
	t.Cleanup(func() { s.Close() })
	s.Arena, s.log = arena.Local(&loader, nil, s.File), slog.New(slog.DiscardHandler)
	c := &contest.Contest{Seed: "1", Games: []*contest.Game{contesttest.Game(testGame, contesttest.Bot("house:sniper"))}}
	s.Warn = func(string) {}
	testkit.Must(0, s.begin(t.Context(), Launch{Contest: c}))
	for _, name := range names {
		testkit.Must(s.AddEntrant(Newcomer{Name: name}))
	}
	return testkit.Must(s.loadRound(1))
}

var loader = play.Loader{Games: builtin.Games()}

// variant returns a house bot with a custom section, so that it has bytes of its own.
func variant(house string, label any) []byte {
	name := fmt.Sprint(label)
	return append(slices.Concat(testkit.Must(contesttest.Bot("house:"+house).Read()), []byte{0, byte(len(name) + 1), byte(len(name))}), name...)
}
