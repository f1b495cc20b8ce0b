package player

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/hashicorp/yamux"

	"ludus/host/internal/text"
)

// Each call has a stream of its own. The parent writes the task's name, its input, and a reply to each question.
// The player writes any number of the first four kinds of frame, and then an answer.
const (
	noteFrame     = iota // news
	askFrame             // news, after which the task waits for a reply
	fetchFrame           // a question: the hash of a file
	enteringFrame        // the bot whose code runs next, or nothing for the host's
	answerFrame
	plainFrame // all that the parent writes, and an admission's task

	headerSize = 5
)

// ErrForged marks what no sound player would send. The player is ended for it.
var ErrForged = errors.New("the player's answer is refused")

func appendFrame(to []byte, kind byte, body []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(append(to, kind), uint32(len(body))), body...)
}

func writeFrame(w io.Writer, kind byte, body []byte) error {
	const copied = 64 << 10 // so that a small frame is one write
	first := appendFrame(nil, kind, body[:min(len(body), copied)])
	binary.LittleEndian.PutUint32(first[1:], uint32(len(body)))
	_, err := w.Write(first)
	if err == nil && len(body) > copied {
		_, err = w.Write(body[copied:])
	}
	return err
}

func readFrame(r io.Reader, limit int) (kind byte, body []byte, _ error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return 0, nil, err
	}
	size := int64(binary.LittleEndian.Uint32(header[1:]))
	if size > int64(limit) {
		return 0, nil, fmt.Errorf("%w: it is larger than %s", ErrForged, text.Size(int64(limit)))
	}
	body = make([]byte, size)
	_, err := io.ReadFull(r, body)
	return header[0], body, err
}

// pipes are one process's ends of the two between a parent and its player.
type pipes struct{ in, out *os.File }

func (p pipes) Read(data []byte) (int, error)  { return p.in.Read(data) }
func (p pipes) Write(data []byte) (int, error) { return p.out.Write(data) }
func (p pipes) Close() error                   { return errors.Join(p.in.Close(), p.out.Close()) }

// streamConfig gives the other side up when it has not answered a ping within patience, unless that is 0.
func streamConfig(patience time.Duration) *yamux.Config {
	const never = 1000 * time.Hour
	config := yamux.DefaultConfig()
	config.LogOutput, config.MaxStreamWindowSize, config.StreamOpenTimeout, config.ConnectionWriteTimeout = io.Discard, 4<<20, 0, never
	if config.EnableKeepAlive = patience > 0; config.EnableKeepAlive {
		config.KeepAliveInterval, config.ConnectionWriteTimeout = patience/10, patience
	}
	return config
}

// hangUp ends a stream, and any read or write that waits on it.
func hangUp(stream *yamux.Stream) { _ = errors.Join(stream.SetDeadline(time.Now()), stream.Close()) }
