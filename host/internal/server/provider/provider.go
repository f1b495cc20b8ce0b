// Package provider signs people in through an OpenID provider or GitHub. Both use OAuth's code flow, with PKCE.
package provider

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"ludus/host/internal/blob"
	"ludus/host/internal/text"
)

// Person is who a provider says has signed in.
type Person struct {
	Issuer, Subject string
	Name            string
	Emails          []string // only those that it has verified, the main one first
}

// Client is what the organiser has registered with a provider.
type Client struct{ URL, ID, Secret string }

// Provider is one way to sign in. Any goroutine may use it.
type Provider struct {
	Name  string // in paths
	Title string // on the button

	client   Client
	scopes   []string
	endpoint func(context.Context) (oauth2.Endpoint, error)
	identify func(ctx context.Context, token *oauth2.Token, nonce string) (Person, error)
}

// Attempt is one browser's try at signing in. All that ties the provider's answer to that browser follows from Secret.
type Attempt struct {
	Secret   string
	Callback string // the address that the provider sends the browser back to
}

func (a Attempt) derive(purpose string) string { return blob.Hash([]byte(purpose + " " + a.Secret)) }

// Expects reports whether a callback's state is this attempt's.
func (a Attempt) Expects(state string) bool {
	return a.Secret != "" && subtle.ConstantTimeCompare([]byte(state), []byte(a.derive("state"))) == 1
}

var httpClient = &http.Client{Timeout: 15 * time.Second}

func (p *Provider) config(ctx context.Context, a Attempt) (*oauth2.Config, error) {
	endpoint, err := p.endpoint(ctx)
	return &oauth2.Config{ClientID: p.client.ID, ClientSecret: p.client.Secret, Endpoint: endpoint, RedirectURL: a.Callback, Scopes: p.scopes}, err
}

// Begin returns the provider's page to send the browser to.
func (p *Provider) Begin(ctx context.Context, a Attempt) (string, error) {
	config, err := p.config(oidc.ClientContext(ctx, httpClient), a)
	return config.AuthCodeURL(a.derive("state"), oauth2.S256ChallengeOption(a.derive("verifier")), oidc.Nonce(a.derive("nonce"))), err
}

// Finish trades the code that the browser brought back for who it is. Errors are for the log alone.
func (p *Provider) Finish(ctx context.Context, a Attempt, code string) (Person, error) {
	ctx = oidc.ClientContext(ctx, httpClient)
	config, err := p.config(ctx, a)
	if err != nil {
		return Person{}, err
	}
	token, err := config.Exchange(ctx, code, oauth2.VerifierOption(a.derive("verifier")))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // whose words may repeat what was sent
		return Person{}, fmt.Errorf("the provider refused the code, or this client's ID and secret: %s, %s", refused.Response.Status, text.Quote(text.Shorten(refused.ErrorCode, 40)))
	} else if err != nil {
		return Person{}, err
	}
	person, err := p.identify(ctx, token, a.derive("nonce"))
	if err == nil && person.Subject == "" {
		err = errors.New("the provider named no subject")
	}
	// Under Unicode's folding of case, such a letter could pass for another's.
	person.Emails = slices.DeleteFunc(person.Emails, func(email string) bool {
		return !strings.Contains(email, "@") || strings.ContainsFunc(email, func(r rune) bool { return r <= ' ' || r > '~' })
	})
	return person, err
}

// CheckURL refuses a provider's address that anyone on the way could answer for.
func CheckURL(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" &&
		(parsed.Scheme != "http" || parsed.Hostname() != "localhost" && !net.ParseIP(parsed.Hostname()).IsLoopback()) {
		return errors.New("must be an address that begins with https://")
	}
	return nil
}

func hostOf(address string) string {
	parsed, _ := url.Parse(address) // CheckURL has passed it
	return parsed.Hostname()
}
