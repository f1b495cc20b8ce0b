package store

import (
	"cmp"
	"database/sql"
	"slices"
)

// Origin says who had a submission's strategy first: another entrant, a bot of the contest file, or, with neither, a starter.
type Origin struct {
	First     int64 // the other entrant's submission, or 0
	Listed    string
	Identical bool    // byte for byte
	Agreement float64 // the share of moves, from 0 to 1
}

// IsStarter reports whether the strategy is the one that `ludus new` writes.
func (o Origin) IsStarter() bool { return o.First == 0 && o.Listed == "" }

// Traced is a submission, with its origin if it is Flagged.
type Traced struct {
	Submission
	Flagged bool
	Origin
}

func traced(q querier, condition string, args ...any) ([]Traced, error) {
	return list(q, func(t *Traced) []any {
		return append(t.fields(), &t.Flagged, &t.First, &t.Listed, &t.Identical, &t.Agreement)
	}, `SELECT `+submissionColumns+`, o.submission IS NOT NULL, coalesce(first, 0), coalesce(listed, ''), coalesce(identical, 0), coalesce(agreement, 0)`+
		fromSubmissions+`LEFT JOIN origins o ON o.submission = s.id WHERE `+condition+` ORDER BY s.id`, args...)
}

// Uncompared lists the submissions to this round's games that still have to be compared with earlier bots, the oldest first.
func (s *Store) Uncompared() ([]Submission, error) {
	return list(s.db, (*Submission).fields, selectSubmissions+`WHERE NOT compared AND `+isInRound+` ORDER BY id`)
}

// Forerunners lists all that came before a submission in its game, from every entrant and round, the oldest first.
func (s *Store) Forerunners(of Submission) ([]Traced, error) {
	return traced(s.db, `game = ? AND s.id < ?`, of.Game, of.ID)
}

// SetCompared records a submission's origin, which is nil if its entrant had the strategy first.
func (s *Store) SetCompared(id int64, o *Origin) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM origins WHERE submission = ?`, id)
		if err == nil && o != nil {
			_, err = tx.Exec(`INSERT INTO origins (submission, first, listed, identical, agreement) VALUES (?, nullif(?, 0), ?, ?, ?)`,
				id, o.First, o.Listed, o.Identical, o.Agreement)
		}
		if err == nil {
			_, err = tx.Exec(`UPDATE submissions SET compared = 1 WHERE id = ?`, id)
		}
		return err
	})
}

// Copies is all that the search for copies has found, in every round.
type Copies struct {
	Groups   []CopyGroup // the one with the newest copy first
	Starters []Traced    // the latest submissions that play as a starter does
	Pending  int         // the submissions that are still to be compared
}

// CopyGroup is one strategy: who had it first, and who had it later.
type CopyGroup struct {
	Game     string
	Original string      // an entrant, or a bot of the contest file
	First    *Submission // nil for the latter
	Later    []Copy      // in the order in which they got it
}

// Copy is an entrant's first submission with another's strategy.
type Copy struct {
	Traced
	Last Submission // their last with it, which may be the same
}

// Copies returns the flags on all versions, grouped by who had each strategy first.
func (s *Store) Copies() (found Copies, err error) {
	if found.Pending, err = one(s.db, nil, column[int], `SELECT count(*) FROM submissions s WHERE NOT compared AND `+isInRound); err != nil {
		return found, err
	}
	flagged, err := traced(s.db, `o.submission IS NOT NULL`)
	if err != nil {
		return found, err
	}
	type strategy struct {
		game, listed string
		first        int64
	}
	places := map[strategy]int{}
	for _, t := range flagged {
		if t.IsStarter() {
			if t.State != Replaced {
				found.Starters = append(found.Starters, t)
			}
			continue
		}
		key := strategy{t.Game, t.Listed, t.First}
		if _, known := places[key]; !known {
			group, err := s.newCopyGroup(t)
			if err != nil {
				return found, err
			}
			places[key], found.Groups = len(found.Groups), append(found.Groups, group)
		}
		found.Groups[places[key]].add(t)
	}
	slices.SortFunc(found.Groups, func(a, b CopyGroup) int { return cmp.Compare(b.Later[len(b.Later)-1].ID, a.Later[len(a.Later)-1].ID) })
	return found, nil
}

func (s *Store) newCopyGroup(t Traced) (CopyGroup, error) {
	if t.First == 0 {
		return CopyGroup{Game: t.Game, Original: t.Listed}, nil
	}
	first, err := s.Submission(t.First)
	return CopyGroup{Game: t.Game, Original: first.Entrant, First: &first}, err
}

func (g *CopyGroup) add(t Traced) {
	if i := slices.IndexFunc(g.Later, func(c Copy) bool { return c.Entrant == t.Entrant }); i >= 0 {
		c := &g.Later[i]
		c.Last, c.Identical, c.Agreement = t.Submission, c.Identical || t.Identical, max(c.Agreement, t.Agreement)
	} else {
		g.Later = append(g.Later, Copy{t, t.Submission})
	}
}
