package check

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"ludus/host/internal/game"
	"ludus/host/internal/play/match"
	"ludus/host/internal/wasm/sandbox"
)

const (
	// chanceMatches and chanceWork bound each side of the comparison in drawsAtStart.
	chanceMatches = 8
	chanceWork    = workBudget / 16
)

// drawsAtStart reports whether the bot plays differently after a start-up on another date, with
// other random numbers. A real start-up never has those, so what it draws is the same in every match.
func (s *session) drawsAtStart(ctx context.Context, runner *match.Runner) (bool, error) {
	own := s.game.Images[0]
	other, err := own.OtherStart(ctx)
	if other == nil {
		return false, err
	}
	defer other.Close()
	var work int64
	for number := 1; number <= min(chanceMatches, s.result.Matches) && work < chanceWork; number++ {
		afforded := 0 // moves
		want, err := s.course(runner, own, number, func(cost int64) bool {
			if work += cost; work < chanceWork {
				afforded++
			}
			return work < chanceWork
		})
		if err != nil {
			return false, err
		}
		got, err := s.course(runner, other, number, func(int64) bool {
			afforded--
			return afforded >= 0
		})
		if err != nil || got != want {
			return err == nil, err
		}
	}
	return false, nil
}

// course returns a hash of a match's messages and scores. The bot plays for as long as goesOn allows, given the work of its move.
func (s *session) course(runner *match.Runner, bot *sandbox.Image, number int, goesOn func(work int64) bool) (string, error) {
	alone, seed := s.game.With(s.game.Bots[0]), strconv.Itoa(number)
	seated, order, err := alone.SingleMatch(seed, true)
	if err != nil {
		return "", err
	}
	own, lineup, digest := slices.Index(order, 0), s.imagesOf(seated), sha256.New()
	lineup[own] = bot
	var others int64
	outcomes, err := runner.Play(lineup, s.diceOf(seed), match.Watch{
		Asked: func(seat int, message []byte) { fmt.Fprintf(digest, "%d %x\n", seat, message) },
		Moved: func(seat int, fuel int64) bool {
			if seat != own {
				others += fuel + workPerMove
				return true
			}
			work := others + s.workOf(fuel)
			others = 0
			return goesOn(work)
		},
	})
	if err != nil && !errors.As(err, new(*game.Failure)) {
		return "", err
	}
	for _, outcome := range outcomes {
		fmt.Fprintln(digest, outcome.Score)
	}
	return string(digest.Sum(nil)), nil
}
