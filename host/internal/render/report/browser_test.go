package report_test

import (
	"bytes"
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/reporttest"
)

// markup is what testdata/heckler.wat logs.
const markup = "</script></template><img src=x onerror=alert(1)> =1+1 a|b"

func testBot(t *testing.T, name, module string) contest.Bot {
	t.Helper()
	wasm, err := os.ReadFile("testdata/" + module + ".wasm")
	if err != nil {
		t.Fatal(err)
	}
	return contest.NewBot(name, wasm)
}

// playContest returns a contest's results and its featured matches.
func playContest(t *testing.T, admitted *play.Contest) (*results.Results, []*replay.Replay) {
	t.Helper()
	outcome, err := admitted.Run(t.Context(), play.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var replays []*replay.Replay
	for i, g := range outcome.Games {
		for _, number := range report.Featured(g) {
			replays = append(replays, testkit.Must(admitted.Games[i].Replay(t.Context(), number)))
		}
	}
	return outcome, replays
}

func pending(replays []*replay.Replay) (all []report.Pending) {
	for _, r := range replays {
		all = append(all, report.Pending{Game: r.Game, Number: r.Match, Wait: func() (*replay.Replay, error) { return r, nil }})
	}
	return all
}

func write(t *testing.T, outcome *results.Results, replays []*replay.Replay) []byte {
	t.Helper()
	var document bytes.Buffer
	if err := report.Write(&document, report.Contents{Games: builtin.Games(), Results: outcome, Replays: pending(replays)}); err != nil {
		t.Fatal(err)
	}
	return document.Bytes()
}

// figures reads the numbers in all that matches, which may have separators.
func figures(page *browsertest.Page, selector string) []float64 {
	return reporttest.Numbers(strings.ReplaceAll(strings.Join(page.Texts(selector), " "), ",", ""))
}

// Every game is played by its house bots and a heckler, with markup wherever a user's text goes.
func TestPagesInChromium(t *testing.T) {
	browser := browsertest.Start(t)
	outcome, replays := playContest(t, reporttest.Admit(t, builtin.Games().Latest(), testBot(t, "heckler", "heckler")))
	outcome.Name, outcome.Seed = markup, markup
	for i := range outcome.Games {
		g := &outcome.Games[i]
		g.Refused = []results.Refused{{Bot: markup, Reason: markup}}
		g.Standings[slices.IndexFunc(g.Standings, func(s results.Standing) bool { return s.Bot == "heckler" })].Bot = markup
	}
	for _, r := range replays {
		r.Seed = markup
		if seat := slices.IndexFunc(r.Seats, func(s replay.Seat) bool { return s.Bot == "heckler" }); seat >= 0 {
			r.Seats[seat].Bot = markup
		}
	}
	document := write(t, outcome, replays)
	// The longest match seats every bot of its game, so it has logs, illegal moves and a trap.
	heckled := slices.MaxFunc(replays, func(a, b *replay.Replay) int { return len(a.Events) - len(b.Events) })

	t.Run("report", func(t *testing.T) {
		page := browser.OpenHTML(t, document)
		for _, g := range outcome.Games {
			checkStandings(t, page, "#"+g.Game, g)
			checkOpening(t, page, "#"+g.Game)
			checkDetails(t, page, "#"+g.Game, g, g.Standings)
		}
		for _, r := range replays {
			within := "#" + r.Game
			page.Click(fmt.Sprintf(`%s [value="Match %d"]`, within, r.Match))
			page.Wait(fmt.Sprintf(`%s .player[data-match="%d"]`, within, r.Match))
			reporttest.Tour(t, page, within, len(r.Events), nil, func(index int) { checkMoves(t, page, within, r, index) })
		}
		reporttest.Same(t, "the headings", page.Texts("title:not(svg *), h1, main > .lead code"), []string{markup, markup, markup})
		reporttest.Same(t, "the refused", page.Texts("section:first-of-type .refused :is(dt, dd)"), []string{markup, markup})
		reporttest.Same(t, "injected elements", page.Texts("img, body script"), nil)
	})

	t.Run("phone in the dark", func(t *testing.T) {
		page := browser.OpenHTML(t, document)
		const background = "getComputedStyle(document.body).backgroundColor"
		page.Prefer("prefers-color-scheme", "light")
		light := reporttest.Numbers(browsertest.Eval[string](page, background))
		page.Prefer("prefers-color-scheme", "dark")
		if dark := reporttest.Numbers(browsertest.Eval[string](page, background)); slices.Min(light) < 200 || slices.Max(dark) > 55 {
			t.Errorf("the background is %v in the light and %v in the dark", light, dark)
		}
		page.Resize(360, 740)
		for _, g := range outcome.Games {
			page.Wait("#" + g.Game + " .player[data-match]")
			page.Click("#" + g.Game + " tbody:last-child summary")
		}
		if width := browsertest.Eval[int](page, "document.documentElement.scrollWidth"); width > 360 {
			t.Errorf("the page is %d pixels wide on a screen of 360", width)
		}
	})

	t.Run("logs and faults", func(t *testing.T) {
		page := reporttest.Open(t, browser, heckled)
		reporttest.Same(t, "the log", page.Texts(".log"), []string{markup})
		page.Type(".screen", "n")
		page.Click("[name=note]")
		checkMoves(t, page, "main", heckled, 2)
		if stack := page.Text(".stack"); !strings.Contains(stack, "<img/src=x/onerror=alert`1`>") {
			t.Errorf("the trap's stack is %q", stack)
		}
		page.Click("[name=forward]")
		if fuel := page.Texts(".moves .fuel"); !slices.Contains(fuel, "stopped") {
			t.Errorf("after a trap, the seats' fuel is %q", fuel)
		}
		page.Type(".screen", "pp")
		checkMoves(t, page, "main", heckled, 1)
		reporttest.Same(t, "injected elements", page.Texts("img, body script"), nil)
	})

	if !testkit.InCI() { // the rest takes a minute
		return
	}
	t.Run("keys after clicks", func(t *testing.T) { testKeysAfterClicks(t, browser.OpenHTML(t, document), replays) })
	t.Run("places", func(t *testing.T) { testPlaces(t, browser.OpenHTML(t, document), replays) })
	t.Run("next fault", func(t *testing.T) { testNextFault(t, reporttest.Open(t, browser, heckled), heckled) })
	for name, test := range map[string]func(*testing.T, *browsertest.Browser){
		"links to faults": testLinksToFaults, "who helps whom": testCompany,
		"a crowd of balloon players": testCrowd, "foreign names": testForeignNames, "a long Gladiators match": testLongGladiators,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser) })
	}

	t.Run("playing", func(t *testing.T) { checkPlaying(t, reporttest.Open(t, browser, heckled), heckled) })

	t.Run("served under a strict policy", func(t *testing.T) {
		for _, g := range outcome.Games {
			r := replays[slices.IndexFunc(replays, func(r *replay.Replay) bool { return r.Game == g.Game })]
			address := serve(t, g, r)
			page := browser.NewPage(t, address)
			page.Go(address)
			page.Wait(".player[data-match]")
			checkStandings(t, page, "main", g)
			checkDetails(t, page, "main", g, g.Standings[:1])
			reporttest.Tour(t, page, "main", len(r.Events), nil, func(index int) { checkMoves(t, page, "main", r, index) })
			after := takeClock(page)
			page.Type(".screen", kb.Home+"++ ")
			if reached := after(50); reached < 7 {
				t.Errorf("%s played only as far as event %d", g.Game, reached)
			}
			if links := page.Attributes(".bot a", "href"); len(links) != len(g.Standings) || links[0] != "/bots/"+g.Standings[0].Bot {
				t.Errorf("the bots' links are %q", links)
			}
		}
	})
}

// serve puts the pieces together as a server would, and returns its address.
func serve(t *testing.T, g results.Division, r *replay.Replay) string {
	t.Helper()
	must := func(piece template.HTML, err error) template.HTML {
		if err != nil {
			t.Fatal(err)
		}
		return piece
	}
	info := builtin.Games().Version(g.Game, g.Version).Info()
	links := report.Links{Bot: func(name string) string { return "/bots/" + name }}
	body := must(report.Standings(g, links)) + must(report.Detail(g, g.Standings[0], links)) + must(report.Guide(info, g)) + must(report.Player(info, r, links))
	mux := http.NewServeMux()
	mux.Handle("GET "+report.AssetPath, report.Assets(builtin.Games()))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; require-trusted-types-for 'script'")
		fmt.Fprintf(w, "<!doctype html><head>%s</head><main>%s</main>", report.Head, body)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/"
}

func checkStandings(t *testing.T, page *browsertest.Page, within string, g results.Division) {
	t.Helper()
	var names, ranks []string
	var means, intervals, ranges, faults, plotted []float64
	for _, s := range g.Standings {
		rank := "NR"
		if !s.Disqualified() {
			rank = strconv.Itoa(*s.Rank)
			for _, bound := range slices.Compact(slices.Clone(s.RankRange[:])) {
				ranges = append(ranges, float64(bound))
			}
		}
		if s.CloseToNext {
			rank += "≈"
		}
		if s.TieBreak != "" {
			s.Bot += " tie-break"
		}
		if s.CI95 != nil {
			intervals = append(intervals, s.CI95[:]...)
		}
		names, ranks, means = append(names, s.Bot), append(ranks, rank), append(means, s.Mean)
		faults = append(faults, float64(s.Faults.Total()))
	}
	rows := within + " .standings tbody "
	reporttest.Same(t, "the bots", page.Texts(rows+".bot"), names)
	reporttest.Same(t, "the ranks", page.Texts(rows+".rank"), ranks)
	reporttest.Near(t, "the means", figures(page, rows+".mean"), means, 0.0051)
	reporttest.Near(t, "the intervals", figures(page, rows+".interval"), intervals, 0.0051)
	reporttest.Near(t, "the rank ranges", figures(page, rows+".ranks"), ranges, 0)
	reporttest.Near(t, "the faults", figures(page, rows+".faults"), faults, 0)

	// The plot, read off its own axis, gives the same figures.
	labels, places := figures(page, within+" thead .plot text"), reporttest.Numbers(page.Attributes(within+" thead .plot text", "x")...)
	last := len(labels) - 1
	perPercent := (labels[last] - labels[0]) / (places[last] - places[0])
	marks := page.Attributes(rows+".plot circle", "cx")
	lows, highs := page.Attributes(rows+".span", "x1"), page.Attributes(rows+".span", "x2")
	for i := range lows {
		marks = append(marks, lows[i], highs[i])
	}
	for _, place := range reporttest.Numbers(marks...) {
		plotted = append(plotted, labels[0]+(place-places[0])*perPercent)
	}
	reporttest.Near(t, "the plot", plotted, append(means, intervals...), perPercent/10)
}

func checkDetails(t *testing.T, page *browsertest.Page, within string, g results.Division, standings []results.Standing) {
	t.Helper()
	var seatMeans, firstFaults, fuel []float64
	for _, s := range standings {
		for seat, mean := range s.SeatMeans {
			seatMeans = append(seatMeans, float64(seat+1), mean)
		}
		for kind, first := range []*int{s.FirstFaults.Fuel, s.FirstFaults.Trap, s.FirstFaults.Illegal} {
			firstFaults = append(firstFaults, float64([]int64{s.Faults.Fuel, s.Faults.Trap, s.Faults.Illegal}[kind]))
			if first != nil {
				firstFaults = append(firstFaults, float64(*first))
			}
		}
		fuel = append(fuel, s.Fuel.Mean, float64(s.Fuel.Max), float64(g.Limits.FuelPerMove))
	}
	reporttest.Near(t, "the scores by seat", figures(page, within+" .seats title"), seatMeans, 0.0051)
	reporttest.Near(t, "the first faults", figures(page, within+" .fault-counts dd"), firstFaults, 0)
	reporttest.Near(t, "the fuel", figures(page, within+" .fuel-use dd"), fuel, 0.051)
}

func checkOpening(t *testing.T, page *browsertest.Page, within string) {
	t.Helper()
	rows := within + " .standings tbody "
	visible := fmt.Sprintf("document.querySelector('%s.detail').checkVisibility()", rows)
	before := browsertest.Eval[bool](page, visible)
	page.Click(rows + "summary")
	if after := browsertest.Eval[bool](page, visible); before || !after {
		t.Errorf("the leader's detail is visible before a click: %v; after: %v", before, after)
	}
}

// checkMoves compares the seat list with an event's moves.
func checkMoves(t *testing.T, page *browsertest.Page, within string, r *replay.Replay, index int) {
	t.Helper()
	var names, logs, faults []string
	var fuel []float64
	for seat, s := range r.Seats {
		names = append(names, s.Bot)
		for _, move := range r.Events[index].Moves {
			if move.Seat != seat {
				continue
			}
			fuel = append(fuel, float64(move.Fuel))
			if move.Logs != nil {
				logs = append(logs, strings.Join(move.Logs, "\n"))
			}
			if move.Fault != nil {
				faults = append(faults, map[string]string{"trap": "Trap", "illegal": "Illegal move"}[move.Fault.Kind]+": "+move.Fault.Reason)
			}
		}
	}
	where := fmt.Sprintf("%s, match %d, event %d: ", r.Game, r.Match, index)
	reporttest.Same(t, where+"names", page.Texts(within+" .moves bdi"), names)
	reporttest.Near(t, where+"fuel", figures(page, within+" .moves .fuel"), fuel, 0)
	reporttest.Same(t, where+"logs", page.Texts(within+" .moves .log"), logs)
	reporttest.Same(t, where+"faults", page.Texts(within+" .moves .fault"), faults)
}

// takeClock stops the page's frames, so that no real clock decides a test. The
// function that it returns runs some, a tenth of a second apart, and gives the position.
func takeClock(page *browsertest.Page) func(frames int) int {
	browsertest.Eval[int](page, `(() => {
		const waiting = new Map();
		let now = 0, ids = 0;
		performance.now = () => now;
		window.requestAnimationFrame = (callback) => waiting.set(++ids, callback) && ids;
		window.cancelAnimationFrame = (id) => waiting.delete(id);
		window.pass = (frames) => {
			while (frames--) {
				now += 100;
				for (const [id, callback] of [...waiting]) waiting.delete(id), callback(now);
			}
			return document.querySelector("[name=position]").valueAsNumber;
		};
		return 0;
	})()`)
	return func(frames int) int { return browsertest.Eval[int](page, fmt.Sprintf("pass(%d)", frames)) }
}

func checkPlaying(t *testing.T, page *browsertest.Page, r *replay.Replay) {
	t.Helper()
	after := takeClock(page)
	button := func() []string { return page.Attributes("[name=play]", "aria-label") }

	page.Click("[name=play]")
	reporttest.Same(t, "the button while playing", button(), []string{"Pause"})
	slow := after(20)
	page.Type(".screen", " ")
	if paused := after(5); slow == 0 || paused != slow {
		t.Fatalf("playing reached event %d, and pausing there %d", slow, paused)
	}
	checkMoves(t, page, "main", r, slow)

	page.Type(".screen", kb.Home+"++ ")
	if fast := after(20); fast < 4*slow || fast > 4*(slow+1) {
		t.Errorf("the same time reached event %d at normal speed and %d at four times that", slow, fast)
	}
	last := len(r.Events) - 1
	page.Set("[name=speed]", "16")
	page.Type(".screen", kb.End+kb.ArrowLeft+" ")
	if end := after(5); end != last {
		t.Errorf("playing stopped at event %d, want %d", end, last)
	}
	reporttest.Same(t, "the button at the end", button(), []string{"Play"})
	page.Click("[name=play]")
	if again := after(0); again != 0 {
		t.Errorf("playing from the end began at event %d", again)
	}
}
