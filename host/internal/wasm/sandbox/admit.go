package sandbox

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox/memory"
)

// The compiler can panic or run out of memory, and Go survives neither. So a
// stranger's module is first compiled and started by a copy of this program.
const (
	// childFlag is the copy's one argument. A program that does not expect it stops at once.
	childFlag = "--admission-child"
	// wrapperVariable holds a command to start the copy with: an emulator, say, or a jail.
	wrapperVariable = "LUDUS_ADMISSION_WRAPPER"

	exitOverMemory = 3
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

// admit returns an error if the child gave no verdict.
func admit(ctx context.Context, a admission) (v verdict, err error) {
	program, err := ownProgram()
	if err != nil {
		return v, fmt.Errorf("could not be admitted: cannot find this program to start a copy: %w", err)
	}
	allowed := caps(a)
	limited, cancel := context.WithTimeout(ctx, allowed.Time)
	defer cancel()

	words := append(strings.Fields(os.Getenv(wrapperVariable)), program, childFlag)
	child := exec.CommandContext(limited, words[0], words[1:]...)
	var answer, complaints bytes.Buffer
	child.Stdout, child.Stderr, child.WaitDelay = &answer, &complaints, time.Second
	task, err := child.StdinPipe()
	if err == nil {
		err = child.Start()
	}
	if err == nil {
		// If the child cannot take its task, Wait says why.
		encoder := gob.NewEncoder(task)
		_, _ = encoder.Encode(allowed), encoder.Encode(a)
		err = child.Wait()
	}

	switch {
	case ctx.Err() != nil:
		return v, ctx.Err()
	case limited.Err() != nil:
		return v, fmt.Errorf("could not be admitted: compiling and starting it took more than %s; try again on a quieter machine", allowed.Time)
	case child.ProcessState.ExitCode() == exitOverMemory:
		return v, fmt.Errorf("could not be admitted: compiling it took more than %d MiB of memory", allowed.Memory>>20)
	case err != nil:
		first, _, _ := strings.Cut(complaints.String(), "\n")
		return v, fmt.Errorf("could not be admitted: the process that compiles it failed (%w) %s", err, text.Shorten(text.Printable(first), 200))
	case gob.NewDecoder(&answer).Decode(&v) != nil:
		return v, errors.New("could not be admitted: the process that compiles it gave no answer")
	}
	return v, nil
}

// ownProgram returns a path that gives this very program, even if an upgrade has replaced its file.
func ownProgram() (string, error) {
	const running = "/proc/self/exe"
	if _, err := os.Stat(running); err == nil && os.Getenv(wrapperVariable) == "" {
		return running, nil
	}
	return os.Executable()
}

// serveAdmission is the child. It does not return.
func serveAdmission(stdin io.Reader, stdout io.Writer) {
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
