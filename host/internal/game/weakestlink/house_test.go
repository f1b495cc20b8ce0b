package weakestlink_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	abi "ludus/abi/weakestlink"
	"ludus/host/internal/game/weakestlink"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/gametest"
	"ludus/host/internal/testkit/housetest"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
)

func ask(t *testing.T, bot *gametest.Seat, message []byte) int {
	t.Helper()
	var reply abi.Reply
	if !reply.Decode(bot.Answer(message)) {
		t.Fatal("a reply of the wrong length")
	}
	return int(reply.Vote)
}

func TestHouseBotsCastTheReferenceVotes(t *testing.T) {
	random := []string{"bob-player", "fixated-player", "high-or-low-not-self", "random-player"}
	house, checked, total := housetest.NewHouse(t, weakestlink.V1), map[string]bool{}, 0
	for number, match := range readReferenceMatches(t) {
		bots := house.Seats(number, match.Seats...)
		// The recorded votes are played, whatever the bots say, so each bot sees the recorded history.
		seats := voters(t, func(m *abi.Message, raw []byte) int {
			seat := m.Smartness - 1
			name, want := match.Seats[seat], match.Votes[m.Turn][seat]
			if slices.Contains(random, name) {
				return want
			}
			checked[name] = true
			total++
			if got := ask(t, bots[seat], raw); got != want {
				t.Errorf("match %d, turn %d: %s (%d) voted for %d, want %d", number, m.Turn, name, m.Smartness, got, want)
			}
			return want
		})
		gametest.Record(newReferee(match.Tie), seats, number)
	}
	t.Logf("checked %d votes of %d bots", total, len(checked))
	if len(checked) != 21 {
		t.Errorf("checked %d bots, want 21", len(checked))
	}
}

func TestMeansAgreeWithTheReference(t *testing.T) {
	reference := gametest.ReadMeans(t, "testdata/weakest-link-means.csv")
	for _, tie := range []string{weakestlink.KeepSmarter, weakestlink.RemoveSmarter} {
		t.Run(tie, func(t *testing.T) {
			d := housetest.Game(t, weakestlink.V1, slices.Collect(maps.Keys(reference[tie]))...)
			if len(d.Bots) != 25 {
				t.Fatalf("the reference has %d bots, want 25", len(d.Bots))
			}
			d.Rules, d.MatchesPerBot = &weakestlink.Rules{Tie: tie}, testkit.SampleSize(30_000, 200_000)
			housetest.CheckMeans(t, d, reference[tie])
		})
	}
}

// It is the one bot that the reference data does not cover.
func TestIndependentVoterPicksTheSmartestOfTheLeastVotedFor(t *testing.T) {
	message := abi.Message{Turn: 1, Smartness: 7, In: 0b11_1111_1100}
	message.Votes[0] = [abi.Players]uint8{9, 1, 1, 1, 8, 1, 6, 1, 2}
	raw := make([]byte, abi.MessageSize)
	message.Encode(raw)
	if got := ask(t, housetest.NewHouse(t, weakestlink.V1).Seats(0, "independent-voter")[0], raw); got != 5 {
		t.Errorf("voted for %d, want 5", got)
	}
}

func TestTheDocsCompareARealRunWithThePublishedTotals(t *testing.T) {
	read := func(path string) string {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	page := read(testkit.Path(t, "docs/games/weakest-link.md"))
	published := map[string]float64{}
	for _, row := range strings.Fields(read("testdata/weakest-link-published.csv"))[1:] {
		bot, total, _ := strings.Cut(row, ",")
		published[bot], _ = strconv.ParseFloat(total, 64)
	}
	d := housetest.Game(t, weakestlink.V1, slices.Collect(maps.Keys(published))...)
	d.Rules = &weakestlink.Rules{Tie: weakestlink.RemoveSmarter}
	for _, s := range housetest.Run(t, d, sandbox.Compiler).Standings {
		if s.Bot == "independent-voter" {
			continue
		}
		row := fmt.Sprintf("| %s | %s | %s |", s.Bot, text.Number(published[s.Bot], 0), text.Number(s.Total, 0))
		if !strings.Contains(page, row) {
			t.Errorf("the page lacks the row %s", row)
		}
		// The published run was as long as this one, so it is as uncertain.
		got := housetest.EstimateOf(s)
		gametest.Agree(t, s.Bot, got, gametest.Estimate{Mean: published[s.Bot] / 10_000, Error: got.Error})
	}
}
