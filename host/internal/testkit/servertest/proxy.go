package servertest

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"time"
)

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
