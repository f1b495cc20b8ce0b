package report_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/game/gladiators"
	"ludus/host/internal/game/waterballoon"
	"ludus/host/internal/game/weakestlink"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/reporttest"
)

// These are the built-in viewers' hard cases. Each game's own test has its usual one.

// houseMatch seats house bots over and over: the named ones, or else all.
func houseMatch(t *testing.T, g game.Game, seats int, adjust func(game.Rules), names ...string) *replay.Replay {
	t.Helper()
	house := slices.DeleteFunc(contest.HouseBots(g), func(bot contest.Bot) bool { return names != nil && !slices.Contains(names, bot.Name) })
	seated, played := slices.Repeat(house, seats)[:seats], contest.NewDivision(g)
	if adjust != nil {
		adjust(played.Rules)
	}
	var loader play.Loader
	defer loader.Close()
	return testkit.Must(loader.Record(t.Context(), played.With(seated...), "1", 0, seated))
}

// atEach returns the complaints of a function in JavaScript at each of some events. It may use
// all(selector), box(element), and overlap and within for two boxes.
func atEach(page *browsertest.Page, events []int, complain string) []string {
	return browsertest.Eval[[]string](page, fmt.Sprintf(`(() => {
		const all = (selector) => [...document.querySelectorAll(selector)], box = (element) => element.getBoundingClientRect();
		const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
		const within = (a, b) => a.left >= b.left - 0.5 && a.right <= b.right + 0.5 && a.top >= b.top - 0.5 && a.bottom <= b.bottom + 0.5;
		const scrubber = document.querySelector("[name=position]");
		return %s.flatMap((index) => {
			scrubber.value = index;
			scrubber.dispatchEvent(new Event("input"));
			return (%s)(index).flat().filter(Boolean).map((complaint) => "event " + index + ": " + complaint);
		}).slice(0, 10);
	})()`, strings.ReplaceAll(fmt.Sprint(events), " ", ","), complain))
}

func testCrowd(t *testing.T, browser *browsertest.Browser) {
	bursts := testkit.SampleSize(6, 25)
	for _, seats := range []int{13, 64} {
		r := houseMatch(t, waterballoon.V1, seats, nil)
		events, soaked := []int{0}, map[int]int{}
		for index, event := range r.Events {
			if step, ok := event.Data.(waterballoon.Step); ok && step.Burst != nil && len(soaked) < bursts {
				events, soaked[index] = append(events, index), step.Burst.Soaked
			}
		}
		if len(soaked) < bursts {
			t.Fatalf("the match has only %d bursts", len(soaked))
		}
		page := reporttest.Open(t, browser, r)
		page.Resize(360, 740)
		for _, view := range []string{"3D", "From above"} {
			page.Click(fmt.Sprintf("[value=%q]", view))
			reporttest.Same(t, fmt.Sprint(seats, " seats, ", view), atEach(page, events, `(index) => {
				const soaked = {`+strings.NewReplacer("map[", "", "]", "", " ", ",").Replace(fmt.Sprint(soaked))+`}[index];
				const picture = box(all(".balloon-field svg")[0]), runners = all(".runner circle");
				const middle = ({x, y, width, height}) => [x + width / 2, y + height / 2];
				const apart = (a, b) => Math.hypot(...middle(box(a)).map((value, axis) => value - middle(box(b))[axis]));
				const nearest = (label) => runners.toSorted((a, b) => apart(a, label) - apart(b, label))[0].parentNode.dataset.seat;
				const blamed = all(".loss").filter((label) => label.textContent === "−4").map(nearest);
				return [
					soaked !== undefined && !blamed.includes(String(soaked)) && "the −4 of seat " + soaked + " is nearest to " + blamed,
					runners.length !== `+fmt.Sprint(seats)+` && "a player is missing",
					all(".runner circle, .scorer, .label").map((each) => !within(box(each), picture) && each.outerHTML + " is outside"),
					runners.map((a, i) => runners.slice(0, i).some((b) => apart(a, b) < 12) && "a player is hidden by another"),
				];
			}`), nil)
		}
	}
}

func testForeignNames(t *testing.T, browser *browsertest.Browser) {
	r := houseMatch(t, weakestlink.V1, 9, nil)
	wide := []string{"WWWWWWWWWWWWWWWWWWWW", "最强的机器人最强的机器人最强", "الروبوت الأذكى في العالم كله", "הבוט החכם ביותר בעולם"}
	for seat := range r.Seats {
		r.Seats[seat].Bot = wide[seat%len(wide)] + string(rune('א'+seat))
	}
	page, events := reporttest.Open(t, browser, r), []int{0, 1, 2, 3, 4, 5, 6, 7}
	for _, width := range []int64{320, 390, 1280} {
		page.Resize(width, 800)
		reporttest.Same(t, fmt.Sprint("names at a width of ", width), atEach(page, events, `() => all(".contestant .name").flatMap((name) => [
			name.textContent.length < 3 && name.textContent + " is too short",
			!within(box(name), box(name.ownerSVGElement)) && name.textContent + " is outside",
			...all(".contestant :is(.name, .remark, .token circle), .pot").map((other) =>
				!name.parentNode.contains(other) && overlap(box(name), box(other)) && name.textContent + " covers " + other.outerHTML),
		])`), nil)
	}
	// In each line of the caption, the digits and brackets run from left to right, whatever stands between them.
	reporttest.Same(t, "the caption", atEach(page, events, `() => all(".caption p").map(({firstChild: text}) => {
		const boxes = [...text.data.matchAll(/[\d(),]/g)].map(({index}) => {
			const range = new Range();
			range.setStart(text, index), range.setEnd(text, index + 1);
			return box(range);
		});
		return boxes.some((next, i) => i > 0 && next.top < boxes[i - 1].bottom - 8 && next.left < boxes[i - 1].left) && text.data + " is reversed";
	})`), nil)
}

func testLongGladiators(t *testing.T, browser *browsertest.Browser) {
	r := houseMatch(t, gladiators.V1, 2, func(rules game.Rules) {
		settings := rules.(*gladiators.Rules)
		settings.MaxSteps, settings.Fatigue = 18, 1.5
	}, "wanderer")
	var best []float64
	var starts []int
	for index, event := range r.Events {
		if iteration, ok := event.Data.(gladiators.Iteration); ok {
			best, starts = append(best, math.Log10(iteration.Populations[0].BestResistance)), append(starts, index)
		}
	}
	if slices.Max(best) < 7 {
		t.Fatalf("resistance reached only 10^%.1f", slices.Max(best))
	}
	page := reporttest.Open(t, browser, r)

	// Read off its own axis, the first chart gives the powers of ten.
	const chart = ".chart:first-child "
	levels, heights := page.Texts(chart+".level"), reporttest.Numbers(page.Attributes(chart+".level", "y")...)
	power := func(label string) float64 {
		return math.Log10(reporttest.Numbers(label)[0]) + float64(3*(1+strings.Index("KMBT", label[len(label)-1:])))
	}
	var shown, want []float64
	line := reporttest.Numbers(page.Attributes(chart+`.series:not(.minor)[data-seat="0"]`, "points")...)
	for point := range slices.Chunk(line, 2) {
		want = append(want, best[int(math.Round((point[0]-line[0])/(line[len(line)-2]-line[0])*float64(len(best)-1)))])
		shown = append(shown, power(levels[0])+(point[1]-heights[0])/(heights[1]-heights[0])*(power(levels[1])-power(levels[0])))
	}
	reporttest.Near(t, "the best resistance", shown, want, 0.02)
	if caption := page.Text(chart + "figcaption"); !strings.Contains(caption, "log\u00a0scale") {
		t.Errorf("the chart is called %q", caption)
	}

	page.Resize(320, 740)
	reporttest.Same(t, "the numbers on a phone", atEach(page, []int{starts[len(starts)/2], starts[len(starts)-1] + 1}, `() => [
		all(".level").map((level) => !within(box(level), box(level.ownerSVGElement)) && level.textContent + " is cut off"),
		all(".champions :is(td, .left)").map((cell) => {
			const range = new Range();
			range.selectNodeContents(cell);
			return (range.getClientRects().length > 1 || !within(box(range), box(all(".arena")[0]))) && cell.textContent + " has no room";
		}),
	]`), nil)

	// The caption accounts for all that a step costs.
	page.Set("[name=position]", "1")
	before, walker := r.Events[0].Data.(gladiators.Iteration).Champions[0].Resistance, r.Events[1].Data.(gladiators.Step).Walkers[0]
	if caption, want := page.Text(".caption p"), fmt.Sprintf("takes %d damage and %.3g fatigue", walker.Damage, before-walker.Resistance-float64(walker.Damage)); !strings.Contains(caption, want) {
		t.Errorf("the caption is %q, want %q", caption, want)
	}
}
