package web

import (
	"strconv"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/ranking"
	"ludus/host/internal/server/store"
)

// about returns what everyone may know of the contest.
func (s *site) about(status ranking.Status) (api.Contest, error) {
	phase, err := s.Store.Phase()
	if err != nil {
		return api.Contest{}, err
	}
	about := api.Contest{
		Name: s.Opening.Name, State: api.Open, Commitment: s.commitment, Deadline: api.Time(phase.Deadline), ClosedAt: api.Time(phase.ClosedAt),
		OpenSignUp: s.OpenSignUp && !phase.Closed(), Limits: s.Limits, Runtimes: s.Terms.Games[0].Runtimes.Hashes(),
	}
	if about.RoundFacts, err = s.roundFacts(phase); err != nil {
		return api.Contest{}, err
	}
	if reveal := status.Reveal; reveal != nil {
		about.State, about.Secret, about.Seed = api.Finished, reveal.Secret, reveal.Seed()
	} else if phase.Closed() {
		about.State = api.Closed
	}
	for i, current := range status.Games {
		info := s.Terms.Games[i].Info()
		g := api.Game{Game: current.Game, Export: info.Export, SHA256: info.SHA256, Activity: current.Activity, Played: current.Played, Matches: current.Matches}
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

// game returns the game that the path names.
func (s *site) game(x *exchange) (*contest.Game, error) {
	g, err := s.Terms.Game(x.r.PathValue("game"))
	if err != nil {
		return nil, denial.New(denial.NotFound, "%v", err)
	}
	return g, nil
}

// ranking returns the standings that the path and the query name: by default, the game's latest.
func (s *site) ranking(x *exchange) (*store.Ranking, error) {
	d, err := s.game(x)
	if err != nil {
		return nil, err
	}
	latest := s.Ranker.Status().Game(d.Name()).Ranking
	if given := x.r.URL.Query().Get("ranking"); given != "" {
		id, err := number("ranking", given)
		if err != nil {
			return nil, err
		}
		if latest == nil || latest.ID != int64(id) {
			return s.Store.Ranking(d.Name(), int64(id))
		}
	}
	if latest == nil {
		return nil, denial.New(denial.NotFound, "%s has no standings yet", d.Name())
	}
	return latest, nil
}

// submission returns the submission that the path names, whoever's it is.
func (s *site) submission(x *exchange) (store.Submission, error) {
	id, err := number("submission", x.r.PathValue("id"))
	if err != nil {
		return store.Submission{}, err
	}
	return s.Store.Submission(int64(id))
}

// number reads a whole number from a path or a query.
func number(what, digits string) (int, error) {
	n, err := strconv.Atoi(digits)
	if err != nil || n < 0 {
		return 0, denial.New(denial.Invalid, "the %s must be a whole number, not %q", what, shortened(digits))
	}
	return n, nil
}
