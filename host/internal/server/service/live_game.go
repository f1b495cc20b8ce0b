package service

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/live"
	"ludus/host/internal/server/store"
	"ludus/host/internal/wasm/param"
)

const (
	// publishAfter is how long news waits for more while matches are still being played.
	publishAfter = time.Second
	// publishingShare keeps a large game from spending more than about a tenth of its time on its standings.
	publishingShare = 10
)

// liveGame connects a live.Ladder to the database and the pages.
type liveGame struct {
	*contest.Division // as the terms have it
	round             *Round
	series            store.Series
	state             *live.Ladder

	// inherited is an earlier release's standings. They stay until the entries change.
	inherited   *store.Ranking
	submissions map[string]store.Submission // by entrant
	published   []byte                      // all that the last standings say

	due        time.Time     // when news must be published; zero if there is none
	publishing time.Duration // what that took the last time

	failing  int // turns that have failed, and wait
	failures int // in a row
}

// openGame takes up what earlier runs have saved. A new seed owes nothing to the final's secret.
func (r *Round) openGame(terms *contest.Division) (g *liveGame, err error) {
	g = &liveGame{Division: terms, round: r}
	if g.series, err = r.store.Series(blob.Hash(r.Opening.Terms), g.Name(), commitment.NewSecret()); err != nil {
		return nil, err
	}
	remembered, err := r.store.LiveResults(g.series)
	if err != nil {
		return nil, err
	}
	var saved live.Saved
	for id, data := range remembered {
		if result, err := live.DecodeResult(id, data); err == nil { // a damaged one is played again
			saved.Results = append(saved.Results, result)
		}
	}
	if saved.Paces, err = r.paces(g.Name()); err != nil {
		return nil, err
	}
	if last := r.Status().Game(g.Name()).Ranking; last != nil && last.Live == nil {
		g.inherited, saved.Standings = last, last.Result.Standings
	} else if last != nil && last.Seed == g.series.Seed {
		draw, err := r.drawOf(last)
		if err != nil && !denial.Is(err, denial.NotFound) {
			return nil, err
		}
		saved.Standings, saved.Draw = last.Result.Standings, draw
		if g.published, err = json.Marshal(live.Standings{Result: last.Result, Notes: live.Notes(*last.Live), Draw: draw}); err != nil {
			return nil, err
		}
	}
	g.state = live.NewLadder(live.Config{Terms: terms, Seed: g.series.Seed, LiveTime: r.service.settings.LiveTime, Remote: r.service.settings.Workers})
	g.state.Restore(saved)
	return g, nil
}

// paces returns the time that bots have taken in a game's live matches, by their identities.
func (r *Round) paces(game string) (paces map[string]live.Pace, _ error) {
	encoded, err := r.store.Paces(game)
	if err == nil {
		err = json.Unmarshal(encoded, &paces)
	}
	return paces, err
}

// withEntries returns a game of the terms with the entrants' bots added, and their submissions by name.
func (r *Round) withEntries(terms *contest.Division, entries []store.Submission) (*contest.Division, map[string]store.Submission) {
	g, submissions := terms.With(terms.Bots...), map[string]store.Submission{}
	for _, entry := range entries {
		if entry.Game == g.Name() {
			g.Bots, submissions[entry.Entrant] = append(g.Bots, r.bot(entry.Entrant, entry.SHA256, param.Set{})), entry
		}
	}
	return g, submissions
}

func (g *liveGame) enter(entries []store.Submission) {
	entered, submissions := g.round.withEntries(g.Division, entries)
	if g.inherited != nil && isOf(g.inherited.Result, entered.Bots) {
		return
	}
	if g.submissions == nil || !maps.Equal(submissions, g.submissions) {
		g.inherited, g.submissions = nil, submissions
		g.state.Enter(entered.Bots)
		g.touch()
	}
}

// isOf reports whether standings are of just these bots.
func isOf(result results.Division, bots []contest.Bot) bool {
	ranked := map[string]string{}
	for _, standing := range result.Standings {
		ranked[standing.Bot] = standing.SHA256
	}
	for _, refused := range result.Refused {
		ranked[refused.Bot] = refused.SHA256
	}
	return len(ranked) == len(bots) && !slices.ContainsFunc(bots, func(bot contest.Bot) bool { return ranked[bot.Name] != bot.SHA256 })
}

// touch says that the standings may have changed.
func (g *liveGame) touch() {
	if g.due.IsZero() {
		g.due = time.Now().Add(max(publishAfter, publishingShare*g.publishing))
	}
}

func (g *liveGame) retryAfter() time.Duration {
	return min(time.Second<<min(g.failures, 10), longestRetry)
}

// refresh publishes new standings when nothing is left to play or their time has come, and shows the progress.
func (g *liveGame) refresh() error {
	played, wanted := g.state.Progress()
	if isLate := time.Now().After(g.due); !g.due.IsZero() && (isLate || played == wanted) {
		started := time.Now()
		standings, err := g.state.Standings()
		if err != nil {
			return err
		}
		// The standings may have found ranks to be unsure.
		if played, wanted = g.state.Progress(); isLate || played == wanted {
			if err := g.publish(standings); err != nil {
				return err
			}
			g.due, g.publishing = time.Time{}, time.Since(started)
		}
	}
	activity := api.Idle
	if g.failing > 0 {
		activity = api.Delayed
	} else if played < wanted {
		activity = api.Running
	}
	g.round.update(g.Name(), func(s *GameStatus) { s.Activity, s.Played, s.Matches = activity, played, wanted })
	return nil
}

func (g *liveGame) saveMatches() error { return g.save(store.LiveUpdate{}) }

func (g *liveGame) save(u store.LiveUpdate) error {
	changes := g.state.TakeChanges()
	if len(changes.Added)+len(changes.Dropped)+len(changes.Paces)+len(u.Figures) == 0 && u.Ranking == nil {
		return nil
	}
	u.Series, u.Added, u.Dropped = g.series, map[int64][]byte{}, changes.Dropped
	for _, result := range changes.Added {
		u.Added[result.ID] = result.Encode()
	}
	u.Paces, _ = json.Marshal(changes.Paces) // numbers and words always have an encoding
	return g.round.store.SaveLive(u)
}

func (g *liveGame) publish(standings *live.Standings) error {
	r := g.round
	if standings == nil {
		r.update(g.Name(), func(s *GameStatus) { s.Ranking, s.Standings = nil, nil })
		g.published = nil
		return g.saveMatches()
	}
	said, err := json.Marshal(standings)
	if err != nil {
		return err
	}
	last, update := r.Status().Game(g.Name()).Ranking, store.LiveUpdate{Figures: g.figures(standings.Result)}
	if !bytes.Equal(said, g.published) {
		update.Ranking = &store.Ranking{Seed: g.series.Seed, Result: standings.Result, Live: (*store.Notes)(&standings.Notes)}
		update.Draw, _ = json.Marshal(standings.Draw) // it is part of what was just encoded
	}
	if err := g.save(update); err != nil {
		return err
	}
	g.published = said
	r.update(g.Name(), func(s *GameStatus) { s.Ranking, s.Standings = cmp.Or(update.Ranking, last), standings })
	if update.Ranking != nil {
		g.logNews(last, update.Ranking)
	}
	return nil
}

// figures returns the rows that are of entrants' present versions, by submission.
func (g *liveGame) figures(result results.Division) map[int64]store.Figure {
	figures := map[int64]store.Figure{}
	for _, row := range result.Standings {
		if submission := g.submissions[row.Bot]; submission.SHA256 == row.SHA256 {
			f := store.Figure{Rank: row.Rank, Bots: len(result.Standings), Matches: row.Matches, Mean: row.Mean, Faults: row.Faults.Total()}
			if row.CI95 != nil {
				f.Low, f.High = &row.CI95[0], &row.CI95[1]
			}
			figures[submission.ID] = f
		}
	}
	return figures
}

// logNews leaves out what the last standings had too, since new ones may come every second.
func (g *liveGame) logNews(last, next *store.Ranking) {
	log := g.round.log.With("game", g.Name())
	if last == nil || last.Live == nil {
		last = &store.Ranking{Live: new(store.Notes)}
	}
	for _, bot := range next.Live.Slow {
		if !slices.Contains(last.Live.Slow, bot) {
			log.Warn("a bot is slow, and is measured apart from the others; the organiser's page says what it adds to the final", "bot", bot)
		}
	}
	if last.Result.Failed == 0 {
		g.round.logFailures(next)
	}
	if played, wanted := g.state.Progress(); played == wanted {
		log.Info("ranked", "ranking", next.ID, "bots", len(next.Result.Standings), "matches", next.Live.Played)
	}
}
