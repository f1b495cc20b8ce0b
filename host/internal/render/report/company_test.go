package report_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game"
	"ludus/host/internal/render/report"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/reporttest"
)

// friendlyContest is simulated. Its first two bots gain from each other.
func friendlyContest(names []string, blocks int) (report.Contents, *company.Findings) {
	const seats = 4
	tally, dice := company.NewRecord("nim", names, seats), rand.New(rand.NewPCG(1, 2))
	plan, scores := schedule.Shuffled{Bots: len(names), Seats: seats}, make([]float64, seats)
	for block := range blocks {
		for _, lineup := range plan.Shape().Block(plan.NewSeating(), block) {
			for seat, bot := range lineup {
				if scores[seat] = dice.Float64(); bot < 2 && slices.Contains(lineup, 1-bot) {
					scores[seat] += float64(2 + bot)
				}
			}
			tally.Add(block, lineup, scores)
		}
	}
	found := tally.Findings()
	return report.Contents{
		Games: game.Catalog{ownGame(nimManifest, "", "")}, Company: []*company.Findings{found},
		Results: &results.Results{Games: []results.Division{{Game: "nim", Version: 1}}},
	}, found
}

func numbered(count int, prefix string) (names []string) {
	for bot := range count {
		names = append(names, fmt.Sprint(prefix, bot))
	}
	return names
}

func testCompany(t *testing.T, browser *browsertest.Browser) {
	contents, found := friendlyContest(append([]string{markup}, numbered(29, "bot")...), 300)
	page := browser.OpenHTML(t, writeContents(t, contents))
	reporttest.Same(t, "the pair", page.Texts(".pairs tbody th"), []string{markup, "bot0"})
	reporttest.Near(t, "its gains", figures(page, ".pairs td b"), []float64{2, 3}, 0.1)
	if notice := page.Text(".company .notice"); !strings.Contains(notice, "not proof") {
		t.Errorf("the list comes with %q", notice)
	}
	var names []string
	var changes []float64
	for _, bot := range found.Bots {
		names = append(names, bot.Bot)
	}
	for _, bot := range found.Bots {
		for _, other := range names {
			if i := slices.IndexFunc(bot.Effects, func(e company.Effect) bool { return e.With == other }); i >= 0 {
				changes = append(changes, bot.Effects[i].Change)
			}
		}
	}
	reporttest.Same(t, "the grid's columns and rows", page.Texts(".grid th bdi"), slices.Concat(names, names))
	reporttest.Near(t, "the grid", figures(page, ".grid tbody td"), changes, 0.051)
	reporttest.Near(t, "the marked cells", figures(page, ".grid .listed.rise"), []float64{3, 2}, 0.1)
	reporttest.Same(t, "injected elements", page.Texts("img, body script"), nil)
	page.Resize(360, 740)
	if width := browsertest.Eval[int](page, "document.documentElement.scrollWidth"); width > 360 {
		t.Errorf("the page is %d pixels wide on a screen of 360", width)
	}
}

func TestALargeFieldKeepsItsPairs(t *testing.T) {
	for want, names := range map[string][]string{
		"best and worst company":       numbered(150, "bot"),
		"so many bots do not fit":      numbered(250, strings.Repeat("<", 240)),
		"above or below its usual, in": numbered(100, "bot"),
	} {
		contents, _ := friendlyContest(names, 800)
		document := writeContents(t, contents)
		if checkSize(t, document); !bytes.Contains(document, []byte(want)) || !bytes.Contains(document, []byte("their number: 1 of")) {
			t.Errorf("the report of %d bots lacks its pair, or %q", len(names), want)
		}
	}
}
