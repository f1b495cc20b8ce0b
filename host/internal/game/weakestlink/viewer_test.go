package weakestlink_test

import (
	"fmt"
	"testing"

	"ludus/host/internal/game/weakestlink"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/reporttest"
)

func TestViewerShowsTheReplay(t *testing.T) {
	page, r := reporttest.Watch(t, weakestlink.V1)
	seatsOf := func(selector string) []float64 { return reporttest.Numbers(page.Attributes(selector, "data-seat")...) }
	var names []string
	for _, seat := range r.Seats {
		names = append(names, seat.Bot)
	}

	reporttest.Tour(t, page, "main", len(r.Events), []int{6, 0, 4, 5, 7}, func(index int) {
		where := fmt.Sprintf("event %d: ", index)
		reporttest.Same(t, where+"names", page.Texts(".contestant .name"), names)

		var arrows []string
		var out []float64
		switch event := r.Events[index].Data.(type) {
		case weakestlink.Turn:
			var recorded []float64
			for seat, vote := range event.Votes {
				if vote == 0 {
					out = append(out, float64(seat))
					continue
				}
				arrows = append(arrows, fmt.Sprintf("%d votes for %d", seat+1, vote))
				recorded = append(recorded, float64(vote))
			}
			reporttest.Same(t, where+"pot", page.Texts(".pot b"), []string{fmt.Sprint(event.Pot)})
			reporttest.Near(t, where+"who leaves", seatsOf(".leaving"), []float64{float64(event.Removed - 1)}, 0)
			reporttest.Near(t, where+"record", reporttest.Numbers(page.Texts("[aria-current] td")...),
				append(recorded, float64(event.Removed), float64(event.Pot)), 0)
			reporttest.Near(t, where+"where arrows point", browsertest.Eval[[]float64](page, arrowTargets), recorded, 0)
		case weakestlink.FaceOff:
			for seat := range r.Seats {
				if seat+1 != event.Finalists[0] && seat+1 != event.Finalists[1] {
					out = append(out, float64(seat))
				}
			}
			a, b := float64(event.Finalists[0]), float64(event.Finalists[1])
			reporttest.Near(t, where+"odds", reporttest.Numbers(page.Texts(".odds")...), []float64{100 * a / (a + b), 100 * b / (a + b)}, 0.5)
			reporttest.Near(t, where+"winner", seatsOf(".winner"), []float64{float64(event.Winner - 1)}, 0)
			reporttest.Same(t, where+"prize", page.Texts(".winner .remark"), []string{fmt.Sprint("wins ", event.Pot)})
		default:
			t.Fatalf("unknown event %T", event)
		}
		reporttest.Same(t, where+"arrows", page.Attributes(".vote", "aria-label"), arrows)
		reporttest.Near(t, where+"who is out", seatsOf(".out"), out, 0)
	})
}

// arrowTargets gives, for each arrow, the number on the token that is nearest to its tip.
const arrowTargets = `[...document.querySelectorAll(".vote polygon")].map(({points: [tip]}) => {
	const distance = (token) => {
		const {e, f} = token.transform.baseVal[0].matrix;
		return Math.hypot(e - tip.x, f - tip.y);
	};
	return Number([...document.querySelectorAll(".contestant .token")].sort((a, b) => distance(a) - distance(b))[0].textContent);
})`
