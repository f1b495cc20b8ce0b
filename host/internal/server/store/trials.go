package store

import (
	"database/sql"
	"fmt"
	"slices"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/text"
)

// Trial is what went wrong in a bot's matches. The zero value is a bot with no known fault.
type Trial struct {
	Matches          int
	Crashes, Illegal int64
	Crashing         bool // too often to be ranked
	InStandings      bool // the figures are from there, and not from the upload's check
}

// Warning is a sentence whose subject is the bot, or "" if it had no fault.
func (t Trial) Warning() string {
	matches := text.Plural(t.Matches, "trial match", "trial matches")
	if t.InStandings {
		matches = text.Plural(t.Matches, "match", "matches") + " in the standings"
	}
	switch {
	case t.Crashing:
		return fmt.Sprintf("crashed in %s of %s, which is too often to be ranked", text.Count(t.Crashes), matches)
	case t.Crashes > 0:
		return fmt.Sprintf("crashed in %s of %s", text.Count(t.Crashes), matches)
	case t.Illegal > 0:
		return fmt.Sprintf("made %s in %s", text.Plural(t.Illegal, "illegal move", "illegal moves"), matches)
	}
	return ""
}

// SetTrial records how a file did in its check.
func (s *Store) SetTrial(game, sha256 string, t Trial) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT OR REPLACE INTO trials (game, sha256, matches, crashes, illegal, crashing) VALUES (?, ?, ?, ?, ?, ?)`,
			game, sha256, t.Matches, t.Crashes, t.Illegal, t.Crashing)
		return err
	})
}

// TrialOf returns how a submission does: by its game's standings if they have it, and otherwise by its check. ranked may be nil.
func (s *Store) TrialOf(of Submission, ranked *Ranking) (Trial, error) {
	checked, err := one(s.db, nil, func(t *Trial) []any { return []any{&t.Matches, &t.Crashes, &t.Illegal, &t.Crashing} },
		`SELECT matches, crashes, illegal, crashing FROM trials WHERE game = ? AND sha256 = ?`, of.Game, of.SHA256)
	if err != nil || ranked == nil {
		return checked, err
	}
	rows := ranked.Result.Standings
	i := slices.IndexFunc(rows, func(row results.Standing) bool { return row.Bot == of.Entrant && row.SHA256 == of.SHA256 })
	if i < 0 || rows[i].Matches == 0 {
		return checked, nil
	}
	row := rows[i]
	played := Trial{row.Matches, row.Faults.Crashes(), row.Faults.Illegal, ranked.Result.Limits.Disqualifies(row.Faults, row.Matches), true}
	if row.Matches < checked.Matches && !played.Crashing {
		return checked, nil
	}
	return played, nil
}

// Setback is an upload that was not entered: it was refused, or it crashes and is held for its author to decide.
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
	return one(s.db, denial.New(denial.NotFound, "that upload is no longer held; upload it again"), column[[]byte],
		`SELECT held FROM setbacks WHERE entrant = ? AND game = ? AND held_sha256 = ? AND held IS NOT NULL`, b.Entrant, b.Game, b.Held)
}
