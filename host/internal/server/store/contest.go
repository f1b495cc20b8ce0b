package store

import (
	"database/sql"
	"errors"
	"fmt"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/server/denial"
)

// ErrNotOpened says that no server has run on the folder yet.
var ErrNotOpened = errors.New("no contest has been opened in this data folder; 'ludus serve' opens one")

// Opening is what a contest begins with. Only the name may change.
type Opening struct {
	Name   string
	Secret string
	Terms  []byte
}

// Phase says how far a contest has come.
type Phase struct {
	Deadline time.Time // zero if there is none
	// ClosedAt is zero while entries are open. A deadline closes them even if nothing is running.
	ClosedAt time.Time
	// Frozen says that the entries are final: uploads from before the close have been judged.
	Frozen bool
}

// Closed reports whether entries have closed.
func (p Phase) Closed() bool { return !p.ClosedAt.IsZero() }

// CheckOpen returns a denial once entries have closed.
func (p Phase) CheckOpen() error {
	if !p.Closed() {
		return nil
	}
	return denial.New(denial.Closed, "entries closed at %s", p.ClosedAt.Format(time.RFC3339))
}

// Begin opens the contest, and keeps the contest file's bots and other files: runtimes and games.
func (s *Store) Begin(o Opening, bots []contest.Bot, others []blob.Blob, deadline time.Time) error {
	return s.write(func(tx *sql.Tx) error {
		if err := s.checkDeadline(deadline); err != nil {
			return err
		}
		for _, bot := range bots {
			name, err := one(tx, nil, column[string], `SELECT name FROM entrants WHERE likeness = ?`, likeness(bot.Name))
			if err != nil {
				return err
			}
			if name != "" {
				return fmt.Errorf("the bot %s has a name too like the entrant %q; rename the bot", bot.Label(), name)
			}
			if _, err := addFile(tx, bot.Blob); err != nil {
				return err
			}
		}
		for _, other := range others {
			if _, err := addFile(tx, other); err != nil {
				return err
			}
		}
		_, err := tx.Exec(`INSERT INTO contest (id, name, secret, terms, opened_at, deadline) VALUES (1, ?, ?, ?, ?, ?)`,
			o.Name, o.Secret, o.Terms, millis(s.now()), millis(deadline))
		return err
	})
}

// Opening returns what the contest began with, or ErrNotOpened.
func (s *Store) Opening() (Opening, error) { return opening(s.db) }

func opening(q querier) (Opening, error) {
	return one(q, ErrNotOpened, func(o *Opening) []any { return []any{&o.Name, &o.Secret, &o.Terms} }, `SELECT name, secret, terms FROM contest`)
}

// Rename changes the contest's name, unless the final's results may already carry it.
func (s *Store) Rename(name string) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE contest SET name = ?1 WHERE name != ?1 AND NOT frozen`, name)
		return err
	})
}

// Phase returns how far the contest has come, or ErrNotOpened.
func (s *Store) Phase() (Phase, error) { return s.phase(s.db) }

func (s *Store) phase(q querier) (Phase, error) {
	p, err := one(q, ErrNotOpened, func(p *Phase) []any { return []any{instant{&p.Deadline}, instant{&p.ClosedAt}, &p.Frozen} },
		`SELECT deadline, closed_at, frozen FROM contest`)
	if !p.Closed() && !p.Deadline.After(s.now()) {
		p.ClosedAt = p.Deadline
	}
	return p, err
}

// whileOpen makes a change that the close forbids.
func (s *Store) whileOpen(change func(tx *sql.Tx) error) error {
	return s.write(func(tx *sql.Tx) error {
		p, err := s.phase(tx)
		if err != nil {
			return err
		}
		if err := p.CheckOpen(); err != nil {
			return err
		}
		return change(tx)
	})
}

// SetDeadline moves the deadline of an open contest. The zero time removes it.
func (s *Store) SetDeadline(deadline time.Time) error {
	if p, err := s.Phase(); err != nil || millis(p.Deadline) == millis(deadline) {
		return err
	}
	return s.whileOpen(func(tx *sql.Tx) error {
		if err := s.checkDeadline(deadline); err != nil {
			return err
		}
		_, err := tx.Exec(`UPDATE contest SET deadline = ?`, millis(deadline))
		return err
	})
}

// checkDeadline keeps a mistyped date from closing a contest for good.
func (s *Store) checkDeadline(deadline time.Time) error {
	if !deadline.IsZero() && !deadline.After(s.now()) {
		return fmt.Errorf("the deadline %s has passed; to close entries now, use 'ludus close'", deadline.Format(time.RFC3339))
	}
	return nil
}

// CloseEntries closes entries now, for good.
func (s *Store) CloseEntries() error {
	return s.whileOpen(func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE contest SET closed_at = ?`, millis(s.now()))
		return err
	})
}

// Freeze makes the entries of a closed contest final.
func (s *Store) Freeze() error {
	return s.write(func(tx *sql.Tx) error {
		p, err := s.phase(tx)
		if err != nil {
			return err
		}
		if !p.Closed() {
			return errors.New("entries are still open")
		}
		_, err = tx.Exec(`UPDATE contest SET closed_at = ?, frozen = 1`, millis(p.ClosedAt))
		return err
	})
}

// listedGames returns the games of the contest's terms: none before it opens.
func listedGames(q querier) ([]stored.Game, error) {
	o, err := opening(q)
	if errors.Is(err, ErrNotOpened) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	terms, err := stored.Decode(o.Terms)
	if err != nil {
		return nil, err
	}
	return terms.Games, nil
}
