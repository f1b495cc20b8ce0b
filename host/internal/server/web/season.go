package web

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"

	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/text"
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

func (s *site) seasonPage(x *exchange) error {
	about, err := s.Season(x.viewer.Organiser)
	if err != nil {
		return err
	}
	body := seasonBody{Season: about, Chart: chartOf(about.Table, x.viewer.Bot())}
	body.Finished = slices.DeleteFunc(slices.Clone(about.Rounds), func(r api.Round) bool { return r.State != api.Finished })
	for _, row := range about.Table {
		body.Rows = append(body.Rows, seasonRow{row, barsOf(row.Rounds)})
	}
	current, err := s.About(s.Status())
	if err != nil {
		return err
	}
	current.Name = about.Rounds[0].Name // and not that of the latest round
	return s.sendHTML(x, http.StatusOK, page{Template: "season", Title: "Season", Contest: current, Body: body})
}

func (s *site) getSeason(x *exchange) error { return x.reply(s.Season(x.viewer.Organiser)) }

func (s *site) seasonCSV(x *exchange) error { return sendSheet(x, "season.csv", s.WriteSeasonCSV) }

func (s *site) roundCSV(x *exchange) error {
	round := s.Opening.Round
	return sendSheet(x, fmt.Sprintf("round-%d.csv", round), func(w io.Writer) error { return s.WriteRoundCSV(w, round) })
}

func sendSheet(x *exchange, name string, write func(io.Writer) error) error {
	var sheet bytes.Buffer
	if !x.isAPI {
		sheet.WriteString(text.ExcelMark)
	}
	if err := write(&sheet); err != nil {
		return err
	}
	x.saveAs(name)
	x.send(http.StatusOK, csvType, sheet.Bytes())
	return nil
}

func (s *site) postRound(x *exchange) error {
	var asked api.NextRound
	if err := x.readJSON(&asked); err != nil {
		return err
	}
	x.allowAnyTime()
	if err := s.PlanNext(x.r.Context(), asked, nil); err != nil {
		return err
	}
	return s.getSeason(x)
}

func (s *site) patchSeason(x *exchange) error { return change(x, s.Choose) }

func (s *site) putSchedule(x *exchange) error {
	return change(x, func(asked api.Schedule) error {
		if asked.Deadlines == nil {
			return denial.New(denial.Invalid, `the body lacks "deadlines"; an empty list cancels them all`)
		}
		return s.Schedule(x.r.Context(), asked.Deadlines)
	})
}

func (s *site) postEnd(x *exchange) error { return x.noContent(s.EndSeason()) }

func (s *site) postReopen(x *exchange) error {
	return change(x, func(asked api.Reopening) error { return s.Reopen(api.Time(asked.Deadline), asked.KeepCommitment) })
}
