package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
	"ludus/host/internal/text"
)

// spool is the folder that holds uploads until their turn, so that slow or waiting ones take no memory.
func (s *Service) spool() string { return filepath.Join(s.Dir(), "incoming") }

// CheckSize returns a denial for a bot past the limit.
func (s *Service) CheckSize(bytes int64) error {
	if bytes <= s.settings.Limits.UploadBytes {
		return nil
	}
	return denial.New(denial.TooLarge, "the bot is larger than this server's limit of %s; a package counts unpacked", text.Size(s.settings.Limits.UploadBytes))
}

// Upload is a file on its way in.
type Upload struct {
	// Entrant is the Uploader, or their team. An empty Uploader is the Entrant.
	Entrant, Uploader string
	Game              *contest.Division
	// FileName says whether it is a lone script, and is what messages call it. It may be empty.
	FileName string
	Body     io.Reader
	// EnterCrashing lets a bot that crashes too often to be ranked, or makes no legal move, replace a working one. Otherwise its file is held, and Submit returns a denial.
	EnterCrashing bool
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
func (s *Service) Submit(ctx context.Context, u Upload) (Submission, error) {
	if err := cmp.Or(s.checkOpen(), s.store.CheckEligible(u.Entrant, u.Game.Name())); err != nil {
		return Submission{}, err
	}
	var patience time.Duration
	if u.Repeatable {
		patience = 10 * time.Second
	}
	waiting, stop := context.WithTimeout(ctx, patience)
	defer stop()
	turn, err := s.uploading.Enter(waiting, u.Entrant)
	if err != nil {
		return Submission{}, denial.New(denial.OverLimit, "your last upload is still being checked").After(time.Second)
	}
	defer turn.Leave()
	if err := s.uploads.Use(u.Entrant); err != nil {
		return Submission{}, err
	}

	added, counts, err := s.take(ctx, u)
	// An author who hangs up has still had the server's time.
	failed := err != nil && ctx.Err() == nil && (!errors.As(err, new(*denial.Error)) || denial.Is(err, denial.Unavailable))
	if failed || !counts {
		s.uploads.Refund(u.Entrant)
	}
	return added, err
}

// take receives an upload and gives its verdict. One that a busy server turns away, or that only repeats the last, does not count.
func (s *Service) take(ctx context.Context, u Upload) (_ Submission, counts bool, _ error) {
	path := filepath.Join(s.spool(), blob.Hash([]byte(u.Entrant))) // Windows has names that no file may bear
	defer os.Remove(path)
	if err := s.receive(path, u.Body); err != nil {
		return Submission{}, true, err
	}

	// It takes its place before it takes its time, so that the final, which waits for all places, misses none from before the close.
	pass, err := s.checking.Join(u.Entrant)
	if err != nil {
		return Submission{}, false, err
	}
	defer pass.Leave()
	receivedAt := time.Now()
	if err := s.checkOpen(); err != nil {
		return Submission{}, true, err
	} else if err := pass.Yield(ctx); err != nil {
		return Submission{}, false, err
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return Submission{}, true, err
	}
	account, err := s.Account(u.Entrant)
	if err != nil {
		return Submission{}, true, err
	}
	file = botfile.Canonical(u.FileName, file)
	c := candidate{Upload: u, bot: contest.NewBot(u.Entrant, file), file: file, receivedAt: receivedAt}
	if c.playing = account.Entry(u.Game.Name()).Latest; u.Repeatable && c.playing.Active && c.playing.SHA256 == c.bot.SHA256 {
		return c.playing, false, s.store.ClearNotEntered(u.Entrant, u.Game.Name())
	}
	if err := cmp.Or(s.CheckSize(int64(len(file))), s.checkRoom(account, c)); err != nil {
		return Submission{}, true, err
	}
	added, err := s.judge(ctx, c)
	select {
	case s.uploaded <- struct{}{}:
	default: // they have been told
	}
	return added, true, err
}

func (s *Service) checkOpen() error {
	phase, err := s.store.Phase()
	if err != nil {
		return err
	}
	return phase.CheckOpen()
}

func (s *Service) receive(path string, body io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	size, err := io.Copy(file, io.LimitReader(body, s.settings.Limits.UploadBytes+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("receiving an upload: %w", err)
	}
	return s.CheckSize(size)
}

// checkRoom counts each file once, so that going back to an earlier version is always possible.
func (s *Service) checkRoom(account store.Account, c candidate) error {
	sizes := map[string]int64{c.bot.SHA256: int64(len(c.file))}
	for _, kept := range account.Submissions {
		sizes[kept.SHA256] = kept.Size
	}
	var total int64
	for _, size := range sizes {
		total += size
	}
	if total > s.settings.Limits.StoredBytes {
		return denial.New(denial.OverLimit, "your versions would take more than the %s that each entrant may store; ask the organiser for more", text.Size(s.settings.Limits.StoredBytes))
	}
	return nil
}
