package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/service"
)

// slowestRate, in bytes a second, is what a large request or answer must keep up.
const slowestRate = 16 << 10

// exchange is one request and its answer.
type exchange struct {
	w       http.ResponseWriter
	r       *http.Request
	timeout time.Duration
	isAPI   bool
	client  string            // its address, as limits count it
	viewer  service.Entrant   // zero for a stranger
	session string            // the key that the viewer's browser showed
	game    *contest.Division // that the path names, if any
	parts   *multipart.Reader
	// again, if a handler sets it, gives the page that shows a failed form once more.
	again func(*denial.Error) form
}

func (x *exchange) onlyReads() bool {
	return x.r.Method == http.MethodGet || x.r.Method == http.MethodHead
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

// sendSmaller sends the compressed form of a body, if the client takes that.
func (x *exchange) sendSmaller(contentType string, body, gzipped []byte) {
	x.w.Header().Set("Vary", "Accept-Encoding")
	if accepted := x.r.Header.Get("Accept-Encoding"); strings.Contains(accepted, "gzip") && !strings.Contains(accepted, "q=0") {
		x.w.Header().Set("Content-Encoding", "gzip")
		body = gzipped
	}
	x.send(http.StatusOK, contentType, body)
}

func compressed(body []byte) []byte {
	var gzipped bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&gzipped, gzip.BestSpeed) // the level is valid
	_, _ = zipper.Write(body)                                  // a buffer takes everything
	_ = zipper.Close()
	return gzipped.Bytes()
}

// saveAs makes the answer a download. The name must need no escaping.
func (x *exchange) saveAs(name string) {
	x.w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
}

// Write sends a part of an answer whose size is not known, and gives the client its time for that part.
func (x *exchange) Write(part []byte) (int, error) {
	x.allowToSend(int64(len(part)))
	return x.w.Write(part)
}

const (
	jsonType = "application/json"
	csvType  = "text/csv; charset=utf-8"
)

func (x *exchange) sendJSON(status int, value any) error {
	body, err := json.Marshal(value)
	if err == nil {
		x.send(status, jsonType, append(body, '\n'))
	}
	return err
}

// reply answers with a value as JSON, unless there is an error.
func (x *exchange) reply(value any, err error) error {
	if err != nil {
		return err
	}
	return x.sendJSON(http.StatusOK, value)
}

func (x *exchange) redirect(address string) error {
	x.allowToSend(0)
	http.Redirect(x.w, x.r, address, http.StatusSeeOther)
	return nil
}

// leadTo redirects after a change, unless that failed.
func (x *exchange) leadTo(address string, err error) error {
	if err != nil {
		return err
	}
	return x.redirect(address)
}

// noContent answers a change that has nothing to tell but whether it failed.
func (x *exchange) noContent(err error) error {
	if err == nil {
		x.allowToSend(0)
		x.w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// ranking returns the number of the standings that the query names, or 0.
func (x *exchange) ranking() (int64, error) {
	id, err := number("ranking", cmp.Or(x.r.URL.Query().Get("ranking"), "0"))
	return int64(id), err
}

// submission returns the number of the submission that the path names.
func (x *exchange) submission() (int64, error) {
	id, err := number("submission", x.r.PathValue("id"))
	return int64(id), err
}

// number reads a whole number from a path or a query.
func number(what, digits string) (int, error) {
	n, err := strconv.Atoi(digits)
	if err != nil || n < 0 {
		return 0, denial.New(denial.Invalid, "the %s must be a whole number, not %q", what, shortened(digits))
	}
	return n, nil
}
