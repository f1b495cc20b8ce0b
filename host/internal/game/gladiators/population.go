package gladiators

import (
	"cmp"
	"slices"

	"ludus/host/internal/game/dice"
)

// The genes.
const (
	emotionalIntelligence = iota
	physicalCondition
	upperBodyStrength
	lowerBodyStrength
	geneCount
)

// Mutation multiplies, so without bounds a long match could reach 0 or infinity.
const (
	weakestGene   = 1e-6
	strongestGene = 1e15
)

type gladiator struct {
	birth      int // counts the population's births, from 0
	age        int
	genes      [geneCount]float64
	resistance float64
}

// population is one side's gladiators, under a genetic algorithm.
type population struct {
	rules      *Rules
	members    []gladiator // by rank: the most resistant first
	next       []gladiator // room for the coming generation
	generation int         // 0 for the founders
	births     int
}

func newPopulation(rules *Rules) population {
	return population{
		rules:   rules,
		members: make([]gladiator, 0, rules.Population),
		next:    make([]gladiator, 0, rules.Population),
	}
}

// found starts again, with random genes and ages.
func (p *population) found(stream *dice.Stream) {
	r := p.rules
	p.members, p.generation, p.births = p.members[:0], 0, 0
	for range r.Population {
		var genes [geneCount]float64
		for i := range genes {
			genes[i] = between(stream, r.MinGene, r.MaxGene)
		}
		p.members = append(p.members, p.bear(genes, r.ChildAge+stream.IntN(r.PeakAge-r.ChildAge+1)))
	}
	p.rank()
}

// breed makes the next generation: survivors age, and children take the places of the dead.
func (p *population) breed(stream *dice.Stream) {
	p.next = p.next[:0]
	for rank, member := range p.members[:p.rules.Survivors] {
		if stream.Float64() < p.survivalProbability(rank) {
			member.age += p.rules.YearsPerGeneration
			p.next = append(p.next, member)
		}
	}
	for len(p.next) < p.rules.Population {
		mother, father := p.selectParents(stream)
		genes := crossOver(stream, mother, father)
		p.mutate(stream, &genes)
		p.next = append(p.next, p.bear(genes, p.rules.ChildAge))
	}
	p.members, p.next = p.next, p.members
	p.generation++
	p.rank()
}

// survivalProbability is the exact chance that the member of that rank is in
// the next generation. Only the fittest can be, and their risk grows with the
// cube of the age that they would reach.
func (p *population) survivalProbability(rank int) float64 {
	if rank >= p.rules.Survivors {
		return 0
	}
	wear := float64(p.members[rank].age+p.rules.YearsPerGeneration) / float64(p.rules.MaxAge)
	return max(0, 1-float64(wear*wear*wear))
}

// selectParents draws two different members from among the fittest.
func (p *population) selectParents(stream *dice.Stream) (mother, father *gladiator) {
	parents := p.rules.Parents
	first := stream.IntN(parents)
	second := (first + 1 + stream.IntN(parents-1)) % parents
	return &p.members[first], &p.members[second]
}

func crossOver(stream *dice.Stream, mother, father *gladiator) [geneCount]float64 {
	genes, coins := mother.genes, stream.Uint64()
	for i := range genes {
		if coins>>i&1 != 0 {
			genes[i] = father.genes[i]
		}
	}
	return genes
}

func (p *population) mutate(stream *dice.Stream, genes *[geneCount]float64) {
	for i, gene := range genes {
		if stream.Float64() < p.rules.MutationChance {
			factor := between(stream, p.rules.MinMutation, p.rules.MaxMutation)
			genes[i] = min(max(gene*factor, weakestGene), strongestGene)
		}
	}
}

func (p *population) bear(genes [geneCount]float64, age int) gladiator {
	p.births++
	return gladiator{birth: p.births - 1, age: age, genes: genes}
}

// rank works out each member's resistance, and sorts by it; the elder first, in a tie.
func (p *population) rank() {
	for i := range p.members {
		member := &p.members[i]
		sum := 0.0
		for _, gene := range member.genes {
			sum += gene
		}
		offPeak := float64(member.age-p.rules.PeakAge) / float64(p.rules.PeakAge)
		member.resistance = sum / (1 + float64(offPeak*offPeak))
	}
	slices.SortFunc(p.members, func(a, b gladiator) int {
		switch {
		case a.resistance > b.resistance:
			return -1
		case a.resistance < b.resistance:
			return 1
		}
		return cmp.Compare(a.birth, b.birth)
	})
}

func between(stream *dice.Stream, least, most float64) float64 {
	return least + float64((most-least)*stream.Float64())
}
