package player

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/hashicorp/yamux"

	"ludus/host/internal/wasm/child"
	"ludus/host/internal/wasm/sandbox"
)

// Patience is how long a player may be silent. Tests shorten it.
var Patience = 30 * time.Second

// process is one running player.
type process struct {
	session *yamux.Session
	kill    context.CancelFunc
	// dismissed is set if the parent had no more use for it.
	dismissed atomic.Bool

	ended   chan struct{}
	end     error // how, once it has ended
	outside bool  // another process killed it, as the system does when memory runs out
}

// start calls lost when the process has ended without being dismissed.
func start(role string, env []string, largest int, lost func(error)) (*process, error) {
	ctx, kill := context.WithCancel(context.Background())
	p := &process{kill: kill, ended: make(chan struct{})}
	c, err := child.New(ctx, roleFlag+role, env)
	heard := new(lastWords)
	if err == nil {
		heard.in, heard.out, err = c.Connect()
	}
	if err != nil {
		kill()
		return nil, fmt.Errorf("cannot start the process that plays bots: %w", err)
	}
	p.session, _ = yamux.Client(heard, streamConfig(Patience)) // the configuration is valid
	go func() {
		p.admitAll(ctx, env, largest)
		if heard.ended.Load() { // it is on its way out, and has its last words to write
			defer time.AfterFunc(time.Second, kill).Stop()
		} else {
			kill()
		}
		err := c.Wait()
		if p.end = fmt.Errorf("the process that plays bots ended (%v) %s", err, c.Complaint()); !heard.ended.Load() { //nolint:errorlint // err may be nil
			p.end = errors.New("the process that plays bots stopped answering, and was ended")
		}
		p.outside = heard.ended.Load() && c.ProcessState.String() == "signal: killed"
		if kill(); !p.dismissed.Load() {
			lost(p.end)
		}
		close(p.ended)
	}()
	return p, nil
}

// lastWords notes that the player has closed its end, and lets all that it wrote before be read.
type lastWords struct {
	pipes
	ended atomic.Bool
}

func (w *lastWords) Read(data []byte) (int, error) {
	n, err := w.pipes.Read(data)
	if errors.Is(err, io.EOF) {
		w.ended.Store(true)
	}
	return n, err
}

func (w *lastWords) Write(data []byte) (int, error) {
	_, _ = w.pipes.Write(data) // an error would end the session at once. Reading or a ping will find the player gone
	return len(data), nil
}

// stop ends the process, and returns when it is gone.
func (p *process) stop() {
	p.kill()
	_ = p.session.Close()
	<-p.ended
}

func (p *process) dismiss() {
	p.dismissed.Store(true)
	p.stop()
}

// admitAll starts the admissions that the player asks for, behind the same wall, until the session ends.
func (p *process) admitAll(ctx context.Context, env []string, largest int) {
	slots := make(chan struct{}, max(8, 2*runtime.GOMAXPROCS(0)))
	for {
		select {
		case slots <- struct{}{}:
		case <-p.session.CloseChan():
			return
		}
		stream, err := p.session.AcceptStream()
		if err != nil {
			return
		}
		go func() {
			defer func() { <-slots }()
			defer hangUp(stream)
			_, task, err := readFrame(stream, largest)
			if err != nil {
				return
			}
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			go func() {
				_, _ = stream.Read(make([]byte, 1)) // until the player hangs up
				cancel()
			}()
			ending, _ := json.Marshal(sandbox.RunAdmission(ctx, task, env)) // it is plain data
			_ = writeFrame(stream, plainFrame, ending)                      // or nobody wants it
		}()
	}
}
