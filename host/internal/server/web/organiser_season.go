package web

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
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
	Removable []season.Line // while the round is closed, and its final is not published
	Playoffs  []string      // the games that have one to present
	NextName  string
	Offered   []offeredGame
}

// offeredGame is a game in the form for the next round.
type offeredGame struct {
	Name          string
	Chosen        bool
	MatchesPerBot int
	Rules, Limits []setting
}

// setting has its value as a contest file would.
type setting struct{ Key, Value string }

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
	section.NextName, section.Offered = next.Name, s.offeredGames(next)
	return section, nil
}

func (s *site) offeredGames(next *contest.Contest) (offered []offeredGame) {
	for i, g := range s.Offer(next) {
		o := offeredGame{Name: g.Name(), Chosen: i < len(next.Games), MatchesPerBot: g.MatchesPerBot, Rules: settingsOf(g.Rules), Limits: settingsOf(&g.Limits)}
		if o.MatchesPerBot == 0 {
			o.MatchesPerBot = g.Info().MatchesPerBot
		}
		offered = append(offered, o)
	}
	return offered
}

// settingsOf leaves out tables, which one field of a form cannot hold.
func settingsOf(target any) (settings []setting) {
	keys, fields := game.Settings(target)
	for i, key := range keys {
		value, _ := json.Marshal(fields[i]) // they were read from JSON, or are defaults
		var word string
		if json.Unmarshal(value, &word) == nil && isBare(word) {
			value = []byte(word)
		}
		if !strings.HasPrefix(string(value), "{") {
			settings = append(settings, setting{key, string(value)})
		}
	}
	return settings
}

// isBare reports whether a word can go without quotes, since nothing could take it for another value.
func isBare(word string) bool {
	return word != "" && word == strings.TrimSpace(word) && !json.Valid([]byte(word))
}

// formIsStale reports whether a form is from the page of an earlier round, as it is when it is sent twice.
func (s *site) formIsStale(x *exchange) bool {
	round := x.r.PostForm.Get("round")
	return round != "" && round != strconv.Itoa(s.Opening.Round)
}

// act makes the change that a form of the organiser's asks for, unless the form is stale, and shows the page again.
func (s *site) act(x *exchange, change func() error) error {
	if s.formIsStale(x) {
		return x.redirect("/organiser")
	}
	return x.leadTo("/organiser", change())
}

func checkSure(x *exchange, what string) error {
	if x.r.PostForm.Get("sure") == "" {
		return denial.New(denial.Invalid, "%s cannot be undone; tick the box to confirm it", what)
	}
	return nil
}

func (s *site) closeForm(x *exchange) error {
	if err := checkSure(x, "closing"); err != nil {
		return err
	}
	if !s.formIsStale(x) {
		if err := s.CloseRound(s.Opening.Round); err != nil && !denial.Is(err, denial.Closed) { // as when it is sent twice
			return err
		}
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
	if x.r.PostForm.Has("cancel") {
		return s.act(x, func() error { return s.Schedule(x.r.Context(), nil) })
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
	return s.act(x, func() error { return s.Schedule(x.r.Context(), season.Repeat(first, days, count)) })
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

func (s *site) nextRoundForm(x *exchange) error {
	return s.act(x, func() error {
		asked, err := s.nextRoundOf(x)
		if err != nil {
			return err
		}
		x.allowAnyTime()
		return s.PlanNext(x.r.Context(), asked, nil)
	})
}

// nextRoundOf reads the form. If it changes no game, the terms stay as they are, to the byte.
func (s *site) nextRoundOf(x *exchange) (api.NextRound, error) {
	form := x.r.PostForm
	asked := api.NextRound{After: s.Opening.Round, Later: form.Has("later")}
	if deadline, err := formDeadline(x); err != nil {
		return asked, err
	} else if !deadline.IsZero() {
		asked.Deadline = &deadline
	}
	next, err := s.Upcoming()
	if err != nil {
		return asked, err
	}
	if name := strings.TrimSpace(form.Get("name")); name != next.Name {
		asked.Name = name
	}
	edited := func(prefix string, settings []setting) map[string]json.RawMessage {
		values := map[string]json.RawMessage{}
		for _, was := range settings {
			if value := strings.TrimSpace(form.Get(prefix + was.Key)); value != "" && value != was.Value {
				if values[was.Key] = json.RawMessage(value); isBare(value) {
					values[was.Key], _ = json.Marshal(value) // a string always has an encoding
				}
			}
		}
		return values
	}
	changed, games := false, []api.GameChange{}
	for _, g := range s.offeredGames(next) {
		chosen := slices.Contains(form["game"], g.Name)
		if changed = changed || chosen != g.Chosen; !chosen {
			continue
		}
		change := api.GameChange{Game: g.Name, Rules: edited(g.Name+".rules.", g.Rules), Limits: edited(g.Name+".limits.", g.Limits)}
		if matches := strings.TrimSpace(form.Get(g.Name + ".matches_per_bot")); matches != "" && matches != strconv.Itoa(g.MatchesPerBot) {
			if change.MatchesPerBot, err = number("number of matches", matches); err != nil {
				return asked, err
			}
		}
		changed = changed || change.MatchesPerBot != 0 || len(change.Rules)+len(change.Limits) > 0
		games = append(games, change)
	}
	if changed {
		asked.Games = games
	}
	return asked, nil
}
