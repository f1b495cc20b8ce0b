//go:build unix

package main

import (
	"fmt"
	"html"
	"net"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/servertest"
)

func init() {
	addRouteTrials(map[string]routeTrial{"POST /games/{game}/submissions/{id}/restore": {"", [3]int{401, 401, 404}}})
}

// awaitQuiet returns the standings when they have the receipts' bots, and nothing is left to play.
func awaitQuiet(s *servertest.Server, receipts ...api.Receipt) api.Standings {
	s.AwaitRanked(receipts...)
	s.Await("the server to go quiet", func(about api.Contest) bool { return about.Games[0].Activity == api.Idle })
	return servertest.Get[api.Standings](s, "", "/games/weakest-link/standings")
}

// seatsPlayed counts every seat that the live standings have ever played, as far as it has been saved.
func seatsPlayed(s *servertest.Server, game string) (seats int64) {
	s.WithStore(func(data *store.Store) error {
		paces, err := data.Paces(game)
		for _, pace := range paces {
			seats += pace.Seats
		}
		return err
	})
	return seats
}

func TestLiveMatchesAreRememberedAndCanBeWatched(t *testing.T) {
	// A match that is given up on a busy machine would make a bot slow for a while, and change what is played.
	patient := []string{"--live-time", "24h"}
	s := servertest.New(t, "[games.weakest-link]\nmatches_per_bot = 90\nbots = ['house:*']\n").Start(patient...)
	alice, hero := s.AddEntrant("alice"), servertest.Variant("hero", 1)
	first := awaitQuiet(s, s.Submit(alice, hero))

	before := seatsPlayed(s, servertest.Game)
	second := awaitQuiet(s, s.Submit(alice, servertest.Variant("leech", 1)))
	played := seatsPlayed(s, servertest.Game)
	if own := servertest.Standing(second, "alice").Matches; own != 90 || played-before != 9*90 {
		t.Errorf("a new version has %d matches, and cost %d", own, (played-before)/9)
	}

	s.Kill()
	s.Start(patient...)
	if restarted := awaitQuiet(s); !reflect.DeepEqual(restarted, second) {
		t.Errorf("a restart made ranking %d of %d", restarted.Ranking, second.Ranking)
	}
	again := awaitQuiet(s, s.Submit(alice, hero))
	if !reflect.DeepEqual(again.Game, first.Game) || seatsPlayed(s, servertest.Game) != played {
		t.Errorf("the first version came back as %+v, for %d seats", servertest.Standing(again, "alice"), seatsPlayed(s, servertest.Game)-played)
	}

	// Each listed match is, when it is played again, the one that was counted.
	rows := regexp.MustCompile(`(?s)href="(/games/[^"]*/matches/[^"]*)"><span.*?class="number">([^<]*)<`).FindAllStringSubmatch(s.Do("GET", "/games/weakest-link/bots/alice", "").Body, -1)
	for _, row := range rows {
		type seat struct {
			Bot   string
			Score float64
		}
		path, _, _ := strings.Cut(html.UnescapeString(row[1]), "#")
		score, _ := strconv.ParseFloat(row[2], 64)
		if replayed := servertest.Get[struct{ Seats []seat }](s, "", path); !slices.ContainsFunc(replayed.Seats, func(s seat) bool { return s.Bot == "alice" && s.Score-score < 0.01 && score-s.Score < 0.01 }) {
			t.Errorf("%s is listed with %s for alice, and has %+v", path, row[2], replayed.Seats)
		}
	}
	if len(rows) != 15 {
		t.Errorf("%d matches are listed", len(rows))
	}
	s.Expect(http.StatusBadRequest, "GET", "/games/weakest-link/bots/alice?show=wins", "")
	s.Expect(http.StatusBadRequest, "GET", "/games/weakest-link/bots/alice?from=-1", "")

	// A link outlasts its ranking.
	link := fmt.Sprint("/api/v1/games/weakest-link/matches/3?ranking=", first.Ranking)
	watched := s.Expect(http.StatusOK, "GET", link, "").Body
	s.WithStore(func(data *store.Store) error {
		last, err := data.Ranking(servertest.Game, 0)
		for i := 0; i < store.RankingsKept && err == nil; i++ {
			err = data.AddRanking(last)
		}
		return err
	})
	s.Expect(http.StatusNotFound, "GET", fmt.Sprint("/api/v1/games/weakest-link/standings?ranking=", first.Ranking), "")
	if s.Expect(http.StatusOK, "GET", link, "").Body != watched {
		t.Error("the link shows another match")
	}

	// It outlasts its round too, whose remembered matches are dropped.
	s.Ludus(0, "close", "--data", "data")
	s.AwaitFinal()
	s.Ludus(0, "round", "next", "--data", "data")
	if next := awaitQuiet(s); next.Final || reflect.DeepEqual(next.Standings, first.Standings) {
		t.Error("the next round has the same live standings")
	}
	if s.Expect(http.StatusOK, "GET", link, "").Body != watched {
		t.Error("in the next round, the link shows another match")
	}
	s.Expect(http.StatusOK, "GET", strings.TrimPrefix(link, api.Prefix), "")
	s.WithStore(func(data *store.Store) error {
		left, err := data.LiveResults(store.Series{ID: 1})
		if len(left) > 0 {
			t.Errorf("%d matches of round 1 are left", len(left))
		}
		return err
	})
}

// The slow bot's first move would take days, and there is one job.
func TestAMoveThatNeverEndsHoldsUpNobodyElse(t *testing.T) {
	s := servertest.New(t, `[games.weakest-link]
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

func TestStalledDownloadsHoldUpOnlyTheirAddress(t *testing.T) {
	s := servertest.New(t, servertest.Contest(9)).Start("--trusted-proxy", "127.0.0.1", "--client-timeout", "1h")
	alice := s.AddEntrant("alice")
	path := fmt.Sprintf("/api/v1/submissions/%d/module", s.Submit(alice, servertest.Padded(7<<20, 1)).ID)
	answering := make(chan struct{}, 12)
	for range cap(answering) {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		_ = conn.(*net.TCPConn).SetReadBuffer(4096) // so that the file cannot vanish into buffers
		fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nX-Forwarded-For: 192.0.2.1\r\n\r\n", path, alice)
		go func() {
			if _, err := conn.Read(make([]byte, 1)); err == nil {
				answering <- struct{}{}
			}
		}()
	}
	const forOneAddress = 3
	s.Until("the downloads to begin", func() bool { return len(answering) >= forOneAddress })
	s.Expect(http.StatusOK, "GET", path, "", append(servertest.Bearer(alice), "X-Forwarded-For", "192.0.2.2")...)
	if len(answering) != forOneAddress {
		t.Errorf("one address has %d downloads under way", len(answering))
	}
}

// LUDUS_SCREENSHOTS=DIR saves each page there.
func TestAWorseVersionIsSeenToBeWorseAndTheFirstIsRestored(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	s := servertest.New(t, "[games.weakest-link]\nmatches_per_bot = 900\nbots = ['house:s*', 'house:m*', 'house:guard']\n").Start("--live-time", "24h")
	alice := s.AddEntrant("alice")
	first := s.Submit(alice, servertest.Variant("prudent-sniper", 1))
	awaitQuiet(s, first)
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
	awaitQuiet(s, s.Submit(alice, servertest.Chatty(t)))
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
	awaitQuiet(s, first)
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
