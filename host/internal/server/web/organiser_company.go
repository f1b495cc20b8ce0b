package web

import (
	"html/template"
	"maps"
	"slices"
	"sync"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/archive"
	"ludus/host/internal/render/report"
	"ludus/host/internal/server/store"
)

// companySection is who helps whom in one game's latest ranking.
type companySection struct {
	Ranked *store.Ranking
	Drawn  template.HTML // empty if the ranking's matches are not at hand
}

// companyCache keeps each game's last section. The analysis is made only when the organiser looks, so rankings cost no more.
type companyCache struct {
	mu     sync.Mutex
	byGame map[string]companySection
}

func (c *companyCache) sections(s *site) (sections []companySection, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	latest := map[string]companySection{}
	for _, status := range s.Ranker.Status().Games {
		if status.Ranking == nil {
			continue
		}
		section := c.byGame[status.Game]
		if section.Drawn == "" || section.Ranked.ID != status.Ranking.ID {
			if section, err = s.newCompanySection(status.Ranking); err != nil {
				return nil, err
			}
		}
		latest[status.Game], sections = section, append(sections, section)
	}
	c.byGame = latest
	return sections, nil
}

func (s *site) newCompanySection(ranked *store.Ranking) (companySection, error) {
	find := s.liveCompany
	if ranked.Final {
		find = s.finalCompany
	}
	section := companySection{Ranked: ranked}
	found, err := find(ranked)
	if err == nil && found != nil {
		section.Drawn, err = report.Pairs(found, linksOf(ranked))
	}
	return section, err
}

func (s *site) finalCompany(ranked *store.Ranking) (*company.Findings, error) {
	games, err := archive.ReadCompany(s.Store.FinalDir(ranked.Round))
	if i := slices.IndexFunc(games, func(f *company.Findings) bool { return f.Game == ranked.Result.Game }); i >= 0 {
		return games[i], nil
	}
	return nil, err
}

// liveCompany takes its field from the matches, since the standings also list bots that are still being measured.
func (s *site) liveCompany(ranked *store.Ranking) (*company.Findings, error) {
	matches, places := s.Ranker.WholeBlocks(ranked), map[string]int{}
	for m := range matches {
		for _, bot := range m.Bots {
			places[bot] = 0
		}
	}
	if len(places) == 0 {
		return nil, nil
	}
	names := slices.Sorted(maps.Keys(places))
	for place, name := range names {
		places[name] = place
	}
	seats := ranked.Result.Seats
	tally, lineup, scores := company.NewTally(ranked.Result.Game, names, seats), make([]int, seats), make([]float64, seats)
	for m := range matches {
		for seat, bot := range m.Bots {
			lineup[seat], scores[seat] = places[bot], m.Seats[seat].Score
		}
		if !tally.Add(m.Block, lineup, scores) {
			break
		}
	}
	return tally.Findings(), nil
}
