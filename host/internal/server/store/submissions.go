package store

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/server/denial"
)

// Submission is an accepted upload.
type Submission struct {
	ID      int64
	Entrant string
	// Uploader is the entrant, or one of a team's members.
	Uploader   struct{ Name, DisplayName string }
	Game       string
	Version    int // counts the entrant's submissions to the game, from 1
	SHA256     string
	Size       int64
	ReceivedAt time.Time
	Round      int // in which it was received
	// Active says that it plays in the current round, and State says why not.
	Active bool
	State  string
	Trial
}

// The states of a submission.
const (
	Playing      = "active"
	Replaced     = "replaced"
	Disqualified = "disqualified"
	Removed      = "removed" // after a round's close
	Resting      = "resting" // the current round does not have its game, or its entrant has joined a team
)

// These are SQL about a submission s.
const (
	isLatest       = `NOT EXISTS (SELECT 1 FROM submissions later WHERE later.game = s.game AND later.entrant = s.entrant AND later.version > s.version)`
	isInRound      = `s.game IN (SELECT game FROM round_games WHERE round = ` + currentRound + `)`
	isDisqualified = `EXISTS (SELECT 1 FROM disqualifications d WHERE d.entrant = s.entrant AND d.game = s.game)`
	isRemoved      = `EXISTS (SELECT 1 FROM removals r WHERE r.entrant = s.entrant AND r.game = s.game AND r.round >= s.round)`
	// Its entrant is in a team, or is a team that all have left.
	isIdle   = `EXISTS (SELECT 1 FROM entrants o WHERE o.name = s.entrant AND (o.team IS NOT NULL OR o.is_team AND NOT EXISTS (SELECT 1 FROM entrants m WHERE m.team = o.name)))`
	isActive = isLatest + ` AND ` + isInRound + ` AND NOT ` + isDisqualified + ` AND NOT ` + isRemoved + ` AND NOT ` + isIdle

	submissionState = `CASE WHEN NOT ` + isLatest + ` THEN '` + Replaced + `' WHEN ` + isDisqualified + ` THEN '` + Disqualified +
		`' WHEN ` + isRemoved + ` THEN '` + Removed + `' WHEN ` + isInRound + ` AND NOT ` + isIdle + ` THEN '` + Playing + `' ELSE '` + Resting + `' END`
	submissionColumns = `s.id, s.entrant, s.uploader, coalesce((SELECT u.display_name FROM entrants u WHERE u.name = s.uploader), ''), s.game, s.version, s.sha256, s.size, s.received_at, s.round, ` + isActive + `, ` + submissionState + `,
		coalesce(matches, 0), coalesce(crashes, 0), coalesce(illegal, 0), coalesce(crashing, 0), coalesce(all_illegal, 0)`
	fromSubmissions   = ` FROM submissions s LEFT JOIN trials USING (game, sha256) `
	selectSubmissions = `SELECT ` + submissionColumns + fromSubmissions
)

func (s *Submission) fields() []any {
	return []any{
		&s.ID, &s.Entrant, &s.Uploader.Name, &s.Uploader.DisplayName, &s.Game, &s.Version, &s.SHA256, &s.Size, instant{&s.ReceivedAt}, &s.Round, &s.Active, &s.State,
		&s.Matches, &s.Crashes, &s.Illegal, &s.Crashing, &s.AllIllegal,
	}
}

// Upload is a bot that has passed its checks. It bears its entrant's name.
type Upload struct {
	Game        string
	Bot         contest.Bot
	Uploader    string // may be empty, unless the entrant is a team
	ReceivedAt  time.Time
	Explanation string
	Trial
}

// AddSubmission makes an upload its entrant's active bot. One that was received
// before the close counts until the entries freeze.
func (s *Store) AddSubmission(u Upload) (added Submission, err error) {
	err = s.write(func(tx *sql.Tx) error {
		p, err := s.phase(tx)
		if err != nil {
			return err
		}
		if p.Frozen || p.Closed() && !u.ReceivedAt.Before(p.ClosedAt) {
			return p.CheckOpen()
		}
		u.Uploader = cmp.Or(u.Uploader, u.Bot.Name)
		if e, err := entrant(tx, u.Uploader); err != nil || e.Revoked {
			return cmp.Or(err, badToken())
		} else if e.Bot() != u.Bot.Name {
			return denial.New(denial.Forbidden, "your team changed while the bot was being checked; upload it again")
		}
		if err := checkEligible(tx, u.Bot.Name, u.Game); err != nil {
			return err
		}
		if err := checkRoom(tx, u); err != nil {
			return err
		}
		size, err := addFile(tx, u.Bot.Blob)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(clearNotEntered, u.Bot.Name, u.Game); err != nil {
			return err
		}
		if _, err := tx.Exec(`INSERT OR REPLACE INTO trials VALUES (?, ?, ?, ?, ?, ?, ?)`, u.Game, u.Bot.SHA256, u.Matches, u.Crashes, u.Illegal, u.Crashing, u.AllIllegal); err != nil {
			return err
		}
		id, err := one(tx, nil, column[int64], `INSERT INTO submissions (id, entrant, game, version, sha256, size, received_at, explanation, round, uploader)
			VALUES (1 + `+lastSubmission+`, ?1, ?2, 1 + (SELECT count(*) FROM submissions WHERE entrant = ?1 AND game = ?2), ?3, ?4, ?5, ?6, ?7, ?8) RETURNING id`,
			u.Bot.Name, u.Game, u.Bot.SHA256, size, millis(u.ReceivedAt), u.Explanation, p.Round, u.Uploader)
		if err == nil {
			added, err = submission(tx, id)
		}
		return err
	})
	return added, err
}

// lastSubmission is SQL for the highest number that one has had, deleted or not.
const lastSubmission = `max((SELECT coalesce(max(id), 0) FROM submissions), (SELECT coalesce(max(last_submission), 0) FROM former_names))`

// CheckEligible returns a denial unless an entrant may field a bot in a game.
func (s *Store) CheckEligible(name, game string) error { return checkEligible(s.db, name, game) }

func checkEligible(q querier, name, game string) error {
	switch e, err := entrant(q, name); {
	case err != nil:
		return err
	case e.Revoked:
		return badToken()
	case e.Organiser:
		return denial.New(denial.Forbidden, "an organiser's token enters no bots; use an entrant's")
	}
	reasons, err := list(q, column[string], `SELECT reason FROM disqualifications WHERE entrant = ? AND game = ?`, name, game)
	if len(reasons) > 0 {
		return denial.New(denial.Forbidden, "%s is disqualified from %s: %s", name, game, reasons[0])
	}
	return err
}

// checkRoom keeps a game small enough for its final to be played. A slow upload may find that its game's round is over.
func checkRoom(tx *sql.Tx, u Upload) error {
	others, err := one(tx, nil, column[int], `SELECT count(DISTINCT entrant) FROM submissions WHERE game = ? AND entrant != ?`, u.Game, u.Bot.Name)
	if err != nil {
		return err
	}
	listed, err := listedGames(tx)
	if err != nil {
		return err
	}
	switch i := slices.IndexFunc(listed, func(d stored.Division) bool { return d.Game == u.Game }); {
	case i < 0:
		return denial.New(denial.Closed, "a new round has opened, and it does not play %s", u.Game)
	case len(listed[i].Bots)+others >= contest.MaxBots:
		return denial.New(denial.OverLimit, "%s is full: a game takes %d bots", u.Game, contest.MaxBots)
	}
	return nil
}

func addFile(tx *sql.Tx, contents blob.Blob) (size int, err error) {
	file, err := contents.Read()
	if err == nil {
		_, err = tx.Exec(`INSERT INTO modules (sha256, wasm) VALUES (?, ?) ON CONFLICT DO NOTHING`, contents.SHA256, file)
	}
	return len(file), err
}

// File returns the file of a submission, of one of the contest file's bots, or of a runtime.
func (s *Store) File(sha256 string) ([]byte, error) {
	wasm, err := one(s.db, fmt.Errorf("the file %s is missing from the data folder", sha256), column[[]byte], `SELECT wasm FROM modules WHERE sha256 = ?`, sha256)
	if err == nil && blob.Hash(wasm) != sha256 {
		return nil, fmt.Errorf("the file %s is damaged in the data folder", sha256)
	}
	return wasm, err
}

// NoSubmission is the answer for a submission that does not exist, or that the asker may not see.
func NoSubmission() error {
	return denial.New(denial.NotFound, "you have no submission of that number")
}

// Submission returns a submission by its number.
func (s *Store) Submission(id int64) (Submission, error) { return submission(s.db, id) }

func submission(q querier, id int64) (Submission, error) {
	return one(q, NoSubmission(), (*Submission).fields, selectSubmissions+`WHERE id = ?`, id)
}

// Explanation returns what the checks said of a submission. It may quote the bot's log.
func (s *Store) Explanation(id int64) (string, error) {
	return one(s.db, NoSubmission(), column[string], `SELECT explanation FROM submissions WHERE id = ?`, id)
}

// Entries lists the active submissions, by game and entrant.
func (s *Store) Entries() ([]Submission, error) {
	return list(s.db, (*Submission).fields, selectSubmissions+`WHERE `+isActive+` ORDER BY game, entrant`)
}
