// Package live decides which matches the live standings play, and what they show. It has no
// clock, sandbox or database: its caller plays each Turn and says how long that took.
//
// Start with Board, which is one game. Its bots form the field, and a ring seats them so that a
// change of one bot changes only that bot's matches. A slow bot is kept out of the field, and is the
// guest of a ring of its own. A Scheduler shares the cores among boards, and a board among its bots.
package live

import (
	"maps"
	"slices"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
)

// Config is what a Board ranks.
type Config struct {
	// Game has the rules, the limits and the size of the final. Its bots are not used.
	Game *contest.Game
	Seed string
	// LiveTime is how long a bot may think over all its live matches without being slow.
	LiveTime time.Duration
	// Remote says that other machines play the field's matches.
	Remote bool
}

// Board is one game's live standings. Only one goroutine may use it at a time.
type Board struct {
	Config
	entered []contest.Bot // in order of name, without the refused ones
	refused []contest.Bot
	field   *ring            // nil with fewer than two bots
	guests  map[string]*ring // by the slow bot's name
	// outdated says that the rings may not be those that the entries and their paces call for.
	outdated bool

	memory     memory
	paces      map[string]*Pace // by identity
	remeasured map[string]bool
	allowance  time.Duration // for one seat
	seatsEach  int           // the most that a bot holds, with the entries as they are

	shown  map[string]results.Standing // each name's latest row
	doubts map[string]int              // how many other ranks it could hold

	turns    []*Turn
	claimed  map[Key]bool // by those turns
	accounts fairShare[string]
	lastTook map[*ring]time.Duration // a match, in the ring's latest turn
}

// NewBoard returns a board with no bots.
func NewBoard(config Config) *Board {
	return &Board{
		Config: config, guests: map[string]*ring{}, memory: memory{results: map[Key]*Result{}}, paces: map[string]*Pace{}, remeasured: map[string]bool{},
		shown: map[string]results.Standing{}, doubts: map[string]int{}, claimed: map[Key]bool{}, lastTook: map[*ring]time.Duration{},
	}
}

// Saved is what an earlier board left.
type Saved struct {
	Results   []*Result
	Paces     map[string]Pace
	Standings []results.Standing
	Draw      Draw // whose bots can be read
}

// Restore goes on from an earlier board with the same terms and seed. It comes before Enter.
func (b *Board) Restore(saved Saved) {
	for _, r := range saved.Results {
		b.memory.recall(r)
	}
	for identity, pace := range saved.Paces {
		b.paces[identity] = &pace
	}
	for _, row := range saved.Standings {
		b.shown[row.Bot] = row
	}
	for _, r := range saved.Draw.rings(b.Game, b.Seed) {
		if r.guest != noGuest {
			b.guests[r.bots[r.guest].Name] = r
		}
	}
}

// Changes are what a board has learnt and forgotten. Apply Added before Dropped.
type Changes struct {
	Added   []*Result
	Dropped []int64
	Paces   map[string]Pace
}

// TakeChanges returns the changes since it was last called.
func (b *Board) TakeChanges() Changes {
	if b.memory.unswept > spareSeats {
		b.memory.sweep(b.wanted())
	}
	changes := Changes{Added: b.memory.added, Dropped: b.memory.dropped, Paces: map[string]Pace{}}
	for identity := range b.remeasured {
		changes.Paces[identity] = *b.paces[identity]
	}
	b.memory.added, b.memory.dropped = nil, nil
	clear(b.remeasured)
	return changes
}

// wanted returns every match that the rings could come to count.
func (b *Board) wanted() map[Key]bool {
	keys := map[Key]bool{}
	for _, r := range b.rings() {
		for number := range r.most {
			for _, at := range r.matches(number) {
				keys[r.slot(at).key] = true
			}
		}
	}
	return keys
}

// Enter says which bots are in the game now.
func (b *Board) Enter(bots []contest.Bot) {
	bots = slices.SortedFunc(slices.Values(bots), byName)
	b.refused = slices.DeleteFunc(b.refused, func(refused contest.Bot) bool { return !has(bots, refused) })
	b.entered = slices.DeleteFunc(bots, func(bot contest.Bot) bool { return has(b.refused, bot) })
	_, most := depths(b.Game, max(1, len(bots)))
	b.seatsEach, b.outdated = most*b.Game.Rules.Seats(len(bots)), true
	b.update()
}

// Refuse takes out a bot that cannot be loaded.
func (b *Board) Refuse(bot contest.Bot) {
	if has(b.entered, bot) {
		b.entered = slices.DeleteFunc(b.entered, func(entered contest.Bot) bool { return entered.Name == bot.Name })
		b.refused = append(b.refused, bot)
		slices.SortFunc(b.refused, byName)
	}
	b.abandon(func(r *ring) bool { return has(r.bots, bot) })
	b.outdated = true
	b.update()
}

// has looks among bots that are in order of name.
func has(bots []contest.Bot, bot contest.Bot) bool {
	i, found := slices.BinarySearchFunc(bots, bot, byName)
	return found && sameBot(bots[i], bot)
}

// rings returns the field's ring, and then the guests' in order of name.
func (b *Board) rings() (all []*ring) {
	if b.field != nil {
		all = append(all, b.field)
	}
	for _, name := range slices.Sorted(maps.Keys(b.guests)) {
		all = append(all, b.guests[name])
	}
	return all
}

// update brings the rings and their tallies up to date.
func (b *Board) update() {
	b.outdated = b.judgePaces() || b.outdated
	b.advance()
	if b.outdated && !b.awaitsFirstFigure() {
		b.outdated = false
		b.drawField()
	}
	b.drawGuests()
	b.advance()
}

func (b *Board) advance() {
	for _, r := range b.rings() {
		for _, t := range r.tallies {
			t.advance(&b.memory)
		}
	}
}

// awaitsFirstFigure reports whether the field should stay as it is until each of its bots has a figure.
// Without that, uploads that come faster than matches end would keep everyone from having one.
func (b *Board) awaitsFirstFigure() bool {
	return b.field != nil && !slices.ContainsFunc(b.field.bots, b.isUnfit) && slices.ContainsFunc(b.field.tallies, func(t *tally) bool {
		return t.count() == 0 && has(b.entered, t.entry()) && b.shown[t.entry().Name].SHA256 != t.entry().SHA256
	})
}

// isUnfit reports whether a bot should be nobody's opponent: it is slow, or has been taken out.
func (b *Board) isUnfit(bot contest.Bot) bool {
	_, named := slices.BinarySearchFunc(b.entered, bot, byName)
	return !named || b.isSlow(bot)
}

func (b *Board) isSlow(bot contest.Bot) bool { return b.pace(bot.Identity()).Slow }

func (b *Board) drawField() {
	const fewest = 2
	field := slices.DeleteFunc(slices.Clone(b.entered), b.isSlow)
	for _, bot := range b.entered {
		if len(field) < fewest && !has(field, bot) { // somebody has to be the opponent
			field = append(field, bot)
			slices.SortFunc(field, byName)
		}
	}
	if b.field != nil && slices.EqualFunc(field, b.field.bots, sameBot) {
		return
	}
	b.takeFigures()
	b.abandon(func(r *ring) bool { return r.guest == noGuest })
	if len(field) >= fewest {
		b.field = newRing(b.Game, b.Seed, field, "")
	}
}

// drawGuests gives each slow bot a ring. A guest keeps its opponents until its first
// measure is done: its matches take so long that it could never keep up with the field.
func (b *Board) drawGuests() {
	isGuest := func(bot contest.Bot) bool {
		return b.field != nil && b.isSlow(bot) && has(b.entered, bot) && !has(b.field.bots, bot)
	}
	withField := func(guest contest.Bot) []contest.Bot {
		others := slices.DeleteFunc(slices.Clone(b.field.bots), func(bot contest.Bot) bool { return bot.Name == guest.Name })
		return slices.SortedFunc(slices.Values(append(others, guest)), byName)
	}
	b.abandon(func(r *ring) bool {
		if r.guest == noGuest {
			return false
		}
		guest := r.bots[r.guest]
		if !isGuest(guest) {
			return true
		}
		mayChange := r.tallies[0].whole.blocks >= r.first || slices.ContainsFunc(r.bots, func(bot contest.Bot) bool { return bot.Name != guest.Name && b.isUnfit(bot) })
		return mayChange && !slices.EqualFunc(r.bots, withField(guest), sameBot)
	})
	for _, bot := range b.entered {
		if b.guests[bot.Name] == nil && isGuest(bot) {
			b.guests[bot.Name] = newRing(b.Game, b.Seed, withField(bot), bot.Name)
		}
	}
}

// abandon drops some rings, and gives up their turns.
func (b *Board) abandon(unwanted func(*ring) bool) {
	for _, r := range b.rings() {
		if !unwanted(r) {
			continue
		}
		if delete(b.lastTook, r); r.guest == noGuest {
			b.field = nil
		} else {
			delete(b.guests, r.bots[r.guest].Name)
		}
		for _, t := range slices.Clone(b.turns) {
			if t.ring == r {
				b.release(t)
			}
		}
	}
}

// tallyOf returns nil for a bot that is in no ring yet.
func (b *Board) tallyOf(bot contest.Bot) *tally {
	if r := b.guests[bot.Name]; r != nil && has(r.bots, bot) {
		return r.tallies[0]
	} else if b.field != nil && has(b.field.bots, bot) {
		return b.field.tallies[b.field.index(bot.Name)]
	}
	return nil
}
