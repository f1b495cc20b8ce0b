// Package server opens a contest to strangers. It joins the parts, each of which is a package below it:
//
//	store < live < arena < service < web
//
// They all speak in api's JSON and denial's errors.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"time"

	"ludus/host/internal/play"
	"ludus/host/internal/play/player"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/service"
	"ludus/host/internal/server/web"
)

// stopGrace is how long requests under way may go on after a stop.
const stopGrace = 10 * time.Second

// Options says what to serve, and how.
type Options struct {
	// Loader has the games and runtimes on offer.
	Loader  *play.Loader
	DataDir string
	service.Launch
	Site web.Settings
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

// NewPlayer returns the player for a server's loader. Its cache is apart from that of commands, which may be given anybody's folder.
func NewPlayer(log *slog.Logger) *player.Pool {
	return player.New(player.Options{
		Name: "server", Largest: 256 << 20,
		Lacking: func(what string, _ bool) { log.Warn(what + "; docs/sandbox.md says what that means") },
		Lost:    func(end error) { log.Warn("the player is started again, and its work is done again", "cause", end) },
	})
}

// Open returns the service of a data folder, which plays bots on this machine. It makes the folder first if create is set.
func Open(dir string, create bool, loader *play.Loader, executor play.Executor) (*service.Service, error) {
	s, err := service.Open(dir, create, loader.Games)
	if err == nil {
		s.Arena, s.Warn = arena.Local(loader, executor, s.File), loader.Warn
	}
	return s, err
}

// Run serves until ctx ends, and then stops cleanly. It calls ready, with the
// commitment, when requests are being answered.
func Run(ctx context.Context, listener net.Listener, options Options, ready func(commitment string)) error {
	s, err := Open(options.DataDir, options.Contest != nil, options.Loader, options.Executor)
	if err != nil {
		return err
	}
	defer s.Close()
	s.Warn = func(message string) { options.Log.Warn(message) }
	site := options.Site
	launch := options.Launch
	if launch.Address = "http://" + listener.Addr().String(); site.PublicURL != nil {
		launch.Address = site.PublicURL.String()
	}
	local, isLocal := options.Executor.(play.Local)
	workers := !isLocal && options.Executor != nil
	if err := s.Start(ctx, launch, service.Settings{
		Limits: site.Limits, Tries: site.Authors.Tries, OpenSignUp: site.OpenSignUp, LiveTime: options.LiveTime,
		Cores: cmp.Or(local.Jobs, max(1, runtime.GOMAXPROCS(0)-1)), Workers: workers, Log: options.Log,
	}); err != nil {
		return err
	}
	ready(s.Current().Opening.Commitment())
	return serve(ctx, web.NewServer(s, site, options.Log), listener, options.Log)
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
