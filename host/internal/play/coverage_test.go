package play

import (
	"slices"
	"strconv"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/weakestlink"
	"ludus/host/internal/testkit"
)

// exactMeans works out what three bots without randomness truly earn at Weakest
// Link. The schedule gives each three seats, in all ways with equal chance, and
// the only other chance is the face-off, whose odds are known.
func exactMeans(t *testing.T, field *Loaded) map[string]float64 {
	const ways = 1680 // 9! / (3! 3! 3!)
	means := map[string]float64{}
	var seatFrom func(lineup []int, left [3]int)
	seatFrom = func(lineup []int, left [3]int) {
		for bot := range left {
			if rest := left; left[bot] > 0 {
				rest[bot]--
				seatFrom(append(slices.Clone(lineup), bot), rest)
			}
		}
		if len(lineup) < 9 {
			return
		}
		var seated []contest.Bot
		for _, bot := range lineup {
			seated = append(seated, field.Bots[bot])
		}
		recorded := testkit.Must(loader.Record(t.Context(), field.Division, "any", 0, seated))
		faceOff := recorded.Events[len(recorded.Events)-1].Data.(weakestlink.FaceOff)
		for _, smartness := range faceOff.Finalists {
			chance := float64(smartness) / float64(faceOff.Finalists[0]+faceOff.Finalists[1])
			means[recorded.Seats[smartness-1].Bot] += chance * float64(faceOff.Pot) / (3 * ways)
		}
	}
	seatFrom(nil, [3]int{3, 3, 3})
	return means
}

func TestIntervalsCoverTheTrueMeans(t *testing.T) {
	const contests = 1000
	d := entered("weakest-link", 0, "house:sniper", "house:median-player", "house:max-player")
	truth := exactMeans(t, admit(t, &loader, "any", d).Games[0])
	for _, blocks := range []int{2, 10, 40} {
		d.MatchesPerBot = 9 * blocks
		covered, ranked, intervals := 0, 0, 0
		for seed := range contests {
			for _, s := range play(t, strconv.Itoa(seed), d).Standings {
				intervals++
				if s.CI95[0] <= truth[s.Bot] && truth[s.Bot] <= s.CI95[1] {
					covered++
				}
				rank := 1
				for _, mean := range truth {
					if mean > truth[s.Bot] {
						rank++
					}
				}
				if s.RankRange[0] <= rank && rank <= s.RankRange[1] {
					ranked++
				}
			}
		}
		coverage, rankCoverage := float64(covered)/float64(intervals), float64(ranked)/float64(intervals)
		t.Logf("%d blocks: %.1f%% of intervals and %.1f%% of rank ranges hold the truth, %v", blocks, 100*coverage, 100*rankCoverage, truth)
		if coverage < 0.93 || coverage > 0.97 && blocks >= 10 || rankCoverage < 0.95 {
			t.Errorf("with %d blocks, want 93%% to 97%% of intervals and at least 95%% of rank ranges", blocks)
		}
	}
}
