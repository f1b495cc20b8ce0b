package contest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
)

// Casebook is what a game's matches are played on, and how their scores count.
type Casebook struct {
	// Cases are in order of name. Each block plays the next.
	Cases []game.CaseFile `json:"cases,omitempty"`
	// Scoring is results.Relative, or empty for scores as the referee gives them.
	Scoring results.Scoring `json:"scoring,omitempty"`
	// Sealed stands for a served final's own cases.
	Sealed *Sealed `json:"final_cases,omitempty"`
}

// Sealed is the hash of a list of cases, which binds an organiser to them. The list has a salt, so that no guess at a case can be tested.
type Sealed struct {
	blob.Blob
	Count int `json:"count"`
}

type sealedList struct {
	Salt  string          `json:"salt"`
	Cases []game.CaseFile `json:"cases"`
}

// Seal lists some cases under a new salt.
func Seal(cases []game.CaseFile) *Sealed {
	list, _ := json.MarshalIndent(sealedList{rand.Text(), cases}, "", "  ") // strings always have an encoding
	return &Sealed{blob.Of(append(list, '\n')), len(cases)}
}

// Open fetches the list, and returns its cases without their text. A nil seal has none.
func (s *Sealed) Open(fetch blob.Fetch) ([]game.CaseFile, error) {
	if s == nil {
		return nil, nil
	}
	var list sealedList
	file, err := blob.Stored(s.SHA256, fetch).Read()
	if err != nil {
		return nil, fmt.Errorf("the list of the final's cases %w", err)
	}
	err = json.Unmarshal(file, &list)
	return list.Cases, err
}

// Files returns the cases' texts, and the sealed list.
func (b Casebook) Files() (files []blob.Blob) {
	for _, c := range b.Cases {
		files = append(files, c.Blob)
	}
	if b.Sealed != nil {
		files = append(files, b.Sealed.Blob)
	}
	return files
}

// Fetching returns the casebook with files that can be read: the game's own, or else from fetch.
func (b Casebook) Fetching(g game.Game, fetch blob.Fetch) Casebook {
	own := map[string]blob.Blob{}
	for _, c := range g.Info().OwnCases {
		own[c.SHA256] = c.Blob
	}
	b.Cases = slices.Clone(b.Cases)
	for i, c := range b.Cases {
		if b.Cases[i].Blob = own[c.SHA256]; b.Cases[i].SHA256 == "" {
			b.Cases[i].Blob = blob.Stored(c.SHA256, fetch)
		}
	}
	if b.Sealed != nil {
		b.Sealed = &Sealed{blob.Stored(b.Sealed.SHA256, fetch), b.Sealed.Count}
	}
	return b
}

// CheckCases returns a *game.RuleError unless the game can be played on its cases, and scored as it says.
func (g *Division) CheckCases() error {
	sorted, err := game.SortCases(g.Cases)
	least, _ := g.Rules.ScoreRange()
	_, isBuiltIn := g.Game.(*game.BuiltIn)
	refuse := func(key, format string, args ...any) error {
		return &game.RuleError{Key: key, Problem: fmt.Sprintf(format, args...)}
	}
	switch isRelative := g.Scoring == results.Relative; {
	case err != nil || !slices.EqualFunc(sorted, g.Cases, game.CaseFile.Is):
		return refuse("cases", "must have different names, in order, that any system allows for files")
	case len(g.Cases) > 0 && isBuiltIn:
		return refuse("cases", "are for a game of your own; %s reads none", g.Name())
	case len(g.Cases) == 0 && len(g.FinalCases) > 0:
		return refuse("final_cases", "needs cases too, which entrants can practise on, and the live standings play")
	case g.Scoring != "" && !isRelative:
		return game.CheckChoice("scoring", string(g.Scoring), string(results.Absolute), string(results.Relative))
	case isRelative && (!g.IsSolo() || len(g.Cases) < 2 || len(g.FinalCases) == 1):
		return refuse("scoring", `can be "relative" only in a game of one seat, with two cases or more`)
	case isRelative && least < 0:
		return refuse("scoring", `cannot be "relative" where a score may be below 0; the manifest's scores begin at %v`, least)
	}
	return nil
}

// DiceOn returns the number of some dice that are a match's own, and that come with the case of so many turns through the cases.
func (g *Division) DiceOn(match, turn int) int {
	count := max(1, len(g.Cases))
	return match*count + turn%count
}

// CaseOf returns the index of the case that a single match with a seed is played on. The seeds 1, 2, 3 and so on go through them in order.
func (g *Division) CaseOf(seed string) int {
	number, err := strconv.Atoi(seed)
	if err != nil || number < 1 {
		number = 1 + dice.Source{Seed: seed, Game: g.Name(), Scope: dice.Match}.Stream("lineup", 1).IntN(math.MaxInt32-1)
	}
	return (number - 1) % max(1, len(g.Cases))
}

// Single returns the game of one match of some bots, on the case that its seed leads to.
func (g *Division) Single(seed string, seated ...Bot) *Division {
	single := g.With(seated...)
	if len(g.Cases) > 0 {
		single.Casebook = Casebook{Cases: g.Cases[g.CaseOf(seed):][:1]}
	}
	return single
}
