package play

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play/match"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
)

// Loaded is a contest's game with its seed, and its bots loaded. Any goroutine may use it.
type Loaded struct {
	*contest.Division
	Seed     string
	Schedule schedule.Schedule
	Shape    schedule.Shape // of the schedule
	// Candidates, unless 0, is how many bots take the schedule's last place in turn, to be
	// compared. They are the last of the game's bots, and only their matches are played.
	Candidates int

	// Images has one for each bot, like Languages, in the process that runs them. Elsewhere it is nil, and only a Task can play.
	Images    []*sandbox.Image
	Languages []pack.Language

	loader   *Loader
	holds    []*hold
	refusals []*sandbox.Refusal // by bot
	sent     *shipment          // nil unless a player has the images

	// In a player, entering may ask to be told whose code runs next, and careful for one bot to run at a time.
	entering func(bot int)
	careful  bool
}

// noBot stands for the host and the referee.
const noBot = -1

func (g *Loaded) enter(bot int) {
	if g.entering != nil {
		g.entering(bot)
	}
}

// RefusedError lists the bots that cannot play.
type RefusedError struct {
	Bots []contest.Refused
}

func (e *RefusedError) Error() string {
	lines := make([]string, len(e.Bots))
	for i, bot := range e.Bots {
		lines[i] = bot.Label() + " " + bot.Reason
	}
	return strings.Join(lines, "\n")
}

// Load loads a game's bots on all cores, and takes them as they are listed: unsorted,
// and with any repeats. A refusal is a *RefusedError. Whole contests go through Admit.
func (l *Loader) Load(ctx context.Context, g *contest.Division, seed string) (*Loaded, error) {
	return l.LoadCandidates(ctx, g, seed, 0)
}

// LoadCandidates is Load for a game whose last bots are candidates: each in turn
// takes the same place among the others, and only their matches are played.
func (l *Loader) LoadCandidates(ctx context.Context, g *contest.Division, seed string, candidates int) (*Loaded, error) {
	if candidates < 0 || candidates > 0 && candidates >= len(g.Bots) {
		return nil, fmt.Errorf("%s cannot have %d candidates among %d bots", g.Name(), candidates, len(g.Bots))
	}
	return l.loadWhole(ctx, &Loaded{Division: g, Seed: seed, Candidates: candidates}, false)
}

// loadWhole is loadAll for a game that is to be played.
func (l *Loader) loadWhole(ctx context.Context, g *Loaded, here bool) (*Loaded, error) {
	if err := l.loadAll(ctx, g, here); err != nil {
		return nil, err
	} else if err := g.refused(); err != nil {
		g.Close()
		return nil, err
	}
	g.plan()
	l.warnOfUnreadParams(ctx, g)
	return g, nil
}

func (g *Loaded) plan() {
	if g.Schedule = g.Plan(g.Seed); g.Candidates > 0 {
		g.Schedule = g.With(g.Bots[:len(g.Bots)-g.Candidates+1]...).Plan(g.Seed)
	}
	g.Shape = g.Schedule.Shape()
}

// loadAll loads the bots that it can: in the player, unless there is none or they are wanted here.
func (l *Loader) loadAll(ctx context.Context, g *Loaded, here bool) (err error) {
	if here = here || l.Player == nil || !travels(g.Division); !here {
		l.Player.Start()
	}
	if g.Division, err = l.withRuntimes(ctx, g.Division); err != nil {
		return err
	}
	if g.loader = l; here {
		err = g.loadHere(ctx)
	} else {
		err = g.loadInPlayer(ctx)
	}
	if err != nil {
		g.Close()
	}
	return err
}

// loadHere leaves a refused bot's image nil.
func (g *Loaded) loadHere(ctx context.Context) error {
	count := len(g.Bots)
	g.Images, g.Languages, g.holds, g.refusals = make([]*sandbox.Image, count), make([]pack.Language, count), make([]*hold, count), make([]*sandbox.Refusal, count)
	if err := g.loadReferee(ctx); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, bot := range g.Bots {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			g.enter(i)
			defer g.enter(noBot)
			h, err := g.loader.loadBot(ctx, g.Division, bot)
			if err == nil {
				g.holds[i], g.Images[i], g.Languages[i] = h, h.image, h.language
			} else if !errors.As(err, &g.refusals[i]) {
				return fmt.Errorf("%s %w", bot.Label(), err)
			}
			return nil
		})
	}
	return group.Wait()
}

func (g *Loaded) refusedBots() (all []contest.Refused) {
	for i, r := range g.refusals {
		if r != nil {
			all = append(all, contest.Refused{Bot: g.Bots[i], Reason: r.Reason, Stack: r.Stack, Log: r.Log, LacksMove: r.LacksMove})
		}
	}
	return all
}

// refused returns a *RefusedError unless all the bots are loaded.
func (g *Loaded) refused() error {
	if all := g.refusedBots(); all != nil {
		return &RefusedError{all}
	}
	return nil
}

// NewRunner returns a runner for the game's matches of one size. When ctx ends, it abandons them.
func (g *Loaded) NewRunner(ctx context.Context, seats int) *match.Runner {
	config := g.configFor(seats)
	if info := g.Info(); info.Sides != nil {
		config.SideOf = info.BySeat(seats)
		config.Seats = len(config.SideOf)
	}
	config.Referee, config.Cases, config.Rulings = g.Rules.NewReferee(config.Seats), g.Cases, g.HasRulings()
	least, most := g.Rules.ScoreRange()
	if config.WorstScore = least; g.Info().LowerIsBetter {
		config.WorstScore = most
	}
	return match.NewRunner(ctx, config)
}

// NewRunnerFor is NewRunner with something else in the referee's place. It has no sides, cases or rulings.
func (g *Loaded) NewRunnerFor(ctx context.Context, referee game.Referee, seats int) *match.Runner {
	config := g.configFor(seats)
	config.Referee = referee
	return match.NewRunner(ctx, config)
}

func (g *Loaded) configFor(seats int) match.Config {
	spellings := map[*sandbox.Image]*manifest.Spelling{}
	for i, language := range g.Languages {
		if language != "" {
			spellings[g.Images[i]] = plugin.SpellingFor(language, g.Images[i])
		}
	}
	config := match.Config{Manifest: g.Info().Manifest, Spellings: spellings, Seats: seats}
	if g.entering != nil {
		config.Entering = func(image *sandbox.Image) { g.entering(slices.Index(g.Images, image)) }
	}
	return config
}

// CheckRoom says so, with the figure, if this machine is too small to play the game on that many jobs.
func (g *Loaded) CheckRoom(ctx context.Context, jobs int) error {
	_, err := roomTask.Do(ctx, g, jobs)
	return err
}

var roomTask = NewTask("room", func(_ context.Context, g *Loaded, jobs int, _ Notes[None]) (_ None, err error) {
	if err = sandbox.CheckRoom(g.Images, len(g.Info().BySeat(g.Shape.Seats)), jobs); err != nil {
		err = fmt.Errorf("%s: %w", g.Name(), err)
	}
	return None{}, err
})

// Close lets go of the bots. None may be in a match.
func (g *Loaded) Close() {
	if g.sent != nil {
		g.sent.letGo()
	}
	for _, h := range g.holds {
		if h != nil {
			g.loader.release(h)
		}
	}
	g.holds = nil
}
