package sandbox

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm/child"
	"ludus/host/internal/wasm/sandbox/cache"
	"ludus/host/internal/wasm/sandbox/memory"
)

// The compiler can panic or run out of memory, and Go survives neither. So a
// stranger's module is first compiled and started by a copy of this program.
const (
	// childFlag is the copy's one argument. A program that does not expect it stops at once.
	childFlag = "--admission-child"

	exitOverMemory = 3
	largestVerdict = 1 << 20
)

// admission is the child's task. It stores the code and the image in the folders, if it can.
type admission struct {
	Binary            []byte
	Spec              Spec
	CodeDir, StateDir string
}

type verdict struct {
	Refusal                 *Refusal
	Failure                 string
	CodeStored, StateStored bool
}

func (v *verdict) err() error {
	switch {
	case v.Refusal != nil:
		return v.Refusal
	case v.Failure != "":
		return errors.New(text.Printable(v.Failure))
	}
	return nil
}

// childCaps are what the child may use. The memory is the compiler's; the bot's own has its limit.
type childCaps struct {
	Time   time.Duration
	Memory int64
}

// caps is a variable so that tests can lower it.
var caps = func(a admission) childCaps {
	const slowestFuelPerSecond = 20_000_000
	seconds := 60 + int64(len(a.Binary))>>20*10 + min(a.Spec.Limits.FuelAtStart/slowestFuelPerSecond, 1e6)
	return childCaps{Time: time.Duration(seconds) * time.Second, Memory: 768<<20 + 64*int64(len(a.Binary))}
}

// ServeAdmission comes first in any program that loads strangers'
// modules. If this process is the copy that Load started, it does that work and exits.
func ServeAdmission() {
	if len(os.Args) == 2 && os.Args[1] == childFlag {
		serveAdmission(os.Stdin, os.Stdout)
	}
}

// Ending is how an admission's child ended.
type Ending struct {
	Answer   []byte
	ExitCode int
	Problem  string // empty if it ended well
}

// StartAdmission has a child carry out a task. A confined process can start none, and asks its parent to call RunAdmission.
var StartAdmission = func(ctx context.Context, task []byte) Ending { return RunAdmission(ctx, task, nil) }

// RunAdmission passes a task, unread, to a child with an environment, or with this process's for nil.
func RunAdmission(ctx context.Context, task []byte, env []string) (e Ending) {
	c, err := child.New(ctx, childFlag, env)
	if err != nil {
		return Ending{Problem: err.Error()}
	}
	output, input, err := c.Connect()
	if err == nil {
		hangUp := func() { _, _ = input.Close(), output.Close() }
		defer hangUp()
		defer context.AfterFunc(ctx, hangUp)() // a wrapper's own child may hold the other ends
		// If the child cannot take its task or answer, Wait says why.
		_, _ = input.Write(task)
		e.Answer, _ = io.ReadAll(io.LimitReader(output, largestVerdict))
		_ = output.Close()
		err = c.Wait()
	}
	if e.ExitCode = c.ProcessState.ExitCode(); err != nil {
		e.Problem = fmt.Sprintf("(%v) %s", err, c.Complaint())
	}
	return e
}

// admit returns an error if the child gave no verdict.
func admit(ctx context.Context, a admission) (v verdict, err error) {
	allowed := caps(a)
	limited, cancel := context.WithTimeout(ctx, allowed.Time)
	defer cancel()
	var task bytes.Buffer
	encoder := gob.NewEncoder(&task)
	if err := errors.Join(encoder.Encode(allowed), encoder.Encode(a)); err != nil {
		return v, err
	}

	switch ending := StartAdmission(limited, task.Bytes()); {
	case ctx.Err() != nil:
		return v, ctx.Err()
	case limited.Err() != nil:
		return v, fmt.Errorf("could not be admitted: compiling and starting it took more than %s; try again on a quieter machine", allowed.Time)
	case ending.ExitCode == exitOverMemory:
		return v, fmt.Errorf("could not be admitted: compiling it took more than %d MiB of memory", allowed.Memory>>20)
	case ending.Problem != "":
		return v, fmt.Errorf("could not be admitted: the process that compiles it failed %s", ending.Problem)
	case gob.NewDecoder(bytes.NewReader(ending.Answer)).Decode(&v) != nil:
		return v, errors.New("could not be admitted: the process that compiles it gave no answer")
	}
	return v, nil
}

// Confine raises the wall that this process was started to raise, around its cache. It first opens all else that playing needs.
func Confine() error {
	memory.Best()
	cache.Prepare()
	process.lock() // which measures the machine
	defer process.mu.Unlock()
	return child.Asked().Raise(os.Getenv(cache.Variable))
}

// serveAdmission is the child. It does not return.
func serveAdmission(stdin io.Reader, stdout io.Writer) {
	if err := Confine(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	var allowed childCaps
	var a admission
	decoder := gob.NewDecoder(stdin)
	if err := errors.Join(decoder.Decode(&allowed), decoder.Decode(&a)); err != nil {
		fmt.Fprintf(os.Stderr, "%s is for Ludus itself, and no task came: %v\n", childFlag, err)
		os.Exit(1)
	}
	go func() {
		_, _ = io.Copy(io.Discard, stdin) // ends when the parent does
		os.Exit(1)
	}()
	go watchMemory(allowed.Memory)

	var v verdict
	err := a.carryOut(context.Background(), &v)
	if err != nil && !errors.As(err, &v.Refusal) {
		v.Failure = err.Error()
	}
	if gob.NewEncoder(stdout).Encode(v) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func (a *admission) carryOut(ctx context.Context, v *verdict) error {
	m := newImage(a.Binary, a.Spec)
	initial, err := m.meter(a.Binary, &a.Spec)
	if err != nil {
		return err
	}
	if v.CodeStored, err = m.compileAndStore(ctx, a.CodeDir, initial.Bytes); err != nil || m.isProgram {
		return err
	}
	m.initial = memory.Capture(initial.Bytes)
	defer m.initial.Close()
	initial.Free()

	first, err := m.runStartUp(ctx)
	if err != nil {
		return err
	}
	v.StateStored = a.Spec.cachesStart() && m.storeState(a.StateDir, first) == nil
	return nil
}

// watchMemory ends the process when Go's runtime holds more than limit bytes. Unlike an rlimit, this works everywhere.
func watchMemory(limit int64) {
	debug.SetMemoryLimit(limit * 3 / 4) // so that garbage alone does not reach the limit
	held := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for ; ; time.Sleep(5 * time.Millisecond) {
		if metrics.Read(held); int64(held[0].Value.Uint64()-held[1].Value.Uint64()) > limit {
			os.Exit(exitOverMemory)
		}
	}
}
