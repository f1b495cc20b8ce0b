package web

import "ludus/host/internal/server/store"

// foresightSection is what the organiser's page says of the matches played so far.
type foresightSection struct {
	Failures []failures
}

func (s *site) foresightSection() (foresightSection, error) {
	return foresightSection{Failures: s.failures()}, nil
}

// failures are the first matches of a game's latest ranking that its referee failed in.
type failures struct {
	Ranked  *store.Ranking
	Matches []failedMatch
}

type failedMatch struct {
	Number int
	Bots   []string // by seat
}

func (s *site) failures() (all []failures) {
	for _, status := range s.Ranker.Status().Games {
		ranked := status.Ranking
		if ranked == nil || ranked.Result.Failed == 0 {
			continue
		}
		found := failures{Ranked: ranked}
		for _, number := range ranked.Result.FirstFailed {
			found.Matches = append(found.Matches, failedMatch{number, s.Ranker.SeatedIn(ranked, number)})
		}
		all = append(all, found)
	}
	return all
}
