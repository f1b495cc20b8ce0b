package servertest

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"time"

	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/server"
	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/script"
)

// Serve runs server.Run in this process, and returns when it answers. It has the
// command's defaults, except that it logs everything, and then what the test chooses.
func (s *Server) Serve(choose ...func(*server.Options)) *Server {
	s.t.Helper()
	loader := &play.Loader{Games: builtin.Games(), Runtimes: script.Store{Dirs: []string{s.runtimes()}}}
	options := server.Options{Loader: loader, DataDir: s.Path("data"), Executor: play.Local{Jobs: 1}, LiveTime: time.Minute}
	options.Contest = testkit.Must(contestfile.Load(loader.Games, s.Path("contest.toml"), nil))
	options.Site.Limits, options.Site.ClientTimeout = server.DefaultLimits(), 20*time.Second
	options.Site.Authors.Tries.PerHour, options.Site.Authors.Tries.AtOnce = 240, 2
	for _, change := range choose {
		change(&options)
	}
	return s.inBackground(func(ctx context.Context, stdout, log io.Writer) error {
		defer loader.Close()
		listener := testkit.Must(Listen("", ""))
		defer listener.Close()
		options.Log = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
		return server.Run(ctx, listener, options, func(commitment string) { fmt.Fprintf(stdout, greeting, "http://"+listener.Addr().String(), commitment) })
	})
}

// inBackground starts a server that greets as the command does.
func (s *Server) inBackground(serve func(ctx context.Context, stdout, log io.Writer) error) *Server {
	s.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	greeted, stdout := io.Pipe()
	log, ended := s.openLog(), make(chan error, 1)
	go func() {
		err := serve(ctx, stdout, log)
		log.Close()
		stdout.CloseWithError(err)
		ended <- err
	}()
	s.stop = func(os.Signal) func() error {
		cancel()
		return func() error { return <-ended }
	}
	return s.awaitGreeting(greeted)
}

// Program is the whole of ludus, as a function that returns its exit code.
type Program func(ctx context.Context, args []string, stdout, stderr io.Writer) int

// InProcess makes Ludus and Start call a function, which must listen with Listen, and start no process.
// The commands need the working folder and the environment, so the test cannot be parallel.
func (s *Server) InProcess(program Program) *Server {
	s.program = program
	return s
}

// enter gives this process the folder and the environment that Command gives another.
func (s *Server) enter() {
	s.t.Chdir(s.Dir)
	s.t.Setenv(script.DirVariable, s.runtimes())
}

func (s *Server) startInProcess(args []string) *Server {
	s.t.Helper()
	s.enter()
	args = append(ServeArgs(args...), "--data", s.Path("data")) // the working folder may change under it
	return s.inBackground(func(ctx context.Context, stdout, log io.Writer) error {
		if code := s.program(ctx, args, stdout, log); code != 0 {
			return fmt.Errorf("exit code %d", code)
		}
		return nil
	})
}

// Dial connects to a server in this process. Nothing is buffered: a write waits for its reader.
func (s *Server) Dial() net.Conn {
	l, _ := listeners.Load(strings.TrimPrefix(s.URL, "http://"))
	conn := testkit.Must(l.(*listener).dial())
	s.t.Cleanup(func() { conn.Close() })
	return conn
}
