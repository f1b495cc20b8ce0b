package play

import (
	"testing"

	"ludus/host/internal/testkit"
)

// BenchmarkBlock plays blocks of house bots on one core. It is the one to profile.
func BenchmarkBlock(b *testing.B) {
	for _, game := range []string{"weakest-link", "water-balloon", "gladiators"} {
		b.Run(game, func(b *testing.B) {
			worker := admit(b, &loader, "1", entered(game, 0)).Games[0].NewJob(b.Context())
			defer worker.Close()
			b.ReportAllocs()
			var moves int64
			for number := 0; b.Loop(); number++ {
				for _, totals := range testkit.Must(worker.PlayBlock(number)).Bots {
					moves += totals.Moves
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(moves), "ns/move")
		})
	}
}
