package gamecheck

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/game/manifest"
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

	matches        int // of the test under way
	fuel, mostFuel int64
}

// sizes returns the smallest and the largest match that a game has.
func sizes(g *play.Loaded) []int {
	return slices.Compact([]int{g.Rules.Seats(2), g.Rules.Seats(contest.MaxBots)})
}

// sitting plays numbered matches of one size, with one referee.
type sitting struct {
	*suite
	game          *play.Loaded
	seats         int
	referee       *meddler
	runner        *match.Runner
	faultsAllowed bool
}

func (s *suite) sit(g *play.Loaded, seats int) *sitting {
	referee := &meddler{Referee: g.Rules.NewReferee(seats), manifest: g.Info().Manifest}
	return &sitting{suite: s, game: g, seats: seats, referee: referee, runner: g.NewRunnerFor(s.ctx, referee, seats)}
}

// play returns a fingerprint of all the messages and scores, or a *problem.
func (t *sitting) play(number int, watch match.Watch) (fingerprint string, err error) {
	var names []string
	lineup := make([]*sandbox.Image, t.seats)
	for seat := range lineup {
		// Each bot comes to each seat in turn, against ever other neighbours.
		bot := (number + seat*(1+number/len(t.game.Bots))) % len(t.game.Bots)
		lineup[seat], names = t.game.Images[bot], append(names, t.game.Bots[bot].Name)
	}
	between := "between " + text.Shorten(strings.Join(names, ", "), 200)
	digest := sha256.New()
	watch.Asked = func(seat int, message []byte) { fmt.Fprintf(digest, "%d %x\n", seat, message) }
	var faulted error
	watch.Faulted = func(seat int, fault *sandbox.Fault) {
		if faulted == nil && !t.faultsAllowed {
			faulted = &problem{what: fmt.Sprintf("%s has a fault (%s) in a match %s: %s", names[seat], fault.Kind, between, fault.Reason)}
		}
	}
	t.matches++
	outcomes, err := t.runner.Play(lineup, t.game.Schedule.Dice(number), watch)
	t.fuel, t.mostFuel = t.fuel+t.referee.fuel, max(t.mostFuel, t.referee.fuel)
	if failure, ok := errors.AsType[*game.Failure](err); ok {
		return "", &problem{"in a match " + between + t.referee.lastMischief, failure}
	} else if err != nil {
		return "", err
	}
	least, most := t.game.Rules.ScoreRange()
	for seat, outcome := range outcomes {
		if fmt.Fprintln(digest, outcome.Score); outcome.Score < least || outcome.Score > most {
			return "", &problem{what: fmt.Sprintf("seat %d scores %v, outside %v to %v, in a match %s", seat, outcome.Score, least, most, between)}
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
		for number := range max(matchesPerCase, len(s.house.Bots)) {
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

// extremes plays a match with each choice of a setting, and at each end of a range that the manifest states.
func (s *suite) extremes() error {
	for _, rule := range s.house.Info().Rules {
		for _, value := range extremesOf(rule) {
			changed := s.house.With(s.house.Bots...)
			changed.Rules = changed.DefaultRules()
			keys, fields := game.Settings(changed.Rules)
			chosen, _ := json.Marshal(s.house.Rules)
			spelt, _ := json.Marshal(value)
			if json.Unmarshal(chosen, changed.Rules) != nil || json.Unmarshal(spelt, fields[slices.Index(keys, rule.Name)]) != nil || changed.Rules.Validate() != nil {
				continue // a built-in game's settings may bound each other
			}
			if err := s.playOnce(changed); err != nil {
				if found, ok := errors.AsType[*problem](err); ok {
					found.what = fmt.Sprintf("with %s = %s, %s", rule.Name, spelt, found.what)
				}
				return err
			}
		}
	}
	return nil
}

func extremesOf(rule manifest.Rule) []any {
	const unbounded = 1e15
	if _, isFlag := rule.Default.(bool); isFlag {
		return []any{false, true}
	} else if len(rule.Choices) > 0 {
		return rule.Choices
	}
	return slices.DeleteFunc([]any{rule.Least, rule.Most}, func(bound any) bool { return math.Abs(bound.(float64)) > unbounded })
}

func (s *suite) playOnce(g *contest.Division) error {
	loaded, err := s.loader.Load(s.ctx, g, contest.DefaultSeed)
	if err != nil {
		return err
	}
	defer loaded.Close()
	t := s.sit(loaded, loaded.Seats())
	defer t.runner.Close()
	t.faultsAllowed = true // a house bot may well run out of fuel in so long a match
	_, err = t.play(0, match.Watch{})
	return err
}
