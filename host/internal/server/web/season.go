package web

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"

	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/season"
	"ludus/host/internal/server/store"
)

type seasonBody struct {
	api.Season
	Finished []api.Round
	Rows     []seasonRow
	Chart    *placesChart // nil until two rounds have finished
}

type seasonRow struct {
	api.SeasonRow
	Bars []bar
}

// seasonFor keeps what is planned, but for its deadlines, from all but the organiser.
func (s *site) seasonFor(viewer store.Entrant) (api.Season, error) {
	about, err := s.book.Season()
	for i, round := range about.Rounds {
		if round.State == api.Planned && !viewer.Organiser {
			about.Rounds[i] = api.Round{Round: round.Round, State: round.State, Deadline: round.Deadline, Games: []string{}}
		}
	}
	return about, err
}

func (s *site) seasonPage(x *exchange) error {
	about, err := s.seasonFor(x.viewer)
	if err != nil {
		return err
	}
	body := seasonBody{Season: about, Chart: chartOf(about.Table, x.viewer.Name)}
	body.Finished = slices.DeleteFunc(slices.Clone(about.Rounds), func(r api.Round) bool { return r.State != api.Finished })
	for _, row := range about.Table {
		body.Rows = append(body.Rows, seasonRow{row, barsOf(row.Rounds)})
	}
	return s.sendPage(x, "season", "Season", body)
}

func (s *site) getSeason(x *exchange) error {
	about, err := s.seasonFor(x.viewer)
	if err != nil {
		return err
	}
	return x.sendJSON(http.StatusOK, about)
}

func (s *site) seasonCSV(x *exchange) error { return sendSheet(x, "season.csv", s.book.WriteSeasonCSV) }

func (s *site) roundCSV(x *exchange) error {
	round := s.Opening.Round
	return sendSheet(x, fmt.Sprintf("round-%d.csv", round), func(w io.Writer) error { return s.book.WriteRoundCSV(w, round) })
}

func sendSheet(x *exchange, name string, write func(io.Writer) error) error {
	var sheet bytes.Buffer
	if !x.isAPI {
		sheet.WriteString("\ufeff") // without which Excel misreads José
	}
	if err := write(&sheet); err != nil {
		return err
	}
	x.saveAs(name)
	x.send(http.StatusOK, "text/csv; charset=utf-8", sheet.Bytes())
	return nil
}

func (s *site) postRound(x *exchange) error {
	var asked api.NextRound
	if err := x.readJSON(&asked); err != nil {
		return err
	}
	if err := s.planNext(x, asked); err != nil {
		return err
	}
	return s.getSeason(x)
}

func (s *site) planNext(x *exchange, asked api.NextRound) error {
	next := store.NextRound{After: asked.After, Deadline: asked.Deadline, Later: asked.Later}
	if asked.Games != nil || asked.Name != "" {
		c, err := season.Upcoming(s.Store, s.Games)
		if err == nil && asked.Games != nil {
			err = season.Amend(c, s.Games, asked.Games)
		}
		if err != nil {
			return err
		}
		if asked.Name != "" {
			c.Name = asked.Name
		}
		x.allowAnyTime()
		next.Terms, err = season.Prepare(x.r.Context(), s.Loader, c, s.Terms.Games[0].Runtimes, func(warning string) { s.Log.Warn(warning) })
		if err != nil {
			return season.ExplainRefusal(err)
		}
	}
	return s.Store.PlanNext(next)
}

func (s *site) patchSeason(x *exchange) error {
	var asked api.SeasonChoices
	if err := x.readJSON(&asked); err != nil {
		return err
	}
	return x.noContent(s.choose(asked))
}

func (s *site) choose(asked api.SeasonChoices) error {
	if !slices.Contains([]string{"", api.AfterEachRound, api.AfterTheSeason}, asked.PublishCode) {
		return denial.New(denial.Invalid, "publish_code must be %q or %q", api.AfterEachRound, api.AfterTheSeason)
	}
	return season.Choose(s.Store, asked)
}

func (s *site) putSchedule(x *exchange) error {
	var asked api.Schedule
	if err := x.readJSON(&asked); err != nil {
		return err
	} else if asked.Deadlines == nil {
		return denial.New(denial.Invalid, `the body lacks "deadlines"; an empty list cancels them all`)
	}
	return x.noContent(s.Store.Schedule(asked.Deadlines))
}

func (s *site) postEnd(x *exchange) error { return x.noContent(s.Store.EndSeason()) }

func (s *site) postReopen(x *exchange) error {
	var asked api.Reopening
	if err := x.readJSON(&asked); err != nil {
		return err
	}
	return x.noContent(s.Store.Reopen(asked.Deadline, asked.KeepCommitment))
}
