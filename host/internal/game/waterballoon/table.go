package waterballoon

import (
	"encoding/binary"
	"math"

	abi "ludus/abi/waterballoon"
	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
)

const (
	startRadius  = 10
	dropHeight   = 30
	gravity      = 3
	soakingCost  = 4
	hitterReward = 3

	statTolerance   = 1e-9  // on the sum of a player's stats
	lengthTolerance = 0.001 // on the square of a move or a hit
)

var defaultStats = abi.Stats{Speed: 0.1, Strength: 0.1, Luck: 0.1}

type table struct {
	state abi.State
	// message is state, encoded. It is patched as the state changes, because
	// encoding it for each move would cost more than a small bot's move does.
	message []byte

	starts     [][2]float64
	order      []int
	lastHitter int
	hits       []Hit // of this step, like misses
	misses     []int
	weights    []float64
	dice       dice.Stream
}

func newTable(seats, steps int) *table {
	t := &table{
		message: make([]byte, abi.StateSize(seats)),
		starts:  make([][2]float64, seats),
		order:   make([]int, seats),
		hits:    make([]Hit, 0, seats),
		misses:  make([]int, 0, seats),
		weights: make([]float64, seats),
	}
	t.state.Setup = abi.Setup{PlayerCount: int32(seats), Steps: int32(steps)}
	for seat := range t.starts {
		x, y := pointOnCircle(seat, seats)
		t.starts[seat] = [2]float64{startRadius * x, startRadius * y}
	}
	return t
}

func (t *table) players() []abi.Player { return t.state.Players[:t.state.PlayerCount] }

func (t *table) Play(m *game.Match) {
	t.setUp(m)
	if m.Recorder != nil {
		m.Recorder.Record(t.startEvent())
	}
	for step := 0; step < int(t.state.Steps) && !m.Abandoned(); step++ {
		t.letPlayersAct(m.Seats, step)
		t.flyBalloon()
		t.chooseLastHitter()
		soaked := nobody
		if t.state.Balloon.Height <= 0 {
			soaked = t.burst(m.Scores)
		}
		if m.Recorder != nil {
			m.Recorder.Record(t.stepEvent(step, soaked, m.Scores))
		}
	}
}

func (t *table) setUp(m *game.Match) {
	for seat, start := range t.starts {
		t.state.Players[seat] = abi.Player{X: start[0], Y: start[1], Stats: t.askStats(m.Seats[seat], seat)}
	}
	t.dice.Reset(m.Dice, "game", 0)
	t.dice.Permute(t.order)
	t.state.Balloon = abi.Balloon{Height: dropHeight}
	t.lastHitter = nobody
	clear(m.Scores)
	t.state.Encode(t.message)
}

func (t *table) askStats(seat game.Seat, index int) abi.Stats {
	t.state.Self = int32(index)
	reply, ok := seat.Ask(t.message[:t.state.Setup.Encode(t.message)])
	var stats abi.Stats
	switch {
	case !ok:
	case !stats.Decode(reply):
		seat.Illegal("stats must be 24 bytes long")
	case !(stats.Speed > 0 && stats.Strength > 0 && stats.Luck > 0): // NaN fails too
		seat.Illegal("speed, strength and luck must each be above 0")
	case stats.Speed+stats.Strength+stats.Luck > abi.StatPoints+statTolerance:
		seat.Illegal("speed, strength and luck add up to more than 10")
	default:
		return stats
	}
	return defaultStats
}

func (t *table) letPlayersAct(seats []game.Seat, step int) {
	t.hits, t.misses = t.hits[:0], t.misses[:0]
	binary.LittleEndian.PutUint32(t.message[abi.StepOffset:], uint32(step))
	t.state.Balloon.Encode(t.message[abi.BalloonOffset:])
	var action abi.Action
	for _, index := range t.order {
		seat := seats[index]
		binary.LittleEndian.PutUint32(t.message[abi.SelfOffset:], uint32(index))
		reply, ok := seat.Ask(t.message)
		switch {
		case !ok:
		case !action.Decode(reply):
			seat.Illegal("an action must be 32 bytes long")
		case action.Verb == abi.Move:
			t.move(seat, index, action.X, action.Y)
		case action.Verb == abi.Hit:
			t.hit(seat, index, action.X, action.Y, action.Z)
		case action.Verb != abi.Wait:
			seat.Illegal("an action must be wait (0), move (1) or hit (2)")
		}
	}
}

func (t *table) move(seat game.Seat, index int, x, y float64) {
	player := &t.state.Players[index]
	if !fits(square(x)+square(y), player.Stats.Speed) {
		seat.Illegal("a move must be finite and no longer than the bot's speed")
		return
	}
	player.X += x
	player.Y += y
	place := t.message[abi.PlayersOffset+index*abi.PlayerSize:]
	binary.LittleEndian.PutUint64(place, math.Float64bits(player.X))
	binary.LittleEndian.PutUint64(place[8:], math.Float64bits(player.Y))
}

func (t *table) hit(seat game.Seat, index int, x, y, z float64) {
	player, balloon := &t.state.Players[index], &t.state.Balloon
	if !fits(square(x)+square(y)+square(z), player.Stats.Strength) {
		seat.Illegal("a hit must be finite and no longer than the bot's strength")
		return
	}
	if balloon.Height > abi.ReachHeight || t.squaredDistance(player) > abi.ReachDistance*abi.ReachDistance {
		t.misses = append(t.misses, index)
		return
	}
	balloon.VX += float64(x * t.dice.Float64() * player.Stats.Luck)
	balloon.VY += float64(y * t.dice.Float64() * player.Stats.Luck)
	balloon.VZ += float64(z * t.dice.Float64() * player.Stats.Luck)
	balloon.Encode(t.message[abi.BalloonOffset:])
	t.hits = append(t.hits, Hit{Seat: index, Vector: [3]float64{x, y, z}})
}

func (t *table) flyBalloon() {
	balloon := &t.state.Balloon
	drag := 0.6 + float64(0.2*t.dice.Float64())
	balloon.VX = float64((balloon.VX + t.gust()) * drag)
	balloon.VY = float64((balloon.VY + t.gust()) * drag)
	balloon.VZ = float64((balloon.VZ + t.gust() - gravity) * drag)
	balloon.X += balloon.VX
	balloon.Y += balloon.VY
	balloon.Height += balloon.VZ
}

func (t *table) gust() float64 { return float64(2*t.dice.Float64()) - 1 }

// chooseLastHitter draws with weights u × luck, scaled by the greatest luck so
// that they cannot all underflow.
func (t *table) chooseLastHitter() {
	if len(t.hits) == 0 {
		return
	}
	greatest := 0.0
	for _, hit := range t.hits {
		greatest = max(greatest, t.state.Players[hit.Seat].Stats.Luck)
	}
	weights := t.weights[:len(t.hits)]
	for i, hit := range t.hits {
		weights[i] = float64(t.dice.Float64() * (t.state.Players[hit.Seat].Stats.Luck / greatest))
	}
	t.lastHitter = t.hits[drawWeighted(&t.dice, weights)].Seat
}

func (t *table) burst(scores []float64) (soaked int) {
	soaked = t.chooseSoaked()
	scores[soaked] -= soakingCost
	if t.lastHitter != nobody {
		scores[t.lastHitter] += hitterReward
	}
	t.state.Balloon = abi.Balloon{X: t.state.Balloon.X, Y: t.state.Balloon.Y, Height: dropHeight}
	return soaked
}

// chooseSoaked draws with weights 1 / (distance + u × luck), scaled by the
// least divisor so that none overflows. Players whose divisor is 0 share all the weight.
func (t *table) chooseSoaked() int {
	least := math.Inf(1)
	for i := range t.weights {
		player := &t.state.Players[i]
		t.weights[i] = math.Sqrt(t.squaredDistance(player)) + float64(t.dice.Float64()*player.Stats.Luck)
		least = min(least, t.weights[i])
	}
	for i, divisor := range t.weights {
		if divisor == least {
			t.weights[i] = 1
		} else {
			t.weights[i] = least / divisor
		}
	}
	return drawWeighted(&t.dice, t.weights)
}

// squaredDistance is from a player to the balloon, in the plane.
func (t *table) squaredDistance(player *abi.Player) float64 {
	return square(player.X-t.state.Balloon.X) + square(player.Y-t.state.Balloon.Y)
}
