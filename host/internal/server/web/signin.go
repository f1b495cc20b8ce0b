package web

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/service"
)

// signInBody is the sign-in page, with what a form that failed had in it.
type signInBody struct {
	Next             string // where to go afterwards
	Needed           bool   // the visitor was sent here from a page that needs it
	Token, TokenFail string
	Name, NameFail   string
	ProviderFail     string
}

// tokenBody is the page that shows a token.
type tokenBody struct {
	service.Newcomer
	Renewed bool
	Next    string
}

// localPath returns an address if it is a page of this site that one can return to, and otherwise "".
func localPath(address string) string {
	parsed, err := url.Parse(address)
	// Browsers read a backslash as a slash, and "/\host" would leave the site.
	if err != nil || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) ||
		strings.Contains(parsed.Path, "//") || strings.HasPrefix(parsed.Path, "/sign-") {
		return ""
	}
	return address
}

// cameFrom returns the page of this site that a request came from, or "".
func (s *site) cameFrom(x *exchange) string {
	from, err := url.Parse(x.r.Referer())
	if err != nil || from.Host != x.r.Host && (s.PublicURL == nil || from.Host != s.PublicURL.Host) {
		return ""
	}
	return localPath(from.RequestURI())
}

func (s *site) signInPage(x *exchange) error {
	next := localPath(x.r.URL.Query().Get("next"))
	if next != "" && x.viewer.Name != "" {
		return x.redirect(next)
	}
	return s.sendForm(x, http.StatusOK, s.signInForms(x, signInBody{Next: cmp.Or(next, s.cameFrom(x))}))
}

// signInFirst is the answer to a stranger on a page that needs signing in. A form's answer is no page to return to.
func (s *site) signInFirst(x *exchange) form {
	if x.onlyReads() {
		return s.signInForms(x, signInBody{Next: localPath(x.r.URL.RequestURI()), Needed: true})
	}
	return s.signInForms(x, signInBody{Next: s.cameFrom(x), Needed: x.r.URL.Path != "/sign-out"})
}

// signInForms also gives the browser the secret that a sign-up's token will follow from. It has that before
// it signs up, so if the answer is lost, to a second click or a reload, the same name gets the same token.
func (s *site) signInForms(x *exchange, body signInBody) form {
	if s.OpenSignUp && s.signUpSecret(x) == "" {
		s.setCookie(x, signUpCookie, rand.Text(), 0)
	}
	return form{"sign-in", "Sign in", body}
}

// signUpCookie ends the name of the cookie with that secret.
const signUpCookie = "-new"

func (s *site) signUpSecret(x *exchange) string {
	if cookie, err := x.r.Cookie(s.cookieName() + signUpCookie); err == nil && len(cookie.Value) >= len(rand.Text()) {
		return cookie.Value
	}
	return ""
}

func (s *site) signUpForm(x *exchange) error {
	name, next := strings.TrimSpace(x.r.PostForm.Get("name")), localPath(x.r.PostForm.Get("next"))
	x.again = func(denied *denial.Error) form {
		return s.signInForms(x, signInBody{Next: next, Name: name, NameFail: denied.Message})
	}
	if name == "" {
		return denial.New(denial.Invalid, "the name is empty")
	}
	n, err := s.SignUp(x.client, "", name, s.signUpSecret(x))
	if err != nil {
		return err
	}
	if x.viewer.Name != n.Name { // a new session would spoil the forms in their other tabs
		_ = s.signIn(x, n.Token) // with the token they can sign in themselves
	}
	return s.sendPage(x, "token", "Your token", tokenBody{Newcomer: n, Next: cmp.Or(next, "/account")})
}

func (s *site) signInForm(x *exchange) error {
	typed, next := strings.TrimSpace(cmp.Or(x.r.PostForm.Get("token"), x.r.PostForm.Get("link"))), localPath(x.r.PostForm.Get("next"))
	x.again = func(denied *denial.Error) form {
		return s.signInForms(x, signInBody{Next: next, Token: typed, TokenFail: denied.Message})
	}
	// A whole sign-in link may be pasted in place of a token.
	if err := s.signIn(x, typed[strings.LastIndex(typed, "#")+1:]); err != nil {
		return err
	}
	s.forgetSignUp(x)
	return x.redirect(cmp.Or(next, "/account"))
}

// holderOfLink says whom a link would sign in, and changes nothing.
func (s *site) holderOfLink(x *exchange) error {
	x.isAPI = true
	holder, err := s.Holder(x.r.PostForm.Get("link"))
	return x.reply(map[string]string{"label": holder.Label()}, err)
}

// signIn gives the browser a session for a token, or for a link's key.
func (s *site) signIn(x *exchange, token string) error {
	key, err := s.SignIn(token)
	if err == nil {
		s.setCookie(x, "", key, service.SessionLife)
	}
	return err
}

func (s *site) signOutForm(x *exchange) error {
	if err := s.EndSession(x.session); err != nil {
		return err
	}
	s.setCookie(x, "", "", 0)
	s.forgetSignUp(x)
	return x.redirect("/")
}

// forgetSignUp keeps the next person at a shared computer from being shown the token again.
func (s *site) forgetSignUp(x *exchange) {
	if s.signUpSecret(x) != "" {
		s.setCookie(x, signUpCookie, "", 0)
	}
}

func (s *site) newTokenForm(x *exchange) error {
	after, err := number("token's number", x.r.PostForm.Get("after"))
	if err != nil {
		return err
	}
	token, err := s.RenewToken(x.session, after)
	if err != nil {
		return err
	}
	return s.sendPage(x, "token", "Your token", tokenBody{Newcomer: service.Newcomer{Token: token}, Renewed: true, Next: "/account"})
}
