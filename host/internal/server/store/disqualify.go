package store

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/text"
)

// MaxReason is the longest reason for a disqualification, in bytes.
const MaxReason = 500

// Disqualification bars an entrant from a game.
type Disqualification struct {
	Entrant, Game, Reason string
	// Removed says that it came after the close. It is then public, and ends with the round.
	Removed bool
}

// Disqualify takes an entrant's bot out of a game, or out of all if game is empty, and refuses further ones.
// After the close, and until the final is published, it removes the bot from that final. The bot then stays in the seed.
func (s *Store) Disqualify(name, game, reason string) error {
	if len(reason) > MaxReason {
		return denial.New(denial.Invalid, "a reason is at most %d bytes long", MaxReason)
	}
	reason = cmp.Or(text.Printable(strings.TrimSpace(reason)), "no reason was given")
	return s.inGames(name, game, func(tx *sql.Tx, p Phase, games string) error {
		if e, err := entrant(tx, name); err != nil || e.Team != "" {
			return cmp.Or(err, error(denial.New(denial.Invalid, "%s plays in the team %s; disqualify the team, or revoke the person", name, e.Team)))
		}
		if !p.Closed() {
			_, err := tx.Exec(`INSERT OR REPLACE INTO disqualifications (entrant, game, reason) SELECT ?, value, ? FROM json_each(?)`, name, reason, games)
			return err
		}
		return changeSome(tx, denial.New(denial.Closed, "entries closed at %s, and %s has no bot to remove from the final", p.ClosedAt.Format(time.RFC3339), name),
			`INSERT INTO removals (round, game, entrant, reason, removed_at) SELECT ?, game, entrant, ?, ? FROM submissions s
			WHERE entrant = ? AND game IN (SELECT value FROM json_each(?)) AND `+wasEntered+` ON CONFLICT DO UPDATE SET reason = excluded.reason`,
			p.Round, reason, millis(s.now()), name, games)
	})
}

// Reinstate undoes Disqualify. After the close it undoes only a removal: any other bot would change the seed.
func (s *Store) Reinstate(name, game string) error {
	return s.inGames(name, game, func(tx *sql.Tx, p Phase, games string) error {
		const theirs = `entrant = ? AND game IN (SELECT value FROM json_each(?))`
		if !p.Closed() {
			_, err := tx.Exec(`DELETE FROM disqualifications WHERE `+theirs+` OR ? = '' AND entrant = ?`, name, games, game, name) // in the games of other rounds too
			return err
		}
		if _, err := tx.Exec(`DELETE FROM removals WHERE `+theirs+` AND round = ?`, name, games, p.Round); err != nil {
			return err
		}
		stillOut, err := one(tx, nil, column[bool], `SELECT count(*) = json_array_length(?2) FROM disqualifications WHERE entrant = ?1 AND game IN (SELECT value FROM json_each(?2))`, name, games)
		if stillOut {
			return denial.New(denial.Closed, "entries closed at %s, and %s was out by then; reinstate them in the next round", p.ClosedAt.Format(time.RFC3339), name)
		}
		return err
	})
}

// inGames makes a change that a published final forbids. It gives change one game or all, as a JSON array.
// A final that is kept back must be played again if its removals change.
func (s *Store) inGames(name, game string, change func(tx *sql.Tx, p Phase, games string) error) error {
	return s.write(func(tx *sql.Tx) error {
		p, err := s.phase(tx)
		if err != nil {
			return err
		} else if p.Published() {
			return denial.New(denial.Closed, "entries closed at %s, and the final of round %d is published", p.ClosedAt.Format(time.RFC3339), p.Round)
		}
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
		array, _ := json.Marshal(games) // strings always have an encoding
		before, err := s.removals(tx)
		if err := cmp.Or(err, change(tx, p, string(array))); err != nil || !p.KeptBack() {
			return err
		}
		if after, err := s.removals(tx); err != nil || slices.Equal(before, after) {
			return err
		}
		return forgetFinal(tx, p.Round)
	})
}

// Disqualifications lists those of one entrant, or everyone's if name is empty, with the round's removals.
func (s *Store) Disqualifications(name string) ([]Disqualification, error) {
	return list(s.db, func(d *Disqualification) []any { return []any{&d.Entrant, &d.Game, &d.Reason, &d.Removed} },
		`SELECT entrant, game, reason, 0 FROM disqualifications WHERE ?1 IN ('', entrant) UNION ALL
		SELECT entrant, game, reason, 1 FROM removals WHERE ?1 IN ('', entrant) AND round = `+s.thisRound()+` ORDER BY 1, 2`, name)
}
