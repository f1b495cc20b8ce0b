// The probe plays all three games. It logs every field and helper of the SDK,
// one number a line, and its twins in the other languages log the same.
// In Weakest Link, a pot that no match reaches picks a task instead of the strategy.
package main

import (
	"math"
	"strconv"

	gl "ludus/abi/sdk/go/gladiators"
	"ludus/abi/sdk/go/ludus"
	wb "ludus/abi/sdk/go/waterballoon"
	wl "ludus/abi/sdk/go/weakestlink"
)

func init() {
	wl.Play(vote)
	wb.Play(balloonBot{})
	gl.Play(step)
}

func put[T ~int | ~int32 | ~int64 | ~uint8 | ~uint32 | float64](values ...T) {
	for _, value := range values {
		ludus.Log(strconv.FormatUint(math.Float64bits(float64(value)), 10))
	}
}

func putBool(b bool) {
	if b {
		put(1)
	} else {
		put(0)
	}
}

func putVotes(votes []wl.Vote) {
	put(len(votes))
	for _, v := range votes {
		put(v.Turn, v.Voter, v.Target)
	}
}

func vote(t *wl.Turn) int32 {
	switch t.Pot {
	case 1000:
		describe(t)
	case 1001:
		put(uint32(ludus.Rand.Uint64()>>32), ludus.Rand.Uint32N(6))
		put(ludus.Rand.Float64())
		put(ludus.Fuel())
		put(ludus.Fuel())
	case 1004:
		put(depth, ludus.Param("greed", 0), ludus.Param("unset", -2.5))
	case 1002:
		giveUp(t.Smartness)
	}
	return strategy(t)
}

//go:noinline
func giveUp(smartness int32) { panic("no plan for seat " + strconv.Itoa(int(smartness))) }

var depth = ludus.Param("depth", 3)

var timesChosen [10]uint64

func strategy(t *wl.Turn) int32 {
	var weight [10]uint64
	for _, v := range t.History() {
		weight[v.Target]++
	}
	for _, v := range t.LastVotes() {
		weight[v.Target] += 2
	}
	for _, v := range t.VotesAgainstMe() {
		weight[v.Voter] += 3
	}
	weight[t.MyLastVote()] += 2
	var choice int32
	var most uint64
	for _, player := range t.Opponents() {
		if w := 1 + weight[player] + timesChosen[player] + ludus.Rand.Uint64()%8; w > most {
			choice, most = player, w
		}
	}
	timesChosen[choice]++
	return choice
}

func describe(t *wl.Turn) {
	put(t.Turn, t.Smartness, t.Pot)
	putBool(t.Tie == wl.RemoveSmarter)
	for player := range int32(11) {
		putBool(t.IsIn(player))
		for turn := range int32(8) {
			put(t.VoteOf(turn, player))
		}
	}
	put(len(t.Opponents()))
	put(t.Opponents()...)
	putVotes(t.History())
	putVotes(t.LastVotes())
	putVotes(t.VotesAgainstMe())
	put(t.MyLastVote())
}

type balloonBot struct{}

func (balloonBot) Stats(s wb.Setup) wb.Stats {
	put(s.PlayerCount, s.Steps, s.Self)
	put(wb.StatPoints, wb.ReachHeight, wb.ReachDistance)
	return wb.Stats{Speed: 1.5, Strength: 2.5, Luck: 3.5}
}

func (balloonBot) Act(s *wb.State) wb.Action {
	b := s.Balloon
	put(int32(len(s.Players)), s.Steps, s.Self, s.Step)
	put(b.X, b.Y, b.Height, b.VX, b.VY, b.VZ)
	for _, p := range s.Players {
		put(p.X, p.Y, p.Stats.Speed, p.Stats.Strength, p.Stats.Luck)
	}
	put(s.Me().X, s.DistanceTo(b.X, b.Y))
	putBool(s.InReach())
	return []wb.Action{wb.Wait(), wb.Move(1, 2), wb.Hit(3, 4, 5), s.MoveTowards(b.X, b.Y)}[s.Step%4]
}

func step(f *gl.Field) gl.Direction {
	c := f.Champion
	put(f.Iteration, f.Step, f.MaxSteps)
	putBool(f.TowersMove)
	put(f.Fatigue, float64(c.ID), float64(c.Age), c.SurvivalProbability, c.ExpectedGenerations)
	put(c.EmotionalIntelligence, c.PhysicalCondition, c.UpperBodyStrength, c.LowerBodyStrength, c.Resistance)
	for _, w := range []gl.Walker{f.Self, f.Opponent} {
		put(float64(w.X), float64(w.Y), w.Resistance)
	}
	put(gl.NoTower, gl.Plain, gl.Fire, gl.Explosive)
	for i := range int32(100) {
		cell := gl.Cell{X: i % 10, Y: i / 10}
		put(float64(f.Towers[cell.Y][cell.X]), f.Cost(cell))
	}
	route := []gl.Cell{f.Here()}
	for _, direction := range gl.Directions {
		putBool(f.IsOpen(f.Here().Next(direction)))
		route = append(route, f.Here().Next(direction))
	}
	for range f.MaxSteps {
		route = append(route, gl.Exit)
	}
	if f.TowersMove {
		gl.ShowRoute(route)
	}
	return []gl.Direction{gl.Stay, gl.Up, gl.Right, gl.Down, gl.Left}[f.Step%5]
}

func main() {}
