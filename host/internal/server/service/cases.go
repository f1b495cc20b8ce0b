package service

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/game"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
	"ludus/host/internal/text"
)

// seal commits to a contest file's secret cases. It refuses one that an earlier round's final shows.
func (s *Service) seal(g *contest.Division) error {
	if len(g.FinalCases) == 0 {
		return nil
	}
	g.Sealed = contest.Seal(g.FinalCases)
	current, err := s.store.Opening()
	if errors.Is(err, store.ErrNotOpened) {
		return nil
	}
	for round := 1; round <= current.Round && err == nil; round++ {
		var shown []game.CaseFile
		shown, err = s.casesOf(round)
		for _, c := range g.FinalCases {
			if slices.ContainsFunc(shown, func(earlier game.CaseFile) bool { return earlier.SHA256 == c.SHA256 }) {
				return denial.New(denial.Invalid, "games.%s.final_cases has %s, which is no secret after round %d; give this round new ones", g.Name(), text.Quote(c.Name), round)
			}
		}
	}
	return err
}

// rehearse plays the secret cases, since a broken one would otherwise first show in the final, when it cannot be changed.
func (s *Service) rehearse(ctx context.Context, g *contest.Division, files map[string][]byte) error {
	if len(g.FinalCases) == 0 {
		return nil
	}
	secret := g.With()
	secret.Casebook = contest.Casebook{Cases: g.FinalCases}
	job := arena.JobOf(secret, "")
	job.Files = files
	if err := s.Arena.Rehearse(ctx, job); err != nil {
		return fmt.Errorf("games.%s.final_cases cannot be played: %w", g.Name(), err)
	}
	return nil
}

// casesOf returns all of a round's cases, the secret ones too.
func (s *Service) casesOf(round int) (all []game.CaseFile, _ error) {
	opening, err := s.store.InRound(round).Opening()
	if err != nil {
		return nil, err
	}
	terms, err := stored.Decode(opening.Terms)
	if err != nil {
		return nil, err
	}
	for _, g := range terms.Games {
		secret, err := g.Sealed.Open(s.File)
		if err != nil {
			return nil, err
		}
		all = slices.Concat(all, g.Cases, secret)
	}
	return all, nil
}

// dropSpentCases takes from the next round the secret cases that it would inherit, since the current round's final publishes them.
// It reports whether there were any.
func (s *Service) dropSpentCases(next *contest.Contest) (dropped bool, _ error) {
	current, err := s.store.Opening()
	for _, g := range next.Games {
		if g.Sealed != nil && bytes.Contains(current.Terms, []byte(g.Sealed.SHA256)) {
			g.Sealed, dropped = nil, true
		}
	}
	return dropped, err
}

// secretChanges names the differences between the secret cases of some terms and of a contest file.
func (s *Service) secretChanges(opened *stored.Contest, c *contest.Contest) (changes []string, _ error) {
	for _, was := range opened.Games {
		sealed, err := was.Sealed.Open(s.File)
		if err != nil {
			return nil, err
		} else if g, absent := c.Game(was.Game); absent == nil && !slices.EqualFunc(sealed, g.FinalCases, game.CaseFile.Is) {
			changes = append(changes, g.Name()+": final_cases are not those of the opening")
		}
	}
	return changes, nil
}
