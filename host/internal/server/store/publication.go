package store

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/server/denial"
)

// ErrFinalChanged says that a final is not the one to publish: a bot has been removed or put back since it began.
var ErrFinalChanged = errors.New("the final's bots have changed")

// FinalDir returns the result folder of a round's final. It holds secrets until the round is published.
func (s *Store) FinalDir(round int) string {
	if round == 1 {
		return filepath.Join(s.dir, "final")
	}
	return filepath.Join(s.dir, fmt.Sprint("final-", round))
}

// Freeze makes the entries of a closed round final, and with them its seed.
func (s *Store) Freeze() error {
	return s.write(func(tx *sql.Tx) error {
		switch p, err := s.phase(tx); {
		case err != nil, p.Frozen:
			return err
		case !p.Closed():
			return errors.New("entries are still open")
		case p.Held:
			return errors.New("the round waits for the organiser")
		default:
			_, err = tx.Exec(`UPDATE rounds SET closed_at = ?2, frozen = 1 WHERE id = ?1;
				INSERT INTO memberships SELECT ?1, name, team FROM entrants WHERE team IS NOT NULL;
				INSERT INTO refusals SELECT ?1, `+selectRefused+`;
				INSERT INTO entries SELECT ?1, game, entrant, NULL, reason FROM disqualifications s WHERE `+isInRound+`;
				INSERT INTO entries SELECT ?1, game, entrant, id, NULL FROM submissions s WHERE `+wasEntered, p.Round, millis(p.ClosedAt))
			return err
		}
	})
}

// wasEntered is SQL for a submission s that was active at the current round's close, whether or not it has been removed since.
const wasEntered = isLatest + ` AND ` + isInRound + ` AND NOT ` + isDisqualified + ` AND NOT ` + isIdle + ` AND NOT EXISTS (SELECT 1 FROM removals r
	WHERE r.entrant = s.entrant AND r.game = s.game AND r.round >= s.round AND r.round < ` + currentRound + `)`

// Reveal returns all that a frozen round's final follows from.
func (s *Store) Reveal() (commitment.Reveal, error) {
	o, err := s.Opening()
	if err != nil {
		return commitment.Reveal{}, err
	}
	reveal := commitment.Reveal{Secret: o.Secret, Terms: o.Terms}
	if reveal.Entries, err = list(s.db, func(e *commitment.Entry) []any { return []any{&e.Game, &e.Bot, &e.SHA256} },
		`SELECT e.game, e.entrant, sha256 FROM entries e JOIN submissions s ON submission = s.id WHERE e.round = ? ORDER BY 1, 2`, o.Round); err != nil {
		return reveal, err
	}
	reveal.Removed, err = s.Removals()
	return reveal, err
}

// Removals lists the bots that were taken out after the round's close.
func (s *Store) Removals() ([]commitment.Removal, error) { return s.removals(s.db) }

func (s *Store) removals(q querier) ([]commitment.Removal, error) {
	return list(q, func(r *commitment.Removal) []any { return []any{&r.Game, &r.Bot, &r.Reason, instant{&r.At}} },
		`SELECT game, entrant, reason, removed_at FROM removals WHERE round = `+s.thisRound()+` ORDER BY game, entrant`)
}

// PublishedFile is one file of a published final.
type PublishedFile struct {
	Name string // with slashes
	blob.Blob
	FirstRound int // whose final had the same file
}

// SaveFinal keeps a final's rankings and files, all or none, unless its removals are no longer the round's. It publishes
// them too, unless the organiser keeps finals back. For a final that an earlier release published, it adds what that did not keep.
func (s *Store) SaveFinal(removed []commitment.Removal, rankings []*Ranking, files []PublishedFile) error {
	return s.write(func(tx *sql.Tx) error {
		if now, err := s.removals(tx); err != nil {
			return err
		} else if !slices.Equal(now, removed) {
			return ErrFinalChanged
		}
		ranked, err := list(tx, column[string], `SELECT game FROM rankings WHERE final AND round = `+s.thisRound())
		if err != nil {
			return err
		}
		for _, r := range rankings {
			if slices.Contains(ranked, r.Result.Game) {
				continue
			}
			if err := s.addRanking(tx, r); err != nil {
				return err
			}
		}
		for _, file := range files {
			if _, err := addFile(tx, file.Blob); err != nil {
				return err
			}
			if _, err := tx.Exec(`INSERT OR REPLACE INTO published_files VALUES (`+s.thisRound()+`, ?, ?)`, file.Name, file.SHA256); err != nil {
				return err
			}
		}
		if _, err := tx.Exec(`UPDATE rounds SET played_at = ?, held = 0 WHERE published_at IS NULL AND id = `+s.thisRound(), millis(s.now())); err != nil {
			return err
		}
		if season, err := s.season(tx); err != nil || season.KeepBack {
			return err
		}
		return s.publish(tx)
	})
}

func (s *Store) publish(tx *sql.Tx) error {
	_, err := tx.Exec(`UPDATE rounds SET published_at = ?, code_public = NOT (SELECT `+withholdsCode+` FROM season)
		WHERE published_at IS NULL AND id = `+s.thisRound(), millis(s.now()))
	return err
}

// Publish shows everyone a final that was kept back: that of a round, or of the current one for 0. Doing so again changes nothing.
func (s *Store) Publish(round int) error {
	s = s.InRound(round)
	return s.write(func(tx *sql.Tx) error {
		switch p, err := s.phase(tx); {
		case err != nil, p.Published():
			return err
		case !p.Closed():
			return denial.New(denial.Invalid, "round %d is still open, so it has no final to publish", p.Round)
		case !p.KeptBack():
			return denial.New(denial.Invalid, "the server has not finished playing the final of round %d; publish it once it has", p.Round)
		}
		return s.publish(tx)
	})
}

// forgetFinal drops a final that was kept back, so that it is played again.
func forgetFinal(tx *sql.Tx, round int) error {
	_, err := tx.Exec(`DELETE FROM rankings WHERE final AND round = ?1; DELETE FROM published_files WHERE round = ?1;
		UPDATE rounds SET played_at = NULL WHERE id = ?1`, round)
	return err
}

// Previewing returns the same store, answering as if a final that is kept back were published. No other has its rankings or files.
func (s *Store) Previewing() *Store {
	preview := *s
	preview.previewing = true
	return &preview
}

// showsFinal is SQL for whether the store gives out its round's final.
func (s *Store) showsFinal() string {
	if s.previewing {
		return "TRUE"
	}
	return `(SELECT published_at IS NOT NULL FROM rounds WHERE rounds.id = ` + s.thisRound() + `)`
}

// PublishedFiles lists the files of the round's final by name: none until it is published.
func (s *Store) PublishedFiles() ([]PublishedFile, error) {
	files, err := list(s.db, func(f *PublishedFile) []any { return []any{&f.Name, &f.SHA256, &f.FirstRound} },
		`SELECT name, sha256, (SELECT min(round) FROM published_files WHERE round IN (SELECT id FROM rounds) AND name = f.name AND sha256 = f.sha256)
		FROM published_files f WHERE round = `+s.thisRound()+` AND `+s.showsFinal()+` ORDER BY name`)
	for i, file := range files {
		files[i].Blob = blob.Stored(file.SHA256, s.File)
	}
	return files, err
}

// IsPublic reports whether a submission was in a final whose code is public.
func (s *Store) IsPublic(submission int64) (bool, error) {
	return one(s.db, nil, column[bool], `SELECT EXISTS (SELECT 1 FROM entries e JOIN rounds ON rounds.id = e.round
		WHERE submission = ? AND code_public AND (e.entrant, e.game, e.round) NOT IN (SELECT entrant, game, round FROM removals))`, submission)
}
