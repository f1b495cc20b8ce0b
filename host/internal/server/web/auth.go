package web

import (
	"crypto/subtle"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/denial"
)

// authorise finds out who is asking, and whether they may. The API knows only
// tokens and pages only cookies, so another site can borrow nobody's rights for the API.
func (s *site) authorise(x *exchange, needed access) error {
	if s.origins.Check(x.r) != nil {
		return denial.New(denial.Forbidden, "this request came from another site")
	}
	identify, advice := s.identifyBrowser, "sign in first"
	if x.isAPI {
		identify, advice = s.identifyProgram, `this route needs the header "Authorization: Bearer TOKEN"`
	}
	switch err := identify(x); {
	case err != nil:
		return err
	case needed >= signedIn && x.viewer.Name == "":
		return denial.New(denial.Unauthorised, "%s", advice)
	case needed == organiser && !x.viewer.Organiser:
		return denial.New(denial.Forbidden, "only the organiser may do this")
	case x.isAPI || x.r.Method != http.MethodPost:
		return nil
	}
	key, err := s.readForm(x)
	if err == nil && needed >= signedIn && subtle.ConstantTimeCompare([]byte(key), []byte(x.formKey())) != 1 {
		return denial.New(denial.Forbidden, "this form is not of your current session; load its page again")
	}
	return err
}

func (s *site) identifyProgram(x *exchange) (err error) {
	header := x.r.Header.Get("Authorization")
	if header == "" {
		return nil
	}
	scheme, token, _ := strings.Cut(header, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return denial.New(denial.Unauthorised, `the Authorization header must be "Bearer TOKEN"`)
	}
	x.viewer, err = s.Authenticate(strings.TrimSpace(token))
	return err
}

// identifyBrowser takes a browser whose session has ended for a stranger's.
func (s *site) identifyBrowser(x *exchange) error {
	cookie, err := x.r.Cookie(s.cookieName())
	if err != nil {
		return nil
	}
	viewer, err := s.Session(cookie.Value)
	if err == nil {
		x.viewer, x.session = viewer, cookie.Value
	} else if !denial.Is(err, denial.Unauthorised) {
		return err
	}
	return nil
}

// formField is the hidden field, first in each form, that holds the form key.
const formField = "csrf"

// formKey shows that a form came from one of this session's pages.
func (x *exchange) formKey() string { return blob.Hash([]byte("form " + x.session)) }

// readForm parses a page's POST and returns its form key. Of a form with a file
// it reads the key alone, and leaves the rest in x.parts.
func (s *site) readForm(x *exchange) (key string, err error) {
	if !strings.HasPrefix(x.r.Header.Get("Content-Type"), "multipart/") {
		x.limitBody(maxFormBytes)
		err = x.r.ParseForm()
		return x.r.PostForm.Get(formField), bodyError(err)
	}
	if x.session == "" {
		return "", denial.New(denial.Invalid, "this form takes no file")
	}
	x.limitBody(s.Limits.UploadBytes + maxFormBytes)
	if x.parts, err = x.r.MultipartReader(); err != nil {
		return "", bodyError(err)
	}
	first, err := x.nextPart(formField)
	if err != nil {
		return "", err
	}
	value, err := io.ReadAll(io.LimitReader(first, maxFormBytes))
	return string(value), err
}

// nextPart returns the next field of a form with a file, which must have the given name.
func (x *exchange) nextPart(name string) (*clientReader, error) {
	if x.parts != nil {
		part, err := x.parts.NextPart()
		if err == nil && part.FormName() == name {
			return &clientReader{part}, nil
		} else if err != nil && err != io.EOF { // a wrapped EOF is a body cut short
			return nil, bodyError(err)
		}
	}
	return nil, denial.New(denial.Invalid, "the form lacks its field %q", name)
}

// clientReader turns the errors of a form's field into denials.
type clientReader struct{ *multipart.Part }

func (c clientReader) Read(p []byte) (int, error) {
	n, err := c.Part.Read(p)
	return n, bodyError(err)
}

func (s *site) overTLS() bool { return s.PublicURL != nil && s.PublicURL.Scheme == "https" }

// cookieName differs between contests, because cookies know no ports.
func (s *site) cookieName() string {
	name := "ludus-" + s.SeasonID[:8]
	if s.overTLS() {
		return "__Host-" + name // which a neighbouring subdomain cannot set
	}
	return name
}

// setCookie gives the browser the cookie whose name has a suffix, or with an empty value takes it away.
// One with no life lasts until the browser is closed.
func (s *site) setCookie(x *exchange, suffix, value string, life time.Duration) {
	if value == "" {
		life = -time.Second
	}
	http.SetCookie(x.w, &http.Cookie{
		Name: s.cookieName() + suffix, Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: s.overTLS(), SameSite: http.SameSiteLaxMode,
	})
}
