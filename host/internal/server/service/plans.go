package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/game"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
)

// Upcoming returns the next round as it stands: with the terms that are planned, or else the current round's.
func (s *Service) Upcoming() (*contest.Contest, error) {
	next, _, err := s.store.Upcoming()
	if err != nil {
		return nil, err
	}
	c, err := commitment.Restore(s.Games, next.Terms, s.File)
	if err == nil {
		c.Name = next.Name
		_, err = s.dropSpentCases(c)
	}
	return c, err
}

// openPlanned opens the next round, if one is planned and the current one's final is published.
// Terms that it would inherit are first brought to today's format, and lose their secret cases.
func (s *Service) openPlanned(ctx context.Context) error {
	next, due, err := s.store.Upcoming()
	if err != nil || !due {
		return err
	}
	c, err := commitment.Restore(s.Games, next.Terms, s.File)
	if err != nil {
		return err
	}
	terms := &store.Terms{Encoded: next.Terms}
	if dropped, err := s.dropSpentCases(c); err != nil {
		return err
	} else if before := c.Games[0].With(); c.Games[0].Upgrade() || dropped {
		if terms, err = s.prepare(ctx, c, before); err != nil {
			return err
		}
	}
	return s.store.OpenPlanned(next.Terms, terms)
}

// Schedule sets the deadlines from now on: first the current round's if it is open, and then one for each round to come.
func (s *Service) Schedule(ctx context.Context, deadlines []time.Time) error {
	if err := s.store.Schedule(deadlines); err != nil {
		return err
	}
	return s.openPlanned(ctx)
}

// Offer returns the games that a round can be given without a contest file: those of c, and then
// the other built-in ones and those of OfferGame, with their default rules and their house bots.
func (s *Service) Offer(c *contest.Contest) ([]*contest.Division, error) {
	offered, others := slices.Clone(c.Games), s.Games.Latest()
	hashes, err := s.store.OfferedGames()
	for _, hash := range hashes {
		file, err := s.File(hash)
		if err != nil {
			return nil, err
		}
		own, err := plugin.Open(file)
		if err != nil {
			return nil, err
		}
		others = append(slices.Clip(others), own)
	}
	for _, found := range others {
		g := contest.NewDivision(found)
		if _, err := c.Game(g.Name()); err != nil && g.SetPrices(c.Prices()) == nil {
			offered = append(offered, g.Entering(contest.HouseBots(found)...))
		}
	}
	return offered, err
}

// OfferGame adds the zip of an organiser's own game to those on Offer.
func (s *Service) OfferGame(file []byte) error {
	own, err := plugin.Open(file)
	if err != nil {
		return denial.New(denial.Invalid, "%v; give the zip that 'ludus game pack' writes", err)
	}
	next, err := s.Upcoming()
	if err != nil {
		return err
	}
	name := own.Info().Name
	if g, err := next.Game(name); err == nil && g.Info().SHA256 != own.File.SHA256 || slices.Contains(s.Games.Names(), name) {
		return denial.New(denial.NameTaken, "there is another game named %s; to replace it, run 'ludus round next FILE'", name)
	}
	return s.store.OfferGame(name, own.File)
}

// amend gives a contest just the listed games of those on Offer, with their changes.
func (s *Service) amend(c *contest.Contest, changes []api.GameChange) error {
	offered, err := s.Offer(c)
	if err != nil {
		return err
	}
	offer := &contest.Contest{Games: offered}
	c.Games = nil
	for _, g := range offer.Games {
		g.Upgrade() // first, so that it moves no limit that the organiser sets
	}
	for _, change := range changes {
		g, err := offer.Game(change.Game)
		if err != nil {
			return denial.New(denial.Invalid, "%v. Add a game of your own on the organiser's page first, or with 'ludus round next FILE'", err)
		} else if slices.Contains(c.Games, g) {
			return denial.New(denial.Invalid, "%s is listed twice", g.Name())
		}
		g.MatchesPerBot = cmp.Or(change.MatchesPerBot, g.MatchesPerBot)
		if change.MatchesPerBot != 0 {
			err = game.CheckRange("matches_per_bot", g.MatchesPerBot, 1, contest.MaxMatchesPerBot)
		}
		if err := cmp.Or(err, contestfile.SetRules(g, assignments(change.Rules)), contestfile.SetLimits(g, assignments(change.Limits)), g.CheckTournament(contest.MaxBots)); err != nil {
			return denial.New(denial.Invalid, "%s: %v", g.Name(), err)
		}
		c.Games = append(c.Games, g)
	}
	if len(c.Games) == 0 {
		return denial.New(denial.Invalid, "a round needs at least one game")
	}
	// In the order of a contest file, so that one which says the same is taken for the same.
	position := func(g *contest.Division) int {
		if i := slices.Index(s.Games.Names(), g.Name()); i >= 0 && g.Plugin() == nil {
			return i
		}
		return len(s.Games)
	}
	slices.SortFunc(c.Games, func(a, b *contest.Division) int {
		return cmp.Or(position(a)-position(b), cmp.Compare(a.Name(), b.Name()))
	})
	return nil
}

// PlanNext opens the next round, at once if the current one's final is published, and otherwise
// as soon as it is. It has the terms of a contest file, unless that is nil, or else those that asked changes.
func (s *Service) PlanNext(ctx context.Context, asked api.NextRound, file *contest.Contest) (err error) {
	next := store.NextRound{After: asked.After, Deadline: asked.Deadline, Later: asked.Later}
	if file != nil || asked.Games != nil || asked.Name != "" {
		if next.Terms, err = s.newTerms(ctx, asked, file); err != nil {
			return err
		}
	}
	if err := s.store.PlanNext(next); err != nil {
		return err
	}
	return s.openPlanned(ctx)
}

func (s *Service) newTerms(ctx context.Context, asked api.NextRound, file *contest.Contest) (*store.Terms, error) {
	c, err := s.Upcoming()
	if err != nil {
		return nil, err
	}
	before := c.Games[0].With()
	if c = cmp.Or(file, c); asked.Games != nil {
		if err := s.amend(c, asked.Games); err != nil {
			return nil, err
		}
	}
	c.Name = cmp.Or(asked.Name, c.Name)
	terms, err := s.prepare(ctx, c, before)
	if file == nil && errors.As(err, new(*play.RefusedError)) {
		return nil, denial.New(denial.Invalid, "the round's own bots cannot play under these rules and limits: %v", err)
	}
	return terms, err
}

// Choose stores those of the organiser's choices that are given.
func (s *Service) Choose(asked api.SeasonChoices) error {
	if !slices.Contains([]string{"", api.AfterEachRound, api.AfterTheSeason}, asked.PublishCode) {
		return denial.New(denial.Invalid, "publish_code must be %q or %q", api.AfterEachRound, api.AfterTheSeason)
	} else if !slices.Contains([]string{"", api.WhenPlayed, api.WhenTold}, asked.PublishResults) {
		return denial.New(denial.Invalid, "publish_results must be %q or %q", api.WhenPlayed, api.WhenTold)
	}
	return s.store.Choose(func(c *store.Choices) {
		if asked.PublishResults != "" {
			c.KeepBack = asked.PublishResults == api.WhenTold
		}
		if asked.PublishCode != "" {
			c.WithholdCode, c.CodeChosen = asked.PublishCode == api.AfterTheSeason, true
		}
		if asked.BestRounds != nil {
			c.BestRounds = *asked.BestRounds
		}
	})
}

// assignments writes settings as KEY=VALUE. JSON spells numbers, words and lists as a contest file does.
func assignments(settings map[string]json.RawMessage) (lines []string) {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		lines = append(lines, fmt.Sprintf("%s=%s", key, settings[key]))
	}
	return lines
}
