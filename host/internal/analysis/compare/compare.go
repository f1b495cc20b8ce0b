// Package compare says whether a new bot is better than an old one. Each takes
// the same place in the same field, with the same seats and dice, until a
// sequential test of the paired differences can tell.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/play"
	"ludus/host/internal/wasm/sandbox"
)

// Format is the version of a result's JSON.
const Format = 1

// Result is the outcome of a comparison. It holds no time, path or machine detail.
type Result struct {
	Format    int    `json:"format"`
	Prices    int    `json:"prices"`
	Game      string `json:"game"`
	Version   int    `json:"version"`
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
	// the smallest that the division's own number of matches could show.
	Margin float64
	// MaxMatches, rounded up to whole blocks, ends the comparison undecided. 0 is no limit.
	MaxMatches int
	Jobs       int // one for each core by default; it changes no result
	// Progress is given the result so far after each block. It may be nil.
	Progress func(*Result)
}

// Run compares two bots in a field of the division's bots. If ctx ends after
// the first block, it returns the result so far along with the error.
func Run(ctx context.Context, loader *play.Loader, d *contest.Division, oldBot, newBot contest.Bot, options Options) (*Result, error) {
	if len(d.Bots) == 0 {
		return nil, fmt.Errorf("%s has no other bot for the two to play against", d.Name())
	}
	seed := cmp.Or(options.Seed, contest.DefaultSeed)
	fields, err := loadFields(ctx, loader, d, seed, oldBot, newBot)
	if err != nil {
		return nil, err
	}
	t := newTally(fields[0].Division, options.Margin, Result{
		Format: Format, Prices: sandbox.PriceVersion, Game: d.Name(), Version: d.Game.Info().Version, Seed: seed, Opponents: len(d.Bots),
		Old: Side{Bot: oldBot.Name, SHA256: oldBot.SHA256}, New: Side{Bot: newBot.Name, SHA256: newBot.SHA256},
	})

	var result *Result
	for pair, err := range playPairs(ctx, fields, cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))) {
		if err != nil {
			return result, err
		}
		result = t.add(pair)
		if options.Progress != nil {
			options.Progress(result)
		}
		if result.Verdict != stats.Undecided || options.MaxMatches > 0 && result.Matches >= options.MaxMatches {
			break
		}
	}
	return result, nil
}

// loadFields returns two fields that differ only in their last bot, and so have one schedule.
func loadFields(ctx context.Context, loader *play.Loader, d *contest.Division, seed string, oldBot, newBot contest.Bot) (fields [2]*play.Field, err error) {
	// Loading all at once compiles the two side by side, and names every refusal.
	everyone := d.Clone()
	everyone.Bots = append(everyone.Bots, oldBot, newBot)
	if _, err := loader.Field(ctx, everyone, seed); err != nil {
		return fields, err
	}
	for i, bot := range []contest.Bot{oldBot, newBot} {
		entered := d.Clone()
		entered.Bots = append(entered.Bots, bot)
		if fields[i], err = loader.Field(ctx, entered, seed); err != nil {
			return fields, err
		}
	}
	return fields, nil
}
