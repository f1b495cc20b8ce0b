package web

import (
	"slices"

	"ludus/host/internal/server/store"
)

// entrantsSection is what the organiser's page says of the entrants and their copies.
type entrantsSection struct {
	Copies store.Copies
	Rows   []entrantRow
	// These count entrants, without organisers and the revoked.
	Total, Entered, Crashing, NotEntered, NeverSeen int

	people map[string]store.Entrant
}

// entrantRow is an entrant, with each game that they have tried to enter.
type entrantRow struct {
	store.Entrant
	Games []entrantGame
}

type entrantGame struct {
	Game    string
	Latest  *version
	Starter bool
	Setback *store.Setback
}

// Person returns what the "person" template needs for a name, which may be a house bot's.
func (e entrantsSection) Person(name string) store.Entrant {
	return store.Entrant{Name: name, DisplayName: e.people[name].DisplayName}
}

func (s *site) entrantsSection() (section entrantsSection, err error) {
	if section.Copies, err = s.Store.Copies(); err != nil {
		return section, err
	}
	roster, err := s.Store.Accounts()
	if err != nil {
		return section, err
	}
	starters := map[int64]bool{}
	for _, starter := range section.Copies.Starters {
		starters[starter.ID] = true
	}
	section.people = map[string]store.Entrant{}
	for _, account := range roster {
		row, err := s.entrantRow(account, starters)
		if err != nil {
			return section, err
		}
		section.add(row)
	}
	return section, nil
}

func (s *site) entrantRow(account store.Account, starters map[int64]bool) (entrantRow, error) {
	row := entrantRow{Entrant: account.Entrant}
	for _, g := range s.Terms.Games {
		tried := entrantGame{Game: g.Name(), Setback: account.SetbackIn(g.Name())}
		if latest, ok := account.Latest(g.Name()); ok {
			v, err := s.versionOf(latest)
			if err != nil {
				return row, err
			}
			tried.Latest, tried.Starter = &v, starters[latest.ID]
		}
		if tried.Latest != nil || tried.Setback != nil {
			row.Games = append(row.Games, tried)
		}
	}
	return row, nil
}

func (e *entrantsSection) add(row entrantRow) {
	e.Rows, e.people[row.Name] = append(e.Rows, row), row.Entrant
	if row.Organiser || row.Revoked {
		return
	}
	count := func(total *int, holds func(entrantGame) bool) {
		if slices.ContainsFunc(row.Games, holds) {
			*total++
		}
	}
	count(&e.Entered, func(g entrantGame) bool { return g.Latest != nil && g.Latest.Active })
	count(&e.Crashing, func(g entrantGame) bool { return g.Latest != nil && g.Latest.Active && g.Latest.Crashing })
	count(&e.NotEntered, func(g entrantGame) bool { return g.Setback != nil })
	if e.Total++; row.SignedInAt.IsZero() && len(row.Games) == 0 {
		e.NeverSeen++
	}
}
