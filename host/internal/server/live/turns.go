package live

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/wasm/pack"
)

// Slice is how long a turn holds a core before it must ask again.
const Slice = 50 * time.Millisecond

const (
	// mostSlowTurns bounds a game's slow matches that are under way, since each keeps its bots in memory.
	mostSlowTurns = 8
	// mostTurnSeats bounds a turn, and is the size of one that workers play: each costs them a new run.
	mostTurnSeats = 100_000
)

// Turn is some matches that are played in order, on one core or by workers.
type Turn struct {
	Game *Ladder
	Bots []contest.Bot // the lineups are indexes into these
	play.Fixtures
	// Remote says that workers play it. It then needs no core.
	Remote bool

	ring    *ring
	keys    []Key
	account string // who is charged for the time that it is now using
	paused  bool
	over    bool
}

// Over reports whether the turn has ended, or its matches are no longer wanted.
func (t *Turn) Over() bool { return t.over }

// Report is what a turn has done since its last one.
type Report struct {
	Played    map[int]play.Played // by index
	Languages []pack.Language     // of the turn's bots, if they have just been loaded
	// Spent is how long it has held a core.
	Spent time.Duration
	// Paused says that it waits for Scheduler.Next to name it again, and Ended that it has stopped for good.
	Paused, Ended bool
}

// fairShare orders accounts by the time that they have used. An account saves up nothing while it wants none.
type fairShare[K comparable] struct {
	used map[K]time.Duration
	now  time.Duration // what the last one to be served had used
}

func (f *fairShare[K]) of(account K) time.Duration { return max(f.used[account], f.now) }

func (f *fairShare[K]) compare(a, b K) int { return cmp.Compare(f.of(a), f.of(b)) }

func (f *fairShare[K]) serve(account K) { f.now = f.of(account) }

func (f *fairShare[K]) charge(account K, spent time.Duration) {
	if f.used == nil {
		f.used = map[K]time.Duration{}
	}
	f.used[account] = f.of(account) + spent
}

// Scheduler shares some cores among games, by the time that each has used.
type Scheduler struct {
	Games  []*Ladder
	Cores  int
	shares fairShare[*Ladder]
}

// Next returns the turn that should have a free core for a Slice: a new one, or one that has paused. It is nil if none wants it.
func (s *Scheduler) Next() *Turn {
	for _, g := range slices.SortedStableFunc(slices.Values(s.Games), s.shares.compare) {
		if t := g.next(s.Cores); t != nil {
			s.shares.serve(g)
			return t
		}
	}
	return nil
}

// Take counts what a turn has done. Afterwards any turn may be Over.
func (s *Scheduler) Take(t *Turn, report Report) {
	g := t.Game
	s.shares.charge(g, report.Spent)
	g.accounts.charge(t.account, report.Spent)
	for i, language := range report.Languages {
		g.pace(t.Bots[i].Identity()).Language = language
	}
	var took time.Duration
	for _, index := range slices.Sorted(maps.Keys(report.Played)) {
		played := report.Played[index]
		g.measure(t, t.Matches[index], played)
		if took += played.Took; !played.GivenUp {
			g.known.add(t.keys[index], played.Seats)
		}
	}
	if len(report.Played) > 0 && !t.over {
		g.lastTook[t.ring] = max(1, took/time.Duration(len(report.Played)))
	}
	if t.paused = report.Paused; report.Ended {
		g.release(t)
	}
	if len(report.Played) > 0 {
		g.update()
	}
}

func (g *Ladder) release(t *Turn) {
	if !t.over {
		t.over = true
		for _, key := range t.keys {
			delete(g.claimed, key)
		}
		g.turns = slices.DeleteFunc(g.turns, func(other *Turn) bool { return other == t })
	}
}

// want is a bot that should be played up to a number of blocks.
type want struct {
	*record
	blocks int
}

// Time is charged to accounts, which are named after bots. All narrowing in the field is charged to one, which no bot is named like.
const narrowing = ""

// wants returns what is left to play: first measures in the field, narrowing in the field with the least sure bot first, and either for slow bots.
func (g *Ladder) wants() (measures, narrowings, ofSlow []want) {
	for _, r := range g.rings() {
		first, most := r.first, r.most
		for _, c := range r.records {
			blocks, unsure := c.whole.Blocks(), g.doubts[c.entry().Name] > 0
			switch {
			case blocks >= most:
			case !r.isField() && blocks < first:
				ofSlow = append(ofSlow, want{c, first})
			case !r.isField() && (unsure || g.isCleared(g.pace(c.entry().Identity()))):
				ofSlow = append(ofSlow, want{c, most})
			case blocks < first:
				measures = append(measures, want{c, first})
			case unsure && r.isField():
				narrowings = append(narrowings, want{c, most})
			}
		}
	}
	slices.SortStableFunc(measures, func(x, y want) int { return cmp.Compare(x.count(), y.count()) })
	// This gives each bot blocks in proportion to the ranks that it could hold.
	slices.SortStableFunc(narrowings, func(x, y want) int {
		return cmp.Compare(g.doubts[y.entry().Name]*x.whole.Blocks(), g.doubts[x.entry().Name]*y.whole.Blocks())
	})
	return measures, narrowings, ofSlow
}

// next serves the account that has used the least, among those that can use a core.
func (g *Ladder) next(cores int) *Turn {
	measures, narrowings, ofSlow := g.wants()
	type bid struct {
		account string
		ring    *ring
		want    []want
	}
	var bids []bid
	for _, w := range slices.Concat(measures, ofSlow) {
		bids = append(bids, bid{w.entry().Name, w.ring, []want{w}})
	}
	for i, w := range narrowings {
		if !g.Remote {
			narrowings[i].blocks = min(w.blocks, 2*w.whole.Blocks()) // then look again at who is least sure
		}
	}
	for _, r := range g.rings() { // these bids resume a paused turn even if its matches are no longer wanted
		if r == g.field {
			bids = append(bids, bid{narrowing, r, narrowings})
		} else {
			bids = append(bids, bid{r.bots[r.slow].Name, r, nil})
		}
	}
	slices.SortStableFunc(bids, func(x, y bid) int { return g.accounts.compare(x.account, y.account) })

	for _, bid := range bids {
		t := g.pausedTurn(bid.ring)
		if t == nil && g.hasRoom(bid.ring, cores) {
			if t = g.newTurn(bid.ring); !g.fill(t, bid.want) {
				continue
			}
			if bid.ring == g.field {
				g.fill(t, measures)
			}
			g.turns = append(g.turns, t)
		}
		if t != nil {
			g.accounts.serve(bid.account)
			t.account, t.paused = bid.account, false
			return t
		}
	}
	return nil
}

// pausedTurn returns a ring's turn that waits for a core, or nil. The field's bots share their matches, so they finish one before they begin another.
func (g *Ladder) pausedTurn(r *ring) *Turn {
	if i := slices.IndexFunc(g.turns, func(t *Turn) bool { return t.ring == r && t.paused }); i >= 0 {
		return g.turns[i]
	}
	return nil
}

func (g *Ladder) hasRoom(r *ring, cores int) bool {
	own, ofSlow := 0, 0
	for _, t := range g.turns {
		if t.ring == r {
			own++
		}
		if t.ring != g.field {
			ofSlow++
		}
	}
	switch {
	case r != g.field: // a slow bot never has more than half of the cores, and its first turn comes before anyone's second
		return ofSlow < mostSlowTurns && own == 0 || ofSlow < mostSlowTurns/2 && own < cores/2
	case g.Remote:
		return own == 0
	}
	return own < cores
}

func (g *Ladder) newTurn(r *ring) *Turn {
	t := &Turn{Game: g, ring: r, Remote: g.Remote && r == g.field}
	if r == g.field && !slices.ContainsFunc(r.bots, g.isSlow) {
		t.Patience = grace + g.allowance
	}
	return t
}

// fill adds wanted matches that nobody has played or claimed, up to about a Slice of them. It reports whether the turn has any.
func (g *Ladder) fill(t *Turn, wants []want) bool {
	r, room := t.ring, max(1, mostTurnSeats/t.ring.seats)
	if !t.Remote {
		room = min(room, max(1, int(Slice/cmp.Or(g.lastTook[r], Slice))))
	}
	indexes := map[int]int{} // from a bot's index in the ring to its index in the turn
	for i, bot := range t.Bots {
		indexes[r.index(bot.Name)] = i
	}
	for _, w := range wants {
		for number := w.whole.Blocks(); number < w.blocks && len(t.Matches) < room; number++ {
			for _, seated := range r.seatings(w.bot, number) {
				s := r.slot(seated.position)
				if len(t.Matches) == room || g.known.resultOf(s) != nil || g.claimed[s.key] {
					continue
				}
				f := r.fixture(seated.position)
				for seat, bot := range f.Lineup {
					if _, listed := indexes[bot]; !listed {
						indexes[bot], t.Bots = len(t.Bots), append(t.Bots, r.bots[bot])
					}
					f.Lineup[seat] = indexes[bot]
				}
				g.claimed[s.key], t.keys, t.Matches = true, append(t.keys, s.key), append(t.Matches, f)
			}
		}
	}
	return len(t.Matches) > 0
}

// Progress counts the seats that have been played, out of those that are wanted as things stand: of the
// first measures while there are any, and otherwise of everything. They are equal when nothing is left to play.
func (g *Ladder) Progress() (played, wanted int) {
	measures, narrowings, ofSlow := g.wants()
	wants := slices.Concat(measures, narrowings, ofSlow)
	for _, w := range wants {
		if w.whole.Blocks() < w.ring.first {
			played, wanted = played+w.count(), wanted+w.blocks*w.ring.seats
		}
	}
	if wanted > 0 {
		return played, wanted
	}
	for _, r := range g.rings() {
		for _, c := range r.records {
			played += c.count()
		}
	}
	wanted = played
	for _, w := range wants {
		wanted += w.blocks*w.ring.seats - w.count()
	}
	return played, wanted
}
