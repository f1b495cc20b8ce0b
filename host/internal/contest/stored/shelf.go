package stored

import (
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
)

// Shelf restores one game again and again, with other bots each time. It keeps what it has opened, since opening an
// organiser's game takes longer than most matches. It checks less than Restore, so it is not for a stranger's contest.
type Shelf struct {
	opened sync.Map // of *contest.Division, by the JSON of its terms
}

// Game returns a contest's only game. Its files are fetched when they are read, unless they are the game's own. fetch must check them.
func (s *Shelf) Game(c *Contest, games game.Catalog, fetch blob.Fetch) (*contest.Division, error) {
	if len(c.Games) != 1 {
		return nil, errors.New("a job has one game")
	}
	listed, terms := c.Games[0], *c
	terms.Seed, terms.Games = contest.DefaultSeed, slices.Clone(c.Games)
	only := &terms.Games[0]
	only.Bots, only.Refused, only.Runtimes, only.Casebook, only.Tournament = nil, nil, nil, contest.Casebook{}, contest.Tournament{}
	key, _ := json.Marshal(terms) // it is plain data
	kept, isKept := s.opened.Load(string(key))
	if !isKept {
		restored, err := terms.Restore(games, fetch)
		if err != nil {
			return nil, err
		}
		kept, _ = s.opened.LoadOrStore(string(key), restored.Games[0].With(contest.HouseBots(restored.Games[0])...))
	}

	bare := kept.(*contest.Division)
	g := bare.Entering(listed.Bots...)
	g.Tournament, g.Runtimes, g.Casebook = listed.Tournament, contest.Runtimes{}, listed.Fetching(g, fetch)
	for language, sha256 := range listed.Runtimes {
		g.Runtimes[language] = blob.Checked(sha256, fetch)
	}
	for i, bot := range g.Bots {
		if house := slices.IndexFunc(bare.Bots, func(b contest.Bot) bool { return b.SHA256 == bot.SHA256 }); house >= 0 {
			g.Bots[i].Blob = bare.Bots[house].Blob
		} else {
			g.Bots[i].Blob = blob.Checked(bot.SHA256, fetch)
		}
	}
	return g, nil
}
