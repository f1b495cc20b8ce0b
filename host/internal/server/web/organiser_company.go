package web

import (
	"cmp"
	"html/template"
	"sync"

	"ludus/host/internal/render/report"
	"ludus/host/internal/server/service"
)

// companySection is who helps whom in one game's latest ranking.
type companySection struct {
	Ranked *service.Ranking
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
	for _, status := range s.Status().Games {
		if status.Ranking == nil {
			continue
		}
		section := c.byGame[status.Game]
		if section.Drawn == "" || section.Ranked.ID != status.Ranking.ID {
			if section, err = s.newCompanySection(status); err != nil {
				return nil, err
			}
		}
		latest[status.Game], sections = section, append(sections, section)
	}
	c.byGame = latest
	return sections, nil
}

func (s *site) newCompanySection(status service.GameStatus) (companySection, error) {
	section := companySection{Ranked: status.Ranking}
	found, err := s.Company(status)
	if err == nil && found != nil {
		names, failed := s.DisplayNames()
		section.Drawn, err = report.Pairs(found, linksOf(status.Ranking, names))
		err = cmp.Or(failed, err)
	}
	return section, err
}
