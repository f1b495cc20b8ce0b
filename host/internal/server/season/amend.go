package season

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/game"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
)

// Upcoming returns the next round as it stands: with the terms that are planned, or else the current round's.
func Upcoming(s *store.Store, games game.Catalog) (*contest.Contest, error) {
	opening, err := s.Opening()
	if err != nil {
		return nil, err
	}
	plans, err := s.Plans()
	if err != nil {
		return nil, err
	}
	if len(plans) > 0 && plans[0].Terms != nil {
		opening.Name, opening.Terms = cmp.Or(plans[0].Name, opening.Name), plans[0].Terms
	}
	c, err := Restore(s, games, opening.Terms)
	if err == nil {
		c.Name = opening.Name
	}
	return c, err
}

// Offer returns the games that a round can be given without a contest file: those of
// c, and then the other built-in ones with their default rules and their house bots.
func Offer(c *contest.Contest, builtIn game.Catalog) []*contest.Game {
	offered := slices.Clone(c.Games)
	for _, found := range builtIn.Latest() {
		g := contest.NewGame(found)
		if _, err := c.Game(g.Name()); err != nil && g.SetPrices(c.Prices()) == nil {
			offered = append(offered, g.With(contest.HouseBots(found)...))
		}
	}
	return offered
}

// Amend gives a contest just the listed games of those on Offer, with their changes. It reads no file.
func Amend(c *contest.Contest, builtIn game.Catalog, changes []api.GameChange) error {
	offer := &contest.Contest{Games: Offer(c, builtIn)}
	c.Games = nil
	for _, change := range changes {
		g, err := offer.Game(change.Game)
		if err != nil {
			return denial.New(denial.Invalid, "%v. A new game of your own needs 'ludus round next FILE'", err)
		} else if slices.Contains(c.Games, g) {
			return denial.New(denial.Invalid, "%s is listed twice", g.Name())
		}
		g.MatchesPerBot = cmp.Or(change.MatchesPerBot, g.MatchesPerBot)
		if change.MatchesPerBot != 0 {
			err = game.CheckRange("matches_per_bot", g.MatchesPerBot, 1, contest.MaxMatchesPerBot)
		}
		if err := cmp.Or(err, contestfile.SetRules(g, assignments(change.Rules)), contestfile.SetLimits(g, assignments(change.Limits))); err != nil {
			return denial.New(denial.Invalid, "%s: %v", g.Name(), err)
		}
		c.Games = append(c.Games, g)
	}
	return nil
}

// assignments writes settings as KEY=VALUE. JSON spells numbers, words and lists as a contest file does.
func assignments(settings map[string]json.RawMessage) (lines []string) {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		lines = append(lines, fmt.Sprintf("%s=%s", key, settings[key]))
	}
	return lines
}
