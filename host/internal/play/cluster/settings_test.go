package cluster

import (
	"testing"

	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/natstest"
)

// The two bots have one file, and vote in opposite ways.
func TestWorkersPlayABotsParameters(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t)
	startWorker(t, hub, "a", 1)
	dial := testkit.Path(t, "host/internal/wasm/sandbox/testdata/dial.wasm")
	g := contesttest.Game("weakest-link", contesttest.Bot(dial), contesttest.Bot("bold="+dial+":early=1"))
	g.MatchesPerBot = 18
	startContest(t, hub, admit(t, "1", g), 0).mustMatchLocalRun(t)
}

func TestWorkersPlayEveryPairingAndThePlayoff(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t)
	startWorker(t, hub, "a", 2)
	for game, settings := range map[string][][]string{
		"gladiators":   {{"playoff = { top = 3, best_of = 3 }"}, {"pairing = 'swiss'"}},
		"weakest-link": {{"playoff = { top = 3, best_of = 3 }"}},
	} {
		for _, tournament := range settings {
			g := houseGame(game, 4)
			check(t, contestfile.SetTournament(g, tournament))
			startContest(t, hub, admit(t, "1", g), 0).mustMatchLocalRun(t)
		}
	}
}
