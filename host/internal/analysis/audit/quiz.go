package audit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
)

// A quiz grows until it has both enough moves and enough parts, or too many of the parts or of bytes.
// A game with few different messages never has enough moves, so it also ends when it has long found no new one.
const (
	tooManyRepeats = 5000
	enoughMoves    = 8000
	enoughParts    = 24
	tooManyParts   = 10_000
	tooManyBytes   = 16 << 20
)

// Quiz is what every bot of a game is asked. It comes from matches between
// house bots, so it stays the same as entrants come and go. Any goroutine may use it.
type Quiz struct {
	Seats int
	Parts []part
	Moves int // that count
}

// part is all that one seat was told in one match.
type part struct {
	Dice      dice.Source
	Seat      int
	Questions []question
}

type question struct {
	Message []byte
	// Counts is false for a message that has come before. Otherwise the few
	// openings, which most strategies play alike, would pad every agreement.
	Counts bool
}

// NewQuiz records a quiz under a game's rules and limits, whoever is listed there.
func NewQuiz(ctx context.Context, loader *play.Loader, g *contest.Division, seed string) (*Quiz, error) {
	house, err := loader.Load(ctx, g.With(contest.HouseBots(g)...), seed)
	if err != nil {
		return nil, err
	}
	defer house.Close()
	quiz, err := quizTask.Do(ctx, house, play.None{})
	return &quiz, err
}

var quizTask = play.NewTask("quiz", func(ctx context.Context, house *play.Loaded, _ play.None, _ play.Notes[play.None]) (Quiz, error) {
	job, seats := house.NewJob(ctx), house.Shape.Seats
	defer job.Close()

	quiz := Quiz{Seats: seats}
	seen, size, repeats := map[string]bool{}, 0, 0
	for number := 0; (len(seen) < enoughMoves && repeats < tooManyRepeats || number < enoughParts) && number < tooManyParts && size < tooManyBytes; number++ {
		p := part{Dice: house.Schedule.Dice(number), Seat: number % seats}
		_, err := job.PlayMatch(number, lineup(house, number), match.Watch{Asked: func(seat int, message []byte) {
			if seat == p.Seat {
				p.Questions = append(p.Questions, question{bytes.Clone(message), !seen[string(message)]})
				if repeats++; !seen[string(message)] {
					seen[string(message)], repeats = true, 0
				}
				size += len(message)
			}
		}})
		if errors.As(err, new(*game.Failure)) && house.SurvivesFailures {
			size += tooManyBytes / enoughParts // it may have taken long
		} else if err != nil {
			return Quiz{}, err
		}
		// Each part starts afresh, so what follows its last move that counts decides nothing.
		for len(p.Questions) > 0 && !p.Questions[len(p.Questions)-1].Counts {
			p.Questions = p.Questions[:len(p.Questions)-1]
		}
		if len(p.Questions) > 0 {
			quiz.Parts = append(quiz.Parts, p)
		}
	}
	quiz.Moves = len(seen)
	return quiz, nil
})

// Digest is the same for two quizzes just if their fingerprints can be compared.
func (q *Quiz) Digest() string {
	sum := sha256.New()
	for _, p := range q.Parts {
		fmt.Fprintln(sum, p.Dice, p.Seat, len(p.Questions))
		for _, asked := range p.Questions {
			fmt.Fprintln(sum, len(asked.Message))
			sum.Write(asked.Message)
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// lineup fills a match's seats from two house bots. The whole field in one match
// averages out, and so always leads to the same few positions, in which
// different strategies may happen to agree. Lopsided matches reach the others.
func lineup(house *play.Loaded, number int) []int {
	stream := dice.Source{Seed: house.Seed, Game: house.Name(), Scope: dice.Match, Number: number}.Stream("audit", 0)
	// Taking turns gives every house bot a part, even in a short quiz.
	pair := [2]int{number % len(house.Bots), stream.IntN(len(house.Bots))}
	seats := make([]int, house.Shape.Seats)
	for seat := range seats {
		seats[seat] = pair[stream.IntN(len(pair))]
	}
	seats[number%house.Shape.Seats] = pair[0]
	return seats
}
