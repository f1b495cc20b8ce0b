package web

import "ludus/host/internal/server/store"

// entrantsSection is what the organiser's page says of the entrants and their copies.
type entrantsSection struct {
	Copies   []store.Copy
	Pending  int
	Entrants []store.Account
}

func (s *site) entrantsSection() (section entrantsSection, err error) {
	if section.Copies, section.Pending, err = s.Store.Copies(); err != nil {
		return section, err
	}
	section.Entrants, err = s.Store.Roster()
	return section, err
}
