package player

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// A call that gets nowhere is made twice in the shared player, whose death may be any call's doing, and then in careful players.
const (
	sharedAttempts, mostAttempts = 2, 16
	// A bot is blamed when careful players have died at one place so often in a row. A kill from outside may be chance.
	crashesToBlame, killsToBlame = 3, 10
	// longestCare is how long a careful player, which is slow, goes on with a call that gets somewhere.
	longestCare = 2 * time.Second
)

// place is how far an attempt had come: the bot that it last entered, and how many entries that made.
type place struct {
	suspect string
	entries int
}

// Do returns a call's answer. The task's context lasts as long as ctx, which the caller must end.
// An error is that of Fetch or Take, ErrForged, a *LethalError, or the machine's trouble.
func (p *Pool) Do(ctx context.Context, c Call) (answer []byte, err error) {
	var input []byte
	var last place
	for failures, alike := 0, 0; failures < mostAttempts; failures++ {
		if next := c.Input(); !bytes.Equal(next, input) {
			input, failures, alike = next, 0, 0
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Duration(failures) * 10 * time.Millisecond):
		}
		a := &attempt{Call: c, input: input, careful: failures >= sharedAttempts, largest: p.options.Largest}
		if a.process, err = p.process(a.careful); err != nil {
			return nil, err
		}
		answer, err = a.run(ctx)
		switch {
		case ctx.Err() == nil && (errors.Is(err, errEnded) || errors.Is(err, ErrForged)):
			a.stop()
		case a.careful:
			a.dismiss()
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if errors.Is(err, errGetsOn) {
			continue
		} else if !errors.Is(err, errEnded) {
			return answer, err
		}
		if err, alike = a.end, alike+1; a.at != last {
			last, alike = a.at, 1
		}
		if last.suspect != "" && (alike >= killsToBlame || alike >= crashesToBlame && !a.outside) {
			return nil, &LethalError{last.suspect, err}
		}
	}
	return nil, fmt.Errorf("%w, in each of %d attempts", err, mostAttempts)
}

// errGetsOn sends a call back from a careful player to the shared one.
var errGetsOn = errors.New("the call gets on")

// attempt is a call in one player.
type attempt struct {
	Call
	*process
	input   []byte
	careful bool
	largest int
	at      place
}

func (a *attempt) run(ctx context.Context) (answer []byte, err error) {
	stream, err := a.session.OpenStream()
	if err != nil {
		return nil, errEnded
	}
	stop := context.AfterFunc(ctx, func() { hangUp(stream) })
	defer func() {
		if err != nil && stop() {
			hangUp(stream)
		}
	}()
	// A write that fails is followed by a read that does, once the player's last frames have been taken.
	_, _ = stream.Write(appendFrame(appendFrame(nil, plainFrame, []byte(a.Task)), plainFrame, a.input))
	for frames, began := bufio.NewReaderSize(stream, 32<<10), time.Now(); ; {
		kind, body, err := readFrame(frames, a.largest)
		if errors.Is(err, ErrForged) {
			return nil, err
		} else if err != nil {
			return nil, errEnded
		}
		var reply []byte
		switch kind {
		case answerFrame:
			return body, nil
		case enteringFrame:
			a.at = place{string(body), a.at.entries + 1}
			if !a.careful {
				err = fmt.Errorf("%w: it accuses a bot unasked", ErrForged)
			}
		case fetchFrame:
			reply, err = a.Fetch(string(body))
		case noteFrame, askFrame:
			if err = a.Take(body); err == nil && a.careful && time.Since(began) > longestCare && !bytes.Equal(a.Input(), a.input) {
				err = errGetsOn
			}
		default:
			err = fmt.Errorf("%w: it is of no known kind", ErrForged)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		} else if kind == fetchFrame || kind == askFrame {
			_ = writeFrame(stream, plainFrame, reply)
		}
	}
}
