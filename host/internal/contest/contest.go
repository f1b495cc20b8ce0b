// Package contest is the model of a contest: its seed, and each game's rules,
// limits and bots. It reads no file and plays nothing.
//
// Start with Contest and Division. Package contestfile makes one from what people
// write, package stored keeps one as JSON, and package play plays one.
package contest

import (
	"errors"
	"fmt"
	"strings"

	"ludus/host/internal/game"
	"ludus/host/internal/text"
)

// DefaultSeed is the seed of a contest that names none.
const DefaultSeed = "1"

// ErrNoSuchGame begins the error for a game that a contest does not play.
var ErrNoSuchGame = errors.New("the contest has no game")

// Contest is everything that results depend on.
type Contest struct {
	Name  string
	Seed  string
	Games []*Division
	// NamesPrices says that the organiser chose the price table. Otherwise a contest that has begun keeps its own.
	NamesPrices bool
	// File is where the contest was read from, for messages. It may be empty.
	File string
}

// Catalog lists the contest's games, in the versions that it plays.
func (c *Contest) Catalog() game.Catalog {
	var games game.Catalog
	for _, g := range c.Games {
		games = append(games, g.Game)
	}
	return games
}

// Game returns one of the contest's games.
func (c *Contest) Game(name string) (*Division, error) {
	for _, g := range c.Games {
		if g.Name() == name {
			return g, nil
		}
	}
	return nil, c.Explain(fmt.Errorf("%w %s; it has %s", ErrNoSuchGame, text.Quote(name), strings.Join(c.Catalog().Names(), ", ")))
}

// Prices returns the number of the contest's price table.
func (c *Contest) Prices() int { return c.Games[0].Prices }

// Format returns the format of the contest's results.
func (c *Contest) Format() int { return c.Games[0].Format }

// Explain puts the contest's file, if it has one, before an error.
func (c *Contest) Explain(err error) error {
	if c.File == "" {
		return err
	}
	return fmt.Errorf("%s: %w", c.File, err)
}

// CheckSeed refuses a seed that results could not record faithfully.
func CheckSeed(seed string) error {
	const longest = 1024
	switch {
	case seed == "":
		return errors.New("must not be empty")
	case len(seed) > longest:
		return fmt.Errorf("must be at most %d bytes long", longest)
	case strings.ToValidUTF8(seed, "") != seed:
		return errors.New("must be valid UTF-8")
	}
	return nil
}
