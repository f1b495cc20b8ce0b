// Package live decides which matches the live standings play, and what they show. It has no
// clock, sandbox or database: its caller plays each Turn and says how long that took.
//
// Start with Ladder. These words are used throughout:
//
//   - The field is all bots but the slow ones, which would hold up their opponents' figures.
//   - A ring seats some bots, so that a change of one bot changes only that bot's matches. The field has
//     a ring, and each slow bot has one of its own with the field as opponents.
//   - A bot's first measure is enough matches for a steady figure. After it, narrowing plays more for bots whose rank is unsure.
//   - A turn is some matches that are played on one core. A Scheduler shares the cores among games, and a game among its bots.
package live

import (
	"maps"
	"slices"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
)

// Config is what a Ladder ranks.
type Config struct {
	// Terms has the rules, the limits and the size of the final. Its bots are not used.
	Terms *contest.Division
	Seed  string
	// LiveTime is how long a bot may think over all its live matches without being slow.
	LiveTime time.Duration
	// Remote says that other machines play the field's matches.
	Remote bool
}

// Ladder is one game's live standings. Only one goroutine may use it at a time.
type Ladder struct {
	Config
	entered   []contest.Bot // in order of name, without the refused ones
	refused   []contest.Bot
	field     *ring            // nil with too few bots
	slowRings map[string]*ring // by the slow bot's name
	// outdated says that a bot has come, gone or changed pace since the field's ring was drawn.
	outdated bool

	known      resultSet
	paces      map[string]*Pace // by identity
	remeasured map[string]bool  // the paces that TakeChanges has yet to report
	allowance  time.Duration    // how long a bot may think in one match without being slow
	seatsEach  int              // the most seats that one bot could come to hold

	shown  map[string]results.Standing // each name's latest row
	doubts map[string]int              // by name: how many other ranks the bot could hold

	turns    []*Turn      // under way
	claimed  map[Key]bool // the matches of those turns
	accounts fairShare[string]
	lastTook map[*ring]time.Duration // the mean time of a match in each ring's latest turn
}

// NewLadder returns a ladder with no bots.
func NewLadder(config Config) *Ladder {
	return &Ladder{
		Config: config, slowRings: map[string]*ring{}, known: resultSet{results: map[Key]*Result{}}, paces: map[string]*Pace{}, remeasured: map[string]bool{},
		shown: map[string]results.Standing{}, doubts: map[string]int{}, claimed: map[Key]bool{}, lastTook: map[*ring]time.Duration{},
	}
}

// Saved is what an earlier game left.
type Saved struct {
	Results   []*Result
	Paces     map[string]Pace
	Standings []results.Standing
	Draw      Draw // with bots whose files can be read
}

// Restore goes on from an earlier game with the same terms and seed. It comes before Enter.
func (g *Ladder) Restore(saved Saved) {
	for _, r := range saved.Results {
		g.known.recall(r)
	}
	for identity, pace := range saved.Paces {
		g.paces[identity] = &pace
	}
	for _, row := range saved.Standings {
		g.shown[row.Bot] = row
	}
	for _, r := range saved.Draw.rings(g.Terms, g.Seed) {
		if !r.isField() {
			g.slowRings[r.bots[r.slow].Name] = r
		}
	}
}

// Changes are what a game has learnt and forgotten. Apply Added before Dropped.
type Changes struct {
	Added   []*Result
	Dropped []int64
	Paces   map[string]Pace
}

// TakeChanges returns the changes since it was last called.
func (g *Ladder) TakeChanges() Changes {
	if g.known.unswept > spareSeats {
		g.known.sweep(g.wanted())
	}
	changes := Changes{Added: g.known.added, Dropped: g.known.dropped, Paces: map[string]Pace{}}
	for identity := range g.remeasured {
		changes.Paces[identity] = *g.paces[identity]
	}
	g.known.added, g.known.dropped = nil, nil
	clear(g.remeasured)
	return changes
}

// wanted returns every match that the rings could come to count.
func (g *Ladder) wanted() map[Key]bool {
	keys := map[Key]bool{}
	for _, r := range g.rings() {
		for number := range r.most {
			for _, at := range r.matches(number) {
				keys[r.slot(at).key] = true
			}
		}
	}
	return keys
}

// Enter says which bots are in the game now.
func (g *Ladder) Enter(bots []contest.Bot) {
	bots = slices.SortedFunc(slices.Values(bots), byName)
	g.refused = slices.DeleteFunc(g.refused, func(refused contest.Bot) bool { return !has(bots, refused) })
	g.entered = slices.DeleteFunc(bots, func(bot contest.Bot) bool { return has(g.refused, bot) })
	_, most := depths(g.Terms, max(1, len(bots)))
	g.seatsEach, g.outdated = most*g.Terms.SeatsFor(len(bots)), true
	g.update()
}

// Refuse takes out a bot that cannot be loaded.
func (g *Ladder) Refuse(bot contest.Bot) {
	if has(g.entered, bot) {
		g.entered = slices.DeleteFunc(g.entered, func(entered contest.Bot) bool { return entered.Name == bot.Name })
		g.refused = append(g.refused, bot)
		slices.SortFunc(g.refused, byName)
	}
	g.abandon(func(r *ring) bool { return has(r.bots, bot) })
	g.outdated = true
	g.update()
}

// has looks among bots that are in order of name.
func has(bots []contest.Bot, bot contest.Bot) bool {
	i, found := slices.BinarySearchFunc(bots, bot, byName)
	return found && sameBot(bots[i], bot)
}

// rings returns the field's ring, and then the slow bots' in order of name.
func (g *Ladder) rings() (all []*ring) {
	if g.field != nil {
		all = append(all, g.field)
	}
	for _, name := range slices.Sorted(maps.Keys(g.slowRings)) {
		all = append(all, g.slowRings[name])
	}
	return all
}

// update brings the rings and their records up to date.
func (g *Ladder) update() {
	g.outdated = g.judgePaces() || g.outdated
	g.advance()
	if g.outdated && !g.awaitsFirstFigure() {
		g.outdated = false
		g.drawField()
	}
	g.drawSlowRings()
	g.advance()
}

func (g *Ladder) advance() {
	for _, r := range g.rings() {
		for _, c := range r.records {
			c.advance(&g.known)
		}
	}
}

// awaitsFirstFigure reports whether the field should stay as it is until each of its bots has a figure.
// Without that, uploads that come faster than matches end would keep everyone from having one.
func (g *Ladder) awaitsFirstFigure() bool {
	return g.field != nil && !slices.ContainsFunc(g.field.bots, g.isUnfit) && slices.ContainsFunc(g.field.records, func(c *record) bool {
		return c.count() < c.ring.fewest && has(g.entered, c.entry()) && g.shown[c.entry().Name].SHA256 != c.entry().SHA256
	})
}

// isUnfit reports whether a bot should be nobody's opponent: it is slow, or has been taken out.
func (g *Ladder) isUnfit(bot contest.Bot) bool {
	_, named := slices.BinarySearchFunc(g.entered, bot, byName)
	return !named || g.isSlow(bot)
}

func (g *Ladder) isSlow(bot contest.Bot) bool { return g.pace(bot.Identity()).Slow }

func (g *Ladder) drawField() {
	fewest := g.Terms.FewestBots()
	field := slices.DeleteFunc(slices.Clone(g.entered), g.isSlow)
	for _, bot := range g.entered {
		if len(field) < fewest && !has(field, bot) { // somebody has to be the opponent
			field = append(field, bot)
			slices.SortFunc(field, byName)
		}
	}
	if g.field != nil && slices.EqualFunc(field, g.field.bots, sameBot) {
		return
	}
	g.takeFigures()
	g.abandon(func(r *ring) bool { return r.isField() })
	if len(field) >= fewest {
		g.field = newRing(g.Terms, g.Seed, field, "")
	}
}

// drawSlowRings gives each slow bot a ring. It keeps its opponents until its first
// measure is done: its matches take so long that it could never keep up with the field.
func (g *Ladder) drawSlowRings() {
	isApart := func(bot contest.Bot) bool {
		return g.field != nil && g.isSlow(bot) && has(g.entered, bot) && !has(g.field.bots, bot)
	}
	withField := func(slow contest.Bot) []contest.Bot {
		others := slices.DeleteFunc(slices.Clone(g.field.bots), func(bot contest.Bot) bool { return bot.Name == slow.Name })
		return slices.SortedFunc(slices.Values(append(others, slow)), byName)
	}
	g.abandon(func(r *ring) bool {
		if r.isField() {
			return false
		}
		slow := r.bots[r.slow]
		if !isApart(slow) {
			return true
		}
		mayChange := r.records[0].whole.Blocks() >= r.first || slices.ContainsFunc(r.bots, func(bot contest.Bot) bool { return bot.Name != slow.Name && g.isUnfit(bot) })
		return mayChange && !slices.EqualFunc(r.bots, withField(slow), sameBot)
	})
	for _, bot := range g.entered {
		if g.slowRings[bot.Name] == nil && isApart(bot) {
			g.slowRings[bot.Name] = newRing(g.Terms, g.Seed, withField(bot), bot.Name)
		}
	}
}

// abandon drops some rings, and gives up their turns.
func (g *Ladder) abandon(unwanted func(*ring) bool) {
	for _, r := range g.rings() {
		if !unwanted(r) {
			continue
		}
		if delete(g.lastTook, r); r.isField() {
			g.field = nil
		} else {
			delete(g.slowRings, r.bots[r.slow].Name)
		}
		for _, t := range slices.Clone(g.turns) {
			if t.ring == r {
				g.release(t)
			}
		}
	}
}

// recordOf returns nil for a bot that is in no ring yet.
func (g *Ladder) recordOf(bot contest.Bot) *record {
	if r := g.slowRings[bot.Name]; r != nil && has(r.bots, bot) {
		return r.records[0]
	} else if g.field != nil && has(g.field.bots, bot) {
		return g.field.records[g.field.index(bot.Name)]
	}
	return nil
}
