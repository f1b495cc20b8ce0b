// Package housetest lets games' tests play house bots in the real sandbox.
package housetest

import (
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit/gametest"
	"ludus/host/internal/wasm/sandbox"
)

// Game enters house bots into a game with its default rules and limits.
func Game(t testing.TB, g game.Game, names ...string) *contest.Division {
	t.Helper()
	d := contest.NewDivision(g)
	for _, name := range names {
		bot, ok := contest.HouseBot(g, name)
		if !ok {
			t.Fatalf("%s has no house bot %s", d.Name(), name)
		}
		d.Bots = append(d.Bots, bot)
	}
	return d
}

// Admit loads a contest of one game, with the seed 1.
func Admit(t testing.TB, d *contest.Division, engine sandbox.Engine) *play.Contest {
	t.Helper()
	loader := &play.Loader{Engine: engine}
	t.Cleanup(loader.Close)
	admitted, err := loader.Admit(t.Context(), &contest.Contest{Seed: "1", Games: []*contest.Division{d}}, false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(admitted.Close)
	return admitted
}

// Run plays a game. Any fault fails the test.
func Run(t testing.TB, d *contest.Division, engine sandbox.Engine) results.Division {
	t.Helper()
	all, err := Admit(t, d, engine).Run(t.Context(), play.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, standing := range all.Games[0].Standings {
		if standing.Faults.Total() > 0 {
			t.Errorf("%s has faults: %+v", standing.Bot, standing.Faults)
		}
	}
	return all.Games[0]
}

// EstimateOf returns a bot's mean and standard error, in a contest of many blocks.
func EstimateOf(s results.Standing) gametest.Estimate {
	const errorsIn95 = 2 * 1.96
	return gametest.Estimate{Mean: s.Mean, Error: (s.CI95[1] - s.CI95[0]) / errorsIn95}
}

// CheckMeans plays a game, and holds each bot's mean against a reference.
func CheckMeans(t testing.TB, d *contest.Division, want map[string]gametest.Estimate) {
	t.Helper()
	worst := 0.0
	for _, standing := range Run(t, d, sandbox.Compiler).Standings {
		worst = max(worst, gametest.Agree(t, standing.Bot, EstimateOf(standing), want[standing.Bot]))
	}
	t.Logf("%d matches a bot; the largest |z| is %.2f", d.MatchesPerBot, worst)
}

// House seats a game's house bots, for tests that play matches themselves.
type House struct {
	t      testing.TB
	game   game.Game
	loader *play.Loader
	pool   *sandbox.Pool
	loaded []*play.Loaded
	seated []*sandbox.Instance
}

// NewHouse returns a house that is closed with the test.
func NewHouse(t testing.TB, g game.Game) *House {
	h := &House{t: t, game: g, loader: new(play.Loader), pool: sandbox.NewPool(t.Context())}
	t.Cleanup(func() {
		h.unseat()
		h.pool.Close()
		for _, loaded := range h.loaded {
			loaded.Close()
		}
		h.loader.Close()
	})
	return h
}

// Seats returns the named bots, fresh for a numbered match. It ends the seats
// that it returned before. A bot's trap or lack of fuel fails the test.
func (h *House) Seats(number int, names ...string) []*gametest.Seat {
	h.t.Helper()
	h.unseat()
	loaded, err := h.loader.Load(h.t.Context(), Game(h.t, h.game, names...), "")
	if err != nil {
		h.t.Fatal(err)
	}
	h.loaded = append(h.loaded, loaded)
	seats := make([]*gametest.Seat, len(names))
	for i, bot := range loaded.Bots {
		instance, err := h.pool.Acquire(loaded.Images[i], gametest.Dice(number).Stream("seat", i), nil)
		if err != nil {
			h.t.Fatal(bot.Name, err)
		}
		h.seated = append(h.seated, instance)
		seats[i] = &gametest.Seat{Answer: func(message []byte) []byte {
			reply, _, fault := instance.Move(message)
			if fault != nil {
				h.t.Fatalf("%s in match %d: %s", bot.Name, number, fault.Reason)
			}
			return reply
		}}
	}
	return seats
}

func (h *House) unseat() {
	for _, instance := range h.seated {
		h.pool.Release(instance)
	}
	h.seated = h.seated[:0]
}
