package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/gate"
	"ludus/host/internal/text"
)

const (
	// MostOpponents bounds the bots that one try makes the server load.
	MostOpponents = 32
	// longestTry bounds a try, with its waits in the queue.
	longestTry = time.Minute
)

// TryLimits is how much entrants may try.
type TryLimits struct {
	PerHour int // for each entrant
	AtOnce  int
}

// Try says what to try.
type Try struct {
	Entrant   string
	Game      *contest.Division
	File      []byte   // the draft, as a package
	Opponents []string // their keys
	Seed      string
}

// Try plays a draft in the sandbox, under the limits that rank it, and stores nothing. It calls show with each thing that its
// author should see, as soon as there is one. It stops the entrant's earlier try, if that is still under way.
func (r *Round) Try(ctx context.Context, t Try, show func(arena.Update) error) error {
	s := r.service
	opponents, err := r.findOpponents(t.Game, t.Opponents)
	if err != nil {
		return err
	} else if count := len(opponents); count == 0 || count > MostOpponents {
		return denial.New(denial.Invalid, "choose from 1 to %d opponents, not %d", MostOpponents, count)
	}
	// No entrant can bear this name, so the arena keeps the draft beside its author's ranked bot.
	bots := append([]contest.Bot{contest.NewBot(t.Entrant+" (draft)", t.File)}, opponents...)
	return s.asTry(ctx, t.Entrant, func(ctx context.Context, pass *gate.Pass) error {
		err := s.Arena.Try(ctx, arena.JobOf(t.Game.With(bots...), t.Seed, t.File), func() error { return pass.Yield(ctx) }, func(update arena.Update) error {
			pass.Rest() // a reader may be slow
			if update.Problem != nil {
				if reason := play.MeantFor(s.Games, t.Game, t.File); reason != "" {
					update.Problem.Reason = "this " + reason + ": " + update.Problem.Words()
				}
			}
			return show(update)
		})
		if lethal, ok := s.setAsideLethal(err); ok {
			return denial.New(denial.Invalid, "%s %s, and the organiser has been told", lethal.Name, play.LethalReason)
		}
		return err
	})
}

// asTry does some work for an entrant under all the limits of a try, in place of their earlier one.
func (s *Service) asTry(ctx context.Context, entrant string, work func(context.Context, *gate.Pass) error) error {
	if err := s.tries.Use(entrant); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, longestTry, errTooLong)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if earlier, ok := s.lastTries.Swap(entrant, &stop); ok {
		(*earlier.(*context.CancelCauseFunc))(errReplaced)
	}
	defer s.lastTries.CompareAndDelete(entrant, &stop)
	pass, err := s.trying.Enter(ctx, entrant)
	if denial.Is(err, denial.OverLimit) {
		s.tries.Refund(entrant)
	} else if err == nil {
		defer pass.Leave()
		err = work(ctx, pass)
	}
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

var (
	errTooLong  = denial.New(denial.Unavailable, "no match was finished within %s; choose quicker opponents, or try again when the server is less busy", longestTry)
	errReplaced = denial.New(denial.OverLimit, "you have started another try, and may have only one at a time")
)

// WarmUp loads a starter and the house bots, so that an author's first try does not wait for the
// interpreter to be compiled. Everyone who asks shares the one loading.
func (s *Service) WarmUp(ctx context.Context, g *contest.Division, starter []byte) error {
	bot := contest.NewBot("starter ("+string(contest.LanguageOf(starter))+")", starter)
	err := s.Arena.Admit(ctx, arena.JobOf(g.With(append(contest.HouseBots(g), bot)...), "", starter))
	if errors.As(err, new(*play.RefusedError)) {
		return nil // the contest's limits are too tight for it, as a try will say
	}
	return err
}

// OpponentGroup is some bots that a draft can be tried against.
type OpponentGroup struct {
	Title string
	Bots  []Opponent
}

// Opponent is one of them.
type Opponent struct {
	contest.Bot
	Key    string // in the form
	Rank   int    // 0 if it has none
	Chosen bool   // unless the author chooses otherwise
}

// quickSeats bounds the opponents that are chosen at first, in a game that has a seat for each:
// its messages grow with the seats, and reading them is most of a script's work.
const quickSeats = 6

// Opponents returns the house bots, and the entries of the latest standings.
func (r *Round) Opponents(g *contest.Division) []OpponentGroup {
	house, entries := OpponentGroup{Title: "House bots"}, OpponentGroup{Title: "Ranked entries"}
	for i, bot := range contest.HouseBots(g) {
		isChosen := i < MostOpponents && g.SeatsFor(i+2) <= max(quickSeats, g.SeatsFor(2))
		house.Bots = append(house.Bots, Opponent{Bot: bot, Key: contest.HousePrefix + bot.Name, Chosen: isChosen})
	}
	if ranked := r.Status().Game(g.Name()).Ranking; ranked != nil {
		for _, row := range ranked.Result.Standings {
			bot := r.bot(row.Bot, row.SHA256, row.Params)
			if isListedAbove := bot.IsHouse(g) && bot.Params.IsZero(); row.Rank != nil && !isListedAbove {
				entries.Bots = append(entries.Bots, Opponent{Bot: bot, Key: row.Bot, Rank: *row.Rank})
			}
		}
	}
	return []OpponentGroup{house, entries}
}

// findOpponents sorts them, so that their order in the standings changes no try.
func (r *Round) findOpponents(g *contest.Division, keys []string) (bots []contest.Bot, _ error) {
	offered := map[string]contest.Bot{}
	for _, group := range r.Opponents(g) {
		for _, o := range group.Bots {
			offered[o.Key] = o.Bot
		}
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		bot, isOffered := offered[key]
		if !isOffered {
			return nil, denial.New(denial.Invalid, "%q is neither a house bot nor ranked now; choose other opponents", text.Printable(text.Shorten(key, 120)))
		}
		bots = append(bots, bot)
	}
	return bots, nil
}

// SaveDraft replaces the revision that d names, and returns the draft as it is then stored, also with ErrStaleDraft.
// Earlier texts go into its history.
func (s *Service) SaveDraft(d Draft, earlier ...string) (Draft, error) {
	if err := s.saves.Use(d.Entrant); err != nil {
		return d, err
	}
	return s.store.SaveDraft(d, earlier...)
}
