package servertest

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"time"
)

// Fields returns the body and headers of one of the editor's forms, given its fields' names and values in turn.
func (b Session) Fields(fields ...string) (body string, headers []string) {
	var out bytes.Buffer // which takes every write
	form := multipart.NewWriter(&out)
	for pair := range slices.Chunk(append([]string{"csrf", b.FormKey}, fields...), 2) {
		_ = form.WriteField(pair[0], pair[1])
	}
	_ = form.Close()
	return out.String(), []string{"Cookie", b.Cookie, "Content-Type", form.FormDataContentType()}
}

// BehindSlowProxy returns another address of the running server, at which each request is delayed and each answer trickles.
func (s *Server) BehindSlowProxy(delay time.Duration, bytesPerSecond int) string {
	target, err := url.Parse(s.URL)
	s.check(err)
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(delay)
		forward.ServeHTTP(trickle{w, bytesPerSecond}, r)
	}))
	s.t.Cleanup(func() {
		proxy.CloseClientConnections()
		proxy.Close()
	})
	return proxy.URL
}

type trickle struct {
	http.ResponseWriter
	bytesPerSecond int
}

func (t trickle) Write(p []byte) (written int, err error) {
	const packet = 1400
	for part := range slices.Chunk(p, packet) {
		time.Sleep(time.Duration(len(part)) * time.Second / time.Duration(t.bytesPerSecond))
		n, err := t.ResponseWriter.Write(part)
		if written += n; err != nil {
			return written, err
		}
		_ = http.NewResponseController(t.ResponseWriter).Flush() // the next write would fail too
	}
	return written, nil
}
