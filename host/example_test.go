package host_test

import (
	"context"
	"fmt"

	"ludus/host"
	"ludus/host/game"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A script plays one match of a built-in game, and house bots fill the other seats.
func ExampleHost_Play() {
	h := host.New(host.Options{})
	defer h.Close()
	fox := host.NewBot("fox.js", []byte(`import { bot } from "ludus";
		bot((turn) => Math.max(...turn.players.filter((p) => p !== turn.smartness)));`))
	match := must(h.Play(context.Background(), host.Entries{Game: "weakest-link", Bots: []host.Bot{fox}}, "a seed"))
	fmt.Println(match.Seats[0].Bot, "sat with", len(match.Seats)-1, "others, through", len(match.Events), "events")
	// Output: fox sat with 8 others, through 8 events
}

// A contest is ranked with intervals.
func ExampleHost_Run() {
	h := host.New(host.Options{})
	defer h.Close()
	bots := must(h.ReadBots("gladiators", "house:wanderer", "house:a-star"))
	contest := must(h.NewContest(host.Entries{Game: "gladiators", Bots: bots, MatchesPerBot: 20}))
	for _, s := range must(h.Run(context.Background(), contest, host.RunOptions{})).Games[0].Standings {
		fmt.Printf("%d %s %.2f %.2f\n", *s.Rank, s.Bot, s.Mean, *s.CI95)
	}
	// Output:
	// 1 a-star 1.00 [0.67 1.00]
	// 2 wanderer 0.00 [0.00 0.33]
}

// A game's referee is a Go function, and its bots run in the sandbox.
func Example_gameInGo() {
	guess := must(game.New(game.Definition{
		Manifest: `
			name = "guess"
			title = "Guess the die"
			version = 1
			seats = 2
			scores = [0, 5]
			[messages.guess]
			ask = ["sides: u8"]
			reply = ["number: u8"]`,
		Play: func(m *game.Match) []float64 {
			die, scores := 1+m.IntN(6), make([]float64, m.Seats)
			for seat := range scores {
				var reply struct{ Number int }
				if m.Ask(seat, "guess", map[string]int{"sides": 6}, &reply) {
					scores[seat] = float64(max(0, 5-max(die-reply.Number, reply.Number-die)))
				}
			}
			return scores
		},
	}))
	h := host.New(host.Options{Games: []game.Game{guess}})
	defer h.Close()
	contest := must(h.NewContest(host.Entries{Game: "guess", Bots: []host.Bot{
		host.NewBot("top.js", []byte(`import { bot } from "ludus"; bot((m) => m.sides);`)),
		host.NewBot("middle.js", []byte(`import { bot } from "ludus"; bot((m) => m.sides / 2);`)),
	}}))
	for _, s := range must(h.Run(context.Background(), contest, host.RunOptions{})).Games[0].Standings {
		fmt.Println(s.Bot, "could rank", *s.RankRange)
	}
	// Output:
	// middle could rank [1 1]
	// top could rank [2 2]
}
