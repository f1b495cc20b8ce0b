package store

import (
	"database/sql"
	"fmt"
	"slices"

	"ludus/host/internal/contest/results"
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
