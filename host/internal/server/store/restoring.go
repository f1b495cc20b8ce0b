package store

import (
	"cmp"
	"crypto/rand"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"time"

	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/files"
	"ludus/host/internal/server/denial"
)

// A server that was down over its deadline should play its final, and a restored copy must not: it may lack
// uploads, and the original may have published the secret. Their databases can be the same to the byte. So the database
// names a stamp, an empty file beside it, and records something of that file's that no copy can keep: see identify.
// Each start and each close makes a new stamp, so that an older database put back into the folder names one that has gone.
const (
	stampPrefix = "stamp-"
	// noStamp matches no file.
	noStamp = "backup"
)

// IsCopy reports whether the folder has been copied or restored since a server last ran on it.
func (s *Store) IsCopy() (bool, error) { return s.isCopy(s.db) }

func (s *Store) isCopy(q querier) (bool, error) {
	var file, stamp string
	var openedAt time.Time
	if err := q.QueryRow(`SELECT stamp_file, stamp, (SELECT min(opened_at) FROM rounds) FROM season`).Scan(&file, &stamp, instant{&openedAt}); err != nil || openedAt.IsZero() {
		return false, err
	}
	if stamp == "" {
		// Earlier releases left no stamp, but made the lock before they opened the contest, and never changed it.
		_, changed, err := identify(filepath.Join(s.dir, lockFile))
		return err != nil || changed.After(openedAt), nil
	}
	found, _, err := identify(filepath.Join(s.dir, file))
	return err != nil || found != stamp, nil
}

// isBackup reports whether a database has not been opened since Backup, of any release, wrote it: that alone leaves no write-ahead log.
func isBackup(path string) bool {
	db, err := connect(path, "busy_timeout(20000)")
	if err != nil {
		return false // and opening it will fail
	}
	defer db.Close()
	backup, _ := one(db, nil, column[bool], `SELECT journal_mode != 'wal' AND user_version > 0 FROM pragma_journal_mode, pragma_user_version`)
	return backup
}

// Claim takes the folder for the original from now on. If it was a copy, it publishes
// no final, of this round or a later one, until the organiser closes or reopens a round.
func (s *Store) Claim() error { return s.claiming(func(*sql.Tx) error { return nil }) }

// claiming makes a change in the transaction that claims the folder.
func (s *Store) claiming(change func(tx *sql.Tx) error) error {
	var old, made string
	err := s.write(func(tx *sql.Tx) error {
		wasCopy, err := s.isCopy(tx)
		if err == nil && wasCopy {
			err = s.markRestored(tx)
		}
		if err == nil {
			err = change(tx)
		}
		if err != nil {
			return err
		}
		if old, err = one(tx, nil, column[string], `SELECT stamp_file FROM season`); err != nil {
			return err
		}
		made = stampPrefix + rand.Text()
		return s.stamp(tx, made)
	})
	if err != nil {
		old = made
	}
	if old != "" {
		os.Remove(filepath.Join(s.dir, filepath.Base(old))) // only now: a crash must leave the stamp that the database names
	}
	return err
}

func (s *Store) markRestored(tx *sql.Tx) error {
	p, err := s.InRound(0).phase(tx)
	if err == nil {
		_, err = tx.Exec(`UPDATE rounds SET restored = 1, held = ? WHERE id = ?`, p.Closed() && !p.Published() && !p.KeptBack(), p.Round)
	}
	return err
}

func (s *Store) stamp(tx *sql.Tx, name string) error {
	path := filepath.Join(s.dir, name)
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	files.SyncDir(s.dir)
	stamp, _, err := identify(path)
	if err == nil {
		_, err = tx.Exec(`UPDATE season SET stamp_file = ?, stamp = ?`, name, stamp)
	}
	return err
}

// CloseRound closes the entries of the current round, for good. For a round that is held, it is the organiser's word to play the final.
// Unless round is 0 it must be the current one, so that a late request closes no later round.
func (s *Store) CloseRound(round int) error {
	return s.claiming(func(tx *sql.Tx) error {
		p, err := s.phase(tx)
		switch {
		case err != nil:
			return err
		case round > p.Round:
			return denial.New(denial.Invalid, "round %d has not opened; the current round is %d", round, p.Round)
		case round != 0 && round < p.Round:
			return denial.New(denial.Closed, "round %d has closed already; the current round is %d", round, p.Round)
		case !p.Closed():
			p.ClosedAt = s.now()
		case !p.Held:
			return p.CheckOpen()
		}
		_, err = tx.Exec(`UPDATE rounds SET closed_at = ?, held = 0, restored = 0 WHERE id = ?`, millis(p.ClosedAt), p.Round)
		return err
	})
}

// Reopen takes entries again in a restored round, until a deadline or the zero time. With nil, an open round
// keeps its own. Unless keepSecret, it draws a new secret, since the original folder may have published the old one.
func (s *Store) Reopen(deadline *time.Time, keepSecret bool) error {
	return s.claiming(func(tx *sql.Tx) error {
		p, err := s.phase(tx)
		if err != nil {
			return err
		} else if !p.MayReopen() {
			return denial.New(denial.Closed, "round %d cannot be reopened: only a round that was restored from a copy can, and only before its final begins", p.Round)
		}
		if p.Closed() {
			p.Deadline = time.Time{}
		}
		o, err := s.opening(tx)
		if err != nil {
			return err
		}
		if !keepSecret {
			if o.FirstCommitment == "" {
				o.FirstCommitment = o.Commitment()
			}
			o.Secret = commitment.NewSecret()
		}
		// A bot that was removed stays out.
		_, err = tx.Exec(`INSERT OR IGNORE INTO disqualifications (entrant, game, reason) SELECT entrant, game, reason FROM removals WHERE round = ?1;
			DELETE FROM removals WHERE round = ?1;
			DELETE FROM entries WHERE round = ?1;
			DELETE FROM memberships WHERE round = ?1;
			DELETE FROM refusals WHERE round = ?1;
			UPDATE rounds SET secret = ?2, first_commitment = nullif(?3, ''), opened_at = ?4, closed_at = NULL, frozen = 0, held = 0, restored = 0 WHERE id = ?1`,
			p.Round, o.Secret, o.FirstCommitment, millis(s.now()))
		return errors.Join(err, s.setDeadline(tx, p.Round, *cmp.Or(deadline, &p.Deadline)))
	})
}

// MayReopen reports whether the round was restored, and has not begun its final since.
func (p Phase) MayReopen() bool { return p.Held || p.Restored && !p.Closed() }
