package report

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play/replay"
)

func TestFeatured(t *testing.T) {
	faulty := func(match int) results.Standing {
		return results.Standing{FirstFaults: results.FirstFaults{Trap: &match}}
	}
	for _, c := range []struct {
		game results.Division
		want []int
	}{
		{results.Division{}, nil},
		{results.Division{Matches: 2}, []int{0, 1}},
		{results.Division{Matches: 100}, []int{0, 50, 99}},
		{results.Division{Matches: 100, Standings: []results.Standing{faulty(70), {}, faulty(7)}}, []int{0, 7, 50, 99}},
	} {
		if got := Featured(c.game); !slices.Equal(got, c.want) {
			t.Errorf("of %d matches, %v are featured, want %v", c.game.Matches, got, c.want)
		}
	}
}

func TestFigure(t *testing.T) {
	for value, want := range map[float64]string{-0.004: "0.00", -1234.567: "−1,234.57", 3: "3.00"} {
		if got := figure(value, 2); got != want {
			t.Errorf("%v is written %q, want %q", value, got, want)
		}
	}
}

func TestTicks(t *testing.T) {
	for axis, want := range map[scale]string{
		{12.6, 40.4}: "20 30 40",
		{-108, 44}:   "−100 −50 0",
		{0.01, 0.83}: "0.2 0.4 0.6 0.8",
		{5, 5}:       "",
	} {
		var labels []string
		for _, tick := range axis.ticks() {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("the ticks of %v are %q, want %q", axis, got, want)
		}
	}
}

func TestALoneBotOfOneBlock(t *testing.T) {
	rank, first := 1, 0
	g := results.Division{Standings: []results.Standing{{
		Rank: &rank, Bot: "evil\u202ename", SeatMeans: []float64{0, 0},
		Faults: results.Faults{Illegal: 1}, FirstFaults: results.FirstFaults{Illegal: &first},
	}}}
	table, err := Standings(g, Links{Match: func(int) string { return "/first" }})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"Too few matches for intervals", `cx="50.00%"`, `evil\u202ename`, `<a href="/first#fault=illegal&amp;bot=evil%5Cu202ename">match 0</a>`} {
		if !strings.Contains(string(table), want) {
			t.Errorf("the table lacks %q:\n%s", want, table)
		}
	}
}

func TestCuttingLogsLeavesTheReplayAlone(t *testing.T) {
	lines := []string{"one", "two", "three"}
	r := &replay.Replay{Seats: make([]replay.Seat, 2), Events: []replay.Entry{
		{Moves: []replay.Move{{Seat: 0, Logs: slices.Clone(lines)}}},
		{Moves: []replay.Move{{Seat: 0, Logs: lines[:1]}, {Seat: 1, Logs: lines[:1]}}},
	}}
	cut := r.CutLogs(len("one\ntwo\n"))
	got := [][]string{cut.Events[0].Moves[0].Logs, cut.Events[1].Moves[0].Logs, cut.Events[1].Moves[1].Logs, r.Events[0].Moves[0].Logs}
	if want := [][]string{{"one", "two", replay.LogCutNote}, nil, {"one"}, lines}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("the logs are %q, want %q", got, want)
	}
}

func TestUnknownGame(t *testing.T) {
	err := Write(io.Discard, Contents{Games: builtin.Games(), Results: &results.Results{Games: []results.Division{{Game: "chess"}}}})
	if err == nil || !strings.Contains(err.Error(), `unknown game "chess"`) {
		t.Errorf("the error is %v", err)
	}
}

func TestAssetsAreRevalidated(t *testing.T) {
	get := func(path, tag string) *httptest.ResponseRecorder {
		request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
		request.Header.Set("If-None-Match", tag)
		Assets(builtin.Games()).ServeHTTP(response, request)
		return response
	}
	viewer := newPlayer(AssetPath, builtin.Games().Latest()[0].Info()).Viewer
	first := get(viewer, "")
	got := []int{first.Code, get(viewer, first.Header().Get("ETag")).Code, get(viewer, `"stale"`).Code, get(AssetPath+"report/", "").Code}
	if want := []int{200, 304, 200, 404}; !slices.Equal(got, want) {
		t.Errorf("the statuses are %v, want %v", got, want)
	}
}
