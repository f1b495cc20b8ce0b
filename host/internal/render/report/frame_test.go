package report_test

import (
	"bytes"
	"fmt"
	"image/png"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/reporttest"
)

// stripes draws three bands, 50 pixels high, in seat 1's colour: by a style sheet and HTML, by SVG, and by a canvas.
const stripes = `export const style = ".band { height: 50px } svg, canvas { display: block }";
export function createViewer(stage, replay) {
	const { svg, html } = stage;
	let clicks = 0;
	return {
		draw() {
			const canvas = new OffscreenCanvas(stage.width, 50), pen = canvas.getContext("2d");
			pen.fillStyle = stage.colour(1);
			pen.fillRect(0, 0, stage.width, 50);
			return html("div", { onclick: () => clicks++ }, false,
				html("div", { class: "band", style: "background: " + stage.colour(1) }),
				[svg("svg", { width: stage.width, height: 50 }, svg("rect", { width: "100%", height: 50, fill: stage.colour(1) })), canvas]);
		},
		title: (index) => replay.events[index].data.text + (stage.theme.dark ? " by night" : ""),
		column: "Clicks",
		status: (index, seat) => seat + clicks,
	};
}`

func awaitText(page *browsertest.Page, selector, want string) {
	page.Await(fmt.Sprintf("document.querySelector(%q)?.textContent === %q", selector, want))
}

func testOwnViewer(t *testing.T, browser *browsertest.Browser) {
	page := openOwn(t, browser, stripes, ownMatch(`{"text":"one"}`, `{"text":"two"}`))
	checkColour := func(want string) {
		t.Helper()
		var got []string
		// The frame is another process, which paints a little after it answers.
		for range 20 {
			picture := testkit.Must(png.Decode(bytes.NewReader(page.Screenshot(".viewer"))))
			got = []string{fmt.Sprint(picture.Bounds().Dy() / 10 * 10)}
			for _, y := range []int{25, 75, 125} {
				r, g, b, _ := picture.At(100, y).RGBA()
				got = append(got, fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8))
			}
			if strings.Count(strings.Join(got, ""), want) == 3 {
				break
			}
		}
		reporttest.Same(t, "the frame's height and its bands", got, []string{"150", want, want, want})
	}
	page.Wait(`.viewer[data-shown="0"]`)
	reporttest.Same(t, "the viewer's words", page.Texts(".position, .moves thead th, .status"), []string{"one", "Seat", "Clicks", "Fuel", "0", "1"})
	checkColour("#c2510a")

	page.ClickInFrame(".viewer", nil)
	awaitText(page, ".status", "1")
	if !browsertest.Eval[bool](page, `document.activeElement.matches(".screen")`) {
		t.Error("a click in the frame took the keys from the player")
	}
	page.Type(".screen", kb.ArrowRight)
	awaitText(page, ".position", "two")
	page.Prefer("prefers-color-scheme", "dark")
	awaitText(page, ".position", "two by night")
	checkColour("#ffa05c")

	// A frame without a width, as in a folded pane, must not cost the reader the viewer.
	browsertest.Eval[string](page, `document.querySelector(".viewer").style.width = "0"`)
	page.Screenshot(".stage") // by when the frame has heard of it
	page.Keys(kb.ArrowLeft)
	page.Wait(`.viewer[data-shown="0"], [role=alert]`)
	reporttest.Same(t, "notices", page.Texts("[role=alert]"), nil)
}

// counter has a button that fills its frame, and a small one. Each handler names the event that it was drawn for.
// Event 2 is slow to draw at first.
const counter = `export function createViewer({ html }) {
	const presses = [];
	return {
		async draw(index) {
			if (index === 2 && presses.length === 0) await new Promise((resolve) => setTimeout(resolve, 1500));
			return [
				html("button", { style: "display: block; width: 100%; height: 200px", onclick: () => presses.push("big" + index) }),
				html("div", { onclick: () => presses.push("small" + index) }, "small"),
			];
		},
		title: () => presses.join(" "),
	};
}`

func testPresses(t *testing.T, browser *browsertest.Browser) {
	page := openOwn(t, browser, counter, ownMatch(`{}`, `{}`, `{}`))
	page.Wait(`.viewer[data-shown="0"]`)
	pressed := func(count int) []string {
		page.Await(fmt.Sprintf(`document.querySelector(".position").textContent.split(/\d/).length > %d`, count))
		return strings.Fields(page.Text(".position"))
	}

	// The picture is drawn again between press and release.
	page.ClickInFrame(".viewer", func() {
		page.Set("[name=position]", "1")
		page.Wait(`.viewer[data-shown="1"]`)
	})
	reporttest.Same(t, "a click across a redraw", pressed(1), []string{"big1"})

	// Keys press a button, and it keeps the focus although each press replaces it.
	page.Await(`document.activeElement.matches(".screen")`)
	page.Type("[name=fault]", "\t")
	page.Await(`document.activeElement.matches(".viewer")`)
	page.Keys("\r")
	pressed(2)
	page.Keys(" ")
	pressed(3)
	page.Keys("\t\r")
	reporttest.Same(t, "Enter, Space, Tab and Enter", pressed(4), []string{"big1", "big1", "big1", "small1"})

	// Two clicks while the next picture is being made both count.
	page = openOwn(t, browser, counter, ownMatch(`{}`, `{}`, `{}`))
	page.Wait(`.viewer[data-shown="0"]`)
	page.Set("[name=position]", "2")
	page.ClickInFrame(".viewer", nil)
	page.ClickInFrame(".viewer", nil)
	if got := pressed(2); len(got) != 2 {
		t.Errorf("two clicks gave %q", got)
	}
}

func testDocumentedViewer(t *testing.T, browser *browsertest.Browser) {
	_, rest, _ := strings.Cut(testkit.Page(t, "docs/referees.md#your-own-viewer"), "```js")
	script, _, _ := strings.Cut(rest, "```")
	r := ownMatch(`{"stones":19}`)
	r.Rules = struct {
		game.Rules `json:"-"`
		Stones     int `json:"stones"`
	}{Stones: 21}
	page := openOwn(t, browser, script, r)
	page.Wait(".viewer[data-shown], [role=alert]")
	reporttest.Same(t, "its title, and no notice", page.Texts(".position, [role=alert]"), []string{"19 left"})
}

func checkFallback(t *testing.T, page *browsertest.Page, want string) {
	t.Helper()
	if notice := page.Text("[role=alert]"); !strings.Contains(notice, want) {
		t.Errorf("the notice is %q, want %q", notice, want)
	}
	if got := cells(page); got != "1@0 _" || len(page.Texts("iframe")) > 0 {
		t.Errorf("after %q the board, %q, has not taken the frame's place", want, got)
	}
}

func testBrokenViewers(t *testing.T, browser *browsertest.Browser) {
	const board = `{"grid":["0."]}`
	checkFallback(t, openOwn(t, browser, "export function (", ownMatch(board)), "SyntaxError")
	checkFallback(t, openOwn(t, browser, "export const viewer = 1", ownMatch(board)), "it must export a function createViewer")

	// One viewer draws each match of a report in another wrong way.
	cases := []struct{ draw, want string }{
		{"throw new RangeError('<b>')", "RangeError: <b>, at viewer.js:2"},
		{"document.cookie", "document is not defined, at viewer.js:3"},
		{"return html('link', { rel: 'preconnect' })", "a viewer may not draw <link>"},
		{"return svg('a', {}, 'leave')", "a viewer may not draw <a>"},
		{"return html('img', { ONERROR: 'alert(1)' })", "a viewer may not set ONERROR"},
		{"return Array(30000).fill('')", "it drew over 20,000 elements and texts"},
		{"postMessage({ drawing: [{ tag: 'form', attributes: [], children: [] }] })", "a viewer may not draw <form>"},
		{"const children = []; children.push({ tag: 'p', attributes: [], children }); postMessage({ drawing: children })", "over 64 deep"},
		{"for (;;);", "it gave no picture in 20 seconds"},
	}
	script := "export const createViewer = ({ svg, html }, { match }) => ({ draw: [\n"
	var matches []*replay.Replay
	for i, c := range cases {
		script += "() => { " + c.draw + " },\n"
		matches = append(matches, ownMatch(board))
		matches[i].Match = i
	}
	var document bytes.Buffer
	outcome := &results.Results{Games: []results.Division{{Game: "nim", Version: 1}}}
	if err := report.Write(&document, report.Contents{Games: game.Catalog{ownGame(nimManifest, "", script+"][match] });")}, Results: outcome, Replays: pending(matches)}); err != nil {
		t.Fatal(err)
	}
	page := browser.OpenHTML(t, document.Bytes())
	for i, c := range cases {
		if i == len(cases)-1 { // the page's clock runs faster for the loop
			browsertest.Eval[bool](page, "((wait) => !!(setTimeout = (act, delay) => wait(act, delay / 20)))(setTimeout)")
		}
		page.Set("[name=match]", fmt.Sprint(i))
		page.Wait(fmt.Sprintf(".player[data-match='%d']", i))
		checkFallback(t, page, c.want)
	}
}

func testConfinement(t *testing.T, browser *browsertest.Browser) {
	outside := reporttest.NewOutside(t)
	page := openOwn(t, browser, outside.Prowler(), ownMatch(`{}`))
	page.Tolerate("unexpected request for " + outside.URL) // Chromium announces even those that it blocks
	outside.CheckConfined(t, page)
	reporttest.Same(t, "the log that the reader sees", page.Texts(".log"), []string{reporttest.Secret})

	// The same attempts succeed in a page that has no guard.
	free := browser.NewPage(t, outside.URL)
	free.Go(outside.URL + "/page")
	ways := []string{"fetch", "request", "import", "worker", "scripts", "beacon", "webrtc", "page", "navigate", "origin", "cookies", "storage", "database", "caches", "files"}
	reached := browsertest.Eval[[]string](free, fmt.Sprintf(`import("data:text/javascript," + encodeURIComponent(%q)).then(({ ways }) =>
		Promise.all(%q.split(" ").map(async (name) => (await ways[name]()) && name)))`, outside.Prowler(), strings.Join(ways, " ")))
	reporttest.Same(t, "reached without a frame", reached, ways)
	if outside.Connections() == 0 {
		t.Error("connections are not counted")
	}
}
