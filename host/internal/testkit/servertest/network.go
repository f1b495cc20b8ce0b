package servertest

import (
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"syscall"
)

// A server in this process listens in memory, since a synctest bubble's clock stands still while anything waits on a socket.
// Its address has this host, which no request leaves the process for.
const memoryHost = "127.0.0.2"

var (
	listeners sync.Map // by address
	lastPort  atomic.Int32
)

// Any client of the default transport reaches those servers, so the commands need no other.
func init() { http.DefaultTransport.(*http.Transport).RegisterProtocol("http", memoryTransport{}) }

type memoryTransport struct{}

func (memoryTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Hostname() != memoryHost {
		return nil, http.ErrSkipAltProtocol
	} else if l, ok := listeners.Load(r.URL.Host); ok {
		return l.(*listener).transport.RoundTrip(r)
	}
	return nil, syscall.ECONNREFUSED
}

type listener struct {
	address   *net.TCPAddr
	transport *http.Transport
	accepted  chan net.Conn
	closed    chan struct{}
}

// Listen stands in for net.Listen, and ignores its arguments.
func Listen(_, _ string) (net.Listener, error) {
	l := &listener{
		address:  &net.TCPAddr{IP: net.ParseIP(memoryHost), Port: int(lastPort.Add(1))},
		accepted: make(chan net.Conn), closed: make(chan struct{}),
	}
	l.transport = &http.Transport{
		DialContext:           func(context.Context, string, string) (net.Conn, error) { return l.dial() },
		ExpectContinueTimeout: patience,
		DisableKeepAlives:     true,
	}
	listeners.Store(l.address.String(), l)
	return l, nil
}

func (l *listener) Addr() net.Addr { return l.address }

func (l *listener) dial() (net.Conn, error) {
	ours, theirs := net.Pipe()
	select {
	case l.accepted <- fromLoopback{theirs}:
		return ours, nil
	case <-l.closed:
		return nil, syscall.ECONNREFUSED
	}
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.accepted:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	if _, open := listeners.LoadAndDelete(l.address.String()); open {
		close(l.closed)
	}
	return nil
}

type fromLoopback struct{ net.Conn }

func (fromLoopback) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1} }
