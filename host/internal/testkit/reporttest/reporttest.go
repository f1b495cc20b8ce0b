// Package reporttest plays real matches for the tests of pages and viewers.
package reporttest

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
)

// Admit loads a contest of a few blocks of each game, among its house bots and some others.
func Admit(t testing.TB, played []game.Game, others ...contest.Bot) *play.Contest {
	t.Helper()
	t.Setenv("LUDUS_CACHE_DIR", t.TempDir())
	c := &contest.Contest{Seed: "1"}
	for _, g := range played {
		d := contest.NewDivision(g)
		d.Bots = append(contest.HouseBots(g), others...)
		d.MatchesPerBot = 2 * d.Seats()
		c.Games = append(c.Games, d)
	}
	loader := new(play.Loader)
	t.Cleanup(loader.Close)
	admitted, err := loader.Admit(t.Context(), c, false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(admitted.Close)
	return admitted
}

// Watch plays a match of a game's house bots, and opens its page in Chromium.
func Watch(t *testing.T, g game.Game) (*browsertest.Page, *replay.Replay) {
	t.Helper()
	browser := browsertest.Start(t)
	r := testkit.Must(Admit(t, []game.Game{g}).Games[0].Replay(t.Context(), 0))
	return Open(t, browser, r), r
}

// Open shows a match's own page, and waits for its viewer.
func Open(t *testing.T, browser *browsertest.Browser, r *replay.Replay) *browsertest.Page {
	t.Helper()
	var document bytes.Buffer
	if err := report.WriteMatch(&document, builtin.Games().Version(r.Game, r.Version), r); err != nil {
		t.Fatal(err)
	}
	page := browser.OpenHTML(t, document.Bytes())
	page.Wait(".player[data-match]")
	return page
}

// Position returns the event that the player within an element is at.
func Position(page *browsertest.Page, within string) int {
	return browsertest.Eval[int](page, fmt.Sprintf("document.querySelector('%s [name=position]').valueAsNumber", within))
}

// Tour takes the player within an element through a match of at least five
// events: by buttons, keys and the scrubber, and then to each of the stops. It
// calls check wherever it rests.
func Tour(t *testing.T, page *browsertest.Page, within string, events int, stops []int, check func(index int)) {
	t.Helper()
	expect := func(index int) {
		t.Helper()
		if got := Position(page, within); got != index {
			t.Fatalf("the player is at event %d, want %d", got, index)
		}
		check(index)
	}
	expect(0)
	page.Click(within + " [name=forward]")
	expect(1)
	page.Type(within+" .screen", kb.ArrowRight+kb.ArrowRight)
	expect(3)
	page.Click(within + " [name=back]")
	expect(2)
	page.Click(within + " [name=end]")
	expect(events - 1)

	page.Drag(within+" [name=position]", 0.9, 0.5)
	middle := Position(page, within)
	if middle < events/2-events/20-1 || middle > events/2+events/20+1 {
		t.Fatalf("dragging the scrubber half way led to event %d of %d", middle, events)
	}
	check(middle)

	for _, stop := range stops {
		page.Set(within+" [name=position]", strconv.Itoa(stop))
		expect(stop)
	}
}

// Same fails the test unless a page shows what it should.
func Same(t testing.TB, what string, shown, want []string) {
	t.Helper()
	if !slices.Equal(shown, want) {
		t.Errorf("%s:\n shown %q\n  want %q", what, shown, want)
	}
}

// Numbers reads all the numbers in some texts or attributes.
func Numbers(texts ...string) []float64 {
	var numbers []float64
	for _, text := range texts {
		words := strings.FieldsFunc(strings.ReplaceAll(text, "−", "-"), func(r rune) bool { return !strings.ContainsRune("0123456789.-e", r) })
		for _, word := range words {
			if number, err := strconv.ParseFloat(word, 64); err == nil {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers
}

// Near fails the test unless a page's numbers are within a tolerance of the true ones.
func Near(t testing.TB, what string, shown, want []float64, tolerance float64) {
	t.Helper()
	if !slices.EqualFunc(shown, want, func(a, b float64) bool { return max(a-b, b-a) <= tolerance }) {
		t.Errorf("%s:\n shown %v\n  want %v", what, shown, want)
	}
}
