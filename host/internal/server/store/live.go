package store

import (
	"database/sql"
	"maps"
	"slices"

	"ludus/host/internal/server/denial"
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

// LiveResults returns the encoded matches that a series remembers, by their numbers.
func (s *Store) LiveResults(series Series) (map[int64][]byte, error) {
	return byKey[int64, []byte](s.db, `SELECT id, result FROM live_matches WHERE series = ?`, series.ID)
}

// Paces returns, as a JSON object by the bots' identities, the time that they have taken in a game's live matches.
func (s *Store) Paces(game string) ([]byte, error) {
	return one(s.db, nil, column[[]byte],
		`SELECT json_group_object(bot, json(pace)) FROM live_paces JOIN live_series ON id = series WHERE round = `+s.thisRound()+` AND game = ?`, game)
}

// LiveUpdate is what a game's live standings have to keep.
type LiveUpdate struct {
	Series Series
	// Added is applied before Dropped. It and Paces have the forms that LiveResults and Paces return.
	Added   map[int64][]byte
	Dropped []int64
	Paces   []byte
	// Ranking is nil if the last one still holds. Otherwise it gets its number and time, and Draw is its own.
	Ranking *Ranking
	Draw    []byte
	// Figures are by submission.
	Figures map[int64]Figure
}

// SaveLive makes all of an update, or none.
func (s *Store) SaveLive(u LiveUpdate) error {
	return s.write(func(tx *sql.Tx) error {
		if err := saveChanges(tx, u); err != nil {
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

func saveChanges(tx *sql.Tx, u LiveUpdate) error {
	if err := execEach(tx, `INSERT OR REPLACE INTO live_matches VALUES (?, ?, ?)`, slices.Sorted(maps.Keys(u.Added)),
		func(id int64) []any { return []any{u.Series.ID, id, u.Added[id]} }); err != nil {
		return err
	}
	if err := execEach(tx, `DELETE FROM live_matches WHERE series = ? AND id = ?`, u.Dropped, func(id int64) []any { return []any{u.Series.ID, id} }); err != nil {
		return err
	}
	_, err := tx.Exec(`INSERT OR REPLACE INTO live_paces SELECT ?, key, value FROM json_each(nullif(?, ''))`, u.Series.ID, string(u.Paces))
	return err
}

func addDraw(tx *sql.Tx, r *Ranking, encoded []byte) error {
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

// Drawn returns what is left of a live ranking of any round for as long as its matches
// can be watched: its draw, and its number, round, game, seed, time and count of matches.
func (s *Store) Drawn(game string, ranking int64) (_ *Ranking, draw []byte, _ error) {
	r, err := one(s.db, denial.New(denial.NotFound, "%s has no such ranking; a live match can be watched until the entries have changed %d times", game, DrawsKept),
		func(r *Ranking) []any {
			return []any{&r.Round, &r.Seed, &r.Result.Matches, instant{&r.FinishedAt}, &draw}
		},
		`SELECT round, seed, matches, drawn_at, draw FROM live_draws WHERE game = ?1 AND ?2 BETWEEN first_ranking AND last_ranking ORDER BY first_ranking DESC`, game, ranking)
	r.ID, r.Result.Game, r.Live = ranking, game, new(Notes)
	return &r, draw, err
}
