//go:build unix

package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"ludus/host/internal/testkit/natstest"
)

// natsLogin is one way to present credentials.
type natsLogin struct {
	inURL     string
	env, args []string
}

func (l natsLogin) start(t *testing.T, hub *natstest.Server, dir, command string) *background {
	url := strings.Replace(hub.URL, "//", "//"+l.inURL, 1)
	return startInBackground(t, dir, l.env, append([]string{command, "--nats", url}, l.args...)...)
}

func orPanic[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tempFile(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestNATSCredentialsAndTLS(t *testing.T) {
	t.Parallel()
	type logins struct{ good, bad []natsLogin }
	for name, secure := range map[string]func(*testing.T, *server.Options) logins{
		"password": func(_ *testing.T, o *server.Options) logins {
			// The permissions are those that docs/contests.md gives.
			o.Users = []*server.User{{Username: "ann", Password: "s3cret", Permissions: &server.Permissions{
				Publish:   &server.SubjectPermission{Allow: []string{"ludus.>", "$JS.>", "$O.>", "_INBOX.>"}},
				Subscribe: &server.SubjectPermission{Allow: []string{"ludus.>", "_INBOX.>"}},
			}}}
			return logins{
				good: []natsLogin{{inURL: "ann:s3cret@"}, {env: []string{"LUDUS_NATS_USER=ann", "LUDUS_NATS_PASSWORD=s3cret"}}},
				bad:  []natsLogin{{}, {inURL: "bob:s3cret@"}},
			}
		},
		"token": func(_ *testing.T, o *server.Options) logins {
			o.Authorization = "s3cret"
			return logins{
				good: []natsLogin{{inURL: "s3cret@"}, {env: []string{"LUDUS_NATS_TOKEN=s3cret"}}},
				bad:  []natsLogin{{inURL: "s3cret2@"}},
			}
		},
		"nkey": func(t *testing.T, o *server.Options) logins {
			login := func(user nkeys.KeyPair) []natsLogin {
				return []natsLogin{{args: []string{"--nats-nkey", tempFile(t, orPanic(user.Seed()))}}}
			}
			user := orPanic(nkeys.CreateUser())
			o.Nkeys = []*server.NkeyUser{{Nkey: orPanic(user.PublicKey())}}
			return logins{good: login(user), bad: login(orPanic(nkeys.CreateUser()))}
		},
		"creds": func(t *testing.T, o *server.Options) logins {
			account := trustNewAccount(t, o)
			missing := natsLogin{args: []string{"--nats-creds", "missing.creds"}}
			return logins{good: []natsLogin{credsOf(t, account)}, bad: []natsLogin{credsOf(t, orPanic(nkeys.CreateAccount())), missing}}
		},
		"mutual TLS": func(t *testing.T, o *server.Options) logins {
			cert, key := selfSigned(t)
			pair := orPanic(tls.LoadX509KeyPair(cert, key))
			o.TLSConfig = &tls.Config{Certificates: []tls.Certificate{pair}, ClientCAs: x509.NewCertPool(), ClientAuth: tls.RequireAndVerifyClientCert}
			o.TLSConfig.ClientCAs.AddCert(pair.Leaf)
			o.TLSTimeout = 30
			stranger, _ := selfSigned(t)
			return logins{
				good: []natsLogin{{args: []string{"--nats-ca", cert, "--nats-cert", cert, "--nats-key", key}}},
				bad:  []natsLogin{{args: []string{"--nats-ca", cert}}, {args: []string{"--nats-ca", stranger, "--nats-cert", cert, "--nats-key", key}}},
			}
		},
		"TLS asked of a server without it": func(t *testing.T, _ *server.Options) logins {
			cert, _ := selfSigned(t)
			return logins{good: []natsLogin{{}}, bad: []natsLogin{{args: []string{"--nats-ca", cert}}}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var l logins
			hub := natstest.Start(t, func(o *server.Options) { l, o.AuthTimeout = secure(t, o), 30 })
			dir := folderWithContest(t, "games.weakest-link = {bots = ['house:sniper', 'house:spy'], matches_per_bot = 18}")
			var notes string
			for _, login := range l.bad {
				refused := login.start(t, hub, dir, "run")
				if code := refused.exitCode(); code != exitFailed || !strings.Contains(refused.notes(), "cannot connect to NATS at "+hub.URL) {
					t.Errorf("with %v: exit code %d", login, code)
				}
				notes += refused.notes()
			}
			run := l.good[0].start(t, hub, dir, "run")
			run.awaitNote("waiting for a worker")
			worker := l.good[len(l.good)-1].start(t, hub, dir, "worker")
			if code := run.exitCode(); code != exitDone {
				t.Errorf("exit code %d", code)
			}
			if notes += run.notes() + worker.notes(); strings.Contains(notes, "s3cret") || strings.Contains(notes, "Permissions") {
				t.Error("a note shows the secret, or a missing permission")
			}
		})
	}
}

func TestNATSWithoutJetStream(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t, func(o *server.Options) { o.JetStream = false })
	worker := natsLogin{}.start(t, hub, t.TempDir(), "worker")
	if code := worker.exitCode(); code != exitFailed || !strings.Contains(worker.notes(), "start nats-server with --jetstream") {
		t.Errorf("exit code %d", code)
	}
}

// trustNewAccount puts a server under an operator, with one account that has JetStream.
func trustNewAccount(t *testing.T, o *server.Options) nkeys.KeyPair {
	operator, resolver := orPanic(nkeys.CreateOperator()), new(server.MemAccResolver)
	add := func(disk int64) nkeys.KeyPair {
		account := orPanic(nkeys.CreateAccount())
		claims := jwt.NewAccountClaims(orPanic(account.PublicKey()))
		claims.Limits.DiskStorage = disk
		if err := resolver.Store(claims.Subject, orPanic(claims.Encode(operator))); err != nil {
			t.Fatal(err)
		}
		return account
	}
	o.TrustedKeys, o.AccountResolver = []string{orPanic(operator.PublicKey())}, resolver
	o.SystemAccount = orPanic(add(0).PublicKey())
	return add(jwt.NoLimit)
}

func credsOf(t *testing.T, account nkeys.KeyPair) natsLogin {
	user := orPanic(nkeys.CreateUser())
	token := orPanic(jwt.NewUserClaims(orPanic(user.PublicKey())).Encode(account))
	return natsLogin{args: []string{"--nats-creds", tempFile(t, orPanic(jwt.FormatUserConfig(token, orPanic(user.Seed()))))}}
}

// selfSigned writes a certificate that serves as authority, server and client.
func selfSigned(t *testing.T) (certFile, keyFile string) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	file := func(kind string, der []byte) string {
		return tempFile(t, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	return file("CERTIFICATE", orPanic(x509.CreateCertificate(rand.Reader, template, template, public, private))),
		file("PRIVATE KEY", orPanic(x509.MarshalPKCS8PrivateKey(private)))
}
