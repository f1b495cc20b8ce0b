package web

import (
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
	"ludus/host/internal/text"
)

const (
	// slowestRate, in bytes a second, is what a large request or answer must keep up.
	slowestRate = 16 << 10
	// maxFormBytes bounds a body that is not an upload, and the wrapping of one that is.
	maxFormBytes = 16 << 10
)

// exchange is one request and its answer.
type exchange struct {
	w       http.ResponseWriter
	r       *http.Request
	timeout time.Duration
	isAPI   bool
	client  string        // its address, as limits count it
	viewer  store.Entrant // zero for a stranger
	session string        // the key that the viewer's browser showed
	parts   *multipart.Reader
	// again, if a handler sets it, gives the page that shows a failed form once more.
	again func(*denial.Error) form
}

func (s *site) handler(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		x := &exchange{w: w, r: r, timeout: s.ClientTimeout, isAPI: strings.HasPrefix(r.URL.Path, "/api/"), client: clientOf(r, s.Proxies)}
		err := s.authorise(x, route.access)
		if err == nil {
			err = route.handle(s, x)
		}
		if err != nil {
			s.fail(x, err)
			return
		}
		level := slog.LevelInfo
		if x.onlyReads() {
			level = slog.LevelDebug
		}
		s.logRequest(x, level, "answered")
	}
}

func (x *exchange) onlyReads() bool {
	return x.r.Method == http.MethodGet || x.r.Method == http.MethodHead
}

func (s *site) logRequest(x *exchange, level slog.Level, message string, more ...any) {
	s.Log.Log(x.r.Context(), level, message,
		append([]any{"method", shortened(x.r.Method), "path", shortened(x.r.URL.Path), "client", x.client, "entrant", x.viewer.Name}, more...)...)
}

// shortened makes a stranger's words fit to repeat.
func shortened(words string) string { return text.Printable(text.Shorten(words, 120)) }

var statuses = map[denial.Kind]int{
	denial.Invalid:      http.StatusBadRequest,
	denial.Unauthorised: http.StatusUnauthorized,
	denial.Forbidden:    http.StatusForbidden,
	denial.NotFound:     http.StatusNotFound,
	denial.TooSlow:      http.StatusRequestTimeout,
	denial.Closed:       http.StatusConflict,
	denial.NameTaken:    http.StatusConflict,
	denial.TooLarge:     http.StatusRequestEntityTooLarge,
	denial.Refused:      http.StatusUnprocessableEntity,
	denial.Crashing:     http.StatusUnprocessableEntity,
	denial.OverLimit:    http.StatusTooManyRequests,
	denial.Internal:     http.StatusInternalServerError,
	denial.Unavailable:  http.StatusServiceUnavailable,
}

// fail answers with a denial's words. Those of any other error go only to the log.
func (s *site) fail(x *exchange, err error) {
	denied, ok := errors.AsType[*denial.Error](err)
	switch {
	case ok:
		s.logRequest(x, slog.LevelInfo, "denied", "code", denied.Kind)
	case x.r.Context().Err() != nil:
		s.logRequest(x, slog.LevelInfo, "abandoned")
		denied = denial.New(denial.Unavailable, "the request was abandoned")
	default:
		s.logRequest(x, slog.LevelError, "failed", "error", err)
		denied = denial.New(denial.Internal, "the server failed, and did not carry out your request; try again, or tell the organiser")
	}
	if denied.RetryAfter > 0 {
		x.w.Header().Set("Retry-After", strconv.Itoa(int(denied.RetryAfter.Seconds())))
	}
	if denied.Kind == denial.Unauthorised {
		x.w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if x.isAPI {
		err = x.sendJSON(statuses[denied.Kind], api.Failure{Code: string(denied.Kind), Message: denied.Message, Explanation: denied.Explanation})
	} else {
		err = s.failurePage(x, denied)
	}
	if err != nil {
		s.logRequest(x, slog.LevelError, "failed", "error", err)
		x.w.WriteHeader(http.StatusInternalServerError)
	}
}

// allowToSend gives the client its time for an answer, however long that took to make.
func (x *exchange) allowToSend(size int64) {
	_ = http.NewResponseController(x.w).SetWriteDeadline(time.Now().Add(x.timeFor(size))) // fails only if the client has gone
}

// allowAnyTime stops the client's clock while the server works.
func (x *exchange) allowAnyTime() {
	_ = http.NewResponseController(x.w).SetWriteDeadline(time.Time{}) // as above
}

func (x *exchange) timeFor(size int64) time.Duration {
	return x.timeout + time.Duration(size/slowestRate)*time.Second
}

func (x *exchange) send(status int, contentType string, body []byte) {
	x.allowToSend(int64(len(body)))
	x.w.Header().Set("Content-Type", contentType)
	x.w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	x.w.WriteHeader(status)
	_, _ = x.w.Write(body) // nothing can be done for a client that has gone
}

// saveAs makes the answer a download. The name must need no escaping.
func (x *exchange) saveAs(name string) {
	x.w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
}

const jsonType = "application/json"

func (x *exchange) sendJSON(status int, value any) error {
	body, err := json.Marshal(value)
	if err == nil {
		x.send(status, jsonType, append(body, '\n'))
	}
	return err
}

func (x *exchange) redirect(address string) error {
	x.allowToSend(0)
	http.Redirect(x.w, x.r, address, http.StatusSeeOther)
	return nil
}

// noContent answers a change that has nothing to tell but whether it failed.
func (x *exchange) noContent(err error) error {
	if err == nil {
		x.allowToSend(0)
		x.w.WriteHeader(http.StatusNoContent)
	}
	return err
}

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

// number reads a whole number from a path or a query.
func number(what, digits string) (int, error) {
	n, err := strconv.Atoi(digits)
	if err != nil || n < 0 {
		return 0, denial.New(denial.Invalid, "the %s must be a whole number, not %q", what, shortened(digits))
	}
	return n, nil
}
