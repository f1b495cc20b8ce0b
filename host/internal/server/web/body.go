package web

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"ludus/host/internal/server/denial"
)

// maxFormBytes bounds a body that is not an upload, and the wrapping of one that is.
const maxFormBytes = 16 << 10

// limitBody makes the request's body fail, with a denial, when it is too long or too slow.
func (x *exchange) limitBody(size int64) {
	x.r.Body = &pacedBody{ReadCloser: http.MaxBytesReader(x.w, x.r.Body, size), x: x, started: time.Now()}
}

type pacedBody struct {
	io.ReadCloser
	x       *exchange
	started time.Time
	read    int64
	err     error // once the body has ended, a deadline would end the request too
}

func (b *pacedBody) Read(p []byte) (n int, err error) {
	if b.err != nil {
		return 0, b.err
	}
	_ = http.NewResponseController(b.x.w).SetReadDeadline(b.started.Add(b.x.timeFor(b.read))) // if it fails, so does the read
	n, err = b.ReadCloser.Read(p)
	b.read += int64(n)
	b.err = bodyError(err)
	return n, b.err
}

// bodyError blames the client for an error in reading its request.
func bodyError(err error) error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return denial.New(denial.TooLarge, "the request is larger than the limit of %d bytes", tooLarge.Limit)
	}
	switch {
	case err == nil, err == io.EOF, errors.As(err, new(*denial.Error)): //nolint:errorlint // a wrapped EOF is a body cut short
		return err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return denial.New(denial.TooSlow, "the request came too slowly")
	}
	return denial.New(denial.Invalid, "the request's body is malformed, or was cut short")
}

// readJSON decodes a small body. An empty one leaves value as it is.
func (x *exchange) readJSON(value any) error {
	x.limitBody(maxFormBytes)
	decoder := json.NewDecoder(x.r.Body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(value)
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return nil
	case errors.As(err, new(*denial.Error)):
		return err
	}
	return denial.New(denial.Invalid, "the body is not the JSON that this route takes: %s", shortened(err.Error()))
}

// change answers a request whose JSON asks for a change, and which has nothing to tell but whether that failed.
func change[T any](x *exchange, apply func(asked T) error) error {
	var asked T
	if err := x.readJSON(&asked); err != nil {
		return err
	}
	return x.noContent(apply(asked))
}
