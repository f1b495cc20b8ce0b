package live

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game/dice"
)

// ring seats some bots block by block, as a shuffled final does: they stand in a shuffled circle,
// and each run of neighbours is a match. But here a bot's place in the circle follows from its name
// alone. So a bot that arrives, leaves or is replaced changes only the matches that it sits in.
type ring struct {
	bots []contest.Bot // in order of name
	// slow is the index of the slow bot that the ring was made for: only its matches are played. In the field's ring it is -1.
	slow        int
	seats       int
	first, most int // blocks in a first measure, and at most
	fewest      int // seats that give a figure
	ranker      rank.Ranker
	source      dice.Source
	tickets     []uint64            // by bot: a random number that follows from its name, and decides its place in each block
	identities  [][sha256.Size]byte // by bot: a hash of its file and parameters
	blocks      []*block            // each is shuffled when it is first needed

	records []*record // of all the field's bots, or of the slow one
	// counted is how many matches are in some record, and failed lists those of them that the referee failed in.
	counted int
	failed  []position
}

// block is one shuffle of a ring. Its match m seats the bots from place m onwards.
type block struct {
	order, places []int32 // each place's bot, and each bot's place
	offsets       []int   // from a match's first place, by seat
	salt          uint64
	slots         []*slot
}

func (b *block) botAt(match, seat int) int { return int(b.order[(match+b.offsets[seat])%len(b.order)]) }

// slot is what a ring knows of one of its matches.
type slot struct {
	key     Key
	result  *Result
	counted bool
}

func (s *slot) hasScores() bool { return s != nil && s.counted && s.result.Seats != nil }

// position names one of a ring's matches.
type position struct{ block, match int }

// seating is a bot's seat in a match.
type seating struct {
	position
	seat int
}

func newRing(g *contest.Division, seed string, bots []contest.Bot, slow string) *ring {
	r := &ring{
		bots:   slices.SortedFunc(slices.Values(bots), byName),
		seats:  g.SeatsFor(len(bots)),
		source: dice.Source{Seed: seed, Game: g.Name(), Scope: dice.Block},
	}
	r.slow, r.ranker = r.index(slow), g.Ranker(schedule.Shuffled{Bots: len(bots), Seats: r.seats}.Shape())
	r.ranker.Format = results.Format // nothing verifies live standings, so an old round need not keep its weaker intervals
	r.first, r.most = depths(g, len(bots))
	if r.fewest = 1; g.IsSolo() {
		r.fewest = max(1, len(g.Cases)) // a mean of some cases cannot stand beside one of all
	}
	for i, bot := range r.bots {
		r.tickets = append(r.tickets, r.source.Stream("ticket of "+bot.Name, 0).Uint64())
		r.identities = append(r.identities, sha256.Sum256([]byte(bot.Identity())))
		if r.isField() || r.slow == i {
			r.records = append(r.records, &record{ring: r, bot: i, whole: rank.NewTally(r.seats)})
		}
	}
	return r
}

// isField reports whether the ring is the field's, and not a slow bot's.
func (r *ring) isField() bool { return r.slow < 0 }

func (r *ring) indexOf(at position) int { return at.block*len(r.bots) + at.match }

func (r *ring) positionOf(index int) position {
	return position{index / len(r.bots), index % len(r.bots)}
}

func byName(a, b contest.Bot) int { return cmp.Compare(a.Name, b.Name) }

func sameBot(a, b contest.Bot) bool {
	return a.Name == b.Name && a.SHA256 == b.SHA256 && a.Params == b.Params
}

// index returns -1 if no bot has the name.
func (r *ring) index(name string) int {
	if i, found := slices.BinarySearchFunc(r.bots, contest.Bot{Name: name}, byName); found {
		return i
	}
	return -1
}

// mix is the finaliser of SplitMix64, by Steele, Lea and Flood: each bit of x sways all of the result.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (r *ring) block(number int) *block {
	if missing := number + 1 - len(r.blocks); missing > 0 {
		r.blocks = append(r.blocks, make([]*block, missing)...)
	}
	if r.blocks[number] == nil {
		r.blocks[number] = r.shuffle(number)
	}
	return r.blocks[number]
}

func (r *ring) shuffle(number int) *block {
	source, count := r.source, len(r.bots)
	source.Number = number
	stream := source.Stream("ring", 0)
	b := &block{order: make([]int32, count), places: make([]int32, count), offsets: make([]int, r.seats), salt: stream.Uint64(), slots: make([]*slot, count)}
	stream.Permute(b.offsets)
	lots := make([]uint64, count)
	for bot, ticket := range r.tickets {
		b.order[bot], lots[bot] = int32(bot), mix(ticket^b.salt)
	}
	slices.SortFunc(b.order, func(x, y int32) int { return cmp.Compare(lots[x], lots[y]) })
	for place, bot := range b.order {
		b.places[bot] = int32(place)
	}
	return b
}

func (r *ring) fixture(at position) schedule.Fixture {
	b := r.block(at.block)
	f := schedule.Fixture{Lineup: make([]int, r.seats), Dice: at.block * r.seats}
	if !r.ranker.SharedDice {
		f.Dice = int(mix(r.tickets[b.order[at.match]]^^b.salt) >> 33) // an int may have 32 bits
		if cases := len(r.ranker.Cases); cases > 0 {
			f.Dice = (f.Dice/r.seats/cases*cases + at.block%cases) * r.seats // which leads to the block's case
		}
	}
	for seat := range f.Lineup {
		f.Lineup[seat] = b.botAt(at.match, seat)
	}
	return f
}

func (r *ring) slot(at position) *slot {
	slots := r.block(at.block).slots
	if slots[at.match] == nil {
		f := r.fixture(at)
		name := binary.LittleEndian.AppendUint64(make([]byte, 0, 8+sha256.Size*r.seats), uint64(f.Dice))
		for _, bot := range f.Lineup {
			name = append(name, r.identities[bot][:]...)
		}
		hash := sha256.Sum256(name)
		slots[at.match] = &slot{key: Key(hash[:])}
	}
	return slots[at.match]
}

// seatings returns a bot's seats in a block, in the order of their matches. It holds each seat once.
func (r *ring) seatings(bot, number int) []seating {
	b, count := r.block(number), len(r.bots)
	all := make([]seating, r.seats)
	for seat, offset := range b.offsets {
		all[seat] = seating{position{number, (int(b.places[bot]) + count - offset%count) % count}, seat}
	}
	slices.SortStableFunc(all, func(x, y seating) int { return cmp.Compare(x.match, y.match) })
	return all
}

// width is how many match numbers each of the ring's blocks takes.
func (r *ring) width() int {
	if r.isField() {
		return len(r.bots)
	}
	return r.seats
}

// matches returns those of a block's matches that the ring plays, in the order of their numbers.
func (r *ring) matches(number int) (all []position) {
	if !r.isField() {
		for _, seated := range r.seatings(r.slow, number) {
			all = append(all, seated.position)
		}
		return all
	}
	for match := range r.bots {
		all = append(all, position{number, match})
	}
	return all
}

// The bounds of a bot's sample. With them an idle server goes quiet, and its database stops growing.
const (
	// A first measure has at least this many blocks and matches, unless the final has fewer.
	firstBlocks, firstMatches = 10, 100
	// Narrowing ends at the final's size, at mostMatches for a bot, or at mostSeats for all of them together.
	mostMatches, mostSeats = 10_000, 500_000
)

// depths returns the blocks of a first measure among so many bots, and the most that are ever played.
func depths(g *contest.Division, bots int) (first, most int) {
	sized := *g
	sized.Bots = make([]contest.Bot, bots)
	seats := sized.Seats()
	final := sized.SeatsEach() / seats
	first = min(final, max(firstBlocks, len(g.Cases), (firstMatches+seats-1)/seats))
	most = min(final, max(first, (min(mostMatches, mostSeats/bots)+seats-1)/seats))
	if g.IsSolo() { // all play the same cases with the same dice, each equally often
		most -= most % max(1, len(g.Cases))
		return most, most
	}
	return first, most
}
