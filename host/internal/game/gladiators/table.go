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

type table struct {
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

func newTable(rules Rules) *table {
	t := &table{rules: &rules, lifeTable: newLifeTable(&rules)}
	t.field.towers = make([]tower, 0, abi.Cells)
	for side := range t.populations {
		t.populations[side] = newPopulation(t.rules)
	}
	return t
}

func (t *table) Play(m *game.Match) {
	t.field.reset()
	iteration, arrival := 0, false
	for !arrival && iteration < t.rules.MaxIterations && !m.Abandoned() {
		iteration++
		t.raiseGeneration(m.Dice, iteration)
		built := t.buildTowers(m.Dice, iteration)
		t.sendChampions()
		if m.Recorder != nil {
			m.Recorder.Record(t.iterationEvent(iteration, built))
		}
		arrival = t.cross(m, iteration)
	}
	scores := t.score()
	copy(m.Scores, scores[:])
	if m.Recorder != nil {
		m.Recorder.Record(Result{Iterations: iteration, Arrival: arrival, Scores: scores})
	}
}

func (t *table) raiseGeneration(source dice.Source, iteration int) {
	for side := range t.populations {
		t.dice.Reset(source, populationStreams[side], iteration)
		if iteration == 1 {
			t.populations[side].found(&t.dice)
		} else {
			t.populations[side].breed(&t.dice)
		}
	}
}

func (t *table) buildTowers(source dice.Source, iteration int) int {
	t.dice.Reset(source, "build towers", iteration)
	return t.field.build(&t.dice)
}

func (t *table) sendChampions() {
	for side := range t.walkers {
		champion := t.attributes(side, 0)
		t.walkers[side] = walker{champion: champion, cell: entrance, resistance: champion.Resistance}
	}
}

// attributes returns all nine of a gladiator's attributes.
func (t *table) attributes(side, rank int) abi.Gladiator {
	p := &t.populations[side]
	member := &p.members[rank]
	return abi.Gladiator{
		ID:                    int32(member.birth*sides + side + 1),
		Age:                   int32(member.age),
		SurvivalProbability:   p.survivalProbability(rank),
		ExpectedGenerations:   t.lifeTable.expectedGenerations(p, rank),
		EmotionalIntelligence: member.genes[emotionalIntelligence],
		PhysicalCondition:     member.genes[physicalCondition],
		UpperBodyStrength:     member.genes[upperBodyStrength],
		LowerBodyStrength:     member.genes[lowerBodyStrength],
		Resistance:            member.resistance,
	}
}

func towersMoveIn(iteration int) bool { return iteration%towersMoveEvery == 0 }

// cross walks both champions until one arrives, both fall or the steps run out.
func (t *table) cross(m *game.Match, iteration int) (arrival bool) {
	t.dice.Reset(m.Dice, "move towers", iteration)
	t.message.Iteration, t.message.TowersMove = int32(iteration), towersMoveIn(iteration)
	t.message.MaxSteps, t.message.Fatigue = int32(t.rules.MaxSteps), t.rules.Fatigue
	t.field.describe(&t.message)
	record := t.watchCrossing(m.Recorder)
	first, second := &t.walkers[0], &t.walkers[1]
	for step := 0; step < t.rules.MaxSteps && !arrival && (first.isStanding() || second.isStanding()); step++ {
		t.askSteps(m.Seats, step)
		stepped := t.walk()
		record.noteWalk(step, stepped)
		arrival = first.hasArrived() || second.hasArrived()
		moving := towersMoveIn(iteration) && !arrival
		if moving {
			t.moveTowers()
		}
		record.endStep(moving)
	}
	record.end(iteration)
	return arrival
}

// askSteps asks both bots before either moves, so that both see the same field.
func (t *table) askSteps(seats []game.Seat, step int) {
	t.message.Step = int32(step)
	for side := range t.walkers {
		self, opponent := &t.walkers[side], &t.walkers[1-side]
		if !self.isStanding() {
			continue
		}
		t.message.Champion, t.message.Self, t.message.Opponent = self.champion, self.view(), opponent.view()
		answer, ok := seats[side].Ask(t.buffer[:t.message.Encode(t.buffer[:])])
		if ok {
			objection := t.judge(self, answer)
			if objection == "" {
				continue
			}
			seats[side].Illegal(objection)
		}
		self.reply.Step, self.reply.RouteLength = abi.Stay, 0
	}
}

// judge reads an answer into w.reply, and returns what is illegal in it, if anything.
func (t *table) judge(w *walker, answer []byte) string {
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
	case !t.field.free.has(cell):
		return "stepped into a tower"
	case reply.RouteLength > 0 && slices.Max(reply.Route[:reply.RouteLength]) >= abi.Cells:
		return "the planned route has a cell above 99"
	}
	return ""
}

// walk takes the steps that were asked for, and charges for them.
func (t *table) walk() (stepped [sides]bool) {
	for side := range t.walkers {
		if w := &t.walkers[side]; w.isStanding() {
			w.cell, _ = neighbour(w.cell, w.reply.Step)
			w.resistance = max(0, w.resistance-(float64(t.field.damageAt(w.cell))+t.rules.Fatigue))
			stepped[side] = true
		}
	}
	return stepped
}

func (t *table) moveTowers() {
	var occupied, upright cellSet
	for side := range t.walkers {
		w := &t.walkers[side]
		occupied = occupied.with(w.cell)
		if w.isStanding() {
			upright = upright.with(w.cell)
		}
	}
	t.field.move(&t.dice, occupied, upright)
	t.field.describe(&t.message)
}

// score compares what each champion brought to the exit; one who is not there brought nothing.
func (t *table) score() [sides]float64 {
	var brought [sides]float64
	for side := range t.walkers {
		if w := &t.walkers[side]; w.hasArrived() {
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
