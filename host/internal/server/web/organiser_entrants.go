package web

import (
	"slices"

	"ludus/host/internal/server/service"
)

// entrantsSection is what the organiser's page says of the entrants and their copies.
type entrantsSection struct {
	Copies service.Copies
	Rows   []entrantRow
	// These count entrants, without organisers and the revoked. A team counts once, except as unseen.
	Total, Entered, Crashing, NotEntered, NeverSeen int

	people map[string]service.Entrant
}

// entrantRow is an entrant, with each game that they have tried to enter.
type entrantRow struct {
	service.Entrant
	Games []entrantGame
}

type entrantGame struct {
	service.Entry
	Starter bool
}

// Person returns what the "person" template needs for a name, which may be a house bot's.
func (e entrantsSection) Person(name string) service.Entrant {
	return service.Entrant{Name: name, DisplayName: e.people[name].DisplayName}
}

func (s *site) entrantsSection() (section entrantsSection, err error) {
	if section.Copies, err = s.Copies(); err != nil {
		return section, err
	}
	roster, err := s.Accounts()
	if err != nil {
		return section, err
	}
	starters := map[int64]bool{}
	for _, starter := range section.Copies.Starters {
		starters[starter.ID] = true
	}
	section.people = map[string]service.Entrant{}
	for _, account := range roster {
		row := entrantRow{Entrant: account.Entrant}
		for _, g := range s.Terms.Games {
			if entry := account.Entry(g.Name()); entry.Latest.ID != 0 || entry.NotEntered != nil {
				row.Games = append(row.Games, entrantGame{entry, starters[entry.Latest.ID]})
			}
		}
		section.add(row)
	}
	return section, nil
}

func (e *entrantsSection) add(row entrantRow) {
	e.Rows, e.people[row.Name] = append(e.Rows, row), row.Entrant
	if row.Organiser || row.Revoked {
		return
	} else if !row.IsTeam && row.SignedInAt.IsZero() && len(row.Games) == 0 {
		e.NeverSeen++
	}
	if row.Team != "" {
		return
	}
	count := func(total *int, holds func(entrantGame) bool) {
		if slices.ContainsFunc(row.Games, holds) {
			*total++
		}
	}
	count(&e.Entered, func(g entrantGame) bool { return g.Latest.Active })
	count(&e.Crashing, func(g entrantGame) bool { return g.Latest.Active && g.Latest.Crashing })
	count(&e.NotEntered, func(g entrantGame) bool { return g.NotEntered != nil })
	e.Total++
}
