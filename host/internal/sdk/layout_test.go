package sdk_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	gl "ludus/abi/gladiators"
	wb "ludus/abi/waterballoon"
	wl "ludus/abi/weakestlink"
	"ludus/host/internal/sdk"
)

// Pots that give the Weakest Link probe a task.
const (
	potDescribe = 1000 + iota
	potServices
	potPanic
	potJavaScript
	potParams
)

// TestLayouts sends each SDK random messages that the Go layouts wrote. The
// probe logs every field and helper, and the Go layouts read its replies.
func TestLayouts(t *testing.T) {
	t.Parallel()
	games := map[string]func(*seat, *rand.Rand, int32){
		wl.Export: checkWeakestLink,
		wb.Export: checkWaterBalloon,
		gl.Export: checkGladiators,
	}
	forEachLanguage(t, func(t *testing.T, language sdk.Language) {
		for export, check := range games {
			t.Run(export, func(t *testing.T) {
				module := loadProbe(t, language, export)
				for match := range 10 {
					withSeat(t, module, match, func(s *seat) {
						r := rand.New(rand.NewPCG(1, uint64(match)))
						for move := range 3 {
							check(s, r, int32(3*match+move))
						}
					})
				}
			})
		}
	})
}

func checkWeakestLink(s *seat, r *rand.Rand, n int32) {
	m := wl.Message{Turn: n % wl.Turns, Smartness: 1 + r.Int32N(9), Pot: potDescribe, Tie: wl.Tie(n % 2)}
	m.In = r.Uint32N(512)<<1 | 1<<m.Smartness | 1<<(1+m.Smartness%9)
	var history, last, against [][3]int32
	var votes [8][11]int32
	for turn := range m.Turn {
		for voter := int32(1); voter <= wl.Players; voter++ {
			target := r.Int32N(10)
			m.Votes[turn][voter-1], votes[turn][voter] = uint8(target), target
			if target == 0 {
				continue
			}
			vote := [3]int32{turn, voter, target}
			history = append(history, vote)
			if turn == m.Turn-1 {
				last = append(last, vote)
			}
			if target == m.Smartness {
				against = append(against, vote)
			}
		}
	}
	var reply wl.Reply
	s.ask(&m, &reply)

	log := s.numbers()
	log.expect("header", m.Turn, m.Smartness, m.Pot, m.Tie)
	var opponents []int32
	for player := range int32(11) {
		log.expect("is in", m.IsIn(player))
		for turn := range votes {
			log.expect(fmt.Sprintf("vote of %d in turn %d", player, turn), votes[turn][player])
		}
		if m.IsIn(player) && player != m.Smartness {
			opponents = append(opponents, player)
		}
	}
	log.expect("opponents", len(opponents), opponents)
	log.expect("history", len(history), history)
	log.expect("last votes", len(last), last)
	log.expect("votes against me", len(against), against)
	log.expect("my last vote", votes[max(m.Turn-1, 0)][m.Smartness])
	log.end()
	if !slices.Contains(opponents, reply.Vote) {
		s.t.Fatalf("voted for %d, not one of %v", reply.Vote, opponents)
	}
}

func checkWaterBalloon(s *seat, r *rand.Rand, n int32) {
	count := []int32{2, 7, wb.MaxPlayers}[n%3]
	m := wb.State{Setup: wb.Setup{PlayerCount: count, Steps: 1000 + n, Self: r.Int32N(count)}, Step: n}
	var stats wb.Stats
	s.ask(&m.Setup, &stats)
	log := s.numbers()
	log.expect("setup", m.Setup)
	log.expect("constants", wb.StatPoints, wb.ReachHeight, wb.ReachDistance)
	log.end()
	if want := (wb.Stats{Speed: 1.5, Strength: 2.5, Luck: 3.5}); stats != want {
		s.t.Fatalf("stats are %v, want %v", stats, want)
	}

	u := func() float64 { return 8 * r.Float64() }
	m.Balloon = wb.Balloon{X: u(), Y: u(), Height: 2 * u(), VX: -u(), VY: u(), VZ: -u()}
	for i := range count {
		m.Players[i] = wb.Player{X: u(), Y: u(), Stats: wb.Stats{Speed: u(), Strength: u(), Luck: u()}}
	}
	me := &m.Players[m.Self]
	if n == 3 { // moving towards the place where one stands
		me.X, me.Y = m.Balloon.X, m.Balloon.Y
	}
	var action wb.Action
	s.ask(&m, &action)

	dx, dy := m.Balloon.X-me.X, m.Balloon.Y-me.Y
	distance := math.Sqrt(float64(dx*dx) + float64(dy*dy))
	log = s.numbers()
	log.expect("header", m.Setup, m.Step)
	log.expect("balloon", m.Balloon)
	log.expect("players", m.Players[:count])
	log.expect("me, distance, in reach", me.X, distance, distance <= wb.ReachDistance && m.Balloon.Height <= wb.ReachHeight)
	log.end()

	share := min(1, me.Stats.Speed/distance)
	want := []wb.Action{
		{Verb: wb.Wait},
		{Verb: wb.Move, X: 1, Y: 2},
		{Verb: wb.Hit, X: 3, Y: 4, Z: 5},
		{Verb: wb.Move, X: dx * share, Y: dy * share},
	}[n%4]
	switch action.Verb { // without what the rules ignore
	case wb.Wait:
		action = wb.Action{Verb: wb.Wait}
	case wb.Move:
		action.Z = 0
	}
	if action != want {
		s.t.Fatalf("the action is %v, want %v", action, want)
	}
}

func checkGladiators(s *seat, r *rand.Rand, n int32) {
	u := r.Float64
	edges := []int32{0, 4, gl.Side - 1}
	m := gl.Message{
		Iteration: 50 + n, Step: n, MaxSteps: 7 * n, TowersMove: n%2 == 0, Fatigue: u(),
		Champion: gl.Gladiator{
			ID: r.Int32(), Age: r.Int32(), SurvivalProbability: u(), ExpectedGenerations: u(), EmotionalIntelligence: u(),
			PhysicalCondition: u(), UpperBodyStrength: u(), LowerBodyStrength: u(), Resistance: u(),
		},
		Self:     gl.Walker{X: edges[n%3], Y: edges[n/3%3], Resistance: u()},
		Opponent: gl.Walker{X: r.Int32N(gl.Side), Y: r.Int32N(gl.Side), Resistance: u()},
	}
	for i := range gl.Cells {
		m.Towers[i/gl.Side][i%gl.Side], m.Damage[i/gl.Side][i%gl.Side] = gl.Tower(r.IntN(4)), uint8(r.Uint32())
	}
	var reply gl.Reply
	s.ask(&m, &reply)

	log := s.numbers()
	log.expect("header", m.Iteration, m.Step, m.MaxSteps, m.TowersMove, m.Fatigue)
	log.expect("champion", m.Champion)
	log.expect("walkers", m.Self, m.Opponent)
	log.expect("kinds of tower", gl.NoTower, gl.Plain, gl.Fire, gl.Explosive)
	for i := range gl.Cells {
		log.expect(fmt.Sprintf("cell %d", i), m.Towers[i/gl.Side][i%gl.Side], float64(m.Damage[i/gl.Side][i%gl.Side])+m.Fatigue)
	}
	route := []uint8{uint8(m.Self.Y*gl.Side + m.Self.X)}
	for _, step := range [][2]int32{{0, -1}, {1, 0}, {0, 1}, {-1, 0}} {
		x, y := m.Self.X+step[0], m.Self.Y+step[1]
		onField := x >= 0 && x < gl.Side && y >= 0 && y < gl.Side
		log.expect("is open", onField && m.Towers[y][x] == gl.NoTower)
		if onField {
			route = append(route, uint8(y*gl.Side+x))
		}
	}
	log.end()

	want := gl.Reply{Step: []gl.Direction{gl.Stay, gl.Up, gl.Right, gl.Down, gl.Left}[n%5]}
	if m.TowersMove {
		route = append(route, slices.Repeat([]uint8{gl.Cells - 1}, int(m.MaxSteps))...)
		want.RouteLength = int32(copy(want.Route[:], route))
	}
	if reply != want {
		s.t.Fatalf("the reply is %v, want %v", reply, want)
	}
}

// numberLog is the unread part of what a probe logged.
type numberLog struct {
	t    *testing.T
	rest []float64
}

func (s *seat) numbers() *numberLog {
	s.t.Helper()
	log := &numberLog{t: s.t}
	for _, line := range s.log {
		bits, err := strconv.ParseUint(line, 10, 64)
		if err != nil {
			s.t.Fatal(err)
		}
		log.rest = append(log.rest, math.Float64frombits(bits))
	}
	return log
}

// expect reads the numbers that make up values, field by field.
func (l *numberLog) expect(what string, values ...any) {
	l.t.Helper()
	want := flatten(reflect.ValueOf(values))
	got := l.rest[:min(len(want), len(l.rest))]
	if !slices.Equal(got, want) {
		l.t.Fatalf("%s: the bot saw %v, want %v", what, got, want)
	}
	l.rest = l.rest[len(want):]
}

func (l *numberLog) end() {
	l.t.Helper()
	if len(l.rest) > 0 {
		l.t.Fatalf("the bot also logged %v", l.rest)
	}
}

func flatten(v reflect.Value) (numbers []float64) {
	switch v.Kind() {
	case reflect.Interface:
		return flatten(v.Elem())
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			numbers = append(numbers, flatten(v.Index(i))...)
		}
		return numbers
	case reflect.Struct:
		for i := range v.NumField() {
			numbers = append(numbers, flatten(v.Field(i))...)
		}
		return numbers
	case reflect.Bool:
		if v.Bool() {
			return []float64{1}
		}
		return []float64{0}
	default:
		return []float64{v.Convert(reflect.TypeFor[float64]()).Float()}
	}
}
