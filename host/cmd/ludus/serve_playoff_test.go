//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/servertest"
)

// serveKnockout serves a duel among seven bots, of which the best six play a knock-out. A higher number wins more often.
// Each move counts up to work. The entrant "team" is shown as "The <Best> Team", and has the highest number.
func serveKnockout(t *testing.T, bestOf, work int, args ...string) *servertest.Server {
	s := servertest.New(t, fmt.Sprintf(`games.higher = {path = "higher", matches_per_bot = 12, bots = ["house:*"], playoff = {top = 6, best_of = %d}}`, bestOf))
	bot := func(number int) []byte {
		return fmt.Appendf(nil, `import { bot } from "ludus"; bot(() => { for (let i = 0; i < %d; i++); console.error("a private log"); return %d; });`, work, number)
	}
	s.WriteFile("higher/game.toml", []byte("name = 'higher'\ntitle = 'Higher'\nversion = 1\nseats = 2\nscores = [0, 1]\n[messages.pick]\nask = ['seat: u8']\nreply = ['number: u8']"))
	s.WriteFile("higher/game.js", []byte(`import { game } from "ludus";
game((match) => {
  const [a, b] = [0, 1].map((seat) => (match.ask(seat, "pick", { seat })?.number ?? 0) + match.random.below(5));
  match.record("pick", "{0} has " + a + ", and {1} has " + b);
  return a === b ? [0.5, 0.5] : [Number(a > b), Number(b > a)];
});`))
	for number := range 6 {
		s.WriteFile(fmt.Sprintf("higher/bots/n%d.js", number), bot(number))
	}
	token := s.Start(args...).AddEntrant("team")
	s.Ludus(0, "entrant", "rename", "team", "The <Best> Team", "--data", "data")
	s.Expect(http.StatusCreated, "POST", api.Prefix+"/games/higher/submissions?file=team.js", string(bot(20)), servertest.Bearer(token)...)
	return s
}

func TestAServedKnockoutSurvivesAKillInMidBracket(t *testing.T) {
	t.Parallel()
	const mainStage = 7 * 6
	s := serveKnockout(t, 99, 30_000, "--jobs", "1")
	calm := servertest.New(t, "")
	s.Ludus(0, "backup", calm.Path("data"), "--data", "data")
	s.Ludus(0, "close", "--data", "data")
	killedAt := s.Await("the semi-finals", func(about api.Contest) bool { return about.State != api.Open && about.Games[0].Played > mainStage+2*99 })
	s.Kill()
	if _, err := os.Stat(s.Path("data/final/results.json")); err == nil {
		t.Fatalf("the final ended before its kill, at %+v; make it longer", killedAt.Games[0])
	}
	s.Start().AwaitFinal()
	calm.Ludus(0, "close", "--data", "data")
	calm.Start("--as-opened").AwaitFinal()
	if s.Expect(http.StatusOK, "GET", "/final.zip", "").Body != calm.Expect(http.StatusOK, "GET", "/final.zip", "").Body {
		t.Error("the final differs from an uninterrupted one")
	}

	downloadFinal(t, s)
	wantWords(t, s.Ludus(0, "verify", "final", "--commitment", s.Commitment), "is verified")
	stored := testkit.Must(os.ReadFile(s.Path("final/results.json")))
	if p := testkit.Must(results.Decode(stored)).Games[0].Playoff; p.Champion != "team" || len(p.Places) != 6 {
		t.Fatalf("the play-off is %+v", p)
	}
	for field, change := range map[string]func(*results.Playoff){
		"bots":   func(p *results.Playoff) { p.Rounds[0].Series[1].Bots[1] = "n0" },
		"scores": func(p *results.Playoff) { p.Rounds[2].Series[0].Matches[0].Scores = []float64{0.5, 0.5} },
	} {
		changed := testkit.Must(results.Decode(stored))
		change(changed.Games[0].Playoff)
		s.WriteFile("final/results.json", testkit.Must(changed.Encode()))
		wantWords(t, s.Ludus(1, "verify", "final", "--commitment", s.Commitment), field)
	}
}

func TestAFinalsDayOnTheSite(t *testing.T) {
	t.Parallel()
	s := serveKnockout(t, 5, 0, "--publish-results", "manual")
	get := func(path string, headers ...string) string {
		t.Helper()
		return s.Expect(http.StatusOK, "GET", path, "", headers...).Body
	}
	const shownAs, present = "The &lt;Best&gt; Team", "/rounds/1/games/higher/present"
	wantWords(t, get("/rules"), "round robin", "The best 6 then play a knock-out, best of 5")
	s.Await("live standings", func(about api.Contest) bool {
		return about.Games[0].Activity == api.Idle && strings.Contains(s.Do("GET", "/games/higher/head-to-head", "").Body, shownAs)
	})

	s.Ludus(0, "close", "--data", "data")
	s.Await("the final to be played", func(about api.Contest) bool { return about.KeptBack })
	boss := s.AddOrganiser()
	asBoss := []string{"Cookie", s.SignIn(boss).Cookie}
	s.Expect(http.StatusNotFound, "GET", present, "")
	wantWords(t, get("/organiser", asBoss...), present)
	packed := regexp.MustCompile(`data-packed="([^"]+)"`).FindStringSubmatch(get(present, asBoss...))[1]
	s.Expect(http.StatusNotFound, "GET", packed, "")
	if match := servertest.WithMatchesUnpacked(`<template data-number="0">` + get(packed, asBoss...) + "</template>"); !strings.Contains(match, `"events"`) || strings.Contains(match, "a private log") {
		t.Errorf("an audience is sent %.600s", match)
	}

	s.Expect(http.StatusNoContent, "POST", api.Prefix+"/publish", "", servertest.Bearer(boss)...)
	s.AwaitFinal()
	final := servertest.Get[api.Standings](s, "", "/games/higher/standings")
	for m := range final.Paired() {
		type watched struct{ Seats []replay.Seat }
		var fromFolder watched
		if err := json.Unmarshal([]byte(s.Ludus(0, "replay", "data/final", "--match", fmt.Sprint(m.Number), "--json")), &fromFolder); err != nil {
			t.Fatal(err)
		}
		for _, played := range []watched{fromFolder, servertest.Get[watched](s, "", fmt.Sprint("/games/higher/matches/", m.Number))} {
			if a, b := played.Seats[0], played.Seats[1]; a.Bot != m.Bots[0] || b.Bot != m.Bots[1] || a.Score != m.Scores[0] || b.Score != m.Scores[1] {
				t.Errorf("%+v is watched as %+v", m, played.Seats)
			}
		}
	}
	wantWords(t, get("/"), "Champion</small> <b><bdi>"+shownAs)
	wantWords(t, get("/final/report.html"), "Champion</small> <b><bdi>"+shownAs)
	wantWords(t, get("/games/higher/head-to-head"), "/rounds/1/games/higher/bots/team?opponent=n0#matches")
	wantWords(t, get("/games/higher/head-to-head.csv"), "\ufeffbot,opponent,wins", "team,n0,2,0,0,1,0")
	var records []struct{ Bot, Opponent string }
	if err := json.Unmarshal([]byte(get(api.Prefix+"/games/higher/head-to-head?bot=n3")), &records); err != nil || len(records) != 6 || records[0].Bot != "n3" {
		t.Errorf("n3 has the records %v, %v", records, err)
	}
	pair := get("/games/higher/bots/n0?opponent=team")
	if lost := strings.Count(pair, `class="result lost">Lost<`); lost != 2 || strings.Count(pair, `class="result`) != 2 {
		t.Errorf("n0 is shown to have lost %d matches to the team, and not both of them", lost)
	}
	link := regexp.MustCompile(`href="(/rounds/1/games/higher/matches/\d+\?ranking=\d+)`).FindStringSubmatch(pair)[1]
	wantWords(t, get(link), shownAs+" beat n0, 1–0")
	s.Expect(http.StatusNotFound, "GET", "/games/higher/bots/n0?opponent=nobody", "")

	s.Ludus(0, "replay", "data/final", "--playoff", "--html", "finals.html")
	browser := browsertest.Start(t)
	served := browser.NewPage(t, s.URL+"/")
	served.Go(s.URL + present)
	checkPresenting(t, served)
	checkPresenting(t, browser.OpenHTML(t, testkit.Must(os.ReadFile(s.Path("finals.html")))))
	report := browser.OpenHTML(t, []byte(get("/final/report.html")))
	report.Click(".cross td a")
	report.Await(`/Won\s*2/.test(document.querySelector(".look-up .answer").innerText)`)
	browsertest.Eval[string](report, `location.hash = "#game=higher&match=7"`)
	report.Await(`document.querySelector(".player [role=alert]")?.textContent.includes("Match 7 is not in this page")`)
	report.Click("a.present")
	checkPresenting(t, report)
}

// checkPresenting steps through the knock-out of serveKnockout. Each series must get its winner only after its matches have been shown.
func checkPresenting(t *testing.T, page *browsertest.Page) {
	t.Helper()
	const stage, series = ".presentation .scene ", 5
	scene := func() string { return page.Attributes(".presentation", "data-scene")[0] }
	page.Wait(".presentation[data-scene=bracket]")
	for shown := range series {
		if won, crowned := page.Texts(stage+".through"), page.Texts(stage+".champion b"); len(won) != shown || len(crowned) > 0 {
			t.Fatalf("after %d series, the bracket has %d winners, and the champion %q", shown, len(won), crowned)
		}
		for page.Keys(kb.ArrowRight); scene() == "match"; page.Keys(kb.ArrowRight) {
			page.Await(`!document.querySelector(".presentation .notice[role=alert]") && !!document.querySelector(".presentation .screen > *")`)
		}
	}
	if got := page.Text(stage + ".champion b"); scene() != "champion" || !strings.Contains(strings.ToLower(got), "team") {
		t.Errorf("the last scene is the %s, with %q", scene(), got)
	}
}
