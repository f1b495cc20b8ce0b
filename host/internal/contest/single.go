package contest

import (
	"fmt"
	"slices"

	"ludus/host/internal/game/dice"
)

// FillSeats adds house bots to the division's until they make one match, and
// returns the bot for each seat: in their order, or shuffled by the seed.
func (d *Division) FillSeats(seed string, shuffle bool) (lineup []int, err error) {
	stream := dice.Source{Seed: seed, Game: d.Name(), Scope: dice.Match}.Stream("lineup", 0)
	reserves, err := d.reserves(stream)
	if err != nil {
		return nil, err
	}
	entered := len(d.Bots)
	if entered < 2 {
		entered = max(2, entered+len(reserves))
	}
	seats := d.Rules.Seats(entered)
	if len(d.Bots) > seats {
		return nil, fmt.Errorf("a match of %s has %d seats, too few for %d bots", d.Name(), seats, len(d.Bots))
	}
	for i := 0; len(d.Bots) < seats; i++ {
		d.Bots = append(d.Bots, reserves[i%len(reserves)])
	}
	lineup = make([]int, seats)
	for seat := range lineup {
		lineup[seat] = seat
	}
	if shuffle {
		stream.Permute(lineup)
	}
	return lineup, nil
}

// reserves returns the house bots that fill empty seats, in order, without
// those already entered unless that leaves none.
func (d *Division) reserves(stream *dice.Stream) ([]Bot, error) {
	var reserves []Bot
	for _, name := range d.Game.Info().Lineup {
		bot, err := HouseBot(d.Name(), name)
		if err != nil {
			return nil, err
		}
		reserves = append(reserves, bot)
	}
	if len(reserves) == 0 {
		house := HouseBots(d.Name())
		order := make([]int, len(house))
		stream.Permute(order)
		for _, i := range order {
			reserves = append(reserves, house[i])
		}
	}
	if len(reserves) == 0 {
		return nil, fmt.Errorf("%s has no house bots to fill its seats", d.Name())
	}
	fresh := slices.DeleteFunc(slices.Clone(reserves), func(reserve Bot) bool {
		return slices.ContainsFunc(d.Bots, func(bot Bot) bool { return bot.Name == reserve.Name })
	})
	if len(fresh) > 0 {
		return fresh, nil
	}
	return reserves, nil
}
