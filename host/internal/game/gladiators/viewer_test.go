package gladiators_test

import (
	"fmt"
	"slices"
	"testing"

	"ludus/host/internal/game/gladiators"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/reporttest"
)

// field is what there is to see at an event.
type field struct {
	iteration  gladiators.Iteration
	towers     []int // where they shot from
	moved      []int // where they went after that
	walked     [2][]int
	planned    [2][]int
	resistance [2]float64
	arrows     int
}

func fieldAt(r *replay.Replay, index int) (f field) {
	for _, entry := range r.Events[:index+1] {
		f.planned, f.arrows = [2][]int{}, 0
		if f.moved != nil {
			f.towers = f.moved
		}
		switch event := entry.Data.(type) {
		case gladiators.Iteration:
			f = field{iteration: event, walked: [2][]int{{0}, {0}}, resistance: [2]float64{event.Champions[0].Resistance, event.Champions[1].Resistance}}
			for _, tower := range event.Towers {
				f.towers = append(f.towers, tower.Cell)
			}
		case gladiators.Step:
			f.moved = event.Towers
			for seat, walker := range event.Walkers {
				if walker.Stepped {
					f.walked[seat] = append(f.walked[seat], walker.Cell)
				}
				f.planned[seat], f.resistance[seat] = walker.Plan, walker.Resistance
				f.arrows += len(walker.ShotBy)
			}
		case gladiators.Crossing:
			f.walked, f.resistance = event.Routes, event.Left
		}
	}
	return f
}

// cellsOf reads the cells at which elements are drawn, or through which they pass.
func cellsOf(page *browsertest.Page, selector, attribute string) (cells []int) {
	const unit = 40
	for point := range slices.Chunk(reporttest.Numbers(page.Attributes(".arena-field > svg "+selector, attribute)...), 2) {
		cells = append(cells, int(point[1]/unit)*10+int(point[0]/unit))
	}
	return cells
}

func TestViewerShowsTheReplay(t *testing.T) {
	page, r := reporttest.Watch(t, gladiators.V1)
	firstStep := func(wanted func(gladiators.Step) bool) int {
		index := slices.IndexFunc(r.Events, func(entry replay.Entry) bool {
			step, ok := entry.Data.(gladiators.Step)
			return ok && wanted(step)
		})
		if index < 0 {
			t.Fatal("the match has no such step")
		}
		return index
	}
	stops := []int{
		firstStep(func(step gladiators.Step) bool { return step.Towers != nil }) + 1,
		firstStep(func(step gladiators.Step) bool { return step.Walkers[0].ShotBy != nil }),
		firstStep(func(step gladiators.Step) bool { return len(step.Walkers[0].Plan)+len(step.Walkers[1].Plan) > 2 }),
		len(r.Events) - 2,
	}

	reporttest.Tour(t, page, "main", len(r.Events), stops, func(index int) {
		f := fieldAt(r, index)
		same := func(what string, shown, want []int) {
			if !slices.Equal(shown, want) {
				t.Errorf("event %d: %s:\n shown %v\n  want %v", index, what, shown, want)
			}
		}
		near := func(what string, shown []string, want []float64, tolerance float64) {
			reporttest.Near(t, fmt.Sprintf("event %d: %s", index, what), reporttest.Numbers(shown...), want, tolerance)
		}
		same("towers", cellsOf(page, ".tower", "transform"), f.towers)
		same("arrows", []int{len(page.Texts(".shot"))}, []int{f.arrows})
		var damages, ranges []float64
		for _, tower := range f.iteration.Towers {
			damages, ranges = append(damages, float64(tower.Damage)), append(ranges, float64(40*(2*tower.Range+1)))
		}
		near("the towers' damage", page.Texts(".arena-field > svg .tower text"), damages, 0)
		near("the towers' ranges", page.Attributes(".range", "width"), ranges, 5)

		for seat, c := range f.iteration.Champions {
			own := fmt.Sprintf(`[data-seat="%d"]`, seat)
			here := f.walked[seat][len(f.walked[seat])-1:]
			same("the champion", cellsOf(page, ".gladiator"+own, "transform"), here)
			same("the route walked", cellsOf(page, ".walked"+own, "points"), f.walked[seat])
			same("the route planned", slices.Compact(append(slices.Clone(here), cellsOf(page, ".planned"+own, "points")...)),
				slices.Compact(append(slices.Clone(here), f.planned[seat]...)))
			near("resistance", page.Texts(".resistance"+own+" .left"), []float64{f.resistance[seat], c.Resistance}, 0.051)
			near("the bar", page.Attributes(".resistance"+own+" [role=meter] div", "style"), []float64{100 * f.resistance[seat] / c.Resistance}, 0.01)
			near("the attributes", page.Texts(".champions td"+own), []float64{
				float64(c.ID), float64(c.Age), 100 * c.SurvivalProbability, c.ExpectedGenerations, c.EmotionalIntelligence,
				c.PhysicalCondition, c.UpperBodyStrength, c.LowerBodyStrength, c.Resistance,
			}, 0.051)
		}
	})

	// Each chart's lines are its figures to scale: height above the axis, as a share of the line's last.
	for chart, figure := range []func(gladiators.Population) float64{
		func(p gladiators.Population) float64 { return p.BestResistance },
		func(p gladiators.Population) float64 { return p.MeanEmotionalIntelligence },
		func(p gladiators.Population) float64 { return p.MeanPhysicalCondition },
		func(p gladiators.Population) float64 { return p.MeanUpperBodyStrength },
		func(p gladiators.Population) float64 { return p.MeanLowerBodyStrength },
	} {
		for seat := range r.Seats {
			shown := browsertest.Eval[[]float64](page, fmt.Sprintf(`(chart => {
				const zero = chart.querySelector(".zero").y1.baseVal.value;
				const heights = [...chart.querySelector('.series:not(.minor)[data-seat="%d"]').points].map(({y}) => zero - y);
				return heights.map(height => height / heights.at(-1));
			})(document.querySelectorAll(".chart")[%d])`, seat, chart))
			var want []float64
			last := figure(fieldAt(r, len(r.Events)-1).iteration.Populations[seat])
			for _, entry := range r.Events {
				if iteration, ok := entry.Data.(gladiators.Iteration); ok {
					want = append(want, figure(iteration.Populations[seat])/last)
				}
			}
			reporttest.Near(t, fmt.Sprintf("chart %d, seat %d", chart, seat), slices.Compact(shown), slices.Compact(want), 0.01)
		}
	}
}
