package gladiators

import "ludus/host/internal/game"

func (r *referee) iterationEvent(iteration, built int) Iteration {
	event := Iteration{Iteration: iteration, TowersMove: towersMoveIn(iteration), Towers: r.field.list(), NewTowers: built}
	for side := range sides {
		event.Champions[side] = Gladiator(r.walkers[side].champion)
		event.Populations[side] = r.populations[side].summary()
	}
	return event
}

func (f *field) list() []Tower {
	list := make([]Tower, len(f.towers))
	for i, t := range f.towers {
		kind := towerKinds[t.kind]
		list[i] = Tower{Cell: t.cell, Kind: kind.name, Damage: kind.damage, Range: kind.reach}
	}
	return list
}

// shooters returns the indices of the towers that reach a cell.
func (f *field) shooters(cell int) (indices []int) {
	x, y := coordinates(cell)
	for i, t := range f.towers {
		towerX, towerY := coordinates(t.cell)
		if max(x-towerX, towerX-x, y-towerY, towerY-y) <= towerKinds[t.kind].reach {
			indices = append(indices, i)
		}
	}
	return indices
}

func (p *population) summary() Population {
	mean := func(attribute func(*gladiator) float64) float64 {
		sum := 0.0
		for i := range p.members {
			sum += attribute(&p.members[i])
		}
		return sum / float64(len(p.members))
	}
	meanGene := func(gene int) float64 { return mean(func(g *gladiator) float64 { return g.genes[gene] }) }
	return Population{
		Size:                      len(p.members),
		BestResistance:            p.members[0].resistance,
		MeanResistance:            mean(func(g *gladiator) float64 { return g.resistance }),
		WorstResistance:           p.members[len(p.members)-1].resistance,
		MeanAge:                   mean(func(g *gladiator) float64 { return float64(g.age) }),
		MeanEmotionalIntelligence: meanGene(emotionalIntelligence),
		MeanPhysicalCondition:     meanGene(physicalCondition),
		MeanUpperBodyStrength:     meanGene(upperBodyStrength),
		MeanLowerBodyStrength:     meanGene(lowerBodyStrength),
	}
}

// crossingRecord gathers a crossing's events. A nil one does nothing.
type crossingRecord struct {
	referee  *referee
	recorder game.Recorder
	step     Step
	routes   [sides][]int
}

func (r *referee) watchCrossing(recorder game.Recorder) *crossingRecord {
	if recorder == nil {
		return nil
	}
	return &crossingRecord{referee: r, recorder: recorder, routes: [sides][]int{{entrance}, {entrance}}}
}

// noteWalk must come before the towers move, to see which of them shot.
func (r *crossingRecord) noteWalk(step int, stepped [sides]bool) {
	if r == nil {
		return
	}
	r.step = Step{Step: step}
	for side := range sides {
		w, seen := &r.referee.walkers[side], &r.step.Walkers[side]
		*seen = Walker{Cell: w.cell, Resistance: w.resistance, Stepped: stepped[side]}
		if !stepped[side] {
			continue
		}
		seen.Damage, seen.ShotBy = r.referee.field.damageAt(w.cell), r.referee.field.shooters(w.cell)
		for _, cell := range w.reply.Route[:w.reply.RouteLength] {
			seen.Plan = append(seen.Plan, int(cell))
		}
		r.routes[side] = append(r.routes[side], w.cell)
	}
}

func (r *crossingRecord) endStep(towersMoved bool) {
	if r == nil {
		return
	}
	if towersMoved {
		for _, t := range r.referee.field.towers {
			r.step.Towers = append(r.step.Towers, t.cell)
		}
	}
	r.recorder.Record(r.step)
}

func (r *crossingRecord) end(iteration int) {
	if r == nil {
		return
	}
	event := Crossing{Iteration: iteration, Towers: r.referee.field.list(), Routes: r.routes}
	for side := range sides {
		w := &r.referee.walkers[side]
		event.Left[side] = w.resistance
		switch {
		case w.hasArrived():
			event.Outcomes[side] = arrived
		case w.isStanding():
			event.Outcomes[side] = standing
		default:
			event.Outcomes[side] = fell
		}
	}
	r.recorder.Record(event)
}
