// Package native seats an ordinary process, outside the sandbox, for "ludus play --exec".
//
// Whoever chooses the command can run anything. So only package main may import this one,
// and it must take the command from that flag alone: never from a contest file, a game or an upload.
package native

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
)

const (
	usualReply = 64 << 10 // the longest line, as for a program
	// patience is how long a reply may take before the user is told what Ludus waits for. It then waits on.
	patience = 5 * time.Second
	// grace is how long a process may take to end by itself.
	grace = 3 * time.Second
	// lull is the silence that ends a move's stray output.
	lull = 200 * time.Millisecond
)

// Terminal is what a process shares with its user.
type Terminal struct {
	// Keyboard is where a debugger in the process reads commands, since stdin has the messages. It may be nil.
	Keyboard *os.File
	// Log gets the process's stderr, as it is written, and Note Ludus's own remarks.
	Log  io.Writer
	Note func(format string, args ...any)
}

// Process is a match.Guest for one match.
type Process struct {
	ctx      context.Context
	name     string
	cmd      *exec.Cmd
	terminal Terminal
	support  string // a temporary folder

	stdin, stdout  *os.File
	lines          chan []byte // closed at the end of stdout
	tooLong        bool        // why, once lines is closed
	exited         chan struct{}
	longest, moves int
	noted          sync.Once // that a reply is slow
}

// Start starts a process. Its SDK, if it has one, seeds its random numbers from seed. The end of ctx kills it.
func Start(ctx context.Context, command Command, seed uint64, terminal Terminal) (_ *Process, err error) {
	p := &Process{ctx: ctx, name: text.Printable(command.Words[0]), terminal: terminal, longest: max(usualReply, command.LongestReply), lines: make(chan []byte), exited: make(chan struct{})}
	defer func() {
		if err != nil {
			p.release()
		}
	}()
	if p.support, err = writeSupport(); err != nil {
		return nil, err
	}
	p.cmd = exec.CommandContext(ctx, command.Words[0], forDebuggers(command.Words[1:])...)
	p.cmd.Env = environment(append(os.Environ(), command.Env...), p.support, seed)
	p.cmd.Stderr, p.cmd.WaitDelay = terminal.Log, time.Second // its children may hold stderr open
	if terminal.Keyboard != nil && runtime.GOOS != "windows" {
		p.cmd.ExtraFiles = []*os.File{terminal.Keyboard}
	}
	// Pipes of our own, since Wait would close exec's before a last reply is read.
	var theirIn, theirOut *os.File
	if theirIn, p.stdin, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer theirIn.Close()
	if p.stdout, theirOut, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer theirOut.Close()
	p.cmd.Stdin, p.cmd.Stdout = theirIn, theirOut
	if err := p.cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w%s", p.name, cause(err), startAdvice(command.Words[0]))
	}
	go p.readLines()
	go func() {
		_ = p.cmd.Wait() // ProcessState says how it ended
		close(p.exited)
	}()
	return p, nil
}

func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}

// PID returns the process's id, for a debugger to attach to.
func (p *Process) PID() int { return p.cmd.Process.Pid }

func (p *Process) readLines() {
	defer close(p.lines)
	lines := bufio.NewScanner(p.stdout)
	lines.Buffer(nil, p.longest)
	for lines.Scan() {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			p.lines <- bytes.Clone(line)
		}
	}
	p.tooLong = errors.Is(lines.Err(), bufio.ErrTooLong)
}

// Move has no time limit, since the process may be stopped in a debugger.
func (p *Process) Move(message []byte) ([]byte, *sandbox.Fault) {
	p.moves++
	move := p.moves
	slow := time.AfterFunc(patience, func() {
		p.noted.Do(func() {
			p.terminal.Note("Waiting for %s to answer its move %d. Unless it is in a debugger, it may need to flush stdout.", p.name, move)
		})
	})
	defer slow.Stop()
	// Closing the pipe ends a write that the process never reads.
	defer context.AfterFunc(p.ctx, func() { p.stdin.Close() })()
	_, _ = p.stdin.Write(append(bytes.Clone(message), '\n')) // if it has ended, so has its stdout
	select {
	case line, ok := <-p.lines:
		if !ok {
			return nil, p.crash()
		} else if !json.Valid(line) {
			p.dropStrayLines()
		}
		return line, nil
	case <-p.ctx.Done():
		return nil, faultCancelled
	}
}

var faultCancelled = &sandbox.Fault{Kind: sandbox.FaultCancelled, Reason: "cancelled"}

// dropStrayLines skips the reply that may follow a line of log on stdout, so that it is not taken for the next move's.
func (p *Process) dropStrayLines() {
	for limit := time.After(grace); ; {
		select {
		case _, ok := <-p.lines:
			if ok {
				continue
			}
		case <-time.After(lull):
		case <-limit:
		}
		return
	}
}

func (p *Process) crash() *sandbox.Fault {
	reason := fmt.Sprintf("wrote a line of more than %s to stdout; logs belong on stderr", text.Size(int64(p.longest)))
	if !p.tooLong {
		select {
		case <-p.exited:
			reason = fmt.Sprintf("ended without a reply (%v); a process must answer every line", p.cmd.ProcessState)
		case <-time.After(grace):
			reason = "closed its stdout without a reply"
		}
	}
	if p.ctx.Err() != nil {
		return faultCancelled
	}
	return &sandbox.Fault{Kind: sandbox.FaultTrap, Reason: reason}
}

// Close ends the process's stdin, and kills the process unless it then ends by itself.
func (p *Process) Close() {
	p.stdin.Close()
	strays := make(chan int, 1)
	go func() {
		count := 0
		for range p.lines {
			count++
		}
		strays <- count
	}()
	select {
	case <-p.exited:
	case <-time.After(grace):
		_ = p.cmd.Process.Kill() // it may just have ended
		<-p.exited
	}
	select {
	case count := <-strays:
		if count > 0 && p.ctx.Err() == nil {
			p.terminal.Note("Note: %s wrote %s more than it was sent, so its replies may have been out of step. Logs belong on stderr.",
				p.name, text.Plural(count, "line", "lines"))
		}
	case <-time.After(lull): // a child of its own still holds stdout
	}
	p.release()
}

func (p *Process) release() {
	p.stdin.Close() // a nil file only returns an error
	p.stdout.Close()
	os.RemoveAll(p.support)
}
