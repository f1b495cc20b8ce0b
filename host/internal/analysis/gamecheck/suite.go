package gamecheck

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
)

// suite plays the matches of the tests.
type suite struct {
	ctx    context.Context
	loader *play.Loader
	house  *play.Loaded

	matches     int // of the test under way
	fuel        int64
	most        game.Used // of all tests
	lengthening []setting
}

// sizes returns the smallest and the largest match that the contest may have.
func sizes(g *play.Loaded) []int {
	return slices.Compact([]int{g.SeatsFor(2), g.SeatsFor(contest.MaxBots)})
}

// contestSeats returns the size of the contest's matches. An organiser's game has as many seats as it may, once it has entries.
func (s *suite) contestSeats() int {
	if s.house.Plugin() == nil {
		return s.house.Seats()
	}
	return s.house.SeatsFor(contest.MaxBots)
}

// sitting plays numbered matches of one size, with one referee.
type sitting struct {
	*suite
	game          *play.Loaded
	seats         int
	referee       *meddler
	runner        *match.Runner
	faultsAllowed bool
	alone         bool // one bot holds all seats of a match
}

func (s *suite) sit(g *play.Loaded, seats int) *sitting {
	runner := g.NewRunner(s.ctx, seats)
	referee := &meddler{Referee: runner.Referee, manifest: g.Info().Manifest}
	runner.Referee, runner.Rulings = referee, false
	return &sitting{suite: s, game: g, seats: seats, referee: referee, runner: runner}
}

// play returns a fingerprint of all the messages and scores, or a *problem.
func (t *sitting) play(number int, watch match.Watch) (fingerprint string, err error) {
	var names []string
	lineup := make([]*sandbox.Image, t.seats)
	for seat := range lineup {
		// Each bot comes to each seat in turn, against ever other neighbours.
		bot := (number + seat*(1+number/len(t.game.Bots))) % len(t.game.Bots)
		if t.alone {
			bot = number % len(t.game.Bots)
		}
		lineup[seat], names = t.game.Images[bot], append(names, t.game.Bots[bot].Name)
	}
	between := "between " + text.Shorten(strings.Join(names, ", "), 200)
	digest := sha256.New()
	watch.Asked = func(seat int, message []byte) {
		fmt.Fprintln(digest, seat, len(message))
		digest.Write(message)
	}
	var faulted error
	watch.Faulted = func(seat int, fault *sandbox.Fault) {
		if faulted == nil && !t.faultsAllowed {
			faulted = &problem{what: fmt.Sprintf("%s has a fault (%s) in a match %s: %s", names[seat], fault.Kind, between, fault.Reason)}
		}
	}
	t.matches++
	source := t.game.Schedule.Dice(number)
	source.Case = number
	outcomes, err := t.runner.Play(lineup, source, watch)
	if t.runner.Case() != "" {
		between += ", on the case " + t.runner.Case()
	}
	used, most := t.referee.used, t.most
	t.fuel += used.Fuel
	t.most = game.Used{Fuel: max(most.Fuel, used.Fuel), WorstStep: max(most.WorstStep, used.WorstStep), Memory: max(most.Memory, used.Memory), Asks: max(most.Asks, used.Asks)}
	if failure, ok := errors.AsType[*game.Failure](err); ok {
		return "", &problem{"in a match " + between + t.referee.lastMischief, failure}
	} else if err != nil {
		return "", err
	}
	least, best := t.game.Rules.ScoreRange()
	for seat, outcome := range outcomes {
		if fmt.Fprintln(digest, outcome.Score); outcome.Score < least || outcome.Score > best {
			return "", &problem{what: fmt.Sprintf("seat %d scores %v, outside %v to %v, in a match %s", seat, outcome.Score, least, best, between)}
		}
	}
	return string(digest.Sum(nil)), faulted
}

// eachSize runs a test with a new referee for each size of match.
func (s *suite) eachSize(g *play.Loaded, test func(*sitting) error) error {
	for _, seats := range sizes(g) {
		t := s.sit(g, seats)
		err := test(t)
		if t.runner.Close(); err != nil {
			return err
		}
	}
	return nil
}

func (s *suite) houseBotsPlay() error {
	return s.eachSize(s.house, func(t *sitting) error {
		for number := range max(matchesPerCase, len(s.house.Bots), len(s.house.Cases)) {
			recording := new(match.Recording)
			if _, err := t.play(number, match.Watch{Recording: recording}); err != nil {
				return err
			}
			for _, entry := range recording.Entries() {
				if _, err := json.Marshal(entry); err != nil {
					return &problem{what: fmt.Sprintf("an event of type %s has no JSON: %v", entry.Type, err)}
				} else if entry.Type == plugin.Malformed || entry.Type == plugin.Dropped {
					return &problem{what: entry.Data.Tell(nil)[0]}
				}
			}
		}
		return nil
	})
}

// playsAlike holds each match, played by a referee that has played others, against a new referee's.
func (s *suite) playsAlike(when string, recorded bool) error {
	return s.eachSize(s.house, func(used *sitting) error {
		for number := range matchesPerCase {
			var watch match.Watch
			if recorded {
				watch.Recording = new(match.Recording)
			}
			fresh := s.sit(s.house, used.seats)
			want, _ := fresh.play(number, match.Watch{}) // another test reports its problems
			fresh.runner.Close()
			if got, _ := used.play(number, watch); got != want {
				return cmp.Or(s.ctx.Err(), error(&problem{what: fmt.Sprintf("match %d of %d seats goes differently %s", number, used.seats, when)}))
			}
		}
		return s.ctx.Err()
	})
}

// withstands spoils every reply, then half of them, and then a few.
func (s *suite) withstands(spoil mischief) error {
	return s.eachSize(s.house, func(t *sitting) error {
		for number := range matchesPerCase {
			t.faultsAllowed, t.referee.mischief, t.referee.oneIn = true, spoil, []int{1, 2, 20}[number%3]
			if _, err := t.play(number, match.Watch{}); err != nil {
				return err
			}
		}
		return nil
	})
}
