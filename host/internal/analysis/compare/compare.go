// Package compare says whether a new bot is better than an old one. Each takes
// the same place in the same field, with the same seats and dice, until a
// sequential test of the paired differences can tell. Start with Run.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/play"
)

// Format is the version of a result's JSON.
const Format = 1

// Result is the outcome of a comparison. It holds no time, path or machine detail.
type Result struct {
	Format    int    `json:"format"`
	Prices    int    `json:"prices"`
	Game      string `json:"game"`
	Version   int    `json:"version"`
	SHA256    string `json:"game_sha256,omitempty"`
	Seed      string `json:"seed"`
	Opponents int    `json:"opponents"`
	// Verdict is about the new bot's scores. It takes no account of Disqualified.
	Verdict stats.Verdict `json:"verdict"`
	Blocks  int           `json:"blocks"`
	Matches int           `json:"matches"` // seats held by each of the two
	// Difference is the new bot's mean score less the old one's.
	Difference float64 `json:"difference"`
	// CI95 holds however the comparison came to stop. It is nil in the first blocks.
	CI95   *[2]float64 `json:"ci95"`
	Margin float64     `json:"margin"`
	Old    Side        `json:"old"`
	New    Side        `json:"new"`
}

// Side is how one of the two bots did.
type Side struct {
	Bot    string         `json:"bot"`
	SHA256 string         `json:"sha256"`
	Mean   float64        `json:"mean"`
	Faults results.Faults `json:"faults"`
	Fuel   results.Fuel   `json:"fuel"`
	// Disqualified says that a contest would give no rank to a bot that crashed this often.
	Disqualified bool `json:"disqualified"`
}

// Options says how to compare. The zero value is ready.
type Options struct {
	Seed string // contest.DefaultSeed by default
	// Margin is the largest difference that does not matter. By default it is
	// the smallest that the game's own number of matches could show.
	Margin float64
	// MaxMatches, rounded up to whole blocks, ends the comparison undecided. 0 is no limit.
	MaxMatches int
	Jobs       int // one for each core by default; it changes no result
	// Progress is given the result so far after each block. It may be nil.
	Progress func(*Result)
}

// Run compares two bots against the game's bots. If ctx ends after the first
// block, it returns the result so far along with the error.
func Run(ctx context.Context, loader *play.Loader, g *contest.Game, oldBot, newBot contest.Bot, options Options) (*Result, error) {
	if len(g.Refused) > 0 {
		return nil, &play.RefusedError{Bots: g.Refused}
	} else if len(g.Bots) == 0 {
		return nil, fmt.Errorf("%s has no other bot for the two to play against", g.Name())
	}
	seed := cmp.Or(options.Seed, contest.DefaultSeed)
	withOne := g.With(append(slices.Clone(g.Bots), oldBot)...)
	loaded, err := loader.LoadCandidates(ctx, g.With(append(withOne.Bots, newBot)...), seed, 2)
	if err != nil {
		return nil, err
	}
	defer loaded.Close()

	t := &tally{game: withOne, margin: options.Margin, result: Result{
		Format: Format, Prices: g.Prices, Game: g.Name(), Version: g.Info().Version, SHA256: g.Info().SHA256, Seed: seed, Opponents: len(g.Bots),
		Old: Side{Bot: oldBot.Name, SHA256: oldBot.SHA256}, New: Side{Bot: newBot.Name, SHA256: newBot.SHA256},
	}}
	var result *Result
	err = loaded.Play(ctx, contest.MaxMatchesPerBot, play.Options{Executor: play.Local{Jobs: options.Jobs}}, func(block *play.Block) bool {
		if result = t.add(block); options.Progress != nil {
			options.Progress(result)
		}
		return result.Verdict == stats.Undecided && (options.MaxMatches == 0 || result.Matches < options.MaxMatches)
	})
	return result, err
}

// Opponents returns a contest's bots but for the compared ones, which give up their places.
func Opponents(entered, compared []contest.Bot) []contest.Bot {
	return slices.DeleteFunc(slices.Clone(entered), func(bot contest.Bot) bool {
		return slices.ContainsFunc(compared, func(c contest.Bot) bool { return c.SHA256 == bot.SHA256 })
	})
}
