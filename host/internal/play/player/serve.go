package player

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/yamux"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm/child"
	"ludus/host/internal/wasm/sandbox"
)

const (
	roleFlag = "--player="
	// carefulVariable is set for a player that has one call, and names each bot before it runs.
	carefulVariable = "LUDUS_PLAYER_CAREFUL"
	// largestQuestion is a bound for the sake of the frame's header. A player trusts its parent.
	largestQuestion = 1<<31 - 1
)

// Role names the call of Serve that this process's players come to. While it is empty, there can be none.
var Role string

// Handler does one call of a task, and returns its answer. ctx lasts until the parent hangs up, which may be long after.
type Handler func(ctx context.Context, task string, input []byte, line *Line) (answer []byte)

// Serve makes this process a player, and never returns, if it was started in that role. Otherwise it sets Role.
// It belongs in an init function: a program that reached main as a player would start players without end.
func Serve(role string, handle Handler) {
	if Role = role; len(os.Args) != 2 || os.Args[1] != roleFlag+role {
		return
	}
	signal.Ignore(os.Interrupt, syscall.SIGTERM) // they are meant for the parent, which hangs up when it is ready
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50) // a large field's instances live on Go's heap
	}
	if err := sandbox.Confine(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	session, _ := yamux.Server(pipes{child.Input(), os.Stdout}, streamConfig(0)) // the configuration is valid
	os.Stdout = os.Stderr
	sandbox.StartAdmission = func(ctx context.Context, task []byte) sandbox.Ending { return askToAdmit(ctx, session, task) }
	go pulse()
	for {
		stream, err := session.AcceptStream()
		if err != nil {
			os.Exit(0)
		}
		go answer(stream, handle)
	}
}

// pulse stops all threads for a moment, again and again. One that is stuck in native code then stops the rest for good, and the parent's pings go unanswered.
func pulse() {
	for range time.Tick(2 * time.Second) {
		runtime.ReadMemStats(new(runtime.MemStats))
	}
}

func askToAdmit(ctx context.Context, session *yamux.Session, task []byte) (ending sandbox.Ending) {
	stream, err := session.OpenStream()
	if err == nil {
		defer hangUp(stream)
		defer context.AfterFunc(ctx, func() { hangUp(stream) })()
		err = writeFrame(stream, plainFrame, task)
	}
	var reply []byte
	if err == nil {
		_, reply, err = readFrame(stream, largestQuestion)
	}
	if err != nil || json.Unmarshal(reply, &ending) != nil {
		ending.Problem = "to start"
	}
	return ending
}

func answer(stream *yamux.Stream, handle Handler) {
	ctx, cancel := context.WithCancel(context.Background())
	defer hangUp(stream)
	defer cancel()
	line := &Line{ctx: ctx, stream: stream, replies: make(chan []byte, 1), careful: os.Getenv(carefulVariable) != ""}
	_, task, err := readFrame(stream, largestQuestion)
	_, input, inputErr := readFrame(stream, largestQuestion)
	if errors.Join(err, inputErr) != nil {
		return
	}
	go func() { _ = line.send(answerFrame, handle(ctx, string(task), input, line)) }() // the parent has hung up, if that fails
	for {
		_, reply, err := readFrame(stream, largestQuestion)
		if err != nil {
			return
		}
		line.replies <- reply
	}
}

// Line leads from a task to its caller. Any goroutine may use it. An error means that the caller has hung up.
type Line struct {
	ctx     context.Context
	stream  *yamux.Stream
	careful bool

	asking  sync.Mutex
	replies chan []byte

	writing sync.Mutex
	begun   bool
	unsent  []byte
}

// Send passes the first note on at once, since somebody may be waiting for it, and later ones soon, together with those that follow.
func (l *Line) Send(note []byte) error {
	const mostUnsent, longestWait = 256 << 10, 25 * time.Millisecond
	l.writing.Lock()
	if l.careful || !l.begun || len(l.unsent)+len(note) > mostUnsent {
		l.begun = true
		l.writing.Unlock()
		return l.send(noteFrame, note)
	}
	defer l.writing.Unlock()
	if len(l.unsent) == 0 {
		time.AfterFunc(longestWait, func() {
			l.writing.Lock()
			defer l.writing.Unlock()
			l.flush()
		})
	}
	l.unsent = appendFrame(l.unsent, noteFrame, note)
	return l.ctx.Err()
}

func (l *Line) flush() {
	if len(l.unsent) > 0 {
		_, _ = l.stream.Write(l.unsent) // if that fails, so does the next
		l.unsent = l.unsent[:0]
	}
}

func (l *Line) send(kind byte, body []byte) error {
	if len(body) > largestQuestion {
		panic("an answer is larger than " + text.Size(largestQuestion))
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	l.flush()
	return writeFrame(l.stream, kind, body)
}

// Ask passes a note on, and returns when the caller has taken it.
func (l *Line) Ask(note []byte) error {
	_, err := l.question(askFrame, note)
	return err
}

// Fetch returns one of the call's files.
func (l *Line) Fetch(sha256 string) ([]byte, error) { return l.question(fetchFrame, []byte(sha256)) }

func (l *Line) question(kind byte, body []byte) ([]byte, error) {
	l.asking.Lock()
	defer l.asking.Unlock()
	if err := l.send(kind, body); err != nil {
		return nil, err
	}
	select {
	case reply := <-l.replies:
		return reply, nil
	case <-l.ctx.Done():
		return nil, l.ctx.Err()
	}
}

// Careful reports whether this call is the player's only one, since others have died of it. It should then do one thing at a time.
func (l *Line) Careful() bool { return l.careful }

// Entering tells the caller whose code runs next, in case it is the last. The name is empty for the host's own.
func (l *Line) Entering(suspect string) { _ = l.send(enteringFrame, []byte(suspect)) } // the task will learn of a hang-up
