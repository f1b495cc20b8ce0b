package audit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
	"ludus/host/internal/wasm/sandbox"
)

// A script grows until it has both enough moves and enough parts, or too many of the parts or of bytes.
const (
	enoughMoves  = 8000
	enoughParts  = 24
	tooManyParts = 10_000
	tooManyBytes = 16 << 20
)

// Script is what every bot of a game is asked. It comes from matches between
// house bots, so it stays the same as entrants come and go. Any goroutine may use it.
type Script struct {
	id       string
	parts    []part
	moves    int // that count
	decision func(reply []byte) []byte
}

// part is all that one seat was told in one match.
type part struct {
	dice      dice.Source
	seat      int
	questions []question
}

type question struct {
	message []byte
	// counts is false for a message that has come before. Otherwise the few
	// openings, which most strategies play alike, would pad every agreement.
	counts bool
}

// NewScript records a script under a division's rules and limits, whoever is listed there.
func NewScript(ctx context.Context, loader *play.Loader, d *contest.Division, seed string) (*Script, error) {
	house := d.Clone()
	house.Bots = contest.HouseBots(d.Name())
	field, err := loader.Field(ctx, house, seed)
	if err != nil {
		return nil, err
	}
	worker := field.NewWorker(ctx)
	defer worker.Close()

	script := &Script{decision: d.Game.Info().Decision}
	plan := house.Plan(seed)
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %q %d %+v\n", seed, d.Name(), sandbox.PriceVersion, d.Limits)
	seen, size := map[string]bool{}, 0
	for number := 0; (len(seen) < enoughMoves || number < enoughParts) && number < tooManyParts && size < tooManyBytes; number++ {
		p := part{dice: plan.Dice(number), seat: number % plan.Seats}
		_, err := worker.PlayMatch(number, lineup(plan, number), match.Watch{Asked: func(seat int, message []byte) {
			if seat == p.seat {
				p.questions = append(p.questions, question{bytes.Clone(message), !seen[string(message)]})
				seen[string(message)] = true
				size += len(message)
				digest.Write(message)
			}
		}})
		if err != nil {
			return nil, err
		}
		script.parts = append(script.parts, p)
	}
	script.moves = len(seen)
	script.id = hex.EncodeToString(digest.Sum(nil))
	return script, nil
}

// lineup fills a match's seats from two house bots. The whole field in one match
// averages out, and so always leads to the same few positions, in which
// different strategies may happen to agree. Lopsided matches reach the others.
func lineup(plan schedule.Plan, number int) []int {
	stream := dice.Source{Seed: plan.Seed, Game: plan.Game, Scope: dice.Match, Number: number}.Stream("audit", 0)
	// Taking turns gives every house bot a part, even in a short script.
	pair := [2]int{number % plan.Bots, stream.IntN(plan.Bots)}
	seats := make([]int, plan.Seats)
	for seat := range seats {
		seats[seat] = pair[stream.IntN(len(pair))]
	}
	seats[number%plan.Seats] = pair[0]
	return seats
}
