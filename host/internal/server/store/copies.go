package store

import "database/sql"

// Resemblance says how like an earlier bot a submission is.
type Resemblance struct {
	Original  string  // an entrant, or a bot of the contest file
	Identical bool    // byte for byte
	Agreement float64 // the share of moves, from 0 to 1
}

// Copy is a submission that is flagged to the organiser.
type Copy struct {
	Submission
	Resemblance
}

// Uncompared lists the submissions that still have to be compared with earlier bots, the oldest first.
func (s *Store) Uncompared() ([]Submission, error) {
	return list(s.db, (*Submission).fields, selectSubmissions+`WHERE NOT compared ORDER BY id`)
}

// Forerunners lists what a submission may have copied, the oldest first: each
// other entrant's last bot before it, and any earlier one with the same bytes.
func (s *Store) Forerunners(of Submission) ([]Submission, error) {
	return list(s.db, (*Submission).fields, selectSubmissions+`WHERE game = ?1 AND entrant != ?2 AND id < ?3
		AND (sha256 = ?4 OR id IN (SELECT max(id) FROM submissions WHERE game = ?1 AND id < ?3 GROUP BY entrant)) ORDER BY id`,
		of.Game, of.Entrant, of.ID, of.SHA256)
}

// SetCompared records what a submission was found to resemble: usually nothing.
func (s *Store) SetCompared(id int64, found []Resemblance) error {
	return s.write(func(tx *sql.Tx) error {
		for _, r := range found {
			if _, err := tx.Exec(`INSERT OR IGNORE INTO copies (submission, original, identical, agreement) VALUES (?, ?, ?, ?)`,
				id, r.Original, r.Identical, r.Agreement); err != nil {
				return err
			}
		}
		_, err := tx.Exec(`UPDATE submissions SET compared = 1 WHERE id = ?`, id)
		return err
	})
}

// Copies lists the flags on each entrant's latest submissions, the newest first,
// and counts the submissions whose flags may still be missing.
func (s *Store) Copies() (flagged []Copy, pending int, err error) {
	if pending, err = one(s.db, nil, column[int], `SELECT count(*) FROM submissions WHERE NOT compared`); err != nil {
		return nil, 0, err
	}
	flagged, err = list(s.db, func(c *Copy) []any { return append(c.fields(), &c.Original, &c.Identical, &c.Agreement) },
		`SELECT `+submissionColumns+`, original, identical, agreement FROM copies JOIN submissions s ON submission = s.id
		WHERE `+isLatest+` ORDER BY s.id DESC, copies.rowid`)
	return flagged, pending, err
}
