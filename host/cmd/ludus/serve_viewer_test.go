package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/reporttest"
	"ludus/host/internal/testkit/servertest"
)

// serveCoin serves a game whose referee fails in about a third of its matches, and whose bots log a secret.
func serveCoin(t *testing.T, viewer string) *servertest.Server {
	s := servertest.New(t, `games.coin = {path = "coin", matches_per_bot = 30, bots = ["house:*"]}`)
	const bot = `while (readline() !== null) { console.error(%q); console.log(%t); }`
	for name, content := range map[string]string{
		"game.toml": `name = "coin"
title = "Coin <img src=x>"
version = 1
seats = 2
scores = [0, 1]
[messages.call]
ask = ["seat: u8  # from 0"]
reply = ["heads: bool"]`,
		"game.js": `import { game } from "ludus";
game((match) => {
  const calls = [0, 1].map((seat) => match.ask(seat, "call", { seat })?.heads), coin = match.random.below(3);
  match.record("call", "{0} and {1} call");
  if (coin === 2) throw new Error("the coin stands on its edge");
  return calls.map((heads) => Number(heads === (coin === 1)));
});`,
		"bots/heads.js": fmt.Sprintf(bot, reporttest.Secret, true),
		"bots/tails.js": fmt.Sprintf(bot, reporttest.Secret, false),
		"rules.md":      "Call *heads* or tails. <script>alert(1)</script> ![A coin](http://127.0.0.1/coin.png)",
		"viewer.js":     viewer,
	} {
		s.WriteFile("coin/"+name, []byte(content))
	}
	return s.Start()
}

func TestServeAnOrganisersGameInChromium(t *testing.T) {
	t.Parallel()
	browser, outside := browsertest.Start(t), reporttest.NewOutside(t)
	s := serveCoin(t, outside.Prowler())
	boss := s.AddOrganiser()
	s.Expect(http.StatusNoContent, "POST", api.Prefix+"/close", "", servertest.Bearer(boss)...)
	s.AwaitFinal()
	table := servertest.Get[api.Standings](s, "", "/games/coin/standings")
	if table.Failed == 0 {
		t.Fatal("no match failed")
	}
	page := browser.NewPage(t, s.URL+"/")
	page.Tolerate("unexpected request for " + outside.URL) // Chromium announces even those that it blocks
	counted := func(where string) {
		t.Helper()
		if got := page.Text(".failed"); !strings.HasPrefix(got, fmt.Sprintf("The referee failed in %d match", table.Failed)) {
			t.Errorf("%s says %q of %d failed matches", where, got, table.Failed)
		}
	}

	page.Go(s.URL + "/rules")
	reporttest.Same(t, "the rules", page.Texts("#coin h2, .rules p, .example"),
		[]string{"Coin <img src=x>", "Call heads or tails. <script>alert(1)</script> A coin", `{"seat":1}`, `{"heads":false}`})
	if got := page.Text(".get-game pre"); !strings.Contains(got, "ludus game fetch --server "+s.URL) || !strings.Contains(got, "--game coin ") {
		t.Errorf("the rules say to run %q", got)
	}
	file := s.Expect(http.StatusOK, "GET", page.Attributes(".get-game a", "href")[0], "")
	reporttest.Same(t, "the download's hash", page.Texts(".get-game code"), []string{blob.Hash([]byte(file.Body))})
	inspectServedPage(t, page, "own rules")

	page.Go(s.URL + "/")
	counted("the front page")
	checkTimeZones(t, page)
	page.Go(s.URL + "/games/coin/matches/0")
	outside.CheckConfined(t, page)
	reporttest.Same(t, "the logs that a stranger sees", page.Texts(".log"), nil)

	page.Go(s.URL + "/account")
	page.Type("[name=token]", boss+"\r")
	page.Wait("main#organiser ~ footer")
	inspectServedPage(t, page, "own organiser")
	if rows := page.Texts(".failures table:first-of-type td"); len(rows) != len(table.FirstFailed) || rows[0] != "heads, tails" && rows[0] != "tails, heads" {
		t.Errorf("the organiser sees %q for the matches %v", rows, table.FirstFailed)
	}
	page.Click(".failures th a")
	outside.CheckConfined(t, page)
	reporttest.Same(t, "the logs that the organiser sees", page.Texts(".log"), []string{reporttest.Secret, reporttest.Secret})
	page.Click("[name=end]")
	if got := page.Text(".outcome.failure"); !strings.Contains(got, "the coin stands on its edge") || !strings.Contains(got, "game.js:5") {
		t.Errorf("the failed match ends with %q", got)
	}

	page.Go(s.URL + "/final/report.html")
	outside.CheckConfined(t, page)
	counted("the report")

	frame := s.Expect(http.StatusOK, "GET", "/assets/render/report/frame.html", "")
	if policy := frame.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "sandbox allow-scripts;") {
		t.Errorf("opened by itself, the frame has the policy %q", policy)
	}
}

// checkTimeZones wants a page's first time in the reader's zone, also when it is added later.
func checkTimeZones(t *testing.T, page *browsertest.Page) {
	t.Helper()
	page.LiveIn("Asia/Kolkata")
	page.Refresh()
	page.Wait("time[title]")
	instant := testkit.Must(time.Parse(time.RFC3339, page.Attributes("time", "datetime")[0]))
	if got, want := page.Text("time"), instant.In(time.FixedZone("", 5.5*3600)).Format("2006, 15:04"); !strings.Contains(got, want) {
		t.Errorf("in India, %v is shown as %q", instant, got)
	}
	browsertest.Eval[bool](page, `!document.body.append(Object.assign(document.createElement("time"), {id: "late", dateTime: "2030-01-31T23:00:00Z"}))`)
	if got := page.Text("#late[title]"); !strings.HasPrefix(got, "1 Feb 2030, 04:30 ") {
		t.Errorf("in India, a time that was added later is shown as %q", got)
	}
}
