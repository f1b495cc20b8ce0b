// Package service is a served contest. Each thing that an organiser or an entrant can do is one method
// of Service, or of one of its Rounds; commands, forms and JSON routes only translate.
//
// Commands call Open alone, beside a running server or without one: they speak to it through the
// database. A server calls Start too, which plays the live standings and the finals.
package service

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"ludus/host/internal/game"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/gate"
	"ludus/host/internal/server/season"
	"ludus/host/internal/server/store"
)

// These are handed out as they are stored.
type (
	Account       = store.Account
	Copies        = store.Copies
	Correction    = store.Correction
	Draft         = store.Draft
	Identity      = store.Identity
	Team          = store.Team
	Entrant       = store.Entrant
	Entry         = store.Entry
	Figure        = store.Figure
	ImportOptions = store.ImportOptions
	Newcomer      = store.Newcomer
	Phase         = store.Phase
	Ranking       = store.Ranking
	Submission    = store.Submission
)

// Limits that callers tell their users of.
const (
	MaxPlans    = store.MaxPlans
	SessionLife = store.SessionLife
)

// Errors that callers tell apart.
var (
	ErrNotOpened  = store.ErrNotOpened
	ErrStaleDraft = store.ErrStaleDraft
)

// Transactions are the methods of a Service that are one transaction of the store, and nothing more.
type Transactions interface {
	Authenticate(token string) (Entrant, error)
	Session(key string) (Entrant, error)
	EndSession(key string) error
	RenewToken(session string, tokenNumber int) (string, error)
	ReplaceToken(name string) (string, error)
	Revoke(name string) error
	Delete(name string) error
	CancelLinks(name string) error
	ForgetIdentities(name string) error
	DisplayNames() (map[string]string, error)
	Drafts(entrant, game string) ([]Draft, error)
	DraftHistory(d Draft) ([]Draft, error)

	Team(name string) (Team, error)
	InvitedTo(name string) ([]Team, error)
	InviteToTeam(member, invited string, most int) error
	EndInvitation(team, invited string) error
	JoinTeam(name, team string) error
	LeaveTeam(name string) error

	Disqualify(name, game, reason string) error
	Reinstate(name, game string) error
	Disqualifications(name string) ([]store.Disqualification, error)
	Copies() (Copies, error)

	Phase() (Phase, error)
	CloseRound(round int) error
	Reopen(deadline *time.Time, keepSecret bool) error
	MoveDeadline(round int, deadline time.Time) error
	Publish(round int) error
	EndSeason() error
	RoundOfRanking(id int) (int, error)

	File(sha256 string) ([]byte, error)
	Address() (string, error)
	Backup(dir string) error
	Dir() string
	FinalDir(round int) string
}

// Service is an open data folder. Any goroutine may use it.
type Service struct {
	Transactions
	*season.Book
	Games game.Catalog
	// Arena and Warn must be set before anything is played.
	Arena arena.Arena
	Warn  func(message string)
	// SeasonID, once it has started, is a name for the season that never changes.
	SeasonID string

	store      *store.Store
	settings   Settings
	log        *slog.Logger
	unlock     func() error
	ctx        context.Context // of all background work
	cancel     context.CancelFunc
	background sync.WaitGroup

	current     atomic.Pointer[Round]
	mu          sync.Mutex
	past        map[int]*Round // those that have been asked for
	stopCurrent context.CancelFunc

	signUps, signIns, saves, uploads, tries *gate.Allowance
	uploading, checking, trying, replaying  *gate.Gate
	signingUp                               sync.Mutex
	lastTries                               sync.Map // of *context.CancelCauseFunc, by entrant

	uploaded chan struct{} // wakes the live standings
	outcomes outcomes
	counts   counts
	shared   wholeCopies // the files that later finals link to

	room struct {
		sync.Mutex
		checked time.Time
		err     error
	}
}

// Settings are how a server runs.
type Settings struct {
	Limits     api.Limits
	Tries      TryLimits
	OpenSignUp bool
	// LiveTime is how long a bot may think over all its live matches without being slow.
	LiveTime time.Duration
	// Cores is how many matches the arena plays at once, and Workers whether other machines play the field's and the final.
	Cores   int
	Workers bool
	Log     *slog.Logger
}

// Exists reports whether a folder holds a contest's data.
func Exists(dir string) bool { return store.Exists(dir) }

// Open opens a data folder, which it makes first if create is set.
func Open(dir string, create bool, games game.Catalog) (*Service, error) {
	open := store.Open
	if create {
		open = store.Create
	}
	data, err := open(dir)
	if err != nil {
		return nil, err
	}
	if err := adopt(data); err != nil && !errors.Is(err, ErrNotOpened) {
		return nil, errors.Join(err, data.Close())
	}
	return &Service{Transactions: data, Book: season.NewBook(data, games), Games: games, store: data, past: map[int]*Round{}, uploaded: make(chan struct{}, 1)}, nil
}

// Close stops all background work, and releases the folder.
func (s *Service) Close() error {
	if s.unlock != nil {
		s.mu.Lock()
		s.cancel()
		s.mu.Unlock()
		s.background.Wait()
		defer s.unlock() //nolint:errcheck // the lock ends with the process at the latest
	}
	return s.store.Close()
}

// Health returns why the server could not take an upload, if it could not.
func (s *Service) Health(ctx context.Context) error {
	const checkEvery = 5 * time.Second // anyone may ask
	s.room.Lock()
	defer s.room.Unlock()
	if time.Since(s.room.checked) >= checkEvery {
		// The largest upload waits in a file while it is written to the database.
		s.room.err, s.room.checked = s.store.CheckRoom(2*s.settings.Limits.UploadBytes), time.Now()
	}
	return cmp.Or(s.room.err, s.store.Ping(ctx))
}

// Explain returns what a stranger may know of a failure: only that the disk is full, if it is.
func (s *Service) Explain(failure error) *denial.Error {
	if !store.IsDiskFull(failure) {
		return denial.New(denial.Internal, "the server failed, and did not carry out your request; try again, or tell the organiser")
	}
	s.room.Lock()
	defer s.room.Unlock()
	if s.room.err == nil {
		s.room.err, s.room.checked = failure, time.Now()
	}
	return denial.New(denial.Unavailable, "the server's disk is full, so it can store nothing; tell the organiser").After(time.Minute)
}
