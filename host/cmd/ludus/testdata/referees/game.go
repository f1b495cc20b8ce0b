package main

import (
	"ludus/abi/sdk/go/referee"
	"ludus/game"
)

func init() { game.Play(play) }

func main() {}

func play(match *game.Match) []float64 {
	rules := match.Rules
	match.Record("rules", rules.Pace, referee.Fields{"number": rules.Type, "share": rules.Share, "strict": rules.Strict, "seats": match.Seats})
	for seat := range match.Seats {
		_, greeted := match.AskGreet(seat, game.Greet{})
		hand := make([]uint16, seat)
		for i := range hand {
			hand[i] = uint16(match.Dice("deck", 1000))
		}
		bid, ok := match.AskBid(seat, game.Bid{Trumps: rules.Trumps, Hand: hand})
		if seat == 1 {
			match.Illegal(seat, "too low")
		}
		text, fields := "nothing", referee.Fields{"greeted": greeted, "hand": hand, "amount": nil}
		if ok {
			text, fields["amount"] = bid.Remark, bid.Amount
		}
		match.Record("bid", text, fields)
	}
	return []float64{-1, rules.Share, float64(rules.Type)}
}
