//go:build unix

package main

import (
	"encoding/json"
	"html"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
)

func init() {
	addRouteTrials(map[string]routeTrial{
		"GET /sign-in":                         {"", [3]int{200, 200, 200}},
		"GET /sign-up":                         {"", [3]int{200, 200, 200}},
		"POST /account/token":                  {"after=7", [3]int{401, 401, 400}},
		"GET /games/{game}/held":               {"", [3]int{401, 401, 303}},
		"POST /games/{game}/held":              {"choice=enter", [3]int{401, 401, 303}},
		"GET /organiser/roster":                {"", [3]int{401, 401, 403}},
		"POST /organiser/roster":               {"rows=name%0Amallory", [3]int{401, 401, 403}},
		"POST /organiser/entrants/{name}/link": {"", [3]int{401, 401, 403}},
	})
}

var shownToken = regexp.MustCompile(`class="card token">(\w+)<`)

func tokenOn(page string) string { return append(shownToken.FindStringSubmatch(page), "", "")[1] }

func cookieOf(answer servertest.Answer) string {
	cookie, _, _ := strings.Cut(answer.Header.Get("Set-Cookie"), ";")
	return cookie
}

func wantRedirect(t *testing.T, answer servertest.Answer, to string) {
	t.Helper()
	if got := answer.Header.Get("Location"); answer.Status != http.StatusSeeOther || got != to {
		t.Errorf("got status %d and the address %q, want a redirect to %q\n%.1000s", answer.Status, got, to, answer.Body)
	}
}

func TestServeLocksNobodyOut(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, servertest.Contest(90)).Start("--open-sign-up", "--sign-ups-per-hour", "1", "--log-level", "debug")
	post := func(status int, path, body string, headers ...string) servertest.Answer {
		t.Helper()
		return s.Expect(status, "POST", path, body, append(headers, servertest.FormType...)...)
	}

	// A form that fails comes back filled in, and uses up no sign-up.
	browser := []string{"Cookie", cookieOf(s.Expect(http.StatusOK, "GET", "/sign-in", ""))}
	wantWords(t, post(http.StatusConflict, "/sign-up", "name=Sn%C3%ADper&next=/rules", browser...).Body, `value="Sníper"`, "looks too like", `name="next" value="/rules"`)
	wantWords(t, post(http.StatusUnauthorized, "/sign-in", "token=%22typo&next=/rules").Body, `value="&#34;typo"`, "unknown", `name="next" value="/rules"`)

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
	wantWords(t, reloaded, "<bdi>José &lt;b&gt;</bdi> <small>Jose-b</small>", `href="/rules">I have saved it`)
	if me := servertest.Get[api.Entrant](s, token, "/me"); me.Name != "Jose-b" || me.DisplayName != "José <b>" {
		t.Errorf("the account is %+v", me)
	}
	stranger := []string{"Cookie", cookieOf(s.Do("GET", "/sign-in", ""))}
	if other := post(http.StatusTooManyRequests, "/sign-up", signUp, stranger...).Body; strings.Contains(other, token) {
		t.Error("another browser was shown the token")
	}

	// Signing in returns to where it began, and never to another site.
	wantWords(t, s.Expect(http.StatusUnauthorized, "GET", "/submissions/7?a=b", "").Body, `name="next" value="/submissions/7?a=b"`)
	wantWords(t, post(http.StatusUnauthorized, "/account/token", "", "Referer", s.URL+"/account").Body, `name="next" value="/account"`)
	for next, want := range map[string]string{
		"/submissions/7?a=b": "/submissions/7?a=b", "//a.invalid": "/account", `/\a.invalid`: "/account", "https://a.invalid/": "/account",
		"/\t/a.invalid": "/account", "/.//a.invalid": "/account", "/sign-out": "/account",
	} {
		wantRedirect(t, post(http.StatusSeeOther, "/sign-in", "token="+token+"&next="+url.QueryEscape(next)), want)
	}

	// A new token ends the old one, the links and the other browsers. Asked twice, it is the same, and this browser stays in.
	link := strings.TrimSpace(s.Ludus(0, "entrant", "link", "Jose-b", "--data", "data"))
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
	wantWords(t, s.Do("POST", "/sign-out", body, headers...).Body, "<h1>Sign in</h1>")
	for _, secret := range []string{token, renewed, link[strings.LastIndex(link, "."):]} {
		if strings.Contains(s.Log(), secret) {
			t.Errorf("the log has %s", secret)
		}
	}
}

func TestServeWarnsOfACrashingUpload(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, servertest.Contest(90)).Start()
	token, boss := s.AddEntrant("alice"), s.AddOrganiser()
	alice, good, bad := s.SignIn(token), servertest.Variant("hero", 1), servertest.Chatty(t)
	upload := func(file []byte) servertest.Answer {
		body, headers := alice.Upload(file)
		return s.Do("POST", "/games/weakest-link/submissions", body, headers...)
	}
	const held = "/games/weakest-link/held"
	decide := func(choice string) servertest.Answer {
		body, headers := alice.Form("choice=" + choice + "&sha256=" + blob.Hash(bad))
		return s.Do("POST", held, body, headers...)
	}
	read := func(path string) string {
		return html.UnescapeString(s.Expect(http.StatusOK, "GET", path, "", "Cookie", alice.Cookie).Body)
	}
	wantPlaying := func(version int, file []byte) {
		t.Helper()
		if latest := servertest.Get[api.Entrant](s, token, "/me").Submissions[0]; latest.Version != version || latest.SHA256 != blob.Hash(file) || !latest.Active {
			t.Errorf("the latest submission is %+v, want version %d", latest, version)
		}
	}

	// On the site, with each form sent twice.
	for range 2 {
		wantRedirect(t, upload(good), "/submissions/1")
	}
	for range 2 {
		wantRedirect(t, upload(bad), held)
	}
	wantWords(t, read(held), "Your new bot crashes", "bot.wasm", "too often to be ranked", "Keep version 1", servertest.ChattyTrap)
	wantWords(t, s.Ludus(0, "entrant", "list", "--data", "data"), "weakest-link v1, weakest-link upload held back")
	for range 2 {
		if answer := decide("keep"); !strings.HasPrefix(answer.Header.Get("Location"), "/account") {
			t.Errorf("keeping the old version was answered with %v", answer)
		}
	}
	wantRedirect(t, decide("enter"), "/account")
	wantPlaying(1, good)
	upload(bad)
	for range 2 {
		wantRedirect(t, decide("enter"), "/submissions/2")
	}
	wantPlaying(2, bad)
	if receipt := read("/submissions/2"); !strings.Contains(receipt, "This bot crashes") || strings.Contains(receipt, "tag good") {
		t.Errorf("the receipt is\n%s", receipt)
	}
	if account := read("/account"); !strings.Contains(account, "Your bot crashes") || strings.Contains(account, ">active<") {
		t.Errorf("the account's page is\n%s", account)
	}
	wantWords(t, s.Expect(http.StatusOK, "GET", "/organiser", "", "Cookie", s.SignIn(boss).Cookie).Body, "<b>1</b> whose bot crashes")

	// With ludus submit.
	s.WriteFile("token", []byte(token))
	s.WriteFile("fox.wasm", bad)
	submit := []string{"submit", "fox.wasm", "--server", s.URL, "--token-file", "token"}
	s.Submit(token, good)
	wantWords(t, s.Ludus(1, submit...), "Warning: fox.wasm crashed in", "your last version goes on playing", "add --force")
	wantPlaying(3, good)
	wantWords(t, s.Ludus(0, append(submit, "--force")...), "It crashes, and will get no rank. Entered as version 4")

	// A released client asks for nothing, and its upload is entered as it always was.
	s.Submit(token, good)
	s.Expect(http.StatusBadRequest, "POST", submissionsPath+"?crashing=maybe", string(bad), servertest.Bearer(token)...)
	wantWords(t, s.Expect(http.StatusUnprocessableEntity, "POST", submissionsPath+"?crashing=hold", string(bad), servertest.Bearer(token)...).Body, `"code":"crashing"`)
	var receipt api.Receipt
	if err := json.Unmarshal([]byte(s.Expect(http.StatusCreated, "POST", submissionsPath, string(bad), servertest.Bearer(token)...).Body), &receipt); err != nil {
		t.Fatal(err)
	} else if !receipt.Active || !receipt.Crashing || receipt.Version != 6 || !strings.HasPrefix(receipt.Warning, "crashed in") {
		t.Errorf("the receipt is %+v", receipt)
	}
}

func TestServeRefusesAFileAndNotAPerson(t *testing.T) {
	s := servertest.New(t, servertest.Contest(90)).Start()
	token := s.AddEntrant("alice")
	for query, want := range map[string]string{"": "the file is not WebAssembly", "?file=C:%5Cbots%5Cfox.wasm": "fox.wasm is not WebAssembly"} {
		if answer := s.Expect(http.StatusUnprocessableEntity, "POST", submissionsPath+query, "junk", servertest.Bearer(token)...).Body; !strings.Contains(answer, `"`+want) || strings.Contains(answer, "alice") {
			t.Errorf("the refusal is %s, want %q", answer, want)
		}
	}
	body, headers := s.SignIn(token).Upload([]byte("junk"))
	wantWords(t, s.Expect(http.StatusUnprocessableEntity, "POST", "/games/weakest-link/submissions", body, headers...).Body, "bot.wasm is not WebAssembly", `name="module"`)

	// The organiser sees it, until an upload is entered.
	boss := s.SignIn(s.AddOrganiser())
	wantWords(t, s.Do("GET", "/organiser", "", "Cookie", boss.Cookie).Body, "<b>1</b> whose last upload failed", "<bdi>bot.wasm</bdi> is not WebAssembly", "3 failed uploads in a row")
	wantWords(t, s.Ludus(0, "entrant", "list", "--uploads", "--data", "data"), "refused  bot.wasm is not WebAssembly")
	s.Submit(token, servertest.Variant("hero", 1))
	wantWords(t, s.Do("GET", "/organiser", "", "Cookie", boss.Cookie).Body, "<b>0</b> whose last upload failed", "<b>1 of 1</b> with a bot")
}

func TestServeCountsNoUploadThatItFailedAt(t *testing.T) {
	s := servertest.New(t, servertest.Contest(90))
	script := s.WriteFile("wrapper.sh", []byte(`test ! -e `+s.Path("jam")+` && exec "$@"`))
	s.Wrapper = []string{"env", "LUDUS_ADMISSION_WRAPPER=sh " + script, "LUDUS_CACHE_DIR=" + s.Path("cache")}
	s.Start("--uploads-per-hour", "1")
	alice := servertest.Bearer(s.AddEntrant("alice"))
	upload := func(status int) {
		t.Helper()
		s.Expect(status, "POST", submissionsPath, string(servertest.Variant("hero", 1)), alice...)
	}

	s.WriteFile("jam", nil)
	upload(http.StatusServiceUnavailable)
	testkit.Must(0, os.Remove(s.Path("jam")))
	testkit.Must(0, os.Remove(s.Path("data/incoming")))
	upload(http.StatusInternalServerError)
	testkit.Must(0, os.Mkdir(s.Path("data/incoming"), 0o700))
	upload(http.StatusCreated)
	upload(http.StatusTooManyRequests)
}
