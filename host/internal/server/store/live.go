package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/live"
)

// DrawsKept is for how many changes of a game's entries a link to a live match goes on working.
const DrawsKept = 200

// Series is a game's live matches in one round.
type Series struct {
	ID   int64
	Seed string // a secret for ever
}

// Series returns a game's series under the terms with a hash, and begins it with a seed if there is none.
// It forgets the matches of earlier rounds and other terms, which can never count again.
func (s *Store) Series(terms, game, seed string) (series Series, err error) {
	err = s.write(func(tx *sql.Tx) error {
		if _, err := tx.Exec(`DELETE FROM live_series WHERE round < `+s.thisRound()+` OR round = `+s.thisRound()+` AND terms != ?`, terms); err != nil {
			return err
		}
		if _, err := tx.Exec(`INSERT INTO live_series (round, terms, game, seed) VALUES (`+s.thisRound()+`, ?, ?, ?) ON CONFLICT DO NOTHING`, terms, game, seed); err != nil {
			return err
		}
		return tx.QueryRow(`SELECT id, seed FROM live_series WHERE round = `+s.thisRound()+` AND game = ?`, game).Scan(&series.ID, &series.Seed)
	})
	return series, err
}

// LiveResults returns the matches that a series remembers. It leaves out one that is damaged, which is then played again.
func (s *Store) LiveResults(series Series) (all []*live.Result, _ error) {
	type row struct {
		id   int64
		data []byte
	}
	rows, err := list(s.db, func(r *row) []any { return []any{&r.id, &r.data} }, `SELECT id, result FROM live_matches WHERE series = ?`, series.ID)
	for _, r := range rows {
		if result, err := live.DecodeResult(r.id, r.data); err == nil {
			all = append(all, result)
		}
	}
	return all, err
}

// Paces returns the time that bots have taken in a game's live matches, by their identities.
func (s *Store) Paces(game string) (map[string]live.Pace, error) {
	rows, err := list(s.db, func(r *[2]string) []any { return []any{&r[0], &r[1]} },
		`SELECT bot, pace FROM live_paces JOIN live_series ON id = series WHERE round = `+s.thisRound()+` AND game = ?`, game)
	paces := map[string]live.Pace{}
	for _, r := range rows {
		var pace live.Pace
		err = errors.Join(err, json.Unmarshal([]byte(r[1]), &pace))
		paces[r[0]] = pace
	}
	return paces, err
}

// LiveUpdate is what a game's live standings have to keep.
type LiveUpdate struct {
	Series Series
	live.Changes
	// Ranking is nil if the last one still holds. Otherwise it gets its number and time, and Draw is its own.
	Ranking *Ranking
	Draw    live.Draw
	// Figures are by submission.
	Figures map[int64]Figure
}

// SaveLive makes all of an update, or none.
func (s *Store) SaveLive(u LiveUpdate) error {
	return s.write(func(tx *sql.Tx) error {
		if err := saveChanges(tx, u.Series, u.Changes); err != nil {
			return err
		}
		if err := s.saveFigures(tx, u.Figures); err != nil || u.Ranking == nil {
			return err
		}
		if err := s.addRanking(tx, u.Ranking); err != nil {
			return err
		}
		return addDraw(tx, u.Ranking, u.Draw)
	})
}

func saveChanges(tx *sql.Tx, series Series, changes live.Changes) error {
	if err := execEach(tx, `INSERT OR REPLACE INTO live_matches VALUES (?, ?, ?)`, changes.Added,
		func(r *live.Result) []any { return []any{series.ID, r.ID, r.Encode()} }); err != nil {
		return err
	}
	if err := execEach(tx, `DELETE FROM live_matches WHERE series = ? AND id = ?`, changes.Dropped, func(id int64) []any { return []any{series.ID, id} }); err != nil {
		return err
	}
	paces, err := json.Marshal(changes.Paces)
	if err == nil && len(changes.Paces) > 0 {
		_, err = tx.Exec(`INSERT OR REPLACE INTO live_paces SELECT ?, key, value FROM json_each(?)`, series.ID, string(paces))
	}
	return err
}

func addDraw(tx *sql.Tx, r *Ranking, draw live.Draw) error {
	encoded, err := json.Marshal(draw)
	if err != nil {
		return err
	}
	extended, err := list(tx, column[int64], `UPDATE live_draws SET last_ranking = ?, matches = max(matches, ?) WHERE seed = ? AND draw = ? AND
		first_ranking = (SELECT max(first_ranking) FROM live_draws WHERE round = ? AND game = ?) RETURNING first_ranking`,
		r.ID, r.Result.Matches, r.Seed, string(encoded), r.Round, r.Result.Game)
	if err != nil || len(extended) > 0 {
		return err
	}
	if _, err := tx.Exec(`INSERT INTO live_draws VALUES (?1, ?1, ?2, ?3, ?4, ?5, ?6, ?7)`,
		r.ID, r.Round, r.Result.Game, r.Seed, r.Result.Matches, millis(r.FinishedAt), string(encoded)); err != nil {
		return err
	}
	_, err = tx.Exec(`DELETE FROM live_draws WHERE first_ranking IN
		(SELECT first_ranking FROM live_draws WHERE round = ? AND game = ? ORDER BY first_ranking DESC LIMIT -1 OFFSET ?)`, r.Round, r.Result.Game, DrawsKept)
	return err
}

// Drawn is what is left of live standings for as long as their matches can be watched.
type Drawn struct {
	live.Draw
	// Ranking has no standings: only its number, round, game, seed, time and count of matches.
	Ranking *Ranking
}

// Drawn returns the draw of a live ranking of any round. Its bots can be read.
func (s *Store) Drawn(game string, ranking int64) (Drawn, error) {
	var encoded []byte
	var at time.Time
	r, err := one(s.db, denial.New(denial.NotFound, "%s has no such ranking; a live match can be watched until the entries have changed %d times", game, DrawsKept),
		func(r *Ranking) []any { return []any{&r.Round, &r.Seed, &r.Result.Matches, instant{&at}, &encoded} },
		`SELECT round, seed, matches, drawn_at, draw FROM live_draws WHERE game = ?1 AND ?2 BETWEEN first_ranking AND last_ranking ORDER BY first_ranking DESC`, game, ranking)
	if err != nil {
		return Drawn{}, err
	}
	draw, err := results.DecodeFormat[live.Draw](encoded, live.DrawFormat)
	if err != nil {
		return Drawn{}, fmt.Errorf("the draw of ranking %d: %w", ranking, err)
	}
	for i, bot := range draw.Bots {
		draw.Bots[i].Blob = s.Bot(bot.Name, bot.SHA256).Blob
	}
	r.ID, r.FinishedAt, r.Result.Game, r.Live = ranking, at, game, new(live.Notes)
	return Drawn{*draw, &r}, nil
}
