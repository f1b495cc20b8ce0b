// Package ranking plays a served contest: live standings while entries are
// open, the final after the close, and any of their matches again.
package ranking

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"ludus/host/internal/archive/commitment"
	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/library"
	"ludus/host/internal/server/store"
)

// Config is what a Ranker works with.
type Config struct {
	Store   *store.Store
	Library *library.Library
	Opening store.Opening
	// Terms has each game's rules and limits, and the contest file's bots.
	Terms    *contest.Contest
	Executor play.Executor
	// LiveTime is when a live run settles for the blocks that it has.
	LiveTime time.Duration
	// Drain returns when the uploads from before the close have their verdicts.
	Drain func()
	Log   *slog.Logger
}

// Ranker keeps a contest's tables. One goroutine calls Step, and any may call the rest.
type Ranker struct {
	Config
	loaded map[string]loadedBots // by game

	mu     sync.Mutex
	status Status
}

// Status is a contest's tables at one moment.
type Status struct {
	Boards []Board // one for each game of the terms
	// Reveal is nil until the final is published.
	Reveal *commitment.Reveal
}

// Board is one game's last complete table, and what is being done about the next.
type Board struct {
	Game     string
	Ranking  *store.Ranking // nil while there is none; it never changes
	Activity string         // one of package api's
	// Played and Matches are the progress of a run.
	Played, Matches int
}

// New takes up the tables that an earlier server left.
func New(config Config) (*Ranker, error) {
	r := &Ranker{Config: config, loaded: map[string]loadedBots{}}
	for _, d := range r.Terms.Divisions {
		last, err := r.Store.Ranking(d.Name(), 0)
		if err != nil && !denial.Is(err, denial.NotFound) {
			return nil, err
		}
		r.status.Boards = append(r.status.Boards, Board{Game: d.Name(), Ranking: last, Activity: api.Waiting})
	}
	return r, r.recallFinal()
}

// Step does whatever is due. After an error, a later Step tries again.
func (r *Ranker) Step(ctx context.Context) error {
	if r.Status().Reveal != nil {
		return nil
	}
	phase, err := r.Store.Phase()
	if err != nil {
		return err
	}
	if !phase.Closed() {
		return r.refresh(ctx)
	}
	if err = r.playFinal(ctx); err != nil {
		r.setAll(api.Delayed)
	}
	return err
}

// Status returns the tables as they are now.
func (r *Ranker) Status() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	return Status{Boards: slices.Clone(r.status.Boards), Reveal: r.status.Reveal}
}

// Board returns the board of one of the contest's games.
func (s Status) Board(game string) Board { return s.Boards[s.index(game)] }

func (s Status) index(game string) int {
	return slices.IndexFunc(s.Boards, func(b Board) bool { return b.Game == game })
}

func (r *Ranker) update(game string, change func(*Board)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.status.Boards[r.status.index(game)])
}

func (r *Ranker) setActivity(game, activity string) {
	r.update(game, func(b *Board) { *b = Board{Game: game, Ranking: b.Ranking, Activity: activity} })
}

func (r *Ranker) setAll(activity string) {
	for _, d := range r.Terms.Divisions {
		r.setActivity(d.Name(), activity)
	}
}

func (r *Ranker) setRanking(game string, ranking *store.Ranking) {
	r.update(game, func(b *Board) { *b = Board{Game: game, Ranking: ranking, Activity: api.Idle} })
}

func (r *Ranker) showProgress(p play.Progress) {
	r.update(p.Game, func(b *Board) { b.Activity, b.Played, b.Matches = api.Running, p.Played, p.Matches })
}

// loadedBots are those of a game's last run. Most of them will be in the next.
type loadedBots struct {
	bots    []contest.Bot
	release func()
}

// keepLoaded fills in the bots' modules, and holds them in place of the game's earlier ones.
func (r *Ranker) keepLoaded(d *contest.Division) error {
	earlier := r.loaded[d.Name()]
	modules := map[string][]byte{}
	for _, bot := range earlier.bots {
		modules[bot.SHA256] = bot.Wasm
	}
	for i := range d.Bots {
		bot := &d.Bots[i]
		if bot.Wasm == nil {
			bot.Wasm = modules[bot.SHA256]
		}
		if err := r.fetch(bot); err != nil {
			return err
		}
	}
	r.loaded[d.Name()] = loadedBots{d.Bots, r.Library.Hold(d.Bots...)}
	if earlier.release != nil {
		earlier.release()
	}
	return nil
}

// fetch reads a bot's module, unless it has one.
func (r *Ranker) fetch(bot *contest.Bot) (err error) {
	if bot.Wasm == nil {
		bot.Wasm, err = r.Store.Module(bot.SHA256)
	}
	return err
}
