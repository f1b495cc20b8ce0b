// Package child starts copies of this program, and confines them.
//
// A copy is confined by raising a Wall around itself, before it reads anything of a stranger's. docs/sandbox.md says what that stops.
package child

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"ludus/host/internal/text"
)

// WrapperVariable holds a command to start each copy with: an emulator, say, or a jail.
const WrapperVariable = "LUDUS_ADMISSION_WRAPPER"

// Copy is a process that has yet to be started.
type Copy struct {
	*exec.Cmd
	complaints head
}

// New prepares a copy with one argument. It is killed when ctx ends. A nil env gives it this process's environment.
func New(ctx context.Context, argument string, env []string) (*Copy, error) {
	wrapper := strings.Fields(os.Getenv(WrapperVariable))
	program := "/proc/self/exe" // which gives this very program, even if an upgrade has replaced its file
	if _, err := os.Stat(program); err != nil || len(wrapper) > 0 {
		if program, err = os.Executable(); err != nil {
			return nil, fmt.Errorf("cannot find this program to start a copy: %w", err)
		}
	}
	words := append(wrapper, program, argument)
	c := &Copy{Cmd: exec.CommandContext(ctx, words[0], words[1:]...)}
	if c.Env, c.Stderr, c.WaitDelay, c.SysProcAttr = env, &c.complaints, time.Second, endsWithParent(); len(wrapper) == 0 {
		c.Args[0] = os.Args[0] // for lists of processes
	}
	return c, nil
}

// Connect gives the copy pipes for its input and output, and starts it. The caller closes the ends that it gets.
func (c *Copy) Connect() (from, to *os.File, err error) {
	input, to, inputErr := os.Pipe()
	from, output, outputErr := os.Pipe()
	defer func() { _, _ = input.Close(), output.Close() }() // the copy has its own
	if err = errors.Join(inputErr, outputErr); err == nil {
		widen(input)
		widen(output)
		c.Stdin, c.Stdout = input, output
		err = c.Start()
	}
	if err != nil {
		_, _ = from.Close(), to.Close()
	}
	return from, to, err
}

// Complaint returns the first line that the copy wrote to stderr, printable and short.
func (c *Copy) Complaint() string {
	c.complaints.Lock()
	defer c.complaints.Unlock()
	first, _, _ := strings.Cut(strings.TrimSpace(string(c.complaints.kept)), "\n")
	return text.Shorten(text.Printable(first), 200)
}

// head keeps the start of what is written to it.
type head struct {
	sync.Mutex
	kept []byte
}

func (h *head) Write(p []byte) (int, error) {
	const most = 4 << 10
	h.Lock()
	defer h.Unlock()
	h.kept = append(h.kept, p[:min(len(p), most-len(h.kept))]...)
	return len(p), nil
}
