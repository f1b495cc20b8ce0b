package report_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/reporttest"
)

func lastOf(replays []*replay.Replay, game string) (last *replay.Replay) {
	for _, r := range replays {
		if r.Game == game {
			last = r
		}
	}
	return last
}

func choose(page *browsertest.Page, r *replay.Replay) {
	page.Wait("#" + r.Game + " .player[data-match]")
	page.Click(fmt.Sprintf(`#%s [value="Match %d"]`, r.Game, r.Match))
	page.Wait(fmt.Sprintf(`#%s .player[data-match="%d"]`, r.Game, r.Match))
}

func expectAt(t *testing.T, page *browsertest.Page, within, after string, want int) {
	t.Helper()
	if got := reporttest.Position(page, within); got != want {
		t.Errorf("after %s the player is at event %d, want %d", after, got, want)
	}
}

func testKeysAfterClicks(t *testing.T, page *browsertest.Page, replays []*replay.Replay) {
	const within = "#water-balloon"
	choose(page, lastOf(replays, "water-balloon"))
	takeClock(page)
	page.Keys(kb.ArrowRight)
	expectAt(t, page, within, "a click on a match and a key", 1)
	for _, control := range []string{"[name=forward]", "[name=back]", ".moves button", `[value="From above"]`, "[name=zoom]"} {
		page.Click(within + " " + control)
		at := reporttest.Position(page, within)
		page.Keys(" ")
		reporttest.Same(t, "Space after a click on "+control, page.Attributes(within+" [name=play]", "aria-label"), []string{"Pause"})
		expectAt(t, page, within, "that", at)
		page.Keys(" ")
	}
	// A button that was reached by the keyboard is pressed by it.
	page.Type(within+" .screen", kb.Home)
	page.Type(within+" [name=forward]", "  ")
	expectAt(t, page, within, "Space twice on the step button", 2)
}

func testPlaces(t *testing.T, page *browsertest.Page, replays []*replay.Replay) {
	link, balloon := lastOf(replays, "weakest-link"), lastOf(replays, "water-balloon")
	arrive := func(r *replay.Replay, after string, want int) {
		t.Helper()
		page.Wait("#" + r.Game + " .player[data-match]")
		reporttest.Same(t, "the match after "+after, page.Attributes("#"+r.Game+" .player > .chooser [aria-pressed=true]", "value"), []string{fmt.Sprint("Match ", r.Match)})
		reporttest.Same(t, "the match on show", page.Attributes("#"+r.Game+" .player", "data-match"), []string{fmt.Sprint(r.Match)})
		expectAt(t, page, "#"+r.Game, after, want)
	}
	choose(page, link)
	page.Keys(strings.Repeat(kb.ArrowRight, 3))
	choose(page, balloon)
	page.Set("#water-balloon [name=position]", "321")
	page.Await(fmt.Sprintf(`location.hash === "#game=water-balloon&match=%d&at=321"`, balloon.Match))
	page.Refresh()
	arrive(link, "a reload", 3)
	arrive(balloon, "a reload", 321)

	// A copied address leads there with no history, and one that was tampered with does no harm.
	address := browsertest.Eval[string](page, "location.href")
	for at, want := range map[string]int{"321": 321, "1e9": len(balloon.Events) - 1, "x": 0} {
		page.Go("about:blank")
		page.Go(strings.TrimSuffix(address, "321") + at)
		arrive(balloon, "a link to event "+at, want)
	}
}

func testNextFault(t *testing.T, page *browsertest.Page, r *replay.Replay) {
	var faults []int
	for event, move := range r.Moves() {
		if move.Fault != nil && event > 0 {
			faults = append(faults, event)
		}
	}
	faults = slices.Compact(faults)
	page.Keys("f")
	expectAt(t, page, "main", "the key for the next fault", faults[0])
	page.Keys(kb.End + "F")
	expectAt(t, page, "main", "the key for the previous fault", faults[len(faults)-1])
	page.Keys(kb.End)
	page.Click("[name=fault]")
	if at := reporttest.Position(page, "main"); at > faults[0] || len(page.Texts(".fault")) == 0 {
		t.Errorf("from the end, the button led to event %d, and not round to the first fault", at)
	}
	page.Keys(kb.End + kb.ArrowLeft)
	page.Await(fmt.Sprintf(`location.hash === "#at=%d"`, len(r.Events)-2))
	page.Refresh()
	page.Wait(".player[data-match]")
	expectAt(t, page, "main", "a reload of a match's page", len(r.Events)-2)
}

// faultyContest has bots of which number i first traps in match 100+i, at event 2, after its opponent's illegal move.
func faultyContest(bots int, padding string) (contents report.Contents, recorded *int) {
	g := results.Division{Game: "nim", Version: 1, Matches: 1000}
	name := func(bot int) string { return fmt.Sprintf("bot %d+&=é", bot) }
	for bot := range bots {
		g.Standings = append(g.Standings, results.Standing{
			Rank: new(bot + 1), Bot: name(bot), SeatMeans: []float64{0, 0},
			Faults: results.Faults{Trap: 1}, FirstFaults: results.FirstFaults{Trap: new(100 + bot)},
		})
	}
	recorded = new(int)
	return report.Contents{
		Games: game.Catalog{ownGame(nimManifest, "", "")}, Results: &results.Results{Games: []results.Division{g}},
		Record: func(_ string, number int) (*replay.Replay, error) {
			*recorded++
			r := ownMatch(`{"padding":"`+padding+`"}`, `{}`, `{}`)
			r.Match, r.Seats[1].Bot = number, name(number-100)
			r.Events[1].Moves = []replay.Move{{Seat: 1, Fault: &replay.Fault{Kind: "illegal"}}}
			r.Events[2].Moves = []replay.Move{{Seat: 1, Logs: []string{"panic"}, Fault: &replay.Fault{Kind: "trap"}}}
			return r, nil
		},
	}, recorded
}

func writeContents(t *testing.T, contents report.Contents) []byte {
	t.Helper()
	var document bytes.Buffer
	if err := report.Write(&document, contents); err != nil {
		t.Fatal(err)
	}
	return document.Bytes()
}

func testLinksToFaults(t *testing.T, browser *browsertest.Browser) {
	contents, _ := faultyContest(40, "")
	page := browser.OpenHTML(t, writeContents(t, contents))
	page.Wait(".player[data-match]")
	if options := page.Texts("[name=match] option"); len(options) != 40 || options[0] != "Match 100 · bot 0+&=é beat fox, 1–0 · faults by fox and bot 0+&=é" {
		t.Errorf("the matches on offer are %q", options)
	}
	const row = ".standings tbody:nth-of-type(3) "
	page.Click(row + "summary")
	for range 2 { // the link works again after the reader has moved on
		page.Click(row + ".fault-counts a")
		page.Await(`location.hash === "#game=nim&match=102&at=2"`)
		reporttest.Same(t, "the fault", page.Texts(".log, .fault, [name=match] :checked"), []string{"Match 102 · bot 2+&=é beat fox, 1–0 · faults by fox and bot 2+&=é", "panic", "Trap"})
		page.Await(`document.querySelector(".screen").getBoundingClientRect().top < innerHeight && document.activeElement.matches(".screen")`)
		page.Keys(kb.Home)
		page.Await(`location.hash.endsWith("at=0")`)
	}
	page.Set("[name=match]", "139")
	page.Wait(`.player[data-match="139"]`)
}
