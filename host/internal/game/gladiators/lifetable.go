package gladiators

import "ludus/host/internal/game/dice"

// A gladiator's prospects depend on children who are not born yet, so no
// formula gives them. A lifeTable finds them as an actuary would: it follows
// sample populations under the same rules, and notes how long members of each
// rank and age went on to live. Its dice are its own and never change.
type lifeTable struct {
	rules  *Rules
	groups [eras][]rankGroup // by rank
}

const (
	// Founders are alike, and their children soon overtake them. Each early
	// generation therefore has figures of its own, and the later ones share theirs.
	eras     = 4
	ageBands = 6 // a generation wide; the last is open

	sampledFounders    = 6000
	sampledGenerations = 12
	// A band with few lives in it leans on its whole rank, by this many lives.
	rankWeight = 5
)

type rankGroup struct {
	all   survival
	byAge [ageBands]survival
}

// survival counts lives that reached the next generation, and their generations beyond it.
type survival struct{ lives, beyond int }

func newLifeTable(rules *Rules) *lifeTable {
	table := &lifeTable{rules: rules}
	for era := range table.groups {
		table.groups[era] = make([]rankGroup, rules.Survivors)
	}
	stream := dice.Source{Game: "gladiators"}.Stream("life table", 0)
	sample := newPopulation(rules)
	for range sampledFounders / rules.Population {
		sample.found(stream)
		table.follow(&sample, stream)
	}
	return table
}

// follow breeds a population until all who lived in its first generations are dead.
func (l *lifeTable) follow(p *population, stream *dice.Stream) {
	type sighting struct{ generation, rank, birth, age int }
	sightings := make([]sighting, 0, sampledGenerations*l.rules.Survivors)
	lastSeen := make([]int, sampledGenerations*l.rules.Population) // by birth
	for watched, anyAlive := 0, true; anyAlive; p.breed(stream) {
		if p.generation < sampledGenerations {
			watched = p.births
			for rank, member := range p.members[:l.rules.Survivors] {
				sightings = append(sightings, sighting{p.generation, rank, member.birth, member.age})
			}
		}
		anyAlive = false
		for _, member := range p.members {
			if member.birth < watched {
				lastSeen[member.birth], anyAlive = p.generation, true
			}
		}
	}
	for _, s := range sightings {
		if lived := lastSeen[s.birth] - s.generation; lived > 0 {
			all, band := l.groupsOf(s.generation, s.rank, s.age)
			all.lives, all.beyond = all.lives+1, all.beyond+lived-1
			band.lives, band.beyond = band.lives+1, band.beyond+lived-1
		}
	}
}

func (l *lifeTable) groupsOf(generation, rank, age int) (all, band *survival) {
	group := &l.groups[min(generation, eras-1)][rank]
	return &group.all, &group.byAge[min((age-l.rules.ChildAge)/l.rules.YearsPerGeneration, ageBands-1)]
}

// expectedGenerations estimates how many more generations the member of that rank will see.
func (l *lifeTable) expectedGenerations(p *population, rank int) float64 {
	survival := p.survivalProbability(rank)
	if survival == 0 {
		return 0
	}
	all, band := l.groupsOf(p.generation, rank, p.members[rank].age)
	fromRank := float64(rankWeight*all.beyond) / float64(max(all.lives, 1))
	beyond := (float64(band.beyond) + fromRank) / float64(band.lives+rankWeight)
	return survival * (1 + beyond)
}
