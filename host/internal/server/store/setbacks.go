package store

import (
	"database/sql"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/denial"
)

// Setback is an upload that was not entered: it was refused, or it crashes and is held back for its author to decide.
type Setback struct {
	Entrant, Game string
	Times         int // in a row
	ReceivedAt    time.Time
	FileName      string
	Reason        string // a sentence whose subject is the file
	Explanation   string
	Held          string // the hash of the file, if it is held
}

// AddSetback makes an upload its entrant's last setback in a game. held is nil for a refusal.
func (s *Store) AddSetback(b Setback, held []byte) error {
	if held != nil {
		b.Held = blob.Hash(held)
	}
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT OR REPLACE INTO setbacks (entrant, game, times, received_at, file_name, reason, explanation, held_sha256, held)
			VALUES (?1, ?2, 1 + coalesce((SELECT times FROM setbacks WHERE entrant = ?1 AND game = ?2), 0), ?3, ?4, ?5, ?6, ?7, ?8)`,
			b.Entrant, b.Game, millis(b.ReceivedAt), b.FileName, b.Reason, b.Explanation, b.Held, held)
		return err
	})
}

// ClearSetback forgets an entrant's setback in a game, and any file that it holds.
func (s *Store) ClearSetback(name, game string) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM setbacks WHERE entrant = ? AND game = ?`, name, game)
		return err
	})
}

// Setbacks lists those of one entrant, or everyone's if name is empty.
func (s *Store) Setbacks(name string) ([]Setback, error) {
	return list(s.db, func(b *Setback) []any {
		return []any{&b.Entrant, &b.Game, &b.Times, instant{&b.ReceivedAt}, &b.FileName, &b.Reason, &b.Explanation, &b.Held}
	}, `SELECT entrant, game, times, received_at, file_name, reason, explanation, held_sha256 FROM setbacks WHERE ?1 IN ('', entrant) ORDER BY entrant, game`, name)
}

// HeldFile returns the file that a setback holds.
func (s *Store) HeldFile(b Setback) ([]byte, error) {
	return one(s.db, denial.New(denial.NotFound, "that upload is no longer held back; upload it again"), column[[]byte],
		`SELECT held FROM setbacks WHERE entrant = ? AND game = ? AND held_sha256 = ? AND held IS NOT NULL`, b.Entrant, b.Game, b.Held)
}
