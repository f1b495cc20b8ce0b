package web

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/season"
	"ludus/host/internal/server/service"
)

// seasonSection is what the organiser's page says of this round and those to come.
type seasonSection struct {
	api.Season
	Best      int // rounds that count, or 0
	Phase     service.Phase
	Names     displayNames
	Removable []season.Line // while the round is closed, and its final is not published
	Playoffs  []string      // the games that have one to present
	NextName  string
	Offered   []offeredGame
}

// Movable returns the numbers of the rounds that have not closed.
func (s seasonSection) Movable() (numbers []int) {
	for _, round := range s.Rounds {
		if round.State == api.Open || round.State == api.Planned {
			numbers = append(numbers, round.Round)
		}
	}
	return numbers
}

func (s *site) seasonSection() (section seasonSection, err error) {
	if section.Season, err = s.Season(true); err != nil {
		return section, err
	}
	record, err := s.Record(s.Opening.Round)
	if err != nil {
		return section, err
	}
	section.Phase, section.Best = record.Phase, *section.BestRounds
	for _, line := range record.Lines {
		if record.Phase.Closed() && line.Kind == season.Entrant && line.Status == season.Entered {
			section.Removable = append(section.Removable, line)
		}
	}
	for _, g := range s.Terms.Games {
		if g.Playoff != nil {
			section.Playoffs = append(section.Playoffs, g.Name())
		}
	}
	next, err := s.Upcoming()
	if err != nil {
		return section, err
	}
	if section.Names, err = s.DisplayNames(); err != nil {
		return section, err
	}
	section.NextName = next.Name
	section.Offered, err = s.offeredGames(next)
	return section, err
}

// checkFresh refuses a form from the page of an earlier round, as one that is sent twice may be.
func (s *site) checkFresh(x *exchange) error {
	if round := x.r.PostForm.Get("round"); round != "" && round != strconv.Itoa(s.Opening.Round) {
		return denial.New(denial.Closed, "this form is from round %s, and round %d has opened since, so it has changed nothing; load your page again", shortened(round), s.Opening.Round)
	}
	return nil
}

// act makes the change that a form of the organiser's asks for, unless the form is stale, and shows the page again.
func (s *site) act(x *exchange, change func() error) error {
	if err := s.checkFresh(x); err != nil {
		return err
	}
	return x.leadTo("/organiser", change())
}

// actOnceSure is act for a change that must first be shown.
func (s *site) actOnceSure(x *exchange, button string, effects []string, change func() error) error {
	if err := s.checkFresh(x); err != nil {
		return err
	}
	return s.onceSure(x, button, effects, func() error { return s.act(x, change) })
}

func checkSure(x *exchange, what string) error {
	if x.r.PostForm.Get("sure") == "" {
		return denial.New(denial.Invalid, "%s cannot be undone; tick the box to confirm it", what)
	}
	return nil
}

func (s *site) closeForm(x *exchange) error {
	if err := cmp.Or(checkSure(x, "closing"), s.checkFresh(x)); err != nil {
		return err
	} else if err := s.CloseRound(s.Opening.Round); err != nil && !denial.Is(err, denial.Closed) { // as when it is sent twice
		return err
	}
	return x.redirect("/")
}

func (s *site) publishForm(x *exchange) error {
	round, err := number("round", x.r.PostForm.Get("round"))
	if err := cmp.Or(checkSure(x, "publishing"), err); err != nil {
		return err
	}
	return x.leadTo(roundPath(cmp.Or(round, s.Opening.Round))+"/", s.Publish(round))
}

func (s *site) removalForm(x *exchange) error {
	game, name, _ := strings.Cut(x.r.PostForm.Get("bot"), "/")
	if x.r.PostForm.Has("undo") {
		return s.act(x, func() error { return s.Reinstate(name, game) })
	}
	return s.act(x, func() error { return s.Disqualify(name, game, x.r.PostForm.Get("reason")) })
}

// formDeadline returns the zero time if the form has none.
func formDeadline(x *exchange) (time.Time, error) {
	value := x.r.PostForm.Get("deadline")
	if strings.TrimSpace(value) == "" {
		return time.Time{}, nil
	}
	zone, err := season.ParseZone(x.r.PostForm.Get("zone"))
	if err != nil {
		return time.Time{}, denial.New(denial.Invalid, "%v", err)
	}
	deadline, err := season.ParseDeadline(value, zone)
	if err != nil {
		return time.Time{}, denial.New(denial.Invalid, "the deadline %v", err)
	}
	return deadline, nil
}

func (s *site) reopenForm(x *exchange) error {
	deadline, err := formDeadline(x)
	if err != nil {
		return err
	}
	return s.act(x, func() error {
		if phase, err := s.Phase(); err != nil || !phase.Closed() && !phase.Restored {
			return err // or it was sent twice
		}
		return s.Reopen(api.Time(deadline), x.r.PostForm.Get("keep") != "")
	})
}

func (s *site) scheduleForm(x *exchange) error {
	about, err := s.Season(true)
	if err != nil {
		return err
	} else if x.r.PostForm.Has("cancel") {
		effects := append(season.Losses(about.Rounds, 0), "No round has a deadline any more.")
		return s.actOnceSure(x, "Cancel them all", effects, func() error { return s.Schedule(x.r.Context(), nil) })
	}
	first, err := formDeadline(x)
	if err != nil {
		return err
	}
	days, _ := strconv.Atoi(x.r.PostForm.Get("days"))    // anything else is 0
	count, _ := strconv.Atoi(x.r.PostForm.Get("rounds")) // as above
	if first.IsZero() || days < 1 || days > season.MostDays || count < 1 || count > service.MaxPlans {
		return denial.New(denial.Invalid, "a schedule needs a first deadline, 1 to %d rounds, and 1 to %d days between them", service.MaxPlans, season.MostDays)
	}
	deadlines, round := season.Repeat(first, days, count), s.Opening.Round
	if about.Rounds[round-1].State != api.Open {
		round++
	}
	effects := season.Losses(about.Rounds, count)
	for i, deadline := range deadlines {
		effects = append(effects, fmt.Sprintf("Round %d closes on %s.", round+i, deadline.Format("Mon 2 Jan 2006, 15:04 MST")))
	}
	return s.actOnceSure(x, "Set these deadlines", effects, func() error { return s.Schedule(x.r.Context(), deadlines) })
}

func (s *site) deadlineForm(x *exchange) error {
	round, noRound := number("round", x.r.PostForm.Get("of"))
	deadline, err := formDeadline(x)
	if x.r.PostForm.Has("none") {
		deadline = time.Time{}
	} else if err == nil && deadline.IsZero() {
		err = denial.New(denial.Invalid, "the form has no deadline")
	}
	if err := cmp.Or(noRound, err); err != nil {
		return err
	}
	return s.act(x, func() error { return s.MoveDeadline(round, deadline) })
}

func (s *site) choicesForm(x *exchange) error {
	asked := api.SeasonChoices{PublishCode: x.r.PostForm.Get("publish_code"), PublishResults: x.r.PostForm.Get("publish_results")}
	if x.r.PostForm.Has("best_rounds") {
		asked.BestRounds = new(0)
	}
	if best := strings.TrimSpace(x.r.PostForm.Get("best_rounds")); best != "" {
		var err error
		if *asked.BestRounds, err = number("number of rounds that count", best); err != nil {
			return err
		}
	}
	return s.act(x, func() error { return s.Choose(asked) })
}

func (s *site) endForm(x *exchange) error {
	if err := checkSure(x, "ending the season"); err != nil {
		return err
	}
	return s.act(x, s.EndSeason)
}
