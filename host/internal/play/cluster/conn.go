package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/time/rate"
)

// Config says how to reach a NATS server. Only URL is needed.
type Config struct {
	URL                   string
	User, Password, Token string
	CredsFile, NKeyFile   string
	CAFile                string
	CertFile, KeyFile     string
	// Notef is told what an operator would want to know, one call at a time.
	Notef func(format string, args ...any)
}

// Conn is a connection that mends itself. Any goroutine may use it.
type Conn struct {
	nats *nats.Conn
	js   jetstream.JetStream
	url  string // without credentials

	noteMu sync.Mutex
	note   func(format string, args ...any)
	// outageNotes keeps the many operations that one outage holds up from each saying so.
	outageNotes rate.Sometimes
	forbidden   atomic.Bool // the server has refused a subject

	// alive ends, with the reason, when the connection is closed for good.
	alive context.Context
	kill  context.CancelCauseFunc

	mu        sync.Mutex
	link      context.Context // ends when the connection drops
	dropLink  context.CancelFunc
	restored  chan struct{} // closed when link is replaced
	complaint string        // the last that was noted
}

// Connect reaches a server that has JetStream, or fails at once. A cluster that has no leader just now will do.
func Connect(ctx context.Context, config Config) (*Conn, error) {
	public, err := PublicURL(config.URL)
	if err != nil {
		return nil, fmt.Errorf("the NATS server's address %w", err)
	}
	c := &Conn{url: public, note: config.Notef, restored: make(chan struct{}), outageNotes: rate.Sometimes{Interval: time.Minute}}
	c.alive, c.kill = context.WithCancelCause(context.Background())
	c.link, c.dropLink = context.WithCancel(c.alive)
	options, err := config.credentials()
	if err == nil {
		c.nats, err = nats.Connect(config.URL, append(options, c.mending()...)...)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS at %s: %w", public, err)
	}
	if c.js, err = jetstream.New(c.nats); err == nil {
		_, err = c.js.AccountInfo(ctx)
	}
	if err == nil {
		return c, nil
	} else if ctx.Err() == nil && c.isOutage(err) {
		c.noteOutage(err)
		return c, nil
	}
	c.Close()
	if errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return nil, fmt.Errorf("NATS at %s offers no JetStream; start nats-server with --jetstream, and enable it for the account", public)
	}
	return nil, fmt.Errorf("cannot use JetStream at %s: %w", public, err)
}

func (config Config) credentials() ([]nats.Option, error) {
	options := []nats.Option{nats.UserInfo(config.User, config.Password), nats.Token(config.Token)}
	if config.CredsFile != "" {
		options = append(options, nats.UserCredentials(config.CredsFile))
	}
	if config.NKeyFile != "" {
		option, err := nats.NkeyOptionFromSeed(config.NKeyFile)
		if err != nil {
			return nil, err
		}
		options = append(options, option)
	}
	if config.CAFile != "" {
		options = append(options, nats.RootCAs(config.CAFile))
	}
	if config.CertFile != "" {
		options = append(options, nats.ClientCert(config.CertFile, config.KeyFile))
	}
	return options, nil
}

// mending returns the options that make a connection come back for ever.
func (c *Conn) mending() []nats.Option {
	return []nats.Option{
		nats.Name("ludus"),
		nats.Timeout(10 * time.Second),
		nats.PingInterval(15 * time.Second),
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(), // credential files are read anew, and may be renewed
		nats.ReconnectBufSize(-1),   // signs of life are no use later, and the rest is retried
		nats.CustomReconnectDelay(func(tries int) time.Duration { return time.Duration(min(tries, 20)) * 100 * time.Millisecond }),
		nats.DisconnectErrHandler(func(*nats.Conn, error) { c.dropped() }),
		nats.ReconnectHandler(func(*nats.Conn) { c.reconnected() }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { c.complain(err) }),
		nats.ClosedHandler(func(closed *nats.Conn) {
			c.kill(fmt.Errorf("NATS at %s ended the connection: %w", c.url, cmp.Or(closed.LastError(), nats.ErrConnectionClosed)))
		}),
	}
}

func (c *Conn) dropped() {
	c.notef("Lost the connection to NATS at %s; trying again.", c.url)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropLink()
}

func (c *Conn) reconnected() {
	c.notef("Connected to NATS again.")
	c.mu.Lock()
	defer c.mu.Unlock()
	c.link, c.dropLink = context.WithCancel(c.alive)
	close(c.restored)
	c.restored = make(chan struct{})
}

// complain passes on an error that belongs to no call, such as a missing permission.
func (c *Conn) complain(err error) {
	if errors.Is(err, nats.ErrPermissionViolation) {
		c.forbidden.Store(true)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// Leaving in mid-download races with the library's own housekeeping.
	if err.Error() != c.complaint && !errors.Is(err, nats.ErrConsumerNotActive) {
		c.complaint = err.Error()
		c.notef("NATS: %v", err)
	}
}

// Close sends what is still buffered, and ends the connection.
func (c *Conn) Close() {
	c.kill(nats.ErrConnectionClosed)
	c.nats.Close()
}

func (c *Conn) notef(format string, args ...any) {
	c.noteMu.Lock()
	defer c.noteMu.Unlock()
	if c.note != nil && c.alive.Err() == nil {
		c.note(format, args...)
	}
}

// tell sends a message that may be lost: its like follows with the next beat, or a lease runs out.
func (c *Conn) tell(subject, replyTo string, body any) {
	if msg, err := newMessage(subject, body); err == nil {
		msg.Reply = replyTo
		_ = c.nats.PublishMsg(msg)
	}
}

// awaitLink waits for a connection, and returns a context that ends with it.
func (c *Conn) awaitLink(ctx context.Context) (context.Context, error) {
	for {
		c.mu.Lock()
		link, restored := c.link, c.restored
		c.mu.Unlock()
		if link.Err() == nil {
			return link, nil
		}
		select {
		case <-restored:
		case <-c.alive.Done():
			return nil, context.Cause(c.alive)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
