package web

// organiserBody has a field for each section of the organiser's page.
type organiserBody struct {
	Season   seasonSection
	Forecast forecastSection
	Company  []companySection
	Entrants entrantsSection
}

func (s *site) organiserPage(x *exchange) (err error) {
	var body organiserBody
	if body.Season, err = s.seasonSection(); err != nil {
		return err
	}
	if body.Forecast, err = s.forecastSection(x.viewer); err != nil {
		return err
	}
	if body.Company, err = s.company.sections(s); err != nil {
		return err
	}
	if body.Entrants, err = s.entrantsSection(); err != nil {
		return err
	}
	return s.sendPage(x, "organiser", "Organiser", body)
}

func (s *site) disqualifyForm(x *exchange) error {
	game, name := x.game.Name(), x.r.PathValue("name")
	return x.leadTo(botPath(game, name), s.Disqualify(name, game, x.r.PostForm.Get("reason")))
}

func (s *site) reinstateForm(x *exchange) error {
	game, name := x.game.Name(), x.r.PathValue("name")
	return x.leadTo(botPath(game, name), s.Reinstate(name, game))
}
