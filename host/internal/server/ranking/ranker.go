// Package ranking keeps a round's standings: it plays the live ones while entries are
// open, shows those of the final, and plays any of their matches again. Start with Ranker.Run.
// Package live decides which live matches are played, and this one plays and stores them.
package ranking

import (
	"log/slog"
	"slices"
	"sync"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/live"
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
	// LiveTime is how long a bot may think over all its live matches without being slow.
	LiveTime time.Duration
	Log      *slog.Logger
}

// Ranker keeps a contest's rankings. One goroutine calls Run, and any may call the rest.
type Ranker struct {
	Config

	forewarn sync.Once

	mu     sync.Mutex
	status Status
	clocks map[string]*finalClock // by game, while the final is being played
}

// Status is a contest's rankings at one moment.
type Status struct {
	Games []GameStatus // one for each game of the terms
	// Reveal is nil until the final is published.
	Reveal *commitment.Reveal
}

// GameStatus is one game's last ranking, and what is being done about the next.
type GameStatus struct {
	Game    string
	Ranking *store.Ranking // nil while there is none; it never changes
	// Standings has the matches of a live Ranking. It is nil for a final, and until a run has taken them up.
	Standings *live.Standings
	Activity  string // one of package api's
	// Played and Matches are the progress: of the final in matches, and of live standings in seats.
	Played, Matches int
	// Left is about how long the game's final will still take, if that is known. The games are played one after another.
	Left *time.Duration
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

// ShowFinal puts a published final, with its rankings by game, in place of the live standings.
func (r *Ranker) ShowFinal(reveal commitment.Reveal, rankings map[string]*store.Ranking) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status.Reveal, r.clocks = &reveal, nil
	for i, status := range r.status.Games {
		r.status.Games[i] = GameStatus{Game: status.Game, Ranking: rankings[status.Game], Activity: api.Idle}
	}
}

// Status returns the rankings as they are now.
func (r *Ranker) Status() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	status := Status{Games: slices.Clone(r.status.Games), Reveal: r.status.Reveal}
	for i, g := range status.Games {
		if clock := r.clocks[g.Game]; clock != nil {
			status.Games[i].Left = clock.left(time.Now())
		}
	}
	return status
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

// ShowActivity says what is being done about every game, and forgets all progress.
func (r *Ranker) ShowActivity(activity string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.clocks = nil
	for i, s := range r.status.Games {
		r.status.Games[i] = GameStatus{Game: s.Game, Ranking: s.Ranking, Standings: s.Standings, Activity: activity}
	}
}
