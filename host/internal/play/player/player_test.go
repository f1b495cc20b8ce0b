package player

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/testkit"
)

func TestMain(m *testing.M) {
	Serve("test", misbehave)
	os.Exit(testkit.RunWithPrivateCache(m))
}

const largest = 1 << 20

func misbehave(ctx context.Context, task string, input []byte, line *Line) []byte {
	enter := func(suspect string) {
		if line.Careful() {
			line.Entering(suspect)
		}
	}
	switch task {
	case "count": // from the input to 9, and dies after each
		from, _ := strconv.Atoi(string(input))
		enter("innocent")
		if _ = line.Ask(input); from < 9 {
			os.Exit(1)
		}
	case "crash":
		enter("innocent")
		enter(string(input))
		panic("the engine is broken")
	case "hang":
		enter("sleeper")
		debug.SetGCPercent(-1)
		for spins := 0; ; spins++ { // without preemption, as native code is
		}
	case "oversized":
		return make([]byte, largest+1)
	case "accuse":
		line.Entering("rival")
	case "unknown":
		_ = line.send(plainFrame, nil)
	case "fetch":
		file, _ := line.Fetch(string(input))
		return file
	case "environment":
		return []byte(strings.Join(os.Environ(), " "))
	case "wait":
		_ = line.Ask(nil)
		<-ctx.Done()
	}
	return input
}

func newPool(t *testing.T) *Pool {
	pool := New(Options{Name: "test", Largest: largest})
	t.Cleanup(pool.Close)
	return pool
}

func call(task, input string) Call {
	return Call{Task: task, Input: func() []byte { return []byte(input) }, Take: func([]byte) error { return nil }}
}

func TestWorkThatGetsOnIsFinishedHoweverOftenThePlayerDies(t *testing.T) {
	pool, taken := newPool(t), ""
	answer, err := pool.Do(t.Context(), Call{Task: "count", Input: func() []byte { return fmt.Append(nil, len(taken)) }, Take: func(note []byte) error {
		taken += string(note)
		return nil
	}})
	if string(answer) != "9" || err != nil || taken != "0123456789" || pool.Lost() != 9 {
		t.Errorf("got %q and %v, after the notes %s and %d deaths", answer, err, taken, pool.Lost())
	}
}

func TestOnlyTheBotThatWasRunningIsBlamed(t *testing.T) {
	pool := newPool(t)
	_, err := pool.Do(t.Context(), call("crash", "killer"))
	if lethal, ok := errors.AsType[*LethalError](err); !ok || lethal.Suspect != "killer" || !strings.Contains(err.Error(), "the engine is broken") || pool.Lost() != sharedAttempts+crashesToBlame {
		t.Errorf("got %v, after %d deaths", err, pool.Lost())
	}
	if _, err := pool.Do(t.Context(), call("crash", "")); err == nil || errors.As(err, new(*LethalError)) {
		t.Errorf("a crash in the host's own code gave %v", err)
	}
}

func TestAPlayerThatIsStuckInNativeCodeIsEnded(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("preemption is turned off only here")
	}
	t.Setenv("GODEBUG", "asyncpreemptoff=1")
	defer func(usual time.Duration) { Patience = usual }(Patience)
	Patience = time.Second
	_, err := newPool(t).Do(t.Context(), call("hang", ""))
	if lethal, ok := errors.AsType[*LethalError](err); !ok || lethal.Suspect != "sleeper" || !strings.Contains(err.Error(), "stopped answering") {
		t.Errorf("got %v", err)
	}
}

func TestForgedFramesEndThePlayerAndNotThePool(t *testing.T) {
	pool := newPool(t)
	for task, want := range map[string]string{"oversized": "larger than 1MiB", "accuse": "accuses a bot unasked", "unknown": "no known kind"} {
		before := pool.Lost()
		if _, err := pool.Do(t.Context(), call(task, "")); !errors.Is(err, ErrForged) || !strings.Contains(err.Error(), want) || pool.Lost() != before+1 {
			t.Errorf("%s gave %v", task, err)
		}
		if answer, err := pool.Do(t.Context(), call("echo", "well")); string(answer) != "well" {
			t.Errorf("after %s, got %q and %v", task, answer, err)
		}
	}
}

func TestAPlayerGetsFilesAndNoEnvironment(t *testing.T) {
	t.Setenv("LUDUS_TOKEN", "hush")
	pool, file, fetch := newPool(t), bytes.Repeat([]byte("bot"), largest/3), call("fetch", "hash")
	fetch.Fetch = func(string) ([]byte, error) { return file, nil }
	if got, err := pool.Do(t.Context(), fetch); !bytes.Equal(got, file) {
		t.Errorf("got %d bytes, and %v", len(got), err)
	}
	if env, _ := pool.Do(t.Context(), call("environment", "")); bytes.Contains(env, []byte("hush")) || !bytes.Contains(env, []byte("LUDUS_WALL=")) {
		t.Errorf("its environment is %s", env)
	}
}

func TestHangingUpEndsOneCallAlone(t *testing.T) {
	pool, wait := newPool(t), call("wait", "")
	ctx, hangUp := context.WithCancel(t.Context())
	wait.Take = func([]byte) error { time.AfterFunc(10*time.Millisecond, hangUp); return nil }
	if _, err := pool.Do(ctx, wait); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if answer, _ := pool.Do(t.Context(), call("echo", "well")); string(answer) != "well" || pool.Lost() != 0 {
		t.Errorf("then got %q, after %d deaths", answer, pool.Lost())
	}
}
