// Package intake takes uploads: it holds them to the server's limits, judges
// them as `ludus check` does, and stores those that pass.
package intake

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"ludus/host/internal/analysis/check"
	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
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

// Submit reads a file and makes it the entrant's bot. The file's name says whether
// it is a lone script, and may be empty. Without an error, the bot is on the disk.
func (in *Intake) Submit(ctx context.Context, entrant string, g *contest.Game, name string, body io.Reader) (_ store.Submission, explanation string, _ error) {
	if err := in.checkOpen(); err != nil {
		return store.Submission{}, "", err
	}
	if err := in.store.CheckEligible(entrant, g.Name()); err != nil {
		return store.Submission{}, "", err
	}
	endTurn, ok := in.turns.Take(entrant)
	if !ok {
		return store.Submission{}, "", denial.New(denial.OverLimit, "your last upload is still being checked").After(time.Second)
	}
	defer endTurn()
	if wait := in.allowance.Use(entrant); wait > 0 {
		return store.Submission{}, "", denial.New(denial.OverLimit, "you have made %d uploads within an hour, which is the limit", in.limits.UploadsPerHour).After(wait)
	}

	path := filepath.Join(in.spool, blob.Hash([]byte(entrant))) // Windows has names that no file may bear
	defer os.Remove(path)
	if err := in.receive(path, body); err != nil {
		return store.Submission{}, "", err
	}

	in.judging.RLock()
	defer in.judging.RUnlock()
	upload := store.Upload{Game: g.Name(), ReceivedAt: time.Now()}
	if err := in.checkOpen(); err != nil {
		return store.Submission{}, "", err
	}
	leave, err := in.gate.Enter(ctx)
	if err != nil {
		in.allowance.Refund(entrant)
		return store.Submission{}, "", err
	}
	defer leave()
	file, err := os.ReadFile(path)
	if err != nil {
		return store.Submission{}, "", err
	}
	file = botfile.Canonical(name, file)
	if err := in.CheckSize(int64(len(file))); err != nil {
		return store.Submission{}, "", err
	}
	upload.Bot = contest.NewBot(entrant, file)
	if err := in.checkRoom(upload.Bot, len(file)); err != nil {
		return store.Submission{}, "", err
	}
	if upload.Explanation, err = in.judge(ctx, g, upload.Bot); err != nil {
		return store.Submission{}, "", err
	}
	added, err := in.store.AddSubmission(upload)
	if err == nil {
		in.log.Info("upload accepted", "entrant", entrant, "game", added.Game, "version", added.Version, "sha256", added.SHA256)
	}
	return added, upload.Explanation, err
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

// judge returns the explanation of a bot that may be stored.
func (in *Intake) judge(ctx context.Context, g *contest.Game, bot contest.Bot) (string, error) {
	report, err := check.Run(ctx, in.loader, bot, check.Options{}, g)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		in.log.Error("upload could not be checked", "entrant", bot.Name, "sha256", bot.SHA256, "error", err)
		return "", denial.New(denial.Unavailable, "the server could not check your bot just now, and has neither accepted nor refused it").After(time.Minute)
	case !report.Admitted:
		in.log.Info("upload refused", "entrant", bot.Name, "game", g.Name(), "sha256", bot.SHA256)
		refusal := denial.New(denial.Refused, "the bot %s", report.Refusals[0].Reason)
		refusal.Explanation = findings.Check(report)
		return "", refusal
	}
	return findings.Check(report), nil
}

// checkRoom counts each file once, so that going back to an earlier version is always possible.
func (in *Intake) checkRoom(bot contest.Bot, size int) error {
	account, err := in.store.Account(bot.Name)
	if err != nil {
		return err
	}
	sizes := map[string]int64{bot.SHA256: int64(size)}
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
