package store

import (
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/denial"
)

// NotEntered is an entrant's last upload to a game, if it was refused, or crashes and is held back for its author to decide.
type NotEntered struct {
	Entrant, Game string
	Times         int // in a row
	ReceivedAt    time.Time
	FileName      string
	Reason        string // a sentence whose subject is the file
	Explanation   string
	Held          string // the hash of the file, if it is held
}

// Status says what became of the upload.
func (n NotEntered) Status() string {
	if n.Held != "" {
		return "held back"
	}
	return "refused"
}

// SetNotEntered records an upload in place of the entrant's last one that was not entered. held is nil for a refusal.
func (s *Store) SetNotEntered(b NotEntered, held []byte) error {
	if held != nil {
		b.Held = blob.Hash(held)
	}
	return s.exec(`INSERT OR REPLACE INTO setbacks (entrant, game, times, received_at, file_name, reason, explanation, held_sha256, held)
			VALUES (?1, ?2, 1 + coalesce((SELECT times FROM setbacks WHERE entrant = ?1 AND game = ?2), 0), ?3, ?4, ?5, ?6, ?7, ?8)`,
		b.Entrant, b.Game, millis(b.ReceivedAt), b.FileName, b.Reason, b.Explanation, b.Held, held)
}

const clearNotEntered = `DELETE FROM setbacks WHERE entrant = ? AND game = ?`

// ClearNotEntered forgets that upload, and any file that is held.
func (s *Store) ClearNotEntered(name, game string) error {
	return s.exec(clearNotEntered, name, game)
}

// notEntered lists those of one entrant, or everyone's if name is empty.
func (s *Store) notEntered(name string) ([]NotEntered, error) {
	return list(s.db, func(b *NotEntered) []any {
		return []any{&b.Entrant, &b.Game, &b.Times, instant{&b.ReceivedAt}, &b.FileName, &b.Reason, &b.Explanation, &b.Held}
	}, `SELECT entrant, game, times, received_at, file_name, reason, explanation, held_sha256 FROM setbacks WHERE ?1 IN ('', entrant) ORDER BY entrant, game`, name)
}

// HeldFile returns the file of an upload that is held back.
func (s *Store) HeldFile(b NotEntered) ([]byte, error) {
	return one(s.db, denial.New(denial.NotFound, "that upload is no longer held back; upload it again"), column[[]byte],
		`SELECT held FROM setbacks WHERE entrant = ? AND game = ? AND held_sha256 = ? AND held IS NOT NULL`, b.Entrant, b.Game, b.Held)
}
