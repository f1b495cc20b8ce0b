package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"ludus/host/internal/game"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/reporttest"
)

const nimManifest = `name = "nim"
title = "Nim <img src=x>"
version = 1
seats = 2
scores = [0, 1]
[messages.take]
ask = ["stones: u8"]
reply = ["count: u8"]
`

// described is an organiser's game, as far as a page can tell.
type described struct {
	game.Game
	info game.Info
}

func (d described) Info() game.Info { return d.info }

func ownGame(toml, rules, viewer string) game.Game {
	info := game.Info{Manifest: manifest.MustParse([]byte(toml))}
	info.SHA256, info.Pages.Rules, info.Pages.ViewerScript = strings.Repeat("a", 64), rules, viewer
	return described{info: info}
}

type rawEvent struct {
	game.Event
	data string
}

func (e rawEvent) MarshalJSON() ([]byte, error) { return []byte(e.data), nil }

// ownMatch returns a match with these events' data, and an end. In the first event, a bot logs a secret and traps.
func ownMatch(data ...string) *replay.Replay {
	r := &replay.Replay{Game: "nim", Version: 1, GameSHA256: strings.Repeat("a", 64), Seats: []replay.Seat{{Bot: "fox"}, {Bot: markup, Score: 1}}}
	for _, each := range data {
		r.Events = append(r.Events, replay.Entry{Type: "take", Data: rawEvent{data: each}})
	}
	r.Events = append(r.Events, replay.Entry{Type: "end", Data: rawEvent{data: `{"text":"","scores":[0,1]}`}})
	secret := []string{reporttest.Secret}
	r.Events[0].Moves = []replay.Move{{Fuel: 7, Logs: secret, Fault: &replay.Fault{Kind: "trap", Reason: reporttest.Secret, Stack: secret}}}
	return r
}

func openOwn(t *testing.T, browser *browsertest.Browser, viewer string, r *replay.Replay) *browsertest.Page {
	t.Helper()
	var document bytes.Buffer
	if err := report.WriteMatch(&document, ownGame(nimManifest, "", viewer), r); err != nil {
		t.Fatal(err)
	}
	page := browser.OpenHTML(t, document.Bytes())
	page.Wait(".player[data-match]")
	return page
}

// cells spells out the board: a cell's seat after @, its text, and ! if it is marked as changed.
func cells(page *browsertest.Page) string {
	return browsertest.Eval[string](page, `[...document.querySelectorAll(".board .cell")].map((cell) =>
		(cell.matches(".wall") ? "#" : cell.textContent || "_") + (cell.querySelector(".token") ? "@" + cell.querySelector(".token").dataset.seat : "") +
		(cell.matches(".changed") ? "!" : "")).join(" ")`)
}

func TestAnOrganisersGameInChromium(t *testing.T) {
	browser := browsertest.Start(t)
	for name, test := range map[string]func(*testing.T, *browsertest.Browser){
		"story": testStory, "board": testBoard, "hostile events": testHostileEvents, "failure": testFailure,
		"own viewer": testOwnViewer, "presses": testPresses, "documented viewer": testDocumentedViewer,
		"broken viewers": testBrokenViewers, "confinement": testConfinement,
	} {
		t.Run(name, func(t *testing.T) {
			if name == "broken viewers" || name == "hostile events" {
				testkit.OnlyInCI(t)
			}
			test(t, browser)
		})
	}
}

func testStory(t *testing.T, browser *browsertest.Browser) {
	page := openOwn(t, browser, "", ownMatch(
		`{"text":"{0} takes 2 from {2}","seat":0,"left":[1,[2,null]],"pile":{"a":"<b>"},"scores":[0.5,2]}`,
		`{"text":"<i>{1}</i>","scores":[1,3],"chapter":true}`, `{"text":""}`))
	reporttest.Same(t, "title", page.Texts("h1"), []string{"Nim <img src=x>, match 0"})
	reporttest.Same(t, "fields", page.Texts(".fields dt, .fields dd"), []string{"seat", "1fox", "left", "1, [2, –]", "pile", "a: <b>"})
	reporttest.Same(t, "log", page.Texts(".log"), []string{reporttest.Secret})
	reporttest.Same(t, "scores", page.Texts(".status"), []string{"0.5", "2"})

	page.Type(".screen", "]"+kb.ArrowRight)
	heckler := "2" + markup[:39] + "…"
	reporttest.Same(t, "story", page.Texts(".story p"), []string{"1fox takes 2 from {2}", "<i>" + heckler + "</i>", "(take)"})
	reporttest.Same(t, "scores", page.Texts(".status"), []string{"1", "3"})
	reporttest.Same(t, "lines of the chart", page.Attributes(".chart .series", "data-seat"), []string{"0", "1"})
	reporttest.Same(t, "an early outcome", page.Texts(".outcome"), nil)

	page.Click("[name=end]")
	reporttest.Same(t, "outcome", page.Texts(".outcome .name, .outcome b"), []string{heckler, "1", "1fox", "0"})
	reporttest.Same(t, "the last line", page.Texts(".story li:last-child p"), []string{"The match ends"})
	page.Click(".story li")
	reporttest.Same(t, "position", page.Texts(".position"), []string{"Event 1 of 4"})
}

func testBoard(t *testing.T, browser *browsertest.Browser) {
	steps := []struct{ data, want string }{
		{`{}`, "_ _ _ _ _ _"},
		{`{"grid":["0.#"," 7é"]}`, "1@0 _ # _ 7 é"},
		{`{"grid":[[0,1,"#"],[null,7,-1]]}`, "1@0 2@1! # _ 7 _!"},
		{`{"grid":"no grid"}`, "1@0 2@1 # _ 7 _"},
		{`{"grid":[["1",20480,0.5],[true]]}`, "1! 2048! 0.5! #!"},
	}
	var data []string
	for _, step := range steps {
		data = append(data, step.data)
	}
	page := openOwn(t, browser, "", ownMatch(data...))
	for _, step := range steps {
		if got := cells(page); got != step.want {
			t.Errorf("after %s the board is %q, want %q", step.data, got, step.want)
		}
		page.Type(".screen", kb.ArrowRight)
	}
	page = openOwn(t, browser, "", ownMatch(`{"grid":["Kq1x"],"marks":["KQ","kq"]}`))
	if got, want := cells(page), "K@0 q@1 1 x"; got != want {
		t.Errorf("with marks the board is %q, want %q", got, want)
	}
}

func testHostileEvents(t *testing.T, browser *browsertest.Browser) {
	grid := func(side int) string {
		rows, _ := json.Marshal(slices.Repeat([]string{strings.Repeat("0", side)}, side))
		return fmt.Sprintf(`{"grid":%s}`, rows)
	}
	fields := `{"text":7`
	for i := range 1000 {
		fields += fmt.Sprintf(`,"f%d":0`, i)
	}
	hostile := []string{
		grid(64), grid(120), fields + "}",
		`{"text":"` + strings.Repeat("{1}", 5000) + `"}`,
		`{"deep":` + strings.Repeat("[", 8000) + strings.Repeat("]", 8000) + `}`,
		`{"grid":[[{"toString":1}]],"marks":[{"length":1e9},null],"scores":[1e999,0],"seat":-1,"__proto__":{"toString":1}}`,
		`{"grid":[],"marks":7,"scores":[1,2,3],"text":{"toString":1},"seat":"length"}`,
	}
	page := openOwn(t, browser, "", ownMatch(append(slices.Repeat([]string{`{"text":"{0} waits"}`}, 5000), hostile...)...))
	page.Type(".screen", kb.End)
	for _, data := range slices.Backward(hostile) {
		page.Type(".screen", kb.ArrowLeft)
		size := browsertest.Eval[[]int](page, `[document.querySelectorAll(".screen :not(.board *)").length,
			document.querySelectorAll(".cell").length, document.documentElement.scrollWidth, document.documentElement.scrollHeight]`)
		if size[0] > 1000 || size[1] != 64*64 || size[2] > 1280 || size[3] > 1200 {
			t.Errorf("after %.40s the page has %d elements and %d cells, and is %d by %d", data, size[0], size[1], size[2], size[3])
		}
	}
}

func testFailure(t *testing.T, browser *browsertest.Browser) {
	r := ownMatch(`{"text":"{0} takes 1"}`)
	r.Events[1] = replay.Entry{Type: "failure", Data: rawEvent{data: `{"text":"KeyError: <b>","stack":["play at game.py:3"]}`}}
	page := openOwn(t, browser, "", r)
	page.Click("[name=end]")
	reporttest.Same(t, "outcome", page.Texts(".outcome > *"),
		[]string{"The referee failed, so this match has no scores", "KeyError: <b>", "in play at game.py:3"})
}
