package waterballoon_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"ludus/host/internal/game/waterballoon"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/reporttest"
)

// stepAt returns an event as a step, with the scores by then.
func stepAt(r *replay.Replay, index int) (step waterballoon.Step, scores []float64) {
	start := r.Events[0].Data.(waterballoon.Start)
	step, scores = waterballoon.Step{Players: start.Players, Balloon: start.Balloon}, make([]float64, len(r.Seats))
	for _, event := range r.Events[1 : index+1] {
		if step = event.Data.(waterballoon.Step); step.Burst != nil {
			for seat, score := range step.Burst.Scores {
				scores[seat] = float64(score)
			}
		}
	}
	return step, scores
}

func firstStep(t *testing.T, r *replay.Replay, wanted func(waterballoon.Step) bool) int {
	t.Helper()
	index := slices.IndexFunc(r.Events, func(event replay.Entry) bool {
		step, ok := event.Data.(waterballoon.Step)
		return ok && wanted(step)
	})
	if index < 0 {
		t.Fatal("the match has no such step")
	}
	return index
}

// balloonAt returns the balloon's place in the picture, and fails if that is outside it.
func balloonAt(t *testing.T, page *browsertest.Page) (x, y float64) {
	t.Helper()
	at := reporttest.Numbers(page.Attributes(".balloon", "transform")...)
	size := browsertest.Eval[[2]float64](page, `(svg => [svg.clientWidth, svg.clientHeight])(document.querySelector(".balloon-field svg"))`)
	if at[0] < 0 || at[0] > size[0] || at[1] < 0 || at[1] > size[1] {
		t.Errorf("the balloon is drawn at %v, outside a picture of %v", at[:2], size)
	}
	return at[0], at[1]
}

func TestViewerShowsTheReplay(t *testing.T) {
	page, r := reporttest.Watch(t, waterballoon.V1)
	hit := firstStep(t, r, func(step waterballoon.Step) bool { return step.Hits != nil })
	burst := firstStep(t, r, func(step waterballoon.Step) bool { return step.Burst != nil })

	checkFigures := func(index int) {
		where := fmt.Sprintf("event %d: ", index)
		step, scores := stepAt(r, index)
		var hitters []string
		for _, hit := range step.Hits {
			hitters = append(hitters, fmt.Sprint(hit.Seat))
		}
		place := strings.NewReplacer(", ", " ", ",", "").Replace(page.Text(".place"))
		reporttest.Near(t, where+"balloon", reporttest.Numbers(place, page.Text(".height")), step.Balloon[:], 0.051)
		reporttest.Near(t, where+"scores", reporttest.Numbers(page.Texts(".moves .status")...), scores, 0)
		reporttest.Same(t, where+"hits", page.Attributes(".hit.fresh", "data-seat"), hitters)
		if splashed := len(page.Texts(".splash.fresh")) == 1; splashed != (step.Burst != nil) {
			t.Errorf("%sa fresh splash is shown: %v; the burst is %v", where, splashed, step.Burst)
		}
		if len(page.Texts(".runner")) != len(r.Seats) || len(page.Texts(".shadow, .trail")) != 2 {
			t.Errorf("%sa player, the shadow or the trail is missing", where)
		}
		balloonAt(t, page)
	}
	reporttest.Tour(t, page, "main", len(r.Events), []int{hit, burst, 777}, checkFigures)

	page.Type(".screen", kb.Home+"]")
	if at := reporttest.Position(page, "main"); at != burst {
		t.Errorf("the key for the next burst led to event %d, want %d", at, burst)
	}

	// The chart's lines end in the order of the final scores.
	ends := browsertest.Eval[[]float64](page, `[...document.querySelectorAll(".series")].map(line => [...line.points].at(-1).y)`)
	for seat := range r.Seats {
		if cmp.Compare(ends[0], ends[seat]) != cmp.Compare(r.Seats[seat].Score, r.Seats[0].Score) {
			t.Errorf("the chart's lines end at heights %v, which misplaces seat %d", ends, seat)
		}
	}

	// Dragging turns the 3D view.
	page.Click("[name=start]")
	players := func() []string { return page.Attributes(`.runner[data-seat="0"]`, "transform") }
	before := players()
	page.Drag(".balloon-field svg", 0.4, 0.6)
	if slices.Equal(players(), before) {
		t.Errorf("after a drag, the first player is still drawn at %v", before)
	}

	// From above, the picture is a map: each player in sight is as far from the balloon as in the replay.
	page.Click(`[value="From above"]`)
	for _, index := range []int{0, hit, burst, 500} {
		page.Set("[name=position]", fmt.Sprint(index))
		checkFigures(index)
		step, _ := stepAt(r, index)
		x, y := balloonAt(t, page)
		pixels := browsertest.Eval[float64](page, `document.querySelector(".reach").getBBox().width / 8`)
		seats, places := page.Attributes(".tether", "data-seat"), page.Attributes(".tether", "points")
		if len(seats) == 0 {
			t.Errorf("event %d: nobody is in sight", index)
		}
		for i, seat := range reporttest.Numbers(seats...) {
			at := reporttest.Numbers(places[i])
			shown := []float64{step.Balloon[0] + (at[0]-x)/pixels, step.Balloon[1] - (at[1]-y)/pixels}
			reporttest.Near(t, fmt.Sprintf("event %d: seat %v", index, seat), shown, step.Players[int(seat)][:], 0.05)
		}
	}
}
