// Package ranking keeps a round's standings: it plays the live ones while entries are
// open, shows those of the final, and plays any of their matches again. Start with Ranker.Run.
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
	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
)

// Config is what a Ranker works with.
type Config struct {
	Store   *store.Store
	Loader  *play.Loader
	Opening store.Opening
	// Terms has each game's rules and limits, and the contest file's bots.
	Terms    *contest.Contest
	Executor play.Executor
	// LiveTime is when a live run settles for the blocks that it has.
	LiveTime time.Duration
	Log      *slog.Logger
}

// Ranker keeps a contest's rankings. One goroutine calls Run, and any may call the rest.
type Ranker struct {
	Config

	mu     sync.Mutex
	status Status
}

// Status is a contest's rankings at one moment.
type Status struct {
	Games []GameStatus // one for each game of the terms
	// Reveal is nil until the final is published.
	Reveal *commitment.Reveal
}

// GameStatus is one game's last complete ranking, and what is being done about the next.
type GameStatus struct {
	Game     string
	Ranking  *store.Ranking // nil while there is none; it never changes
	Activity string         // one of package api's
	// Played and Matches are the progress of a run.
	Played, Matches int
}

// New takes up the rankings that an earlier server left.
func New(config Config) (*Ranker, error) {
	r := &Ranker{Config: config}
	for _, g := range r.Terms.Games {
		last, err := r.Store.Ranking(g.Name(), 0)
		if err != nil && !denial.Is(err, denial.NotFound) {
			return nil, err
		}
		r.status.Games = append(r.status.Games, GameStatus{Game: g.Name(), Ranking: last, Activity: api.Waiting})
	}
	return r, nil
}

// Run does whatever is due while entries are open. After an error, a later Run tries again.
func (r *Ranker) Run(ctx context.Context) error { return r.refresh(ctx) }

// ShowFinal puts a published final, with its rankings by game, in place of the live standings.
func (r *Ranker) ShowFinal(reveal commitment.Reveal, rankings map[string]*store.Ranking) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status.Reveal = &reveal
	for i, status := range r.status.Games {
		r.status.Games[i] = GameStatus{Game: status.Game, Ranking: rankings[status.Game], Activity: api.Idle}
	}
}

// FinalDir returns the final's result folder.
func (r *Ranker) FinalDir() string { return r.Store.FinalDir(r.Opening.Round) }

// LogFailures tells the organiser who sat in the first matches that the referee failed in.
func (r *Ranker) LogFailures(ranking *store.Ranking) { r.logFailures(ranking) }

// Conceal takes the logs and traps of all bots out of a match.
func Conceal(played *replay.Replay) { conceal(played, func(string) bool { return false }) }

// ShowProgress shows how far the final has come.
func (r *Ranker) ShowProgress(p play.Progress) { r.showProgress(p) }

// Status returns the rankings as they are now.
func (r *Ranker) Status() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	return Status{Games: slices.Clone(r.status.Games), Reveal: r.status.Reveal}
}

// Game returns the status of one of the contest's games.
func (s Status) Game(game string) GameStatus { return s.Games[s.index(game)] }

func (s Status) index(game string) int {
	return slices.IndexFunc(s.Games, func(g GameStatus) bool { return g.Game == game })
}

func (r *Ranker) update(game string, change func(*GameStatus)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.status.Games[r.status.index(game)])
}

func (r *Ranker) setActivity(game, activity string) {
	r.update(game, func(s *GameStatus) { *s = GameStatus{Game: game, Ranking: s.Ranking, Activity: activity} })
}

// ShowActivity says what is being done about the final, and forgets its progress.
func (r *Ranker) ShowActivity(activity string) {
	for _, g := range r.Terms.Games {
		r.setActivity(g.Name(), activity)
	}
}

func (r *Ranker) setRanking(game string, ranking *store.Ranking) {
	r.update(game, func(s *GameStatus) { *s = GameStatus{Game: game, Ranking: ranking, Activity: api.Idle} })
}

func (r *Ranker) showProgress(p play.Progress) {
	r.update(p.Game, func(s *GameStatus) { s.Activity, s.Played, s.Matches = api.Running, p.Played, p.Matches })
}
