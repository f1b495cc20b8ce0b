package store

import (
	"cmp"
	"database/sql"
	"slices"
	"strings"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/text"
)

// MaxReason is the longest reason for a disqualification, in bytes.
const MaxReason = 500

// Disqualification bars an entrant from a game.
type Disqualification struct {
	Entrant, Game, Reason string
}

// Disqualify takes an entrant's bot out of a game, or out of all if game is
// empty, and refuses further ones. The close forbids it: the entries decide the final's seed.
func (s *Store) Disqualify(name, game, reason string) error {
	if len(reason) > MaxReason {
		return denial.New(denial.Invalid, "a reason is at most %d bytes long", MaxReason)
	}
	reason = cmp.Or(text.Printable(strings.TrimSpace(reason)), "no reason was given")
	return s.inGames(name, game, `INSERT OR REPLACE INTO disqualifications (entrant, game, reason) VALUES (?, ?, ?)`, reason)
}

// Reinstate undoes Disqualify.
func (s *Store) Reinstate(name, game string) error {
	return s.inGames(name, game, `DELETE FROM disqualifications WHERE entrant = ? AND game = ?`)
}

// inGames runs a statement, whose first parameters are an entrant and a game, for one game or all.
func (s *Store) inGames(name, game, statement string, more ...any) error {
	return s.whileOpen(func(tx *sql.Tx) error {
		if _, err := entrant(tx, name); err != nil {
			return err
		}
		listed, err := listedGames(tx)
		if err != nil {
			return err
		}
		var games []string
		for _, d := range listed {
			games = append(games, d.Game)
		}
		if slices.Contains(games, game) {
			games = []string{game}
		} else if game != "" {
			return denial.New(denial.NotFound, "the contest has no game %s; it has %s", quoted(game), strings.Join(games, ", "))
		}
		for _, game := range games {
			if _, err := tx.Exec(statement, append([]any{name, game}, more...)...); err != nil {
				return err
			}
		}
		return nil
	})
}

// Disqualifications lists those of one entrant, or everyone's if name is empty.
func (s *Store) Disqualifications(name string) ([]Disqualification, error) {
	return list(s.db, func(d *Disqualification) []any { return []any{&d.Entrant, &d.Game, &d.Reason} },
		`SELECT entrant, game, reason FROM disqualifications WHERE ?1 IN ('', entrant) ORDER BY entrant, game`, name)
}
