package gladiators

import (
	"slices"

	abi "ludus/abi/gladiators"
	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
)

var populationStreams = [sides]string{"population 0", "population 1"}

// walker is a champion during a crossing.
type walker struct {
	champion   abi.Gladiator
	cell       int
	resistance float64 // 0 once it has fallen
	reply      abi.Reply
}

func (w *walker) isStanding() bool { return w.resistance > 0 }
func (w *walker) hasArrived() bool { return w.isStanding() && w.cell == exit }

func (w *walker) view() abi.Walker {
	x, y := coordinates(w.cell)
	return abi.Walker{X: int32(x), Y: int32(y), Resistance: w.resistance}
}

type referee struct {
	rules       *Rules
	lifeTable   *lifeTable
	populations [sides]population
	field       field
	walkers     [sides]walker

	message abi.Message
	buffer  [abi.MessageSize]byte
	// dice is renewed for each purpose in each iteration, so that what a bot
	// does in one iteration shifts no later draw.
	dice dice.Stream
}

func newReferee(rules Rules) *referee {
	r := &referee{rules: &rules, lifeTable: newLifeTable(&rules)}
	r.field.towers = make([]tower, 0, abi.Cells)
	for side := range r.populations {
		r.populations[side] = newPopulation(r.rules)
	}
	return r
}

func (r *referee) Play(m *game.Match) {
	r.field.reset()
	iteration, arrival := 0, false
	for !arrival && iteration < r.rules.MaxIterations && !m.Abandoned() {
		iteration++
		r.raiseGeneration(m.Dice, iteration)
		built := r.buildTowers(m.Dice, iteration)
		r.sendChampions()
		if m.Recorder != nil {
			m.Recorder.Record(r.iterationEvent(iteration, built))
		}
		arrival = r.cross(m, iteration)
	}
	scores := r.score()
	copy(m.Scores, scores[:])
	if m.Recorder != nil {
		m.Recorder.Record(Result{Iterations: iteration, Arrival: arrival, Scores: scores})
	}
}

func (r *referee) raiseGeneration(source dice.Source, iteration int) {
	for side := range r.populations {
		r.dice.Reset(source, populationStreams[side], iteration)
		if iteration == 1 {
			r.populations[side].found(&r.dice)
		} else {
			r.populations[side].breed(&r.dice)
		}
	}
}

func (r *referee) buildTowers(source dice.Source, iteration int) int {
	r.dice.Reset(source, "build towers", iteration)
	return r.field.build(&r.dice)
}

func (r *referee) sendChampions() {
	for side := range r.walkers {
		champion := r.attributes(side, 0)
		r.walkers[side] = walker{champion: champion, cell: entrance, resistance: champion.Resistance}
	}
}

// attributes returns all nine of a gladiator's attributes.
func (r *referee) attributes(side, rank int) abi.Gladiator {
	p := &r.populations[side]
	member := &p.members[rank]
	return abi.Gladiator{
		ID:                    int32(member.birth*sides + side + 1),
		Age:                   int32(member.age),
		SurvivalProbability:   p.survivalProbability(rank),
		ExpectedGenerations:   r.lifeTable.expectedGenerations(p, rank),
		EmotionalIntelligence: member.genes[emotionalIntelligence],
		PhysicalCondition:     member.genes[physicalCondition],
		UpperBodyStrength:     member.genes[upperBodyStrength],
		LowerBodyStrength:     member.genes[lowerBodyStrength],
		Resistance:            member.resistance,
	}
}

func towersMoveIn(iteration int) bool { return iteration%towersMoveEvery == 0 }

// cross walks both champions until one arrives, both fall or the steps run out.
func (r *referee) cross(m *game.Match, iteration int) (arrival bool) {
	r.dice.Reset(m.Dice, "move towers", iteration)
	r.message.Iteration, r.message.TowersMove = int32(iteration), towersMoveIn(iteration)
	r.message.MaxSteps, r.message.Fatigue = int32(r.rules.MaxSteps), r.rules.Fatigue
	r.field.describe(&r.message)
	record := r.watchCrossing(m.Recorder)
	first, second := &r.walkers[0], &r.walkers[1]
	for step := 0; step < r.rules.MaxSteps && !arrival && (first.isStanding() || second.isStanding()); step++ {
		r.askSteps(m.Seats, step)
		stepped := r.walk()
		record.noteWalk(step, stepped)
		arrival = first.hasArrived() || second.hasArrived()
		moving := towersMoveIn(iteration) && !arrival
		if moving {
			r.moveTowers()
		}
		record.endStep(moving)
	}
	record.end(iteration)
	return arrival
}

// askSteps asks both bots before either moves, so that both see the same field.
func (r *referee) askSteps(seats []game.Seat, step int) {
	r.message.Step = int32(step)
	for side := range r.walkers {
		self, opponent := &r.walkers[side], &r.walkers[1-side]
		if !self.isStanding() {
			continue
		}
		r.message.Champion, r.message.Self, r.message.Opponent = self.champion, self.view(), opponent.view()
		answer, ok := seats[side].Ask(r.buffer[:r.message.Encode(r.buffer[:])])
		if ok {
			objection := r.judge(self, answer)
			if objection == "" {
				continue
			}
			seats[side].Illegal(objection)
		}
		self.reply.Step, self.reply.RouteLength = abi.Stay, 0
	}
}

// judge reads an answer into w.reply, and returns what is illegal in it, if anything.
func (r *referee) judge(w *walker, answer []byte) string {
	reply := &w.reply
	if !reply.Decode(answer) {
		return "a reply must be 4 bytes long, or 8 and the length of its route"
	}
	cell, onField := neighbour(w.cell, reply.Step)
	switch {
	case reply.Step < abi.Stay || reply.Step > abi.Left:
		return "a step must be stay (0), up (1), right (2), down (3) or left (4)"
	case !onField:
		return "stepped off the field"
	case !r.field.free.has(cell):
		return "stepped into a tower"
	case reply.RouteLength > 0 && slices.Max(reply.Route[:reply.RouteLength]) >= abi.Cells:
		return "the planned route has a cell above 99"
	}
	return ""
}

// walk takes the steps that were asked for, and charges for them.
func (r *referee) walk() (stepped [sides]bool) {
	for side := range r.walkers {
		if w := &r.walkers[side]; w.isStanding() {
			w.cell, _ = neighbour(w.cell, w.reply.Step)
			w.resistance = max(0, w.resistance-(float64(r.field.damageAt(w.cell))+r.rules.Fatigue))
			stepped[side] = true
		}
	}
	return stepped
}

func (r *referee) moveTowers() {
	var occupied, upright cellSet
	for side := range r.walkers {
		w := &r.walkers[side]
		occupied = occupied.with(w.cell)
		if w.isStanding() {
			upright = upright.with(w.cell)
		}
	}
	r.field.move(&r.dice, occupied, upright)
	r.field.describe(&r.message)
}

// score compares what each champion brought to the exit; one who is not there brought nothing.
func (r *referee) score() [sides]float64 {
	var brought [sides]float64
	for side := range r.walkers {
		if w := &r.walkers[side]; w.hasArrived() {
			brought[side] = w.resistance
		}
	}
	switch {
	case brought[0] > brought[1]:
		return [sides]float64{1, 0}
	case brought[0] < brought[1]:
		return [sides]float64{0, 1}
	}
	return [sides]float64{0.5, 0.5}
}
