package waterballoon_test

import (
	"strings"
	"testing"

	"ludus/host/internal/game/waterballoon"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/gametest"
	"ludus/host/internal/testkit/housetest"
	"ludus/host/internal/wasm/sandbox"
)

func TestMeansAgreeWithTheReference(t *testing.T) {
	reference := gametest.ReadMeans(t, "testdata/water-balloon-means.csv")
	if len(reference) != 6 {
		t.Fatalf("the reference has %d fields, want 6", len(reference))
	}
	for field, want := range reference {
		t.Run(field, func(t *testing.T) {
			d := housetest.Game(t, waterballoon.V1, strings.Fields(field)...)
			d.MatchesPerBot = testkit.SampleSize(1200, 10_000)
			housetest.CheckMeans(t, d, want)
		})
	}
}

// BenchmarkKnownBots plays 1,002 matches of the six bots that have reference results.
func BenchmarkKnownBots(b *testing.B) {
	d := housetest.Game(b, waterballoon.V1, "chaser", "poker", "spiker", "lobber", "statue", "runner")
	d.MatchesPerBot = 1000
	admitted := housetest.Admit(b, d, sandbox.Compiler)
	for b.Loop() {
		if _, err := admitted.Run(b.Context(), play.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
