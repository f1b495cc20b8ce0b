package store

import (
	"database/sql"
	"maps"
	"slices"
)

// Figure is how a version of a bot stood when it was last in the live standings.
type Figure struct {
	Round     int
	Rank      *int // nil if it was not ranked
	Bots      int  // that were in the standings
	Matches   int
	Mean      float64
	Low, High *float64 // the 95% interval, if it had one
	Faults    int64
}

func (s *Store) saveFigures(tx *sql.Tx, figures map[int64]Figure) error {
	return execEach(tx, `INSERT OR REPLACE INTO live_figures SELECT id, `+s.thisRound()+`, ?2, ?3, ?4, ?5, ?6, ?7, ?8 FROM submissions WHERE id = ?1`, slices.Sorted(maps.Keys(figures)), func(id int64) []any {
		f := figures[id]
		return []any{id, f.Rank, f.Bots, f.Matches, f.Mean, f.Low, f.High, f.Faults}
	})
}

// Figures returns, by submission, how an entrant's versions in a game have stood. One that was replaced before it played has none.
func (s *Store) Figures(entrant, game string) (map[int64]Figure, error) {
	type row struct {
		id int64
		Figure
	}
	rows, err := list(s.db, func(r *row) []any {
		return []any{&r.id, &r.Round, &r.Rank, &r.Bots, &r.Matches, &r.Mean, &r.Low, &r.High, &r.Faults}
	}, `SELECT submission, f.round, rank, bots, matches, mean, low, high, faults FROM live_figures f JOIN submissions s ON s.id = submission WHERE game = ? AND entrant = ?`, game, entrant)
	figures := map[int64]Figure{}
	for _, r := range rows {
		figures[r.id] = r.Figure
	}
	return figures, err
}
