package contest

import (
	"fmt"
	"slices"

	"ludus/host/internal/game/dice"
)

// SingleMatch returns the bot in each seat of one match: the game's bots and then
// house bots, or all of them shuffled by the seed. The order says which went where.
func (g *Division) SingleMatch(seed string, shuffle bool) (seated []Bot, order []int, err error) {
	stream := dice.Source{Seed: seed, Game: g.Name(), Scope: dice.Match}.Stream("lineup", 0)
	reserves := g.reserves(stream)
	entered := len(g.Bots)
	if entered < 2 {
		entered = max(2, entered+len(reserves))
	}
	seats := g.SeatsFor(entered)
	if len(g.Bots) > seats {
		return nil, nil, fmt.Errorf("a match of %s has %s, too few for %d bots", g.Name(), g.Info().Places(seats), len(g.Bots))
	} else if len(g.Bots) < seats && len(reserves) == 0 {
		return nil, nil, fmt.Errorf("a match of %s needs %d bots, and the game has no house bots to fill seats", g.Name(), seats)
	}
	all := slices.Concat(g.Bots, slices.Repeat(reserves, seats))
	for seat := range seats {
		order = append(order, seat)
	}
	if shuffle {
		stream.Permute(order)
	}
	for _, i := range order {
		seated = append(seated, all[i])
	}
	return seated, order, nil
}

// reserves returns the house bots that fill empty seats, in order, without
// those already entered unless that leaves none.
func (g *Division) reserves(stream *dice.Stream) (reserves []Bot) {
	for _, name := range g.Info().Lineup {
		bot, _ := HouseBot(g, name) // a game lists its own
		reserves = append(reserves, bot)
	}
	if len(reserves) == 0 {
		house := HouseBots(g)
		order := make([]int, len(house))
		stream.Permute(order)
		for _, i := range order {
			reserves = append(reserves, house[i])
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(reserves), func(reserve Bot) bool {
		return slices.ContainsFunc(g.Bots, func(bot Bot) bool { return bot.Name == reserve.Name })
	})
	if len(fresh) > 0 {
		return fresh
	}
	return reserves
}
