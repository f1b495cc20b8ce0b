// Package intake takes uploads: it holds them to the server's limits, judges
// them as `ludus check` does, and stores those that pass.
package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/gate"
	"ludus/host/internal/server/store"
	"ludus/host/internal/text"
)

// spoolDir, in the data folder, holds uploads until their turn, so that slow or waiting ones take no memory.
const spoolDir = "incoming"

// Intake is a contest's way in. Any goroutine may use it.
type Intake struct {
	store  *store.Store
	loader *play.Loader
	limits api.Limits
	log    *slog.Logger
	spool  string

	turns     gate.Turns
	allowance *gate.Allowance
	gate      *gate.Gate
	// judging is read-locked from the moment that an upload is whole until its verdict.
	judging sync.RWMutex
}

// New clears away the uploads that an earlier server never answered.
func New(s *store.Store, loader *play.Loader, limits api.Limits, log *slog.Logger) (*Intake, error) {
	in := &Intake{
		store: s, loader: loader, limits: limits, log: log, spool: filepath.Join(s.Dir(), spoolDir),
		allowance: gate.NewAllowance(limits.UploadsPerHour), gate: gate.New("uploads", limits.Admissions),
	}
	if err := os.RemoveAll(in.spool); err != nil {
		return nil, err
	}
	return in, os.Mkdir(in.spool, 0o700)
}

// Drain returns when every upload that is already whole has its verdict.
func (in *Intake) Drain() {
	in.judging.Lock()
	defer in.judging.Unlock()
}

// CheckSize returns a denial for a bot past the limit.
func (in *Intake) CheckSize(bytes int64) error {
	if bytes <= in.limits.UploadBytes {
		return nil
	}
	return denial.New(denial.TooLarge, "the bot is larger than this server's limit of %s; a package counts unpacked", text.Size(in.limits.UploadBytes))
}

// Upload is a file on its way in.
type Upload struct {
	Entrant string
	Game    *contest.Game
	// FileName says whether it is a lone script, and is what messages call it. It may be empty.
	FileName string
	Body     io.Reader
	// HoldCrashing keeps a working bot in play if this one crashes too often to be ranked. The file is held, and Submit returns a denial.
	HoldCrashing bool
	// Repeatable is for a form, which may be sent twice: the upload waits for the one before it, and the bot that plays makes no new version.
	Repeatable bool
}

// label is what messages call the file.
func (u Upload) label() string {
	const longest = 100
	name := u.FileName[strings.LastIndexAny(u.FileName, `/\`)+1:]
	return cmp.Or(text.Printable(text.Shorten(name, longest)), "the file")
}

// Submit reads a file and makes it the entrant's bot. Without an error, the bot is on the disk.
func (in *Intake) Submit(ctx context.Context, u Upload) (store.Submission, error) {
	if err := in.checkOpen(); err != nil {
		return store.Submission{}, err
	}
	if err := in.store.CheckEligible(u.Entrant, u.Game.Name()); err != nil {
		return store.Submission{}, err
	}
	endTurn, ok := in.turns.Take(u.Entrant)
	if !ok && u.Repeatable {
		endTurn, ok = in.turns.Await(ctx, u.Entrant)
	}
	if !ok {
		return store.Submission{}, denial.New(denial.OverLimit, "your last upload is still being checked").After(time.Second)
	}
	defer endTurn()
	if wait := in.allowance.Use(u.Entrant); wait > 0 {
		return store.Submission{}, denial.New(denial.OverLimit, "you have made %d uploads within an hour, which is the limit", in.limits.UploadsPerHour).After(wait)
	}

	added, counts, err := in.take(ctx, u)
	// An author who hangs up has still had the server's time.
	failed := err != nil && ctx.Err() == nil && (!errors.As(err, new(*denial.Error)) || denial.Is(err, denial.Unavailable))
	if failed || !counts {
		in.allowance.Refund(u.Entrant)
	}
	return added, err
}

// take receives an upload and gives its verdict. One that a busy server turns away, or that only repeats the last, does not count.
func (in *Intake) take(ctx context.Context, u Upload) (_ store.Submission, counts bool, _ error) {
	path := filepath.Join(in.spool, blob.Hash([]byte(u.Entrant))) // Windows has names that no file may bear
	defer os.Remove(path)
	if err := in.receive(path, u.Body); err != nil {
		return store.Submission{}, true, err
	}

	in.judging.RLock()
	defer in.judging.RUnlock()
	receivedAt := time.Now()
	if err := in.checkOpen(); err != nil {
		return store.Submission{}, true, err
	}
	leave, err := in.gate.Enter(ctx)
	if err != nil {
		return store.Submission{}, false, err
	}
	defer leave()
	file, err := os.ReadFile(path)
	if err != nil {
		return store.Submission{}, true, err
	}
	account, err := in.store.Account(u.Entrant)
	if err != nil {
		return store.Submission{}, true, err
	}
	file = botfile.Canonical(u.FileName, file)
	c := candidate{Upload: u, bot: contest.NewBot(u.Entrant, file), file: file, receivedAt: receivedAt}
	if c.playing, _ = account.Latest(u.Game.Name()); u.Repeatable && c.playing.Active && c.playing.SHA256 == c.bot.SHA256 {
		return c.playing, false, in.store.ClearSetback(u.Entrant, u.Game.Name())
	}
	if err := cmp.Or(in.CheckSize(int64(len(file))), in.checkRoom(account, c)); err != nil {
		return store.Submission{}, true, err
	}
	added, err := in.judge(ctx, c)
	return added, true, err
}

func (in *Intake) checkOpen() error {
	phase, err := in.store.Phase()
	if err != nil {
		return err
	}
	return phase.CheckOpen()
}

func (in *Intake) receive(path string, body io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	size, err := io.Copy(file, io.LimitReader(body, in.limits.UploadBytes+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("receiving an upload: %w", err)
	}
	return in.CheckSize(size)
}

// checkRoom counts each file once, so that going back to an earlier version is always possible.
func (in *Intake) checkRoom(account store.Account, c candidate) error {
	sizes := map[string]int64{c.bot.SHA256: int64(len(c.file))}
	for _, s := range account.Submissions {
		sizes[s.SHA256] = s.Size
	}
	var total int64
	for _, size := range sizes {
		total += size
	}
	if total > in.limits.StoredBytes {
		return denial.New(denial.OverLimit, "your versions would take more than the %s that each entrant may store; ask the organiser for more", text.Size(in.limits.StoredBytes))
	}
	return nil
}
