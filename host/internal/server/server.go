// Package server opens a contest to strangers. It starts and stops the parts,
// each of which is a package below it:
//
//	web → season, final → intake, ranking → store; copies → store
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/intake"
	"ludus/host/internal/server/store"
	"ludus/host/internal/server/tries"
	"ludus/host/internal/server/web"
)

const (
	// stepEvery is how often background work looks for something to do.
	stepEvery = 500 * time.Millisecond
	// longestRetry is the longest that failed background work waits.
	longestRetry = 30 * time.Second
	// stopGrace is how long requests under way may go on after a stop.
	stopGrace = 10 * time.Second
)

// Options says what to serve, and how.
type Options struct {
	// Loader has the games and runtimes on offer.
	Loader *play.Loader
	// Contest is the contest file. If it is nil, the data folder's contest is served as it was opened.
	Contest *contest.Contest
	DataDir string
	// Deadline, unless nil, replaces the stored one. The zero time is none.
	Deadline *time.Time
	// PublishCode, unless empty, replaces the stored choice.
	PublishCode string
	Site        web.Settings
	// Executor plays the standings and the final.
	Executor play.Executor
	// LiveTime is how long a bot may think over all its live matches without being slow.
	LiveTime time.Duration
	Log      *slog.Logger
}

// DefaultLimits returns the limits of a server that is given none.
func DefaultLimits() api.Limits {
	return api.Limits{
		UploadBytes: 8 << 20, UploadsPerHour: 30, StoredBytes: 512 << 20,
		SignUpsPerHour: 5, Entrants: 1000, Admissions: 2, Replays: 2,
	}
}

// Run serves until ctx ends, and then stops cleanly. It calls ready, with the
// commitment, when requests are being answered.
func Run(ctx context.Context, listener net.Listener, options Options, ready func(commitment string)) error {
	openStore := store.Create
	if options.Contest == nil {
		openStore = store.Open
	}
	s, err := openStore(options.DataDir)
	if err != nil {
		return err
	}
	defer s.Close()
	unlock, err := s.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	seasonID, err := open(ctx, s, options)
	if err != nil {
		return err
	}
	address := "http://" + listener.Addr().String()
	if public := options.Site.PublicURL; public != nil {
		address = public.String()
	}
	if err := s.SetAddress(address); err != nil {
		return err
	}
	uploads, err := intake.New(s, options.Loader, options.Site.Limits, options.Log)
	if err != nil {
		return err
	}
	all, err := startRounds(ctx, s, uploads, options)
	if err != nil {
		return err
	}
	defer all.stop()
	site := web.NewServer(web.Config{
		Settings: options.Site, Games: options.Loader.Games, Loader: options.Loader, Intake: uploads,
		Tries: tries.New(options.Loader, options.Site.Authors.Tries), SeasonID: seasonID, Log: options.Log,
	}, all)
	ready(all.Current().Opening.Commitment())
	return serve(ctx, site, listener, options.Log)
}

func serve(ctx context.Context, site *http.Server, listener net.Listener, log *slog.Logger) error {
	failed := make(chan error, 1)
	go func() { failed <- site.Serve(listener) }()
	defer site.Close()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	log.Info("stopping")
	grace, cancel := context.WithTimeout(context.Background(), stopGrace)
	defer cancel()
	if err := site.Shutdown(grace); errors.Is(err, context.DeadlineExceeded) {
		log.Warn("cut off the requests that were still under way")
	}
	return nil
}

// repeat calls step until ctx ends, and ever less often while it fails.
func repeat(ctx context.Context, log *slog.Logger, work string, step func(context.Context) error) {
	for wait := stepEvery; ; {
		if err := step(ctx); ctx.Err() != nil {
			return
		} else if err != nil {
			wait = min(2*wait, longestRetry)
			log.Error(work+" failed, and will be tried again", "in", wait, "error", err)
		} else {
			wait = stepEvery
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}
