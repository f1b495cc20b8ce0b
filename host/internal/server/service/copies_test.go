package service

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/sdk"
	"ludus/host/internal/server/store"
	"ludus/host/internal/testkit"
)

// class is a data folder whose uploads need no check.
type class struct {
	t *testing.T
	*Round
}

func newClass(t *testing.T, names ...string) *class {
	return &class{t, unstarted(t, names...)}
}

func (c *class) upload(name string, file []byte) {
	testkit.Must(c.store.AddSubmission(store.Upload{Game: testGame, Bot: contest.NewBot(name, file), ReceivedAt: time.Now()}))
}

// want compares with a new finder, as a server does that has started again.
func (c *class) want(want ...string) {
	c.t.Helper()
	finder := copyFinder{c.Round, map[string]*quiz{}}
	testkit.Must(0, finder.step(c.t.Context()))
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
	c.upload("alice", variant("hero", 1))
	c.upload("bob", variant("hero", 2))
	c.want("alice v1, bob v1 active")

	// She uploads again, even his very bytes, and moves on. He replaces his bot, and a third copies her old one.
	c.upload("alice", variant("hero", 2))
	c.want("alice v1, bob v1 active")
	c.upload("alice", variant("leech", 1))
	c.upload("bob", variant("spy", 1))
	c.upload("carol", variant("hero", 3))
	c.want("alice v1, bob v1 replaced, carol v1 active")

	// He goes back to it, and she takes his own.
	c.upload("bob", variant("hero", 4))
	c.upload("alice", variant("spy", 2))
	c.want("bob v2, alice v4 active", "alice v1, bob v1 active, carol v1 active")
}

func TestStartersAndListedBotsAreNoEntrants(t *testing.T) {
	c := newClass(t, "alice", "bob", "carol", "dave")
	starter := sdk.Starters(c.Terms.Games[0].Info(), "")[0]
	c.upload("alice", starter)
	c.upload("bob", append(slices.Clone(starter), "\x00\x02\x01x"...)) // with a custom section
	c.upload("carol", variant("sniper", 1))
	c.upload("dave", variant("sniper", 1))
	c.want("sniper, carol v1 active, dave v1 active", "starter: alice", "starter: bob")

	// Her own bot stays hers when the organiser lists it later.
	c.upload("alice", variant("hero", 1))
	c.want("sniper, carol v1 active, dave v1 active", "starter: bob")
	c.Terms.Games[0].Bots = append(c.Terms.Games[0].Bots, contest.NewBot("champion", variant("hero", 1)))
	c.upload("alice", variant("hero", 2))
	c.want("sniper, carol v1 active, dave v1 active", "starter: bob")
}

func TestEqualBytesAreFlaggedEvenIfTheyCannotPlay(t *testing.T) {
	c := newClass(t, "alice", "bob", "carol")
	c.upload("alice", []byte("refused under these rules"))
	c.upload("bob", []byte("refused too"))
	c.upload("carol", []byte("refused under these rules"))
	c.want("alice v1, carol v1 active")
}
