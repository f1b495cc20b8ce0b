package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/server/denial"
)

// RankingsKept is how many of a game's rankings stay. Links to their matches last longer: see DrawsKept.
const RankingsKept = 50

// Ranking is a game's standings at one time.
type Ranking struct {
	ID         int64
	Round      int
	Final      bool
	Seed       string // a secret for ever, unless Final
	FinishedAt time.Time
	Result     results.Division
	// Live is nil for a final, and for the live standings of an earlier release, which follow a final's schedule.
	Live *Notes
}

// Notes say how far live standings can be relied on, as live.Notes explains.
type Notes struct {
	Played    int      `json:"played"`
	Measuring []string `json:"measuring"`
	Slow      []string `json:"slow"`
}

// Row returns nil if the standings, which may be nil, lack the bot.
func (r *Ranking) Row(bot string) *results.Standing {
	if r != nil {
		if i := slices.IndexFunc(r.Result.Standings, func(s results.Standing) bool { return s.Bot == bot }); i >= 0 {
			return &r.Result.Standings[i]
		}
	}
	return nil
}

func (s *Store) addRanking(tx *sql.Tx, r *Ranking) error {
	result, err := json.Marshal(r.Result)
	if err != nil {
		return err
	}
	notes, err := json.Marshal(r.Live)
	if err != nil {
		return err
	}
	r.FinishedAt = s.now().UTC().Truncate(time.Millisecond)
	if err := tx.QueryRow(`INSERT INTO rankings (round, game, final, seed, finished_at, result, live) VALUES (`+s.thisRound()+`, ?, ?, ?, ?, ?, ?) RETURNING id, round`,
		r.Result.Game, r.Final, r.Seed, millis(r.FinishedAt), result, string(notes)).Scan(&r.ID, &r.Round); err != nil {
		return err
	}
	_, err = tx.Exec(`DELETE FROM rankings WHERE NOT final AND id IN (SELECT id FROM rankings WHERE round = ? AND game = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`,
		r.Round, r.Result.Game, RankingsKept)
	return err
}

// Ranking returns a game's ranking by its number, or the latest for 0.
func (s *Store) Ranking(game string, id int64) (*Ranking, error) {
	var result, notes []byte
	r, err := one(s.db, denial.New(denial.NotFound, "%s has no such ranking; only the last %d are kept", game, RankingsKept),
		func(r *Ranking) []any {
			return []any{&r.ID, &r.Round, &r.Final, &r.Seed, instant{&r.FinishedAt}, &result, &notes}
		},
		`SELECT id, round, final, seed, finished_at, result, live FROM rankings WHERE round = `+s.thisRound()+` AND game = ?1 AND ?2 IN (0, id)
		AND (NOT final OR `+s.showsFinal()+`) ORDER BY id DESC`, game, id)
	if err != nil {
		return nil, err
	}
	return &r, errors.Join(json.Unmarshal(result, &r.Result), json.Unmarshal(notes, &r.Live))
}

// Rankings returns each game's latest ranking in the round. Once its final is published, only that counts.
func (s *Store) Rankings() (map[string]*Ranking, error) {
	ids, err := byKey[string, int64](s.db, `SELECT game, max(id) FROM rankings WHERE final = `+s.showsFinal()+` AND round = `+s.thisRound()+` GROUP BY game`)
	rankings := map[string]*Ranking{}
	for game, id := range ids {
		if rankings[game], err = s.Ranking(game, id); err != nil {
			break
		}
	}
	return rankings, err
}
