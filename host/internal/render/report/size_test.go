package report_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
	"ludus/host/internal/testkit"
)

var packed = regexp.MustCompile(`<template data-number="\d+">([^<]*)</template>`)

// carried returns the JSON of each match in a page.
func carried(t *testing.T, document []byte) []string {
	t.Helper()
	var matches []string
	for _, match := range packed.FindAllSubmatch(document, -1) {
		unzipper, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(match[1])))
		if err != nil {
			t.Fatal(err)
		}
		plain, err := io.ReadAll(unzipper)
		if err != nil {
			t.Fatal(err)
		}
		matches = append(matches, string(plain))
	}
	return matches
}

func checkSize(t *testing.T, document []byte) {
	t.Helper()
	t.Logf("the report has %d bytes", len(document))
	if len(document) > report.MaxSize {
		t.Errorf("that is over the limit of %d", report.MaxSize)
	}
}

func TestFloodedLogsStayWithinTheLimit(t *testing.T) {
	testkit.OnlyInCI(t)
	const cutNote = "`ludus replay` shows" // ends every note of a cut
	balloons, err := builtin.Games().Find("water-balloon")
	if err != nil {
		t.Fatal(err)
	}
	// The largest match there is, with a flooder in every seat.
	flooders := make([]contest.Bot, 64)
	for seat := range flooders {
		flooders[seat] = testBot(t, fmt.Sprint("0-sorts-first-", seat), "flooder")
	}
	t.Setenv("LUDUS_CACHE_DIR", t.TempDir())
	var loader play.Loader
	defer loader.Close()
	flooded, err := loader.Record(t.Context(), contest.NewDivision(balloons).With(flooders...), "1", 0, flooders)
	if err != nil {
		t.Fatal(err)
	}
	outcome := &results.Results{Games: []results.Division{{Game: flooded.Game, Version: flooded.Version}}}

	var whole bytes.Buffer
	if err := report.WriteMatch(&whole, balloons, flooded); err != nil {
		t.Fatal(err)
	}
	if 2*whole.Len() < report.MaxSize || strings.Contains(carried(t, whole.Bytes())[0], cutNote) {
		t.Errorf("the match's own page has %d bytes, and should keep logs of which two would overfill a report", whole.Len())
	}

	var replays []*replay.Replay
	for number := range 16 {
		again := *flooded
		again.Match = number
		replays = append(replays, &again)
	}
	document := write(t, outcome, replays)
	checkSize(t, document)
	matches := carried(t, document)
	if len(matches) < 4 || len(matches) == len(replays) {
		t.Fatalf("the report carries %d of %d matches", len(matches), len(replays))
	}
	if notes := strings.Count(matches[0], cutNote); notes != len(flooders) {
		t.Errorf("%d logs say that they were cut, want %d", notes, len(flooders))
	}
	if first := flooded.Events[0].Moves[0].Logs[0][:20]; !strings.Contains(matches[0], jsonText(t, first)) {
		t.Errorf("the start of the log, %q, is lost", first)
	}
	if notice := fmt.Sprintf("Too large for this report: match %d", len(matches)); !bytes.Contains(document, []byte(notice)) {
		t.Errorf("the report does not say %q", notice)
	}
}

func jsonText(t *testing.T, s string) string {
	t.Helper()
	quoted, err := json.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	return string(quoted[1 : len(quoted)-1])
}

func TestTheLargestFieldStaysWithinTheLimit(t *testing.T) {
	g := results.Division{Game: builtin.Games().Latest()[0].Info().Name, Version: 1}
	for i := range contest.MaxBots {
		rank := i + 1
		g.Standings = append(g.Standings, results.Standing{Rank: &rank, Bot: fmt.Sprint(strings.Repeat("<", 240), rank), SeatMeans: make([]float64, 2)})
	}
	g.Refused = []results.Refused{{Bot: "talker", Reason: strings.Repeat("<", report.MaxSize)}}
	document := write(t, &results.Results{Name: strings.Repeat("<", report.MaxSize), Games: []results.Division{g}}, nil)
	checkSize(t, document)
	if !bytes.Contains(document, []byte("The detail of so many bots does not fit")) {
		t.Error("the report does not say that it has no detail")
	}
	listed := bytes.Count(document, []byte(`<th scope="row" class="bot">`))
	notice := regexp.MustCompile(`([\d,]+) more bots did not fit`).FindSubmatch(document)
	if notice == nil || strings.ReplaceAll(string(notice[1]), ",", "") != fmt.Sprint(contest.MaxBots-listed) || listed < 1000 {
		t.Errorf("the report lists %d of %d bots, and says %q", listed, contest.MaxBots, notice)
	}
}

func TestFirstFaultsAreCarriedWhileThereIsRoom(t *testing.T) {
	noise := make([]byte, 300<<10) // which does not compress
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	contents, recorded := faultyContest(1000, base64.StdEncoding.EncodeToString(noise))
	document := writeContents(t, contents)
	checkSize(t, document)
	matches, links := len(packed.FindAll(document, -1)), bytes.Count(document, []byte(`first in <a href="#game=nim`))
	if matches < 5 || links != matches || bytes.Count(document, []byte("first in match")) != 1000-links || *recorded > matches+3 {
		t.Errorf("it carries %d matches with %d links, and played %d to find them", matches, links, *recorded)
	}
	if !bytes.Contains(document, []byte("Not every bot's first fault fits")) {
		t.Error("the report does not say that it left some out")
	}
}
