package web

import (
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/tries"
)

// opponentGroup is some bots that a draft can be tried against.
type opponentGroup struct {
	Title string
	Bots  []opponent
}

type opponent struct {
	contest.Bot
	Key    string // in the form
	Rank   int    // 0 if it has none
	Chosen bool   // unless the author chooses otherwise
}

// quickSeats bounds the opponents that are chosen at first, in a game that has a seat for each:
// its messages grow with the seats, and reading them is most of a script's work.
const quickSeats = 6

// opponents returns the house bots, and the entries of the latest standings.
func (s *site) opponents(g *contest.Game) []opponentGroup {
	house, entries := opponentGroup{Title: "House bots"}, opponentGroup{Title: "Ranked entries"}
	for i, bot := range contest.HouseBots(g) {
		isChosen := i < tries.MostOpponents && g.Rules.Seats(i+2) <= max(quickSeats, g.Rules.Seats(2))
		house.Bots = append(house.Bots, opponent{Bot: bot, Key: contest.HousePrefix + bot.Name, Chosen: isChosen})
	}
	if ranked := s.Ranker.Status().Game(g.Name()).Ranking; ranked != nil {
		for _, row := range ranked.Result.Standings {
			bot := s.Store.Bot(row.Bot, row.SHA256)
			bot.Params = row.Params
			if isListedAbove := bot.IsHouse(g) && bot.Params.IsZero(); row.Rank != nil && !isListedAbove {
				entries.Bots = append(entries.Bots, opponent{Bot: bot, Key: row.Bot, Rank: *row.Rank})
			}
		}
	}
	return []opponentGroup{house, entries}
}

// findOpponents sorts them, so that their order in the standings changes no try.
func (s *site) findOpponents(g *contest.Game, keys []string) (bots []contest.Bot, _ error) {
	offered := map[string]contest.Bot{}
	for _, group := range s.opponents(g) {
		for _, o := range group.Bots {
			offered[o.Key] = o.Bot
		}
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		bot, isOffered := offered[key]
		if !isOffered {
			return nil, denial.New(denial.Invalid, "%q is neither a house bot nor ranked now; choose other opponents", shortened(key))
		}
		bots = append(bots, bot)
	}
	return bots, nil
}
