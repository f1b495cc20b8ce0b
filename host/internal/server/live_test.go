package server_test

import (
	"fmt"
	"html"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/server"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/testkit/servertest"
)

func TestMain(m *testing.M) { sandboxtest.Main(m) }

func liveTime(limit time.Duration) func(*server.Options) {
	return func(o *server.Options) { o.LiveTime = limit }
}

func TestLiveMatchesAreRememberedAndCanBeWatched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.New(t, "[games.weakest-link]\nmatches_per_bot = 90\nbots = ['house:*']\n").Serve()
		alice, hero := s.AddEntrant("alice"), servertest.Variant("hero", 1)
		first := s.AwaitQuiet(s.Submit(alice, hero))

		before := s.SeatsPlayed()
		second := s.AwaitQuiet(s.Submit(alice, servertest.Variant("leech", 1)))
		played := s.SeatsPlayed()
		if own := servertest.Standing(second, "alice").Matches; own != 90 || played-before != 9*90 {
			t.Errorf("a new version has %d matches, and cost %d", own, (played-before)/9)
		}

		s.Stop()
		s.Serve()
		if restarted := s.AwaitQuiet(); !reflect.DeepEqual(restarted, second) {
			t.Errorf("a restart made ranking %d of %d", restarted.Ranking, second.Ranking)
		}
		again := s.AwaitQuiet(s.Submit(alice, hero))
		if !reflect.DeepEqual(again.Division, first.Division) || s.SeatsPlayed() != played {
			t.Errorf("the first version came back as %+v, for %d seats", servertest.Standing(again, "alice"), s.SeatsPlayed()-played)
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
				err = data.SaveLive(store.LiveUpdate{Ranking: last})
			}
			return err
		})
		s.Expect(http.StatusNotFound, "GET", fmt.Sprint("/api/v1/games/weakest-link/standings?ranking=", first.Ranking), "")
		if s.Expect(http.StatusOK, "GET", link, "").Body != watched {
			t.Error("the link shows another match")
		}

		// It outlasts its round too, whose remembered matches are dropped.
		s.CloseRound()
		s.AwaitFinal()
		s.Expect(http.StatusOK, "POST", api.Prefix+"/rounds", "{}", servertest.Bearer(s.AddOrganiser())...)
		if next := s.AwaitQuiet(); next.Final || reflect.DeepEqual(next.Standings, first.Standings) {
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
	})
}

// This contest's final would take days with a bot that burns its fuel.
func TestServeRanksInSpiteOfAFuelBurner(t *testing.T) {
	const matchesPerBot = 100_000_000
	s := servertest.New(t, servertest.Contest(matchesPerBot)).Serve(liveTime(200 * time.Millisecond))
	table := s.AwaitRanked(s.Submit(s.AddEntrant("burner"), hostile.Named(t, "endless-loop").Binary))
	if row := servertest.Standing(table, "burner"); row.Matches > 10_000 || !row.Disqualified() {
		t.Errorf("the burner has %+v", row)
	}
	match := func(number int) string {
		return fmt.Sprintf("/api/v1/games/weakest-link/matches/%d?ranking=%d", number, table.Ranking)
	}
	s.Expect(http.StatusOK, "GET", match(table.Matches-1), "")
	s.Expect(http.StatusNotFound, "GET", match(matchesPerBot), "")

	s.WithStore(func(data *store.Store) error { return data.Disqualify("burner", servertest.Game, "") })
	s.AwaitStandings("standings without the burner", func(table api.Standings) bool { return len(table.Standings) == 3 })
	s.Await("the server to go quiet", func(about api.Contest) bool { return about.Games[0].Activity == api.Idle })
	s.Stop()
}
