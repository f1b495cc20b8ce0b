// Package compare says which of some bots is best. Each takes the same place in the same
// field, with the same seats and dice, until sequential tests of the paired differences
// can tell. Start with Run.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
)

// MaxCandidates bounds a comparison, which follows every pair of them.
const MaxCandidates = 64

// Options says how to compare. The zero value is ready.
type Options struct {
	Seed string // contest.DefaultSeed by default
	// Margin is the largest difference that does not matter. By default it is
	// the smallest that the game's own number of matches could show.
	Margin float64
	// MinMatches puts off every verdict, for the sake of narrower intervals.
	MinMatches int
	// MaxMatches, rounded up to whole blocks, ends the comparison undecided. 0 is no limit.
	MaxMatches int
	// Progress is given the race so far after each block. It may be nil.
	Progress func(*Race)
}

// Run compares two or more bots. If it fails or ctx ends after the first
// block, it returns the race so far along with the error.
func Run(ctx context.Context, field *play.Opponents, bots []contest.Bot, options Options) (*Race, error) {
	whom := "the candidates"
	if len(bots) == 2 {
		whom = "the two"
	}
	if err := CheckField(field.Game, whom); err != nil {
		return nil, err
	}
	options.Seed = cmp.Or(options.Seed, contest.DefaultSeed)
	j := newJudge(field.Contest(), bots, options)
	blocks := (cmp.Or(options.MaxMatches, contest.MaxMatchesPerBot) + j.seats - 1) / j.seats
	err := field.Play(ctx, options.Seed, bots, blocks, func(played []*play.CandidateTotals) bool {
		if j.add(played); options.Progress != nil {
			options.Progress(j.race())
		}
		return j.verdict == Undecided
	})
	if j.blocks == 0 {
		return nil, err
	}
	return j.race(), err
}

// CheckField says why a game's bots are no field for someone to play against, if they are not.
func CheckField(g *contest.Division, whom string) error {
	if len(g.Refused) > 0 {
		return &play.RefusedError{Bots: g.Refused}
	} else if len(g.Bots) == 0 {
		return fmt.Errorf("%s has no other bot for %s to play against", g.Name(), whom)
	}
	return nil
}

// Opponents returns a contest's bots but for those with a compared bot's file, which give up their places.
func Opponents(entered, compared []contest.Bot) []contest.Bot {
	return slices.DeleteFunc(slices.Clone(entered), func(bot contest.Bot) bool {
		return slices.ContainsFunc(compared, func(c contest.Bot) bool { return c.SHA256 == bot.SHA256 })
	})
}
