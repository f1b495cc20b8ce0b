package weakestlink_test

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"testing"

	abi "ludus/abi/weakestlink"
	"ludus/host/internal/game"
	"ludus/host/internal/game/weakestlink"
	"ludus/host/internal/testkit/gametest"
)

type referenceMatch struct {
	Tie     string
	Seats   []string
	Votes   [abi.Turns][abi.Players]int
	Removed []int
	Pot     int
}

func readReferenceMatches(t *testing.T) (matches []referenceMatch) {
	t.Helper()
	file, err := os.Open("testdata/weakest-link-matches.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var match referenceMatch
		if err := decoder.Decode(&match); err != nil {
			t.Fatal(err)
		}
		matches = append(matches, match)
	}
	if len(matches) != 300 {
		t.Fatalf("read %d reference matches, want 300", len(matches))
	}
	return matches
}

func newReferee(tie string) game.Referee {
	return (&weakestlink.Rules{Tie: tie}).NewReferee(abi.Players)
}

func voters(t *testing.T, vote func(m *abi.Message, raw []byte) int) []*gametest.Seat {
	return gametest.Seats(abi.Players, func(raw []byte) []byte {
		var message abi.Message
		if !message.Decode(raw) {
			t.Fatalf("a message of %d bytes", len(raw))
		}
		reply := make([]byte, abi.ReplySize)
		(&abi.Reply{Vote: int32(vote(&message, raw))}).Encode(reply)
		return reply
	})
}

func voteForSelf(m *abi.Message, _ []byte) int { return int(m.Smartness) }

func TestReferenceVotesGiveTheReferenceOutcomes(t *testing.T) {
	for number, want := range readReferenceMatches(t) {
		seats := voters(t, func(m *abi.Message, _ []byte) int { return want.Votes[m.Turn][m.Smartness-1] })
		scores, events := gametest.Record(newReferee(want.Tie), seats, number)
		var removed []int
		for _, turn := range gametest.Only[weakestlink.Turn](events) {
			removed = append(removed, turn.Removed)
		}
		if !slices.Equal(removed, want.Removed) {
			t.Errorf("match %d: removed %v, want %v", number, removed, want.Removed)
		}
		winner := gametest.Only[weakestlink.FaceOff](events)[0].Winner
		wantScores := make([]float64, abi.Players)
		wantScores[winner-1] = float64(want.Pot)
		if !slices.Equal(scores, wantScores) || slices.Contains(removed, winner) {
			t.Errorf("match %d: scores %v, want a pot of %d for a finalist", number, scores, want.Pot)
		}
	}
}

func TestAMessageShowsOnlyEarlierTurns(t *testing.T) {
	var got abi.Message
	seats := voters(t, func(m *abi.Message, raw []byte) int {
		if m.Turn == 1 && m.Smartness == 8 {
			got = *m
		}
		return voteForSelf(m, raw)
	})
	gametest.Record(newReferee(weakestlink.RemoveSmarter), seats, 0)
	want := abi.Message{Turn: 1, Smartness: 8, Pot: 45 + 36, In: 0b01_1111_1110, Tie: abi.RemoveSmarter}
	want.Votes[0] = [abi.Players]uint8{1, 2, 3, 4, 5, 6, 7, 8, 9}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTiesAndFaceOffOdds(t *testing.T) {
	for tie, finalists := range map[string][2]int{weakestlink.KeepSmarter: {8, 9}, weakestlink.RemoveSmarter: {1, 2}} {
		const matches = 10_000
		referee, seats, upsets := newReferee(tie), voters(t, voteForSelf), 0
		for number := range matches {
			_, events := gametest.Record(referee, seats, number)
			faceOff := gametest.Only[weakestlink.FaceOff](events)[0]
			if faceOff.Finalists != finalists || !events[0].(weakestlink.Turn).Tied {
				t.Fatalf("%s: all votes tied, and then %+v", tie, events)
			}
			if faceOff.Winner == finalists[0] {
				upsets++
			}
		}
		odds := float64(finalists[0]) / float64(finalists[0]+finalists[1])
		gametest.Agree(t, tie, gametest.Share(upsets, matches), gametest.Estimate{Mean: odds})
	}
}

func TestABadVoteCountsAgainstTheVoter(t *testing.T) {
	for name, test := range map[string]struct {
		reply    []byte
		illegals int
	}{
		"nobody":       {[]byte{0, 0, 0, 0}, 7},
		"player 10":    {[]byte{10, 0, 0, 0}, 7},
		"negative":     {[]byte{1, 0, 0, 0x80}, 7},
		"player 265":   {[]byte{9, 1, 0, 0}, 7},
		"one who left": {[]byte{1, 0, 0, 0}, 6},
		"short":        {[]byte{9}, 7},
		"long":         {[]byte{9, 0, 0, 0, 0}, 7},
		"crashed":      {nil, 0},
	} {
		seats := voters(t, voteForSelf)
		seats[8].Answer = func([]byte) []byte { return test.reply }
		_, events := gametest.Record(newReferee(weakestlink.KeepSmarter), seats, 0)
		if vote := events[1].(weakestlink.Turn).Votes[8]; vote != 9 || len(seats[8].Illegals) != test.illegals {
			t.Errorf("%s: counted as a vote for %d, with faults %q", name, vote, seats[8].Illegals)
		}
	}
}

func TestAnUnknownTieRuleIsRefused(t *testing.T) {
	var problem *game.RuleError
	err := (&weakestlink.Rules{Tie: "keep-smart"}).Validate()
	if !errors.As(err, &problem) || problem.Key != "tie" || len(problem.Choices) != 2 {
		t.Errorf("got %v", err)
	}
}
