package web_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"ludus/host/internal/server"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/roster"
	"ludus/host/internal/server/store"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
)

var shownToken = regexp.MustCompile(`class="card token">(\w+)<`)

func tokenOn(page string) string { return append(shownToken.FindStringSubmatch(page), "", "")[1] }

func cookieOf(answer servertest.Answer) string {
	cookie, _, _ := strings.Cut(answer.Header.Get("Set-Cookie"), ";")
	return cookie
}

func TestServeLocksNobodyOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.New(t, servertest.Contest(90)).Serve(openSignUp, func(o *server.Options) { o.Site.Limits.SignUpsPerHour = 1 })
		post := func(status int, path, body string, headers ...string) servertest.Answer {
			t.Helper()
			return s.Expect(status, "POST", path, body, append(headers, servertest.FormType...)...)
		}

		// A form that fails comes back filled in, and uses up no sign-up.
		browser := []string{"Cookie", cookieOf(s.Expect(http.StatusOK, "GET", "/sign-in", ""))}
		testkit.WantWords(t, post(http.StatusConflict, "/sign-up", "name=Sn%C3%ADper&next=/rules", browser...).Body, `value="Sníper"`, "looks too like", `name="next" value="/rules"`)
		testkit.WantWords(t, post(http.StatusUnauthorized, "/sign-in", "token=%22typo&next=/rules").Body, `value="&#34;typo"`, "unknown", `name="next" value="/rules"`)

		// Clicks at once, and a reload after them, all show the one account's token.
		const signUp = "name=Jos%C3%A9+%3Cb%3E&next=/rules"
		pages := make([]string, 4)
		var clicks sync.WaitGroup
		for i := range pages {
			clicks.Go(func() {
				answer, _ := s.Try("POST", "/sign-up", strings.NewReader(signUp), append(servertest.FormType[:2:2], browser...)...)
				pages[i] = answer.Body
			})
		}
		clicks.Wait()
		reloaded := post(http.StatusOK, "/sign-up", signUp, browser...).Body
		token := tokenOn(reloaded)
		for _, page := range pages {
			if tokenOn(page) != token {
				t.Errorf("a click was answered without the token %s:\n%s", token, page)
			}
		}
		testkit.WantWords(t, reloaded, "<bdi>José &lt;b&gt;</bdi> <small>Jose-b</small>", `href="/rules">I have saved it`)
		if me := servertest.Get[api.Entrant](s, token, "/me"); me.Name != "Jose-b" || me.DisplayName != "José <b>" {
			t.Errorf("the account is %+v", me)
		}
		stranger := []string{"Cookie", cookieOf(s.Do("GET", "/sign-in", ""))}
		if other := post(http.StatusTooManyRequests, "/sign-up", signUp, stranger...).Body; strings.Contains(other, token) {
			t.Error("another browser was shown the token")
		}

		// Signing in returns to where it began, and never to another site.
		testkit.WantWords(t, s.Expect(http.StatusUnauthorized, "GET", "/submissions/7?a=b", "").Body, `name="next" value="/submissions/7?a=b"`)
		testkit.WantWords(t, post(http.StatusUnauthorized, "/account/token", "", "Referer", s.URL+"/account").Body, `name="next" value="/account"`)
		for next, want := range map[string]string{
			"/submissions/7?a=b": "/submissions/7?a=b", "//a.invalid": "/account", `/\a.invalid`: "/account", "https://a.invalid/": "/account",
			"/\t/a.invalid": "/account", "/.//a.invalid": "/account", "/sign-out": "/account",
		} {
			servertest.WantRedirect(t, post(http.StatusSeeOther, "/sign-in", "token="+token+"&next="+url.QueryEscape(next)), want)
		}

		// A new token ends the old one, the links and the other browsers. Asked twice, it is the same, and this browser stays in.
		var link string
		s.WithStore(func(data *store.Store) error {
			key, err := data.NewLink("Jose-b")
			link = roster.Link(s.URL, key)
			return err
		})
		here, elsewhere := s.SignIn(link), s.SignIn(token)
		body, headers := here.Form("after=0")
		renewed := tokenOn(s.Expect(http.StatusOK, "POST", "/account/token", body, headers...).Body)
		if again := tokenOn(s.Expect(http.StatusOK, "POST", "/account/token", body, headers...).Body); again != renewed || renewed == token {
			t.Errorf("%s was renewed as %s, and then as %s", token, renewed, again)
		}
		servertest.Get[api.Entrant](s, renewed, "/me")
		s.Expect(http.StatusUnauthorized, "GET", "/api/v1/me", "", servertest.Bearer(token)...)
		s.Expect(http.StatusUnauthorized, "GET", "/submissions/1", "", "Cookie", elsewhere.Cookie)
		post(http.StatusUnauthorized, "/sign-in", "link="+url.QueryEscape(link))

		signedOut := post(http.StatusSeeOther, "/sign-out", body, "Cookie", here.Cookie+"; "+browser[1])
		if cookies := signedOut.Header.Values("Set-Cookie"); len(cookies) != 2 || !strings.Contains(cookies[1], "-new=;") {
			t.Errorf("signing out leaves the sign-up's secret in the browser: %q", cookies)
		}
		testkit.WantWords(t, s.Do("POST", "/sign-out", body, headers...).Body, "<h1>Sign in</h1>")
		for _, secret := range []string{token, renewed, link[strings.LastIndex(link, "."):]} {
			if strings.Contains(s.Log(), secret) {
				t.Errorf("the log has %s", secret)
			}
		}
	})
}
