package live_test

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/game/gladiators"
	"ludus/host/internal/game/waterballoon"
	"ludus/host/internal/game/weakestlink"
	"ludus/host/internal/play"
	"ludus/host/internal/server/live"
	"ludus/host/internal/testkit"
)

// model is a game whose true means are known. A seat's edge is its bot's skill less its opponents' mean skill.
type model struct {
	game   game.Game
	scores func(edges []float64, dice, luck *rand.Rand) []float64
	mean   func(edge float64) float64
}

var (
	// One seat takes the pot, and late seats take it far more often.
	pot = model{weakestlink.V1, func(edges []float64, _, luck *rand.Rand) []float64 {
		scores := make([]float64, len(edges))
		for seat, edge := range edges {
			if luck.Float64() < float64(seat+1)/22.5*(1+edge) {
				scores[seat] = 100 + 100*luck.Float64()
			}
		}
		return scores
	}, func(edge float64) float64 { return 150 * 5 / 22.5 * (1 + edge) }}

	// One wins and one loses, and the dice, which a block shares, favour the stronger or the weaker.
	duel = model{gladiators.V1, func(edges []float64, dice, luck *rand.Rand) []float64 {
		if luck.Float64() < 0.5+edges[0]*dice.Float64() {
			return []float64{1, 0}
		}
		return []float64{0, 1}
	}, func(edge float64) float64 { return 0.5 + edge/2 }}

	// Everyone sits in every match.
	melee = model{waterballoon.V1, func(edges []float64, _, luck *rand.Rand) (scores []float64) {
		for _, edge := range edges {
			scores = append(scores, 40*edge+10*luck.NormFloat64())
		}
		return scores
	}, func(edge float64) float64 { return 40 * edge }}
)

type simulatedBot struct {
	skill   float64 // from 0 to 0.5
	thought time.Duration
}

// world plays a scheduler's turns in simulated time.
type world struct {
	t      testing.TB
	random *rand.Rand
	live.Scheduler
	games []*simulatedGame
	bots  map[string]simulatedBot // by hash
	now   time.Duration

	progress map[*live.Turn]*turnProgress
}

type turnProgress struct {
	next  int
	spent time.Duration // on that match
}

type simulatedGame struct {
	model
	*live.Ladder
	world   *world
	entered []contest.Bot
	played  int
	// coreTime is by the slowest bot of each match.
	coreTime map[string]time.Duration
}

func newWorld(t testing.TB, seed uint64, cores int) *world {
	return &world{t: t, random: rand.New(rand.NewPCG(seed, 0)), Scheduler: live.Scheduler{Cores: cores}, bots: map[string]simulatedBot{}, progress: map[*live.Turn]*turnProgress{}}
}

func (w *world) addGame(m model, matchesPerBot int) *simulatedGame {
	terms := contest.NewDivision(m.game)
	terms.MatchesPerBot = matchesPerBot
	g := &simulatedGame{model: m, world: w, coreTime: map[string]time.Duration{}}
	g.Ladder = live.NewLadder(live.Config{Terms: terms, Seed: fmt.Sprint(w.random.Uint64()), LiveTime: time.Minute})
	w.games, w.Games = append(w.games, g), append(w.Games, g.Ladder)
	return g
}

func (w *world) newBot(name string, thought time.Duration) contest.Bot {
	bot := contest.NewBot(name, fmt.Append(nil, w.random.Uint64()))
	w.bots[bot.SHA256] = simulatedBot{w.random.Float64() / 2, thought}
	return bot
}

// enter adds or replaces bots.
func (g *simulatedGame) enter(bots ...contest.Bot) {
	for _, bot := range bots {
		g.entered = append(slices.DeleteFunc(g.entered, func(old contest.Bot) bool { return old.Name == bot.Name }), bot)
	}
	g.Enter(g.entered)
}

func (g *simulatedGame) fill(count int, thought time.Duration) {
	var bots []contest.Bot
	for i := range count {
		bots = append(bots, g.world.newBot(fmt.Sprint("bot-", i), thought))
	}
	g.enter(bots...)
}

func (g *simulatedGame) leave(name string) {
	g.entered = slices.DeleteFunc(g.entered, func(bot contest.Bot) bool { return bot.Name == name })
	g.Enter(g.entered)
}

func (g *simulatedGame) standings() *live.Standings { return testkit.Must(g.Standings()) }

func (g *simulatedGame) row(name string) (row results.Standing) {
	if standings := g.standings(); standings != nil {
		if i := slices.IndexFunc(standings.Result.Standings, func(s results.Standing) bool { return s.Bot == name }); i >= 0 {
			return standings.Result.Standings[i]
		}
	}
	return row
}

// edges returns each bot's edge among the others.
func (w *world) edges(bots []contest.Bot) (edges []float64) {
	total := 0.0
	for _, bot := range bots {
		total += w.bots[bot.SHA256].skill
	}
	for _, bot := range bots {
		skill := w.bots[bot.SHA256].skill
		edges = append(edges, skill-(total-skill)/float64(len(bots)-1))
	}
	return edges
}

// outcomes follow from the seed, the dice and the lineup alone, as real ones do.
func (g *simulatedGame) outcomes(seated []contest.Bot, dice int) (seats []rank.Outcome) {
	hash := fnv.New64a()
	fmt.Fprint(hash, g.Seed, dice)
	ofDice := hash.Sum64()
	for _, bot := range seated {
		hash.Write([]byte(bot.SHA256[:8]))
	}
	for _, score := range g.scores(g.world.edges(seated), rand.New(rand.NewPCG(ofDice, 1)), rand.New(rand.NewPCG(hash.Sum64(), 2))) {
		seats = append(seats, rank.Outcome{Score: score, Moves: 1})
	}
	return seats
}

// step plays one slice on every core, and reports whether any had work.
func (w *world) step() (busy bool) {
	var turns []*live.Turn
	for len(turns) < w.Cores {
		t := w.Next()
		if t == nil {
			break
		}
		turns = append(turns, t)
	}
	for _, t := range turns {
		w.Take(t, w.playSlice(t))
	}
	w.now += live.Slice
	return len(turns) > 0
}

func (w *world) playSlice(t *live.Turn) live.Report {
	if w.progress[t] == nil {
		w.progress[t] = new(turnProgress)
	}
	g, p, report := w.games[slices.Index(w.Games, t.Game)], w.progress[t], live.Report{Played: map[int]play.Played{}}
	for ; p.next < len(t.Matches); p.next, p.spent = p.next+1, 0 {
		var played play.Played
		var seated []contest.Bot
		for _, bot := range t.Matches[p.next].Lineup {
			thought := w.bots[t.Bots[bot].SHA256].thought
			if t.Patience > 0 && thought > t.Patience {
				thought, played.GivenUp = t.Patience+1, true
			}
			seated, played.Thought, played.Took = append(seated, t.Bots[bot]), append(played.Thought, thought), played.Took+thought
		}
		spent := min(played.Took-p.spent, live.Slice-report.Spent)
		g.coreTime[seated[slices.Index(played.Thought, slices.Max(played.Thought))].Name] += spent
		if p.spent, report.Spent = p.spent+spent, report.Spent+spent; p.spent < played.Took {
			report.Paused = true
			return report
		}
		if !played.GivenUp {
			played.Seats = g.outcomes(seated, t.Matches[p.next].Dice)
			g.played++
		}
		report.Played[p.next] = played
	}
	delete(w.progress, t)
	report.Ended = true
	return report
}

// run goes on for a time, and makes standings once a second and when it runs out of work, as the server does. It reports whether all is quiet.
func (w *world) run(span time.Duration) (quiet bool) {
	for end := w.now + span; w.now < end; {
		if busy := w.step(); !busy || w.now%time.Second == 0 {
			for _, g := range w.games {
				g.standings()
			}
			if !busy && !w.step() {
				return true
			}
		}
	}
	return false
}

func (w *world) settle() {
	w.t.Helper()
	if !w.run(10 * time.Hour) {
		w.t.Fatal("the scheduler never goes quiet")
	}
}

// until returns how long it took for a condition to hold.
func (w *world) until(what string, holds func() bool) time.Duration {
	w.t.Helper()
	began := w.now
	for !holds() {
		if w.step(); w.now-began > time.Hour {
			w.t.Fatalf("gave up waiting for %s", what)
		}
	}
	return w.now - began
}
