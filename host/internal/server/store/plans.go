package store

import (
	"bytes"
	"cmp"
	"database/sql"
	"slices"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/server/denial"
)

// MaxPlans is the most rounds that may be scheduled ahead.
const MaxPlans = 400

// Terms are a round's terms, with all the files that they name.
type Terms struct {
	Name    string
	Encoded []byte // as commitment.Terms writes them
	Bots    []contest.Bot
	Others  []blob.Blob // runtimes, games and cases
}

// Plan is a round to come. It opens when the final before it is published.
type Plan struct {
	Deadline time.Time // zero if there is none
	Name     string    // empty to keep the last round's
	Terms    []byte    // nil to keep the last round's
}

// Plans lists the rounds to come, in order.
func (s *Store) Plans() ([]Plan, error) {
	plans, _, err := s.plans(s.db)
	return plans, err
}

// plans leaves out those whose deadline has passed, as when the server was down for a week. Their new terms fall to the next.
func (s *Store) plans(q querier) (plans []Plan, missed Plan, _ error) {
	all, err := list(q, func(p *Plan) []any { return []any{instant{&p.Deadline}, &p.Name, &p.Terms} }, `SELECT deadline, name, terms FROM plans ORDER BY id`)
	for _, p := range all {
		if p.Terms == nil {
			p.Name, p.Terms = missed.Name, missed.Terms
		}
		if missed = (Plan{}); s.checkDeadline(p.Deadline) != nil {
			missed = Plan{Name: p.Name, Terms: p.Terms}
		} else {
			plans = append(plans, p)
		}
	}
	return plans, missed, err
}

// replan lets change rewrite the plans, of which it gets at least one.
func (s *Store) replan(change func(tx *sql.Tx, p Phase, plans []Plan) ([]Plan, error)) error {
	return s.write(func(tx *sql.Tx) error {
		p, err := s.InRound(0).phase(tx)
		if err != nil {
			return err
		}
		if season, err := s.season(tx); err != nil {
			return err
		} else if season.Ended() {
			return denial.New(denial.Closed, "the season has ended; open another in a new data folder")
		}
		plans, missed, err := s.plans(tx)
		if err != nil {
			return err
		} else if len(plans) == 0 {
			plans = []Plan{missed}
		}
		if plans, err = change(tx, p, plans); err != nil {
			return err
		}
		return setPlans(tx, plans)
	})
}

func setPlans(tx *sql.Tx, plans []Plan) error {
	if _, err := tx.Exec(`DELETE FROM plans`); err != nil {
		return err
	}
	for _, p := range plans {
		if _, err := tx.Exec(`INSERT INTO plans (deadline, name, terms) VALUES (?, ?, nullif(?, x''))`, millis(p.Deadline), p.Name, p.Terms); err != nil {
			return err
		}
	}
	return nil
}

// NextRound asks for the round after the current one.
type NextRound struct {
	// After, unless 0, is the round that the asker took for the current one. If another has followed it, nothing is done.
	After int
	// Terms and Deadline, unless nil, replace those that were planned. By default the terms stay, and there is no deadline.
	Terms    *Terms
	Deadline *time.Time
	// Later allows for the current round to be open still.
	Later bool
}

// PlanNext plans the next round, for OpenPlanned.
func (s *Store) PlanNext(next NextRound) error {
	err := s.replan(func(tx *sql.Tx, p Phase, plans []Plan) ([]Plan, error) {
		switch {
		case next.After > p.Round:
			return nil, denial.New(denial.NotFound, "there is no round %d; the current round is %d", next.After, p.Round)
		case next.After != 0 && next.After < p.Round:
			return nil, errDone
		case !p.Closed() && !next.Later:
			return nil, denial.New(denial.Invalid, "round %d is still open; close it first ('ludus close'), or plan the next round for later (--later)", p.Round)
		}
		if terms := next.Terms; terms != nil {
			if err := addListed(tx, terms); err != nil {
				return nil, err
			}
			plans[0].Name, plans[0].Terms = terms.Name, terms.Encoded
		}
		if next.Deadline != nil {
			plans[0].Deadline = *next.Deadline
		}
		return plans, s.checkOrder(p, plans)
	})
	if err == errDone { //nolint:errorlint // it is never wrapped
		return nil
	}
	return err
}

// errDone ends a transaction whose change had been made already.
var errDone = denial.New(denial.Invalid, "that has been done")

// checkOrder refuses deadlines that have passed, or that do not follow one another.
func (s *Store) checkOrder(current Phase, plans []Plan) error {
	var last time.Time
	if !current.Closed() {
		last = current.Deadline
	}
	for i, p := range plans {
		if p.Deadline.IsZero() {
			continue
		} else if err := s.checkDeadline(p.Deadline); err != nil {
			return err
		} else if !p.Deadline.After(last) {
			return denial.New(denial.Invalid, "the deadline of round %d, %s, is not after the one before it, %s; give them in order, or schedule them all again",
				current.Round+i+1, p.Deadline.UTC().Format(time.RFC3339), last.UTC().Format(time.RFC3339))
		}
		last = p.Deadline
	}
	return nil
}

// Schedule sets the deadlines from now on: first the current round's if it is open, and then one for each round to come.
// New terms that were planned for the next round stay. With no deadlines, nothing is planned any more.
func (s *Store) Schedule(deadlines []time.Time) error {
	if len(deadlines) > MaxPlans {
		return denial.New(denial.Invalid, "at most %d rounds can be scheduled", MaxPlans)
	}
	return s.replan(func(tx *sql.Tx, p Phase, old []Plan) (plans []Plan, _ error) {
		following := deadlines
		if !p.Closed() {
			if p.Deadline = (time.Time{}); len(deadlines) > 0 {
				p.Deadline, following = deadlines[0], deadlines[1:]
			}
			if err := s.setDeadline(tx, p.Round, p.Deadline); err != nil {
				return nil, err
			}
		}
		for _, deadline := range following {
			plans = append(plans, Plan{Deadline: deadline})
		}
		if len(deadlines) > 0 && old[0].Terms != nil {
			plans = slices.Grow(plans, 1)[:max(1, len(plans))]
			plans[0].Name, plans[0].Terms = old[0].Name, old[0].Terms
		}
		return plans, s.checkOrder(p, plans)
	})
}

// MoveDeadline changes the deadline of the open round or a planned one, and no other. Zero takes it away.
func (s *Store) MoveDeadline(round int, deadline time.Time) error {
	return s.replan(func(tx *sql.Tx, p Phase, _ []Plan) ([]Plan, error) {
		plans, _, err := s.plans(tx)
		switch ahead := cmp.Or(round, p.Round) - p.Round; {
		case err != nil:
			return nil, err
		case ahead < 0 || ahead == 0 && p.Closed():
			return nil, denial.New(denial.Closed, "round %d has closed, so its deadline cannot move", p.Round+ahead)
		case ahead > len(plans):
			return nil, denial.New(denial.NotFound, "round %d is not planned", round)
		case ahead > 0:
			plans[ahead-1].Deadline = deadline
		default:
			p.Deadline, err = deadline, s.setDeadline(tx, p.Round, deadline)
		}
		return plans, cmp.Or(err, s.checkOrder(p, plans))
	})
}

// OfferGame keeps the zip of an organiser's own game, in place of any with its name.
func (s *Store) OfferGame(name string, file blob.Blob) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := addFile(tx, file)
		if err == nil {
			_, err = tx.Exec(`INSERT OR REPLACE INTO offered_games (game, sha256) VALUES (?, ?)`, name, file.SHA256)
		}
		return err
	})
}

// OfferedGames returns the hashes of those zips, in the order of their names.
func (s *Store) OfferedGames() ([]string, error) {
	return list(s.db, column[string], `SELECT sha256 FROM offered_games ORDER BY game`)
}

// Upcoming returns the next round as it stands, with the current one's name and terms where it has
// none of its own. It is due if it is planned, and the current one's final is published.
func (s *Store) Upcoming() (next Plan, due bool, _ error) { return s.upcoming(s.db) }

func (s *Store) upcoming(q querier) (next Plan, due bool, err error) {
	next, err = one(q, ErrNotOpened, func(p *Plan) []any { return []any{&p.Name, &p.Terms, &due} },
		`SELECT name, terms, published_at IS NOT NULL AND EXISTS (SELECT 1 FROM published_files WHERE round = id) FROM rounds WHERE id = `+currentRound)
	if err != nil {
		return next, false, err
	}
	plans, _, err := s.plans(q)
	if len(plans) == 0 {
		return next, false, err
	} else if plans[0].Terms != nil {
		next.Terms = plans[0].Terms
	}
	return Plan{plans[0].Deadline, cmp.Or(plans[0].Name, next.Name), next.Terms}, due, nil
}

// OpenPlanned opens the upcoming round under some terms, if it is due and was still to have the planned ones.
func (s *Store) OpenPlanned(planned []byte, terms *Terms) error {
	return s.write(func(tx *sql.Tx) error {
		next, due, err := s.upcoming(tx)
		if err != nil || !due || !bytes.Equal(next.Terms, planned) {
			return err
		}
		last, err := s.phase(tx)
		if err != nil {
			return err
		}
		plans, _, err := s.plans(tx)
		if next.Terms = terms.Encoded; err != nil || len(plans) == 0 { // its deadline may just have passed
			return err
		}
		if err := cmp.Or(addListed(tx, terms), s.addRound(tx, last.Round+1, next), carryDisqualifications(tx, last.Round), setPlans(tx, plans[1:])); err != nil {
			return err
		}
		_, err = tx.Exec(`UPDATE rounds SET restored = ? WHERE id > ?`, last.Restored, last.Round)
		return err
	})
}

// carryDisqualifications keeps out of the new round's games whoever was out of all of the last one's, and the bots of revoked entrants.
func carryDisqualifications(tx *sql.Tx, last int) error {
	_, err := tx.Exec(`INSERT OR IGNORE INTO disqualifications (entrant, game, reason)
		SELECT entrant, added.game, reason FROM (
			SELECT entrant, min(reason) AS reason FROM disqualifications JOIN round_games USING (game) WHERE round = ?1
			GROUP BY entrant HAVING count(*) = (SELECT count(*) FROM round_games WHERE round = ?1)
		), round_games added WHERE added.round = ?1 + 1
		UNION ALL
		SELECT DISTINCT entrant, game, 'revoked' FROM submissions s JOIN entrants ON name = entrant WHERE token_hash IS NULL AND `+isInRound, last)
	return err
}
