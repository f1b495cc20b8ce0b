package servertest

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Session is what a browser that has signed in holds.
type Session struct{ Cookie, FormKey string }

// FormType is the header of a form without a file.
var FormType = []string{"Content-Type", "application/x-www-form-urlencoded"}

var formKey = regexp.MustCompile(`name="csrf" value="(\w+)"`)

// SignIn does what a browser does with the sign-in form.
func (s *Server) SignIn(token string) Session {
	s.t.Helper()
	answer := s.Expect(http.StatusSeeOther, "POST", "/sign-in", "token="+url.QueryEscape(token), FormType...)
	cookie, _, _ := strings.Cut(answer.Header.Get("Set-Cookie"), ";")
	if answer = s.Do("GET", "/account", "", "Cookie", cookie); answer.Status == http.StatusSeeOther {
		answer = s.Do("GET", answer.Header.Get("Location"), "", "Cookie", cookie)
	}
	key := formKey.FindStringSubmatch(answer.Body)
	if key == nil {
		s.t.Fatalf("no form key after signing in:\n%s", answer.Body)
	}
	return Session{cookie, key[1]}
}

// Form returns the body and headers of a form with some more fields.
func (b Session) Form(fields string) (body string, headers []string) {
	return "csrf=" + b.FormKey + "&" + fields, append([]string{"Cookie", b.Cookie}, FormType...)
}

// Upload returns the body and headers of the form that uploads a module.
func (b Session) Upload(wasm []byte) (body string, headers []string) {
	var out bytes.Buffer // which takes every write
	form := multipart.NewWriter(&out)
	_ = form.WriteField("csrf", b.FormKey)
	file, _ := form.CreateFormFile("module", "bot.wasm")
	_, _ = file.Write(wasm)
	_ = form.Close()
	return out.String(), []string{"Cookie", b.Cookie, "Content-Type", form.FormDataContentType()}
}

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
