package service

import (
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/live"
	"ludus/host/internal/server/store"
	"ludus/host/internal/wasm/param"
)

// Round is one round of a started Service, with its standings and its final. Any goroutine may use it.
type Round struct {
	Opening store.Opening
	// Terms has each game's rules and limits, and the contest file's bots.
	Terms *contest.Contest

	service  *Service
	store    *store.Store // which answers for this round
	log      *slog.Logger
	forewarn sync.Once

	recalling sync.Mutex
	preview   atomic.Pointer[Round] // nil unless the final is kept back: see For
	previewOf time.Time             // in a preview, when its final was played

	mu        sync.Mutex
	status    Status
	clocks    map[string]*finalClock // by game, while the final is being played
	published *publication           // nil until the final is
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

// loadRound takes up what an earlier server left of a round. Its terms are always played as they were stored.
func (s *Service) loadRound(number int) (_ *Round, err error) {
	r := &Round{service: s, store: s.store.InRound(number), log: s.log}
	if r.Opening, err = r.store.Opening(); err != nil {
		return nil, err
	}
	if r.Terms, err = commitment.Restore(s.Games, r.Opening.Terms, s.File); err != nil {
		return nil, fmt.Errorf("round %d: %w", number, err)
	}
	rankings, err := r.store.Rankings()
	if err != nil {
		return nil, err
	}
	for _, g := range r.Terms.Games {
		r.status.Games = append(r.status.Games, GameStatus{Game: g.Name(), Ranking: rankings[g.Name()], Activity: api.Waiting})
	}
	return r, r.recall()
}

// bot returns a bot whose file is in the data folder.
func (r *Round) bot(name, sha256 string, params param.Set) contest.Bot {
	return contest.Bot{Name: name, Blob: blob.Stored(sha256, r.store.File), Params: params}
}

// Status returns the rankings as they are now.
func (r *Round) Status() Status {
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

func (r *Round) update(game string, change func(*GameStatus)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.status.Games[r.status.index(game)])
}

// showActivity says what is being done about every game, and forgets all progress.
func (r *Round) showActivity(activity string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.clocks = nil
	for i, s := range r.status.Games {
		r.status.Games[i] = GameStatus{Game: s.Game, Ranking: s.Ranking, Standings: s.Standings, Activity: activity}
	}
}

// About returns what everyone may know of the contest.
func (r *Round) About(status Status) (api.Contest, error) {
	phase, err := r.store.Phase()
	if err != nil {
		return api.Contest{}, err
	}
	about := api.Contest{
		Name: r.Opening.Name, State: api.Open, Commitment: r.Opening.Commitment(), Deadline: api.Time(phase.Deadline), ClosedAt: api.Time(phase.ClosedAt),
		OpenSignUp: r.service.settings.OpenSignUp && !phase.Closed(), Limits: r.service.settings.Limits, Runtimes: r.Terms.Games[0].Runtimes.Hashes(),
	}
	if about.RoundFacts, err = r.roundFacts(phase); err != nil {
		return api.Contest{}, err
	}
	if reveal := status.Reveal; reveal != nil {
		about.State, about.Secret, about.Seed = api.Finished, reveal.Secret, reveal.Seed()
	} else if phase.Closed() {
		about.State = api.Closed
	}
	for i, current := range status.Games {
		info := r.Terms.Games[i].Info()
		g := api.ServedGame{Game: current.Game, Export: info.Export, SHA256: info.SHA256, Activity: current.Activity, Played: current.Played, Matches: current.Matches}
		if current.Ranking != nil {
			g.Ranking = current.Ranking.ID
		}
		if current.Left != nil {
			g.SecondsLeft = new(int64(current.Left.Round(time.Second).Seconds()))
		}
		about.Games = append(about.Games, g)
	}
	return about, nil
}

// roundFacts returns what everyone may know of the round's place in the season.
func (r *Round) roundFacts(phase store.Phase) (api.RoundFacts, error) {
	season, err := r.store.Season()
	if err != nil {
		return api.RoundFacts{}, err
	}
	facts := api.RoundFacts{
		Round: phase.Round, Held: phase.Held, FirstCommitment: r.Opening.FirstCommitment, CodeWithheld: season.WithholdCode,
		CurrentRound: season.Current, InSeason: season.Current > 1 || season.Planned, KeptBack: phase.KeptBack(), KeepsBack: season.KeepBack,
	}
	if phase.Published() {
		facts.CodeWithheld = !phase.CodePublic
	}
	if phase.Closed() {
		facts.Removed, err = r.store.Removals()
	}
	facts.RoundEdition = fmt.Sprintf("%.12s", blob.Hash(fmt.Append(nil, r.Opening.Commitment(), phase.Deadline, facts)))
	return facts, err
}
