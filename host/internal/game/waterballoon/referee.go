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

type referee struct {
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

func newReferee(seats, steps int) *referee {
	r := &referee{
		message: make([]byte, abi.StateSize(seats)),
		starts:  make([][2]float64, seats),
		order:   make([]int, seats),
		hits:    make([]Hit, 0, seats),
		misses:  make([]int, 0, seats),
		weights: make([]float64, seats),
	}
	r.state.Setup = abi.Setup{PlayerCount: int32(seats), Steps: int32(steps)}
	for seat := range r.starts {
		x, y := pointOnCircle(seat, seats)
		r.starts[seat] = [2]float64{startRadius * x, startRadius * y}
	}
	return r
}

func (r *referee) players() []abi.Player { return r.state.Players[:r.state.PlayerCount] }

func (r *referee) Play(m *game.Match) {
	r.setUp(m)
	if m.Recorder != nil {
		m.Recorder.Record(r.startEvent())
	}
	for step := 0; step < int(r.state.Steps) && !m.Abandoned(); step++ {
		r.letPlayersAct(m.Seats, step)
		r.flyBalloon()
		r.chooseLastHitter()
		soaked := nobody
		if r.state.Balloon.Height <= 0 {
			soaked = r.burst(m.Scores)
		}
		if m.Recorder != nil {
			m.Recorder.Record(r.stepEvent(step, soaked, m.Scores))
		}
	}
}

func (r *referee) setUp(m *game.Match) {
	for seat, start := range r.starts {
		r.state.Players[seat] = abi.Player{X: start[0], Y: start[1], Stats: r.askStats(m.Seats[seat], seat)}
	}
	r.dice.Reset(m.Dice, "game", 0)
	r.dice.Permute(r.order)
	r.state.Balloon = abi.Balloon{Height: dropHeight}
	r.lastHitter = nobody
	clear(m.Scores)
	r.state.Encode(r.message)
}

func (r *referee) askStats(seat game.Seat, index int) abi.Stats {
	r.state.Self = int32(index)
	reply, ok := seat.Ask(r.message[:r.state.Setup.Encode(r.message)])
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

func (r *referee) letPlayersAct(seats []game.Seat, step int) {
	r.hits, r.misses = r.hits[:0], r.misses[:0]
	binary.LittleEndian.PutUint32(r.message[abi.StepOffset:], uint32(step))
	r.state.Balloon.Encode(r.message[abi.BalloonOffset:])
	var action abi.Action
	for _, index := range r.order {
		seat := seats[index]
		binary.LittleEndian.PutUint32(r.message[abi.SelfOffset:], uint32(index))
		reply, ok := seat.Ask(r.message)
		switch {
		case !ok:
		case !action.Decode(reply):
			seat.Illegal("an action must be 32 bytes long")
		case action.Verb == abi.Move:
			r.move(seat, index, action.X, action.Y)
		case action.Verb == abi.Hit:
			r.hit(seat, index, action.X, action.Y, action.Z)
		case action.Verb != abi.Wait:
			seat.Illegal("an action must be wait (0), move (1) or hit (2)")
		}
	}
}

func (r *referee) move(seat game.Seat, index int, x, y float64) {
	player := &r.state.Players[index]
	if !fits(square(x)+square(y), player.Stats.Speed) {
		seat.Illegal("a move must be finite and no longer than the bot's speed")
		return
	}
	player.X += x
	player.Y += y
	place := r.message[abi.PlayersOffset+index*abi.PlayerSize:]
	binary.LittleEndian.PutUint64(place, math.Float64bits(player.X))
	binary.LittleEndian.PutUint64(place[8:], math.Float64bits(player.Y))
}

func (r *referee) hit(seat game.Seat, index int, x, y, z float64) {
	player, balloon := &r.state.Players[index], &r.state.Balloon
	if !fits(square(x)+square(y)+square(z), player.Stats.Strength) {
		seat.Illegal("a hit must be finite and no longer than the bot's strength")
		return
	}
	if balloon.Height > abi.ReachHeight || r.squaredDistance(player) > abi.ReachDistance*abi.ReachDistance {
		r.misses = append(r.misses, index)
		return
	}
	balloon.VX += float64(x * r.dice.Float64() * player.Stats.Luck)
	balloon.VY += float64(y * r.dice.Float64() * player.Stats.Luck)
	balloon.VZ += float64(z * r.dice.Float64() * player.Stats.Luck)
	balloon.Encode(r.message[abi.BalloonOffset:])
	r.hits = append(r.hits, Hit{Seat: index, Vector: [3]float64{x, y, z}})
}

func (r *referee) flyBalloon() {
	balloon := &r.state.Balloon
	drag := 0.6 + float64(0.2*r.dice.Float64())
	balloon.VX = float64((balloon.VX + r.gust()) * drag)
	balloon.VY = float64((balloon.VY + r.gust()) * drag)
	balloon.VZ = float64((balloon.VZ + r.gust() - gravity) * drag)
	balloon.X += balloon.VX
	balloon.Y += balloon.VY
	balloon.Height += balloon.VZ
}

func (r *referee) gust() float64 { return float64(2*r.dice.Float64()) - 1 }

// chooseLastHitter draws with weights u × luck, scaled by the greatest luck so
// that they cannot all underflow.
func (r *referee) chooseLastHitter() {
	if len(r.hits) == 0 {
		return
	}
	greatest := 0.0
	for _, hit := range r.hits {
		greatest = max(greatest, r.state.Players[hit.Seat].Stats.Luck)
	}
	weights := r.weights[:len(r.hits)]
	for i, hit := range r.hits {
		weights[i] = float64(r.dice.Float64() * (r.state.Players[hit.Seat].Stats.Luck / greatest))
	}
	r.lastHitter = r.hits[drawWeighted(&r.dice, weights)].Seat
}

func (r *referee) burst(scores []float64) (soaked int) {
	soaked = r.chooseSoaked()
	scores[soaked] -= soakingCost
	if r.lastHitter != nobody {
		scores[r.lastHitter] += hitterReward
	}
	r.state.Balloon = abi.Balloon{X: r.state.Balloon.X, Y: r.state.Balloon.Y, Height: dropHeight}
	return soaked
}

// chooseSoaked draws with weights 1 / (distance + u × luck), scaled by the
// least divisor so that none overflows. Players whose divisor is 0 share all the weight.
func (r *referee) chooseSoaked() int {
	least := math.Inf(1)
	for i := range r.weights {
		player := &r.state.Players[i]
		r.weights[i] = math.Sqrt(r.squaredDistance(player)) + float64(r.dice.Float64()*player.Stats.Luck)
		least = min(least, r.weights[i])
	}
	for i, divisor := range r.weights {
		if divisor == least {
			r.weights[i] = 1
		} else {
			r.weights[i] = least / divisor
		}
	}
	return drawWeighted(&r.dice, r.weights)
}

// squaredDistance is from a player to the balloon, in the plane.
func (r *referee) squaredDistance(player *abi.Player) float64 {
	return square(player.X-r.state.Balloon.X) + square(player.Y-r.state.Balloon.Y)
}
