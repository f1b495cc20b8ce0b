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

	Images    []*sandbox.Image // one for each bot, like Languages
	Languages []pack.Language

	loader *Loader
	holds  []*hold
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
	loaded, refused, err := l.loadAll(ctx, g)
	if err != nil {
		return nil, err
	} else if len(refused) > 0 {
		loaded.Close()
		return nil, &RefusedError{refused}
	}
	loaded.Schedule = g.Plan(seed)
	if candidates > 0 {
		loaded.Schedule = g.With(g.Bots[:len(g.Bots)-candidates+1]...).Plan(seed)
	}
	loaded.Seed, loaded.Shape, loaded.Candidates = seed, loaded.Schedule.Shape(), candidates
	return loaded, nil
}

// loadAll leaves a refused bot's image nil.
func (l *Loader) loadAll(ctx context.Context, g *contest.Division) (*Loaded, []contest.Refused, error) {
	g, err := l.withRuntimes(ctx, g)
	if err != nil {
		return nil, nil, err
	}
	count := len(g.Bots)
	loaded := &Loaded{Division: g, Images: make([]*sandbox.Image, count), Languages: make([]pack.Language, count), loader: l, holds: make([]*hold, count)}
	if err := loaded.loadReferee(ctx); err != nil {
		return nil, nil, err
	}
	refused := make([]contest.Refused, len(g.Bots))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, bot := range g.Bots {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			h, err := l.loadBot(ctx, g, bot)
			if refusal, ok := errors.AsType[*sandbox.Refusal](err); ok {
				refused[i] = contest.Refused{Bot: bot, Reason: refusal.Reason, Stack: refusal.Stack, Log: refusal.Log, LacksMove: refusal.LacksMove}
			} else if err != nil {
				return fmt.Errorf("%s %w", bot.Label(), err)
			} else {
				loaded.holds[i], loaded.Images[i], loaded.Languages[i] = h, h.image, h.language
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		loaded.Close()
		return nil, nil, err
	}
	return loaded, slices.DeleteFunc(refused, func(r contest.Refused) bool { return r.Reason == "" }), nil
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
	return match.Config{Manifest: g.Info().Manifest, Spellings: spellings, Seats: seats}
}

// CheckRoom says so, with the figure, if this machine is too small to play the game on that many jobs.
func (g *Loaded) CheckRoom(jobs int) error {
	if err := sandbox.CheckRoom(g.Images, len(g.Info().BySeat(g.Shape.Seats)), jobs); err != nil {
		return fmt.Errorf("%s: %w", g.Name(), err)
	}
	return nil
}

// Close lets go of the bots. None may be in a match.
func (g *Loaded) Close() {
	for _, h := range g.holds {
		if h != nil {
			g.loader.release(h)
		}
	}
	g.holds = nil
}
