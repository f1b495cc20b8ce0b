package web

import (
	"fmt"
	"slices"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
)

// roundFacts returns what everyone may know of the round's place in the season.
func (s *site) roundFacts(phase store.Phase) (api.RoundFacts, error) {
	season, err := s.Store.Season()
	if err != nil {
		return api.RoundFacts{}, err
	}
	facts := api.RoundFacts{
		Round: phase.Round, Held: phase.Held, FirstCommitment: s.Opening.FirstCommitment, CodeWithheld: season.WithholdCode,
		CurrentRound: season.Current, InSeason: season.Current > 1 || season.Planned,
	}
	if phase.Published() {
		facts.CodeWithheld = !phase.CodePublic
	}
	if phase.Closed() {
		facts.Removed, err = s.Store.Removals()
	}
	facts.RoundEdition = fmt.Sprintf("%.12s", blob.Hash(fmt.Append(nil, s.commitment, phase.Deadline, facts)))
	return facts, err
}

// CanDecide reports whether the organiser can still take a bot out of the round, or put it back.
func (p page) CanDecide() bool { return p.Contest.State != api.Finished }

// HasReport reports whether the published final played any game.
func (p page) HasReport() bool {
	return slices.ContainsFunc(p.Contest.Games, func(g api.Game) bool { return g.Ranking != 0 })
}

// LastRound returns the number of the round before the page's, or 0.
func (p page) LastRound() int { return p.Contest.Round - 1 }

type handle = func(*site, *exchange) error

// inNamedRound makes a handler answer for the round that the path names.
func inNamedRound(answer handle) handle {
	return func(s *site, x *exchange) error {
		round, err := number("round", x.r.PathValue("round"))
		if err != nil {
			return err
		}
		return s.answerIn(round, answer, x)
	}
}

// inRankingsRound makes a handler answer for the round of the ranking that the query names, so that a saved link outlasts its round.
func inRankingsRound(answer handle) handle {
	return func(s *site, x *exchange) error {
		id, err := number("ranking", x.r.URL.Query().Get("ranking"))
		if err != nil {
			return answer(s, x)
		}
		switch round, err := s.Store.RoundOfRanking(id); {
		case err != nil:
			return err
		case round == 0 || round == s.Opening.Round:
			return answer(s, x)
		default:
			return s.answerIn(round, answer, x)
		}
	}
}

func (s *site) answerIn(number int, answer handle, x *exchange) error {
	round, err := s.rounds.Numbered(number)
	if err != nil {
		return err
	}
	if round == s.Round && round.Ranker.Status().Reveal == nil {
		return answer(s, x) // whose forms still work
	}
	return answer(s.siteOf(round, roundPath(number)), x)
}
