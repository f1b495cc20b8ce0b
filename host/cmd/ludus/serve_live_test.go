//go:build unix

package main

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/servertest"
)

// The slow bot's first move would take days, and there is one job.
func TestAMoveThatNeverEndsHoldsUpNobodyElse(t *testing.T) {
	s := inProcess(t, `[games.weakest-link]
matches_per_bot = 90
bots = ["house:sniper", "house:coward", "house:spy", "endless.wasm"]
limits = {fuel_per_move = 1_000_000_000_000_000, fuel_per_match = 1_000_000_000_000_000}
`)
	s.WriteFile("endless.wasm", hostile.Named(t, "endless-loop").Binary)
	s.Start("--jobs", "1", "--live-time", "10s")
	receipt := s.Submit(s.AddEntrant("alice"), servertest.Variant("hero", 1))
	table := s.AwaitStandings("everyone else's first measure", func(table api.Standings) bool {
		return servertest.Standing(table, "alice").SHA256 == receipt.SHA256 && slices.Equal(table.Live.Measuring, []string{"endless"})
	})
	if len(table.Standings) != 4 || !slices.Contains(table.Live.Slow, "endless") {
		t.Errorf("the standings have %d bots, and %+v", len(table.Standings), table.Live)
	}
	wantWords(t, s.Do("GET", "/", "").Body, "No figure yet", "/bots/endless", "<progress", `<span class="tag">house</span>`)
	wantWords(t, s.Do("GET", "/games/weakest-link/bots/endless", "").Body, "still being measured", "takes much longer")
	wantWords(t, s.Log(), "could add about", "limits.fuel_per_match = ", "a bot is slow")
	organiser := s.SignIn(s.AddOrganiser())
	page := s.Expect(http.StatusOK, "GET", "/organiser", "", "Cookie", organiser.Cookie).Body
	wantWords(t, page, "At least", "could add about")
	_, forecast, _ := strings.Cut(page, `class="list forecast"`)
	if dearest := regexp.MustCompile(`/bots/\w+`).FindString(forecast); dearest != "/bots/endless" {
		t.Errorf("the forecast begins with %q", dearest)
	}

	s.Ludus(0, "close", "--data", "data")
	s.Await("the final's time left", func(about api.Contest) bool { return about.Games[0].SecondsLeft != nil })
	wantWords(t, s.Do("GET", "/progress", "").Body, "Playing the final: 0 of 50 matches", " left")
	s.Stop()
}

// LUDUS_SCREENSHOTS=DIR saves each page there.
func TestAWorseVersionIsSeenToBeWorseAndTheFirstIsRestored(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	s := servertest.New(t, "[games.weakest-link]\nmatches_per_bot = 900\nbots = ['house:s*', 'house:m*', 'house:guard']\n").Start("--live-time", "24h")
	alice := s.AddEntrant("alice")
	first := s.Submit(alice, servertest.Variant("prudent-sniper", 1))
	s.AwaitQuiet(first)
	page := browser.NewPage(t, s.URL+"/")
	page.Go(s.URL + "/account")
	page.Type("[name=token]", alice+"\r")
	page.Wait(".sign-out")

	page.Go(s.URL + "/")
	page.Wait(".standings tbody[aria-current] [href$='/alice']")
	inspectServedPage(t, page, "front own row")
	page.Click(".standings tbody[aria-current] a")
	page.Wait("main#bot ~ footer")
	firstMean := page.Texts("#versions tbody td.number")[1]

	// The page is not loaded again from here on: it has to renew itself.
	s.AwaitQuiet(s.Submit(alice, servertest.Chatty(t)))
	page.Wait(".verdict.worse")
	wantWords(t, page.Text(".verdict"), "Version 2 scores less than version 1 did", firstMean)
	if points := page.Attributes(".history circle", "cy"); len(points) != 2 || testkit.Must(strconv.Atoi(points[0])) >= testkit.Must(strconv.Atoi(points[1])) {
		t.Errorf("the chart's points are at the heights %v", points)
	}
	inspectServedPage(t, page, "bot worse")

	page.Click(".filters [href*=faults]")
	page.Wait(".filters [href*=faults][aria-current]")
	if faults := page.Texts(".matches .tag"); len(faults) != 15 {
		t.Errorf("the matches with faults have %q", faults)
	}
	page.Click(".matches a")
	page.Wait("main#match ~ footer")
	page.Click(".back")
	page.Wait("main#bot ~ footer")

	page.Click("#versions button")
	page.Wait("#versions tbody tr:nth-child(3)")
	s.AwaitQuiet(first)
	s.Until("the first figure to be back", func() bool { return page.Texts("#versions tbody td.number")[1] == firstMean })
	wantWords(t, page.Text("#versions tbody tr"), "Version 3", "active", "the same as 1")
	inspectServedPage(t, page, "bot restored")

	// A second press enters nothing more.
	body, headers := s.SignIn(alice).Form("")
	s.Expect(http.StatusSeeOther, "POST", fmt.Sprintf("/games/weakest-link/submissions/%d/restore", first.ID), body, headers...)
	if versions := servertest.Get[api.Entrant](s, alice, "/me").Submissions; len(versions) != 3 {
		t.Errorf("there are %d versions", len(versions))
	}
}
