package copies_test

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/sdk"
	"ludus/host/internal/server/copies"
	"ludus/host/internal/server/store"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/testkit/servertest"
)

func TestMain(m *testing.M) { sandboxtest.Main(m) }

var loader = play.Loader{Games: builtin.Games()}

// class is a data folder whose uploads need no check.
type class struct {
	t     *testing.T
	store *store.Store
	terms *contest.Contest
}

func newClass(t *testing.T, names ...string) *class {
	c := &class{t, testkit.Must(store.Create(t.TempDir())), &contest.Contest{Games: []*contest.Game{contesttest.Game(servertest.Game, contesttest.Bot("house:sniper"))}}}
	t.Cleanup(func() { c.store.Close() })
	testkit.Must(0, c.store.Begin(store.Opening{Terms: testkit.Must(commitment.Terms(c.terms))}, nil, nil, time.Time{}))
	for _, name := range names {
		testkit.Must(c.store.AddEntrant(name, false))
	}
	return c
}

func (c *class) upload(name string, file []byte) {
	testkit.Must(c.store.AddSubmission(store.Upload{Game: servertest.Game, Bot: contest.NewBot(name, file), ReceivedAt: time.Now()}))
}

// want compares with a new Finder, as a server does that has started again.
func (c *class) want(want ...string) {
	c.t.Helper()
	finder := copies.Finder{Store: c.store, Loader: &loader, Terms: c.terms, Seed: commitment.NewSecret(), Log: slog.New(slog.DiscardHandler)}
	testkit.Must(0, finder.Step(c.t.Context()))
	found := testkit.Must(c.store.Copies())
	var got []string
	for _, g := range found.Groups {
		line := []string{g.Original}
		if g.First != nil {
			line[0] += fmt.Sprint(" v", g.First.Version)
		}
		for _, later := range g.Later {
			line = append(line, fmt.Sprintf("%s v%d %s", later.Entrant, later.Version, later.Last.State))
		}
		got = append(got, strings.Join(line, ", "))
	}
	for _, starter := range found.Starters {
		got = append(got, "starter: "+starter.Entrant)
	}
	if !slices.Equal(got, want) || found.Pending != 0 {
		c.t.Errorf("got %q with %d pending, want %q", got, found.Pending, want)
	}
}

func TestTheAuthorIsNeverACopyOfHerCopier(t *testing.T) {
	c := newClass(t, "alice", "bob", "carol")
	c.upload("alice", servertest.Variant("hero", 1))
	c.upload("bob", servertest.Variant("hero", 2))
	c.want("alice v1, bob v1 active")

	// She uploads again, even his very bytes, and moves on. He replaces his bot, and a third copies her old one.
	c.upload("alice", servertest.Variant("hero", 2))
	c.want("alice v1, bob v1 active")
	c.upload("alice", servertest.Variant("leech", 1))
	c.upload("bob", servertest.Variant("spy", 1))
	c.upload("carol", servertest.Variant("hero", 3))
	c.want("alice v1, bob v1 replaced, carol v1 active")

	// He goes back to it, and she takes his own.
	c.upload("bob", servertest.Variant("hero", 4))
	c.upload("alice", servertest.Variant("spy", 2))
	c.want("bob v2, alice v4 active", "alice v1, bob v1 active, carol v1 active")
}

func TestStartersAndListedBotsAreNoEntrants(t *testing.T) {
	c := newClass(t, "alice", "bob", "carol", "dave")
	starter := sdk.Starters(c.terms.Games[0].Info(), "")[0]
	c.upload("alice", starter)
	c.upload("bob", append(slices.Clone(starter), "\x00\x02\x01x"...)) // with a custom section
	c.upload("carol", servertest.Variant("sniper", 1))
	c.upload("dave", servertest.Variant("sniper", 1))
	c.want("sniper, carol v1 active, dave v1 active", "starter: alice", "starter: bob")

	// Her own bot stays hers when the organiser lists it later.
	c.upload("alice", servertest.Variant("hero", 1))
	c.want("sniper, carol v1 active, dave v1 active", "starter: bob")
	c.terms.Games[0].Bots = append(c.terms.Games[0].Bots, contest.NewBot("champion", servertest.Variant("hero", 1)))
	c.upload("alice", servertest.Variant("hero", 2))
	c.want("sniper, carol v1 active, dave v1 active", "starter: bob")
}

func TestEqualBytesAreFlaggedEvenIfTheyCannotPlay(t *testing.T) {
	c := newClass(t, "alice", "bob", "carol")
	c.upload("alice", []byte("refused under these rules"))
	c.upload("bob", []byte("refused too"))
	c.upload("carol", []byte("refused under these rules"))
	c.want("alice v1, carol v1 active")
}
