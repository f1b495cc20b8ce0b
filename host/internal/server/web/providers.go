package web

import (
	"cmp"
	"crypto/rand"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"time"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/provider"
	"ludus/host/internal/server/service"
)

// attemptCookie ends the name of the cookie that ties a provider's answer to the browser that asked. It holds a secret, and where to go next.
const (
	attemptCookie = "-attempt"
	attemptLife   = 15 * time.Minute
)

// providerOf returns the provider that the path names, and has any denial shown on the sign-in page.
func (s *site) providerOf(x *exchange, next string) (*provider.Provider, error) {
	i := slices.IndexFunc(s.Providers, func(p *provider.Provider) bool { return p.Name == x.r.PathValue("provider") })
	if i < 0 {
		return nil, s.noRoute(x)
	}
	x.again = func(denied *denial.Error) form {
		return s.signInForms(x, signInBody{Next: next, ProviderFail: denied.Message})
	}
	x.allowAnyTime()
	return s.Providers[i], s.callbacks.Use(x.client)
}

func (s *site) attempt(x *exchange, p *provider.Provider, secret string) provider.Attempt {
	return provider.Attempt{Secret: secret, Callback: s.address(x) + "/sign-in/" + p.Name + "/callback"}
}

func (s *site) beginSignIn(x *exchange) error {
	next, secret := localPath(x.r.URL.Query().Get("next")), rand.Text()
	p, err := s.providerOf(x, next)
	if err != nil {
		return err
	}
	address, err := p.Begin(x.r.Context(), s.attempt(x, p, p.Name+secret))
	if err != nil {
		s.logRequest(x, slog.LevelError, "the provider cannot be reached, or its issuer is mistyped", "error", err)
		return denial.New(denial.Unavailable, "%s cannot be reached; try again, or tell the organiser", p.Title)
	}
	s.setCookie(x, attemptCookie, secret+"."+url.QueryEscape(next), attemptLife)
	return x.redirect(address)
}

func (s *site) finishSignIn(x *exchange) error {
	var secret, next string
	if cookie, err := x.r.Cookie(s.cookieName() + attemptCookie); err == nil {
		secret, next, _ = strings.Cut(cookie.Value, ".")
		next, _ = url.QueryUnescape(next) // if that fails, there is none
	}
	p, err := s.providerOf(x, localPath(next))
	if err != nil {
		return err
	}
	// The provider's name is in the secret, so that one's code is never sent to another.
	attempt, query := s.attempt(x, p, p.Name+secret), x.r.URL.Query()
	if secret == "" || !attempt.Expects(query.Get("state")) || s.attempts.Use(query.Get("state")) != nil {
		return denial.New(denial.Forbidden, "this sign-in was begun in another browser or tab, has been used, or took too long; begin again")
	}
	if s.setCookie(x, attemptCookie, "", 0); query.Has("error") {
		return denial.New(denial.Forbidden, "%s did not sign you in: %s", p.Title, shortened(query.Get("error")))
	}
	who, err := p.Finish(x.r.Context(), attempt, query.Get("code"))
	if err != nil {
		s.logRequest(x, slog.LevelWarn, "a provider's answer is refused", "error", err)
		return denial.New(denial.Forbidden, "the answer of %s cannot be trusted, so you are not signed in; begin again, or tell the organiser", p.Title)
	}
	key, err := s.SignInAs(service.Identity(who), s.Domains)
	if err != nil {
		return err
	}
	s.setCookie(x, "", key, service.SessionLife)
	s.forgetSignUp(x)
	return x.redirect(cmp.Or(localPath(next), "/account"))
}
