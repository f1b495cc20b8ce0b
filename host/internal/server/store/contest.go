package store

import (
	"cmp"
	"database/sql"
	"errors"
	"strconv"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/server/denial"
)

// ErrNotOpened says that no server has run on the folder yet.
var ErrNotOpened = errors.New("no contest has been opened in this data folder; 'ludus serve' with a contest file opens one")

// currentRound is SQL for the number of the current round.
const currentRound = `(SELECT max(id) FROM rounds)`

// InRound returns the same store, answering for one round however many follow it.
func (s *Store) InRound(number int) *Store {
	pinned := *s
	pinned.round = number
	return &pinned
}

// thisRound is SQL for the number of the round that the store answers for.
func (s *Store) thisRound() string {
	if s.round == 0 {
		return currentRound
	}
	return "(" + strconv.Itoa(s.round) + ")"
}

// noRound is the error for a round that has no row.
func (s *Store) noRound() error {
	if s.round == 0 {
		return ErrNotOpened
	}
	return denial.New(denial.NotFound, "there is no round %d", s.round)
}

// Opening is what a round begins with. Only the name may change.
type Opening struct {
	Round    int
	Name     string
	Secret   string
	Terms    []byte
	OpenedAt time.Time // or reopened
	// FirstCommitment is set if the round was restored, and reopened with a new secret.
	FirstCommitment string
}

// Commitment returns the hash that binds the organiser to the secret and the terms.
func (o Opening) Commitment() string { return commitment.Of(o.Secret, o.Terms) }

// Phase says how far a round has come.
type Phase struct {
	Round    int
	Deadline time.Time // zero if there is none
	// ClosedAt is zero while entries are open. A deadline closes them even if nothing is running.
	ClosedAt time.Time
	// Frozen says that the entries are final: uploads from before the close have been judged.
	Frozen bool
	// Restored says that the round comes from a copy of the folder. Once it has closed it is Held: its final waits for the organiser.
	Restored, Held bool
	// PlayedAt is zero until the final is stored, and PublishedAt until anyone may see it.
	PlayedAt, PublishedAt time.Time
	// CodePublic says that anyone may have the bots of the final.
	CodePublic bool
}

// Published reports whether the round's final is out.
func (p Phase) Published() bool { return !p.PublishedAt.IsZero() }

// KeptBack reports whether the final has been played, and waits for the organiser to publish it.
func (p Phase) KeptBack() bool { return !p.PlayedAt.IsZero() && !p.Published() }

// Closed reports whether entries have closed.
func (p Phase) Closed() bool { return !p.ClosedAt.IsZero() }

// CheckOpen returns a denial once entries have closed.
func (p Phase) CheckOpen() error {
	if !p.Closed() {
		return nil
	}
	return denial.New(denial.Closed, "entries closed at %s", p.ClosedAt.Format(time.RFC3339))
}

// Begin opens round 1.
func (s *Store) Begin(terms *Terms, deadline time.Time) error {
	return s.claiming(func(tx *sql.Tx) error {
		if err := s.checkDeadline(deadline); err != nil {
			return err
		}
		if err := addListed(tx, terms); err != nil {
			return err
		}
		return s.addRound(tx, 1, Plan{deadline, terms.Name, terms.Encoded})
	})
}

// addListed keeps a contest file's bots, and its other files: runtimes and games.
func addListed(tx *sql.Tx, terms *Terms) error {
	for _, bot := range terms.Bots {
		if err := checkListedName(tx, bot); err != nil {
			return err
		}
		if _, err := addFile(tx, bot.Blob); err != nil {
			return err
		}
	}
	for _, other := range terms.Others {
		if _, err := addFile(tx, other); err != nil {
			return err
		}
	}
	return nil
}

func checkListedName(q querier, bot contest.Bot) error {
	name, err := one(q, nil, column[string], `SELECT name FROM entrants WHERE likeness = ?`, likeness(bot.Name))
	if err == nil && name != "" {
		return denial.New(denial.NameTaken, "the bot %s has a name too like the entrant %q; rename the bot", bot.Label(), name)
	}
	return err
}

func (s *Store) addRound(tx *sql.Tx, round int, p Plan) error {
	if _, err := tx.Exec(`INSERT INTO rounds (id, name, secret, terms, opened_at, deadline) VALUES (?, ?, ?, ?, ?, ?)`,
		round, p.Name, commitment.NewSecret(), p.Terms, millis(s.now()), millis(p.Deadline)); err != nil {
		return err
	}
	_, err := tx.Exec(`INSERT INTO round_games SELECT ?, value ->> 'game' FROM json_each(?, '$.games')`, round, string(p.Terms))
	return err
}

// Opening returns what the round began with, or ErrNotOpened.
func (s *Store) Opening() (Opening, error) { return s.opening(s.db) }

func (s *Store) opening(q querier) (Opening, error) {
	return one(q, s.noRound(), func(o *Opening) []any {
		return []any{&o.Round, &o.Name, &o.Secret, &o.Terms, instant{&o.OpenedAt}, &o.FirstCommitment}
	},
		`SELECT id, name, secret, terms, opened_at, coalesce(first_commitment, '') FROM rounds WHERE id = `+s.thisRound())
}

// Rename changes the round's name, unless the final's results may already carry it, or the name is an earlier round's, from that one's file.
func (s *Store) Rename(name string) error {
	return s.exec(`UPDATE rounds SET name = ?1 WHERE NOT frozen AND ?1 NOT IN (SELECT name FROM rounds) AND id = `+s.thisRound(), name)
}

// Phase returns how far the round has come, or ErrNotOpened.
func (s *Store) Phase() (Phase, error) { return s.phase(s.db) }

func (s *Store) phase(q querier) (Phase, error) {
	p, err := one(q, s.noRound(), func(p *Phase) []any {
		return []any{&p.Round, instant{&p.Deadline}, instant{&p.ClosedAt}, &p.Frozen, &p.Restored, &p.Held, instant{&p.PlayedAt}, instant{&p.PublishedAt}, &p.CodePublic}
	}, `SELECT id, deadline, closed_at, frozen, restored, held, played_at, published_at, code_public FROM rounds WHERE id = `+s.thisRound())
	if !p.Closed() && !p.Deadline.After(s.now()) {
		p.ClosedAt, p.Held = p.Deadline, p.Restored && !p.Deadline.IsZero()
	}
	return p, err
}

func (s *Store) setDeadline(tx *sql.Tx, round int, deadline time.Time) error {
	if err := s.checkDeadline(deadline); err != nil {
		return err
	}
	_, err := tx.Exec(`UPDATE rounds SET deadline = ? WHERE id = ?`, millis(deadline), round)
	return err
}

// FollowDeadlineFlag moves or removes an open round's deadline. A server's command line may stay the same
// through many rounds, so it does nothing if the flag says what it said the last time.
func (s *Store) FollowDeadlineFlag(deadline time.Time) error {
	var said int64
	if !deadline.IsZero() {
		said = deadline.UnixMilli()
	}
	return s.write(func(tx *sql.Tx) error {
		changed, err := one(tx, nil, column[bool], `UPDATE season SET deadline_flag = ?1 WHERE deadline_flag IS NOT ?1 RETURNING 1`, said)
		if err != nil || !changed {
			return err
		}
		p, err := s.phase(tx)
		if err != nil || millis(p.Deadline) == millis(deadline) {
			return err
		}
		return cmp.Or(p.CheckOpen(), s.setDeadline(tx, p.Round, deadline))
	})
}

// checkDeadline keeps a mistyped date from closing a contest for good.
func (s *Store) checkDeadline(deadline time.Time) error {
	if !deadline.IsZero() && !deadline.After(s.now()) {
		return denial.New(denial.Invalid, "the deadline %s has passed; to close entries now, use 'ludus close'", deadline.Format(time.RFC3339))
	}
	return nil
}

// listedGames returns the games of the current round's terms: none before the first opens.
func listedGames(q querier) ([]stored.Division, error) {
	return gamesOf(q, `SELECT terms FROM rounds WHERE id = `+currentRound)
}

const selectAllTerms = `SELECT terms FROM rounds UNION SELECT terms FROM plans WHERE terms IS NOT NULL`

// AllTerms returns the terms of every round, past and planned, without repeats.
func (s *Store) AllTerms() ([][]byte, error) { return list(s.db, column[[]byte], selectAllTerms) }

// seasonGames returns the games of AllTerms. No entrant may be named like their bots.
func seasonGames(q querier) ([]stored.Division, error) { return gamesOf(q, selectAllTerms) }

func gamesOf(q querier, termsQuery string) (games []stored.Division, _ error) {
	all, err := list(q, column[[]byte], termsQuery)
	if err != nil {
		return nil, err
	}
	for _, encoded := range all {
		terms, err := stored.Decode(encoded)
		if err != nil {
			return nil, err
		}
		games = append(games, terms.Games...)
	}
	return games, nil
}
