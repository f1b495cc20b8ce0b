package gladiators

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	abi "ludus/abi/gladiators"
	"ludus/host/internal/testkit/gametest"
)

func defaultRules() Rules { return *V1.DefaultRules().(*Rules) }

// history returns one side's gladiators, by generation and rank.
func history(referee *referee, match, side, generations int) [][]abi.Gladiator {
	all := make([][]abi.Gladiator, generations)
	for generation := range all {
		referee.raiseGeneration(gametest.Dice(match), generation+1)
		for rank := range referee.populations[side].members {
			all[generation] = append(all[generation], referee.attributes(side, rank))
		}
	}
	return all
}

func genesOf(g abi.Gladiator) [geneCount]float64 {
	return [...]float64{g.EmotionalIntelligence, g.PhysicalCondition, g.UpperBodyStrength, g.LowerBodyStrength}
}

func TestAnIDNamesOneGladiatorForLife(t *testing.T) {
	referee := newReferee(defaultRules())
	rapid.Check(t, func(t *rapid.T) {
		type sighting struct {
			side, generation int
			abi.Gladiator
		}
		seen, match := map[int32]sighting{}, rapid.Int().Draw(t, "match")
		for side := range sides {
			for generation, members := range history(referee, match, side, 20) {
				if len(members) != 40 {
					t.Fatalf("generation %d has %d members", generation, len(members))
				}
				for rank, g := range members {
					last, known := seen[g.ID]
					if known && (last.side != side || last.generation != generation-1 || last.Age != g.Age-5 || genesOf(last.Gladiator) != genesOf(g)) {
						t.Fatalf("%+v in generation %d has the id of %+v", g, generation, last)
					}
					if rank > 0 && g.Resistance > members[rank-1].Resistance {
						t.Fatalf("rank %d is tougher than the one before it", rank)
					}
					seen[g.ID] = sighting{side, generation, g}
				}
			}
		}
	})
}

func TestMeanResistanceRises(t *testing.T) {
	referee := newReferee(defaultRules())
	rapid.Check(t, func(t *rapid.T) {
		var means []float64
		for generation, members := range history(referee, rapid.Int().Draw(t, "match"), 0, 20) {
			means = append(means, 0)
			for _, g := range members {
				means[generation] += g.Resistance / float64(len(members))
			}
			// Chance deaths can set a single generation back.
			if generation >= 4 && means[generation] <= means[generation-4] {
				t.Fatalf("mean resistance by generation: %.1f", means)
			}
		}
	})
}

func TestSelectionAloneRaisesResistance(t *testing.T) {
	rules := defaultRules()
	rules.MutationChance = 0
	generations := history(newReferee(rules), 0, 0, 10)
	parents, mixed := generations[0][:rules.Parents], 0
	for _, child := range generations[1] {
		if child.ID <= 2*int32(rules.Population) {
			continue
		}
		for i, gene := range genesOf(child) {
			if !slices.ContainsFunc(parents, func(p abi.Gladiator) bool { return genesOf(p)[i] == gene }) {
				t.Errorf("gene %d of %+v comes from none of the fittest", i, child)
			}
		}
		if !slices.ContainsFunc(parents, func(p abi.Gladiator) bool { return genesOf(p) == genesOf(child) }) {
			mixed++
		}
	}
	median := rules.Population / 2
	if first, last := generations[0][median].Resistance, generations[9][median].Resistance; mixed < 10 || last < 1.2*first {
		t.Errorf("%d children mix their parents' genes; median resistance went from %.1f to %.1f", mixed, first, last)
	}
}

// calibration sets forecasts beside what happened, in named groups.
type calibration map[string]*struct{ lives, forecast, outcome float64 }

func (c calibration) add(forecast, outcome float64, groups ...string) {
	for _, group := range groups {
		if c[group] == nil {
			c[group] = &struct{ lives, forecast, outcome float64 }{}
		}
		c[group].lives++
		c[group].forecast += forecast
		c[group].outcome += outcome
	}
}

// check looks at the groups that are large enough for the tolerance to mean something.
func (c calibration) check(t *testing.T, tolerance func(outcome float64) float64) {
	t.Helper()
	checked, worst := 0, 0.0
	for name, group := range c {
		if group.lives < 3000 {
			continue
		}
		checked++
		forecast, outcome := group.forecast/group.lives, group.outcome/group.lives
		worst = max(worst, math.Abs(forecast-outcome))
		if !(math.Abs(forecast-outcome) <= tolerance(outcome)) {
			t.Errorf("%s: forecast %.3f, outcome %.3f, over %.0f lives", name, forecast, outcome, group.lives)
		}
	}
	t.Logf("the worst of %d groups is off by %.3f", checked, worst)
	if checked < 15 {
		t.Errorf("only %d groups are large enough", checked)
	}
}

func TestSurvivalEstimatesAreCalibrated(t *testing.T) {
	slow := defaultRules()
	slow.Population, slow.Survivors, slow.MutationChance, slow.MaxMutation, slow.MaxAge = 30, 24, 0.2, 1.3, 70
	for name, rules := range map[string]Rules{"default": defaultRules(), "slow evolution": slow} {
		t.Run(name, func(t *testing.T) {
			// Nobody outlives the generations that follow the judged ones.
			const judged, following = 16, 15
			referee, probability, expectation := newReferee(rules), calibration{}, calibration{}
			for match := range 400 {
				generations, lastSeen := history(referee, match, match%sides, judged+following), map[int32]int{}
				for generation, members := range generations {
					for _, g := range members {
						lastSeen[g.ID] = generation
					}
				}
				for generation, members := range generations[:judged] {
					for rank, g := range members {
						lived := float64(lastSeen[g.ID] - generation)
						groups := []string{fmt.Sprint("rank ", rank), fmt.Sprint("age ", g.Age), fmt.Sprint("generation ", generation)}
						probability.add(g.SurvivalProbability, min(lived, 1), append(groups, fmt.Sprintf("forecast %.1f", g.SurvivalProbability))...)
						expectation.add(g.ExpectedGenerations, lived, append(groups, fmt.Sprintf("forecast %.0f/2", 2*g.ExpectedGenerations))...)
					}
				}
			}
			probability.check(t, func(float64) float64 { return 0.02 })
			expectation.check(t, func(outcome float64) float64 { return 0.05 + 0.1*outcome })
		})
	}
}
