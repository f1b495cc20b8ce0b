package store

import (
	"cmp"
	"database/sql"
	"slices"
	"time"

	"ludus/host/internal/server/denial"
)

// Season is what holds for all rounds.
type Season struct {
	Choices
	EndedAt time.Time // zero until then
	Current int       // the number of the current round
	Planned bool      // whether more rounds are
}

// Choices are the organiser's.
type Choices struct {
	// WithholdCode keeps the entrants' bots out of each published final until the season ends.
	// Unless CodeChosen, it holds as soon as there is a round besides the first, in which one could enter another's bot.
	WithholdCode, CodeChosen bool
	// KeepBack keeps each final from everyone but the organiser, until they publish it.
	KeepBack bool
	// BestRounds is how many of an entrant's rounds count, or 0 for all.
	BestRounds int
}

// withholdsCode is SQL for the season's WithholdCode.
const withholdsCode = `iif(code_chosen, withhold_code, EXISTS (SELECT 1 FROM plans UNION ALL SELECT 1 FROM rounds WHERE id > 1))`

// Ended reports whether the last round has been played.
func (s Season) Ended() bool { return !s.EndedAt.IsZero() }

// Season returns what holds for all rounds.
func (s *Store) Season() (Season, error) { return s.season(s.db) }

func (s *Store) season(q querier) (Season, error) {
	return one(q, nil, func(s *Season) []any {
		return []any{&s.WithholdCode, &s.CodeChosen, &s.KeepBack, &s.BestRounds, instant{&s.EndedAt}, &s.Current, &s.Planned}
	}, `SELECT `+withholdsCode+`, code_chosen, keep_back, best_rounds, ended_at, coalesce(`+currentRound+`, 0), EXISTS (SELECT 1 FROM plans) FROM season`)
}

// Choose changes the organiser's choices. What a published final has withheld stays so until the season ends,
// and a final that is kept back until it is published.
func (s *Store) Choose(change func(*Choices)) error {
	return s.write(func(tx *sql.Tx) error {
		season, err := s.season(tx)
		if err != nil {
			return err
		}
		chosen := season.Choices
		switch change(&chosen); {
		case chosen.BestRounds < 0 || chosen.BestRounds > MaxPlans:
			return denial.New(denial.Invalid, "from 1 to %d rounds may count, or 0 for all", MaxPlans)
		case season.Ended() && chosen.BestRounds != season.BestRounds:
			return denial.New(denial.Closed, "the season has ended, and its table is final")
		}
		_, err = tx.Exec(`UPDATE season SET withhold_code = ?, code_chosen = ?, keep_back = ?, best_rounds = ?`,
			chosen.WithholdCode, chosen.CodeChosen, chosen.KeepBack, chosen.BestRounds)
		return err
	})
}

// EndSeason makes the current round the last, and publishes all code that was withheld.
func (s *Store) EndSeason() error {
	return s.write(func(tx *sql.Tx) error {
		if p, err := s.InRound(0).phase(tx); err != nil {
			return err
		} else if !p.Published() {
			return denial.New(denial.Invalid, "the final of round %d is not published yet; the season can end once it is", p.Round)
		}
		_, err := tx.Exec(`UPDATE season SET ended_at = coalesce(ended_at, ?); UPDATE rounds SET code_public = 1; DELETE FROM plans`, millis(s.now()))
		return err
	})
}

// RoundOfRanking returns the round that a ranking belongs to, or 0 if there is no such ranking.
func (s *Store) RoundOfRanking(id int) (int, error) {
	return one(s.db, nil, column[int], `SELECT round FROM rankings WHERE id = ?`, id)
}

// Part is an entrant's part in one game of a round.
type Part struct {
	Game, Entrant string
	// Submission is zero if the entrant was disqualified. Its Active and State speak of the current round.
	Submission Submission
	Reason     string // if they were disqualified, or their submission was removed
}

// Parts lists who had a bot in the round at its close, or has one now if it has not frozen, and who is disqualified, by name.
func (s *Store) Parts() ([]Part, error) {
	p, err := s.Phase()
	if err != nil {
		return nil, err
	}
	entered := `WHERE ` + wasEntered
	barred := `SELECT game, entrant, reason FROM disqualifications s WHERE ` + isInRound
	if p.Frozen {
		entered = `WHERE id IN (SELECT submission FROM entries WHERE round = ` + s.thisRound() + `)`
		barred = `SELECT game, entrant, disqualified FROM entries WHERE submission IS NULL AND round = ` + s.thisRound()
	}
	parts, err := list(s.db, func(p *Part) []any { return append(p.Submission.fields(), &p.Game, &p.Entrant, &p.Reason) }, `SELECT `+submissionColumns+`, game, entrant,
		coalesce((SELECT reason FROM removals r WHERE (r.game, r.entrant, r.round) = (s.game, s.entrant, ?)), '')`+fromSubmissions+entered, p.Round)
	out, failed := list(s.db, func(p *Part) []any { return []any{&p.Game, &p.Entrant, &p.Reason} }, barred)
	return slices.SortedFunc(slices.Values(append(parts, out...)), func(a, b Part) int { return cmp.Compare(a.Entrant, b.Entrant) }), cmp.Or(err, failed)
}

// Competitors lists everyone but the organisers, by name.
func (s *Store) Competitors() ([]Entrant, error) {
	return entrantsWhere(s.db, `NOT organiser ORDER BY lower(name)`)
}

// Turnout is what a round knows of its entrants, beside their Parts.
type Turnout struct {
	Teams   map[string]string // by member
	Refused []Part            // whose last upload in it was refused, with the reason
}

const selectRefused = `game, entrant, file_name || ' ' || reason FROM setbacks s
	WHERE held IS NULL AND received_at >= (SELECT opened_at FROM rounds WHERE id = ` + currentRound + `) AND ` + isInRound

// Turnout returns the round's as it was when the round froze, or else as it is now.
func (s *Store) Turnout() (t Turnout, _ error) {
	p, err := s.Phase()
	if err != nil {
		return t, err
	}
	teams, refused := `name, team FROM entrants WHERE team IS NOT NULL`, selectRefused
	if p.Frozen {
		teams, refused = `entrant, team FROM memberships WHERE round = `+s.thisRound(), `game, entrant, reason FROM refusals WHERE round = `+s.thisRound()
	}
	if t.Teams, err = byKey[string, string](s.db, `SELECT `+teams); err == nil {
		t.Refused, err = list(s.db, func(p *Part) []any { return []any{&p.Game, &p.Entrant, &p.Reason} }, `SELECT `+refused)
	}
	return t, err
}
