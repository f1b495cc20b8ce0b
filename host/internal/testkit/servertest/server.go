// Package servertest serves a contest for a test: with Serve, in the test's process; or with Start, by
// the command, in a process of its own unless the test has called InProcess.
//
// A server in the test's process can run under synctest.Test, where waiting costs no time. The clock there
// moves only when all work is done, so it does not suit a match or an admission that the test keeps from ending.
// Such a test must not be parallel: servers share compiled code, and a bubble can share nothing.
package servertest

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"ludus/host/internal/server/api"
	"ludus/host/internal/server/codemirror"
	"ludus/host/internal/server/store"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/script"
)

// Game is the game of Contest, and of the test bots.
const Game = "weakest-link"

// Contest returns a contest file with three house bots.
func Contest(matchesPerBot int) string {
	return fmt.Sprintf(`name = "Spring open"
[games.weakest-link]
matches_per_bot = %d
bots = ["house:sniper", "house:coward", "house:spy"]
`, matchesPerBot)
}

// Server is a folder with contest.toml and data, and at times a server.
type Server struct {
	Dir string
	// Wrapper is a command to start the program with.
	Wrapper []string
	// Runtimes is the folder of installed runtimes. By default it is empty, so there is no Python.
	Runtimes string
	// URL and Commitment are what the last start printed.
	URL, Commitment string
	// Pid is that of the last server to have a process of its own.
	Pid int

	t       testing.TB
	program Program
	stop    func(os.Signal) (wait func() error) // of the running server
}

// New makes the folder. Whatever is running there is killed when the test ends.
func New(t testing.TB, contestFile string) *Server {
	s := &Server{Dir: t.TempDir(), t: t}
	s.WriteFile("contest.toml", []byte(contestFile))
	t.Cleanup(func() {
		s.halt()
		if t.Failed() {
			log := regexp.MustCompile(`.*DEBUG msg=answered.*\n`).ReplaceAllString(s.Log(), "")
			t.Logf("the end of the server's log:\n%s", log[max(0, len(log)-3000):])
		}
	})
	return s
}

// Path returns the path of a file in the folder.
func (s *Server) Path(name string) string { return filepath.Join(s.Dir, filepath.FromSlash(name)) }

// WriteFile puts a file in the folder, and returns its path.
func (s *Server) WriteFile(name string, data []byte) string {
	s.t.Helper()
	s.check(os.MkdirAll(filepath.Dir(s.Path(name)), 0o700))
	s.check(os.WriteFile(s.Path(name), data, 0o600))
	return s.Path(name)
}

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Command prepares a program to run in the folder.
func (s *Server) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.Dir
	cmd.Env = append(os.Environ(), script.DirVariable+"="+s.runtimes())
	return cmd
}

// WithEditor installs this machine's CodeMirror for the server.
func (s *Server) WithEditor() *Server {
	s.t.Helper()
	installed := filepath.Join(scripttest.Store.Dirs[0], "editor-"+codemirror.SHA256+".zip")
	if codemirror.Install(s.t.Context(), []string{s.runtimes()}, installed) != nil {
		testkit.Missing(s.t, "the editor (go run ./host/cmd/ludus runtime install editor)")
	}
	return s
}

func (s *Server) runtimes() string { return cmp.Or(s.Runtimes, s.Path("runtimes")) }

// Ludus runs a command, which must end with an exit code. It returns stdout if that is 0, and stderr too if not.
func (s *Server) Ludus(code int, args ...string) string {
	s.t.Helper()
	var stdout, stderr strings.Builder
	if got := s.run(args, &stdout, &stderr); got != code {
		s.t.Fatalf("ludus %s: exit code %d, want %d\n%s%s", strings.Join(args, " "), got, code, &stdout, &stderr)
	} else if code != 0 {
		return stdout.String() + stderr.String()
	}
	return stdout.String()
}

func (s *Server) run(args []string, stdout, stderr io.Writer) (code int) {
	if s.program != nil {
		ctx, cancel := context.WithTimeout(s.t.Context(), patience)
		defer cancel()
		s.enter()
		return s.program(ctx, args, stdout, stderr)
	}
	cmd := s.Command("ludus", args...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	s.check(cmd.Start())
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait() // the exit code tells
	return cmd.ProcessState.ExitCode()
}

// ServeArgs returns the arguments that serve the folder on a free port.
func ServeArgs(more ...string) []string {
	return append([]string{"serve", "--data", "data", "--listen", "127.0.0.1:0"}, more...)
}

// Start runs the command that serves, with some more arguments, and returns when it answers.
func (s *Server) Start(args ...string) *Server {
	s.t.Helper()
	if s.program != nil {
		return s.startInProcess(args)
	}
	words := slices.Concat(s.Wrapper, []string{"ludus"}, ServeArgs(args...))
	cmd, log := s.Command(words[0], words[1:]...), s.openLog()
	defer log.Close()
	cmd.Stderr = log
	stdout, err := cmd.StdoutPipe()
	s.check(err)
	s.check(cmd.Start())
	s.Pid = cmd.Process.Pid
	s.stop = func(signal os.Signal) func() error {
		_ = cmd.Process.Signal(signal) // it may have ended by itself
		return cmd.Wait
	}
	return s.awaitGreeting(stdout)
}

const greeting = "Serving at %s\nCommitment: %s\n"

func (s *Server) awaitGreeting(stdout io.Reader) *Server {
	s.t.Helper()
	if _, err := fmt.Fscanf(bufio.NewReader(stdout), greeting, &s.URL, &s.Commitment); err != nil {
		s.t.Fatalf("the server did not start: %v", err)
	}
	return s
}

func (s *Server) openLog() *os.File {
	return testkit.Must(os.OpenFile(s.Path("log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
}

// Kill ends the server's process with SIGKILL.
func (s *Server) Kill() {
	s.t.Helper()
	if strings.Contains(s.URL, memoryHost) {
		s.t.Fatal("a server in the test's process cannot be killed")
	}
	s.halt()
}

func (s *Server) halt() {
	if s.stop != nil {
		_ = s.stop(os.Kill)() // it has no clean exit to check
		s.stop = nil
	}
}

// Terminate sends SIGTERM, and returns a function that waits for a clean exit.
func (s *Server) Terminate() (wait func()) {
	ended := s.stop(syscall.SIGTERM)
	return func() {
		s.t.Helper()
		s.stop = nil
		s.check(ended())
	}
}

// Stop ends the server with SIGTERM.
func (s *Server) Stop() {
	s.t.Helper()
	s.Terminate()()
}

// Log returns what the folder's servers have logged.
func (s *Server) Log() string {
	log, _ := os.ReadFile(s.Path("log")) // there is none before the first start
	return string(log)
}

// WithStore opens the data folder, as the organiser's commands do.
func (s *Server) WithStore(use func(*store.Store) error) {
	s.t.Helper()
	data, err := store.Open(s.Path("data"))
	s.check(err)
	defer data.Close()
	s.check(use(data))
}

// AddEntrant returns a new entrant's token.
func (s *Server) AddEntrant(name string) string { return s.add(store.Newcomer{Name: name}) }

// AddOrganiser returns a new organiser's token.
func (s *Server) AddOrganiser() string { return s.add(store.Newcomer{Name: "boss", Organiser: true}) }

func (s *Server) add(n store.Newcomer) (token string) {
	s.WithStore(func(data *store.Store) (err error) {
		n, err = data.Add(n)
		return err
	})
	return n.Token
}

// CloseRound closes the entries, as the organiser's command does.
func (s *Server) CloseRound() {
	s.WithStore(func(data *store.Store) error { return data.CloseRound(0) })
}

// SeatsPlayed counts every seat that Game's live standings have ever played, as far as it has been saved.
func (s *Server) SeatsPlayed() (seats int64) {
	s.WithStore(func(data *store.Store) error {
		var paces map[string]struct{ Seats int64 }
		err := json.Unmarshal(testkit.Must(data.Paces(Game)), &paces)
		for _, pace := range paces {
			seats += pace.Seats
		}
		return err
	})
	return seats
}

// Client returns a client of the running server.
func (s *Server) Client(token string) api.Client { return api.Client{Address: s.URL, Token: token} }
