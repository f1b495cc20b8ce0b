// Package servertest runs `ludus serve` as a process of its own, on loopback,
// for tests that have the program on PATH.
package servertest

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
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

// Server is a folder with contest.toml and data, and at times a process that serves it.
type Server struct {
	Dir string
	// Wrapper is a command to start the program with.
	Wrapper []string
	// Runtimes is the folder of installed runtimes. By default it is empty, so there is no Python.
	Runtimes string
	// URL and Commitment are what the last start printed.
	URL, Commitment string

	t       testing.TB
	process *exec.Cmd
}

// New makes the folder. Whatever is running there is killed when the test ends.
func New(t testing.TB, contestFile string) *Server {
	s := &Server{Dir: t.TempDir(), t: t}
	s.WriteFile("contest.toml", []byte(contestFile))
	t.Cleanup(func() {
		s.Kill()
		if t.Failed() {
			log := s.Log()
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
	cmd.Env = append(os.Environ(), script.DirVariable+"="+cmp.Or(s.Runtimes, s.Path("runtimes")))
	return cmd
}

// Ludus runs a command, which must end with an exit code. It returns stdout if that is 0, and stderr too if not.
func (s *Server) Ludus(code int, args ...string) string {
	s.t.Helper()
	cmd := s.Command("ludus", args...)
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	s.check(cmd.Start())
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != code {
		s.t.Fatalf("ludus %s: want exit code %d, got %v\n%s%s", strings.Join(args, " "), code, err, &stdout, &stderr)
	}
	if code != 0 {
		return stdout.String() + stderr.String()
	}
	return stdout.String()
}

// ServeArgs returns the arguments that serve the folder on a free port.
func ServeArgs(more ...string) []string {
	return append([]string{"serve", "--data", "data", "--listen", "127.0.0.1:0"}, more...)
}

// Start runs the server with some more arguments, and returns when it answers.
func (s *Server) Start(args ...string) *Server {
	s.t.Helper()
	words := slices.Concat(s.Wrapper, []string{"ludus"}, ServeArgs(args...))
	cmd := s.Command(words[0], words[1:]...)
	log, err := os.OpenFile(s.Path("log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	s.check(err)
	defer log.Close()
	cmd.Stderr = log
	stdout, err := cmd.StdoutPipe()
	s.check(err)
	s.check(cmd.Start())
	s.process = cmd
	if _, err := fmt.Fscanf(bufio.NewReader(stdout), "Serving at %s\nCommitment: %s\n", &s.URL, &s.Commitment); err != nil {
		s.t.Fatalf("the server did not start: %v", err)
	}
	return s
}

// Kill ends the server with SIGKILL.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Process.Kill() // it may have ended by itself
		_ = s.process.Wait()
		s.process = nil
	}
}

// Terminate sends SIGTERM, and returns a function that waits for a clean exit.
func (s *Server) Terminate() (wait func()) {
	s.t.Helper()
	s.check(s.process.Process.Signal(syscall.SIGTERM))
	return func() {
		s.t.Helper()
		err := s.process.Wait()
		s.process = nil
		s.check(err)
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
func (s *Server) AddEntrant(name string) (token string) {
	s.t.Helper()
	s.WithStore(func(data *store.Store) (err error) {
		token, err = data.AddEntrant(name, false)
		return err
	})
	return token
}

// AddOrganiser returns a new organiser's token.
func (s *Server) AddOrganiser() string {
	s.t.Helper()
	return strings.TrimSpace(s.Ludus(0, "entrant", "add", "boss", "--organiser", "--data", "data"))
}

// Client returns a client of the running server.
func (s *Server) Client(token string) api.Client { return api.Client{Address: s.URL, Token: token} }
