// Package contest describes a contest: its seed, and each game's rules, limits
// and bots. It reads contest files and plays nothing.
package contest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game"
)

// Bounds on the size of a contest.
const (
	MaxBots          = 5000
	MaxMatchesPerBot = 1_000_000_000
	maxSeedLength    = 1024
)

// DefaultSeed is the seed of a contest that names none.
const DefaultSeed = "1"

// defaultBlocks is the fewest blocks that a game plays unless told how many
// matches: intervals need some.
const defaultBlocks = 10

// Contest is everything that results depend on.
type Contest struct {
	Name      string
	Seed      string
	Divisions []*Division
	// File is where the contest was read from, for messages. It may be empty.
	File string
}

// Division is the part of a contest that is played at one game.
type Division struct {
	Game   game.Game
	Rules  game.Rules
	Limits results.Limits
	// MatchesPerBot is a minimum, rounded up to whole blocks. 0 is the game's default.
	MatchesPerBot int
	Bots          []Bot
	Refused       []Refused
}

// Refused is a bot that was entered and cannot play.
type Refused struct {
	Bot
	Reason string `json:"reason"` // reads on from the bot's name
}

// String says which bot was refused, and why.
func (r Refused) String() string { return r.Label() + " " + r.Reason }

// NewDivision returns a game with its default rules and limits, and no bots.
func NewDivision(g game.Game) *Division {
	return &Division{Game: g, Rules: g.DefaultRules(), Limits: defaultLimits(g.Info())}
}

// Name returns the game's name.
func (d *Division) Name() string { return d.Game.Info().Name }

// Seats returns the size of each match.
func (d *Division) Seats() int { return d.Rules.Seats(len(d.Bots)) }

// Blocks returns the number of blocks. In one, each bot holds each seat once.
func (d *Division) Blocks() int {
	seats := d.Seats()
	if d.MatchesPerBot == 0 {
		return max(defaultBlocks, (d.Game.Info().MatchesPerBot+seats-1)/seats)
	}
	return (d.MatchesPerBot + seats - 1) / seats
}

// Matches returns the number of matches.
func (d *Division) Matches() int { return d.Blocks() * len(d.Bots) }

// Plan returns the division's schedule under a seed.
func (d *Division) Plan(seed string) schedule.Plan {
	info := d.Game.Info()
	return schedule.Plan{Seed: seed, Game: info.Name, Bots: len(d.Bots), Seats: d.Seats(), SharedDice: info.SharedDice}
}

// Clone returns a copy whose lists of bots can be changed. It shares the rules and the modules.
func (d *Division) Clone() *Division {
	clone := *d
	clone.Bots, clone.Refused = slices.Clone(d.Bots), slices.Clone(d.Refused)
	return &clone
}

// Settle puts the bots in order of name, so that the order of entry changes
// nothing, and checks that they make a contest.
func (d *Division) Settle() error {
	slices.SortStableFunc(d.Bots, func(a, b Bot) int { return strings.Compare(a.Name, b.Name) })
	slices.SortStableFunc(d.Refused, func(a, b Refused) int { return strings.Compare(a.Name, b.Name) })
	for i := 1; i < len(d.Bots); i++ {
		if a, b := d.Bots[i-1], d.Bots[i]; a.Name == b.Name {
			return nameClash(a, b)
		}
	}
	switch count := len(d.Bots); {
	case count < 2:
		return fmt.Errorf("%s needs at least two bots, and has %d", d.Name(), count)
	case count > MaxBots:
		return fmt.Errorf("%s takes at most %d bots, and has %d", d.Name(), MaxBots, count)
	}
	return nil
}

func nameClash(a, b Bot) error {
	return fmt.Errorf("%s and %s are both named %q; rename one", a.Label(), b.Label(), a.Name)
}

// Division returns the contest's division for a game.
func (c *Contest) Division(name string) (*Division, error) {
	var names []string
	for _, d := range c.Divisions {
		if d.Name() == name {
			return d, nil
		}
		names = append(names, d.Name())
	}
	return nil, c.Explain(fmt.Errorf("the contest has no game %q; it has %s", name, strings.Join(names, ", ")))
}

// Explain puts the contest's file, if it has one, before an error.
func (c *Contest) Explain(err error) error {
	if c.File == "" {
		return err
	}
	return fmt.Errorf("%s: %w", c.File, err)
}

// CheckSeed refuses a seed that results could not record faithfully.
func CheckSeed(seed string) error {
	switch {
	case seed == "":
		return errors.New("must not be empty")
	case len(seed) > maxSeedLength:
		return fmt.Errorf("must be at most %d bytes long", maxSeedLength)
	case strings.ToValidUTF8(seed, "") != seed:
		return errors.New("must be valid UTF-8")
	}
	return nil
}
