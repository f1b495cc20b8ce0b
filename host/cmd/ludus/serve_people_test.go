//go:build unix

package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
	"golang.org/x/oauth2"

	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/reporttest"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/text"
)

func sheetColumns(t *testing.T, sheet string, titles ...string) (rows []string) {
	t.Helper()
	all := testkit.Must(csv.NewReader(strings.NewReader(strings.TrimPrefix(sheet, text.ExcelMark))).ReadAll())
	for _, row := range all[1:] {
		var cells []string
		for _, title := range titles {
			cells = append(cells, row[slices.Index(all[0], title)])
		}
		if row[slices.Index(all[0], "kind")] == "entrant" {
			rows = append(rows, strings.Join(cells, "|"))
		}
	}
	return rows
}

func TestARosterIsPutRightFromThePageInChromium(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	s := servertest.New(t, servertest.Contest(9)).Start()
	page, boss := browser.NewPage(t, s.URL+"/"), s.AddOrganiser()
	page.Go(s.URL + "/sign-in?next=/organiser/roster")
	page.Type("[name=token]", boss+"\r")
	preview := func(roster string) {
		page.Wait("main#roster ~ footer")
		page.Upload("[name=file]", s.WriteFile("class.csv", []byte(roster)))
		page.Click(".roster .primary")
		page.Wait("[role=alert] ~ .roster .preview")
		wantWords(t, page.Text("[role=alert]"), "only half of each name", "Sukunimi")
		page.Set("[name=column]", "last name")
		page.Click("#again")
		page.Wait("[name=import]")
	}
	page.Tolerate("status of 400")
	preview("Sukunimi;Vorname\r\nTset;Alpha\r\nDíaz;José\r\nWrong;Room\r\nTotal: 3;\r\n")
	reporttest.Same(t, "the outcomes", page.Texts(".preview :is(.tag, .quiet)"), []string{"added", "added", "added", "Nobody"})
	inspectServedPage(t, page, "roster preview")
	page.Click("[name=import]")
	wantWords(t, page.Text("main#links .local"), "only on this machine")
	links := page.Texts(".link")

	page.Go(s.URL + "/organiser/roster")
	preview("Sukunimi;Vorname\r\nTest;Alpha\r\nDíaz;José\r\nLee;Late\r\nOut;Left\r\nTotal: 3;\r\n")
	reporttest.Same(t, "the outcomes", page.Texts(".preview :is(.tag, .quiet)"), []string{"renamed", "unchanged", "added", "added", "Nobody"})
	inspectServedPage(t, page, "roster correction")
	page.Set("[name=alike-2]", "rename")
	page.Click("[name=out-5]")
	page.Click("[name=import]") // which has changed what will happen, and so shows that first
	page.Wait("[name=out-5][checked] ")
	page.Click("[name=import]")
	wantWords(t, page.Text("main#links .lead"), "1 added, 1 renamed, 1 already known")

	page.Go(s.URL + "/organiser")
	page.Click("#entrant-Room-Wrong th a")
	page.Click("[value=delete]")
	wantWords(t, page.Text("main#question li"), "Room Wrong", "deleted for good")
	inspectServedPage(t, page, "question")
	page.Click("[name=sure]")
	page.Click("main#organiser #entrant-Late-Lee th a")
	page.Wait("main#entrant ~ footer")
	inspectServedPage(t, page, "entrant")
	page.Set("[name=first_name]", "Kate")
	page.Set("[name=name]", "kate")
	page.Click(".correction .primary")
	page.Wait("#entrant-kate")

	sheet := s.Expect(http.StatusOK, "GET", "/api/v1/season.csv", "", servertest.Bearer(boss)...).Body
	reporttest.Same(t, "the class", sheetColumns(t, sheet, "name", "display_name", "first_name", "last_name", "status"),
		[]string{"Alpha-Test|Alpha Test|Alpha|Test|no bot", "Jose-Diaz|José Díaz|José|Díaz|no bot", "kate|Kate Lee|Kate|Lee|no bot"})

	// The link from before the correction still works, until it is cancelled.
	page.Go(links[0])
	page.Await(`document.querySelector(".who").textContent === "Alpha Test (Alpha-Test)"`)
	s.Ludus(0, "entrant", "cancel", "Alpha-Test", "--data", "data")
	s.Expect(http.StatusUnauthorized, "POST", "/sign-in", "token="+url.QueryEscape(links[0]), servertest.FormType...)
}

func TestTheGradebookSaysWhyAnEntrantHasNoRank(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, servertest.Contest(9)).Start()
	s.AddEntrant("ada")
	s.Expect(http.StatusUnprocessableEntity, "POST", servertest.Uploads, "no bot at all", servertest.Bearer(s.AddEntrant("bea"))...)
	s.Submit(s.AddEntrant("cy"), servertest.Variant("hero", "cy"))
	s.Ludus(0, "entrant", "disqualify", "cy", "--reason", "a copy", "--data", "data")
	s.CloseRound()
	s.AwaitFinal()
	sheet := s.Expect(http.StatusOK, "GET", "/api/v1/season.csv", "", servertest.Bearer(s.AddOrganiser())...).Body
	wantWords(t, strings.Join(sheetColumns(t, sheet, "name", "status"), "\n"), "ada|no bot", "bea|refused", "cy|disqualified")
}

// tampered is someone whose ID token a faulty or hostile provider has changed.
type tampered struct {
	*mockoidc.MockUser
	change func(*mockoidc.IDTokenClaims)
}

func (u tampered) Claims(scope []string, claims *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	u.change(claims)
	return u.MockUser.Claims(scope, claims)
}

// saying is a user of whom the provider adds these claims.
type saying struct {
	*mockoidc.MockUser
	said jwt.MapClaims
}

func (u saying) Claims(_ []string, claims *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	return u.said, json.Unmarshal(testkit.Must(json.Marshal(claims)), &u.said)
}

func verified(subject, email string) *mockoidc.MockUser {
	return &mockoidc.MockUser{Subject: subject, PreferredUsername: subject, Email: email, EmailVerified: true}
}

func serveWithOpenID(t *testing.T, flags ...string) (*servertest.Server, *mockoidc.MockOIDC) {
	issuer := testkit.Must(mockoidc.Run())
	t.Cleanup(func() { _ = issuer.Shutdown() })
	s := servertest.New(t, servertest.Contest(18))
	s.WriteFile("secret", []byte("\ufeff"+issuer.ClientSecret+"\r\n"))
	s.Start(append(flags, "--oidc-issuer", issuer.Issuer(), "--oidc-client-id", issuer.ClientID, "--oidc-client-secret-file", "secret", "--oidc-name", "Example U")...)
	s.Ludus(0, "entrant", "import", s.WriteFile("class.csv", []byte("name,email\nAda Lovelace,Ada@example.edu\nCy,cy@elsewhere.example\n")), "--data", "data")
	return s, issuer
}

func TestTwoPeopleSignInFormATeamAndUploadInChromium(t *testing.T) {
	t.Parallel()
	browsers := []*browsertest.Browser{browsertest.Start(t), browsertest.Start(t)}
	s, issuer := serveWithOpenID(t, "--sign-up", "example.edu")
	signIn := func(browser *browsertest.Browser, user mockoidc.User) *browsertest.Page {
		page := browser.NewPage(t, "http://127.0.0.1:")
		issuer.QueueUser(user)
		page.Go(s.URL + "/account")
		inspectServedPage(t, page, "providers")
		page.Click("#providers a")
		page.Wait("main#account ~ footer")
		return page
	}
	upload := func(page *browsertest.Page, mark string) {
		page.Go(s.URL + "/account")
		page.Upload("[name=module]", s.WriteFile(mark+".wasm", servertest.Variant("hero", mark)))
		page.Click(".upload button")
		page.Wait("main#receipt ~ footer")
	}
	ada, bea := signIn(browsers[0], verified("a1", "ada@example.edu")), signIn(browsers[1], verified("bea", "bea@example.edu"))
	wantWords(t, ada.Text(".sign-out"), "Ada Lovelace")
	upload(bea, "alone")
	ada.Type("#team [name=name]", "Red Foxes\r")
	ada.Wait("section#team")
	ada.Type("#team label [name=name]", "bea\r")
	ada.Wait("[value=withdraw]")
	bea.Go(s.URL + "/account")
	inspectServedPage(t, bea, "invitation")
	bea.Click("[value=join]")
	wantWords(t, bea.Text("#team .members"), "Ada Lovelace", "bea")
	upload(ada, "first")
	upload(bea, "second")
	wantWords(t, bea.Text("main"), "Red Foxes", "version 2", ", by bea")
	ada.Go(s.URL + "/account")
	if got := ada.Texts(".versions td .person"); len(got) != 2 || got[0] != "bea" || !strings.HasPrefix(got[1], "Ada Lovelace") {
		t.Errorf("the versions are by %q", got)
	}
	inspectServedPage(t, ada, "team")

	s.Ludus(0, "round", "next", "--later", "--data", "data")
	s.CloseRound()
	s.Await("round 2", func(about api.Contest) bool { return about.Round == 2 })
	bea.Go(s.URL + "/account")
	bea.Click("[value=leave]")
	bea.Click("[name=sure]")
	bea.Wait("form#team")
	s.CloseRound()
	s.AwaitFinal()
	s.Ludus(0, "verify", "data/final-2")

	// Each has the points of the bot that they had in each round.
	points := map[string][]api.RoundScore{}
	for _, row := range servertest.Get[api.Season](s, "", "/season").Table {
		points[row.Name] = row.Rounds
	}
	team, own := points["Red-Foxes"], points["bea"]
	if own[0].Played || !own[1].Played {
		t.Errorf("bea's own bot has the rounds %+v", own)
	}
	rows := sheetColumns(t, s.Ludus(0, "round", "standings", "--format", "csv", "--data", "data"), "name", "team", "status", "round_1_points", "round_2_points")
	reporttest.Same(t, "the gradebook", slices.Sorted(slices.Values(rows)), []string{
		fmt.Sprintf("Ada-Lovelace|Red-Foxes|ranked|%v|%v", team[0].Points, team[1].Points), "Cy||no bot|0|0", fmt.Sprintf("bea||ranked|%v|%v", team[0].Points, own[1].Points),
	})
	ada.Go(s.URL + "/season")
	inspectServedPage(t, ada, "season of teams")
	wantWords(t, s.Ludus(1, "entrant", "delete", "Ada-Lovelace", "--data", "data"), "has been in the final of round 1 with a team")
	wantWords(t, s.Ludus(1, "entrant", "rename", "Red-Foxes", "--bot-name", "x", "--data", "data"), "its name cannot change")
}

// attempt begins a sign-in, and returns the browser's cookie and the callback that the provider sends it to.
func attempt(t *testing.T, s *servertest.Server, provider string) (cookie, callback string) {
	t.Helper()
	begun := s.Expect(http.StatusSeeOther, "GET", "/sign-in/"+provider+"?next=/rules", "")
	cookie, _, _ = strings.Cut(begun.Header.Get("Set-Cookie"), ";")
	answer, err := http.DefaultTransport.RoundTrip(testkit.Must(http.NewRequestWithContext(t.Context(), "GET", begun.Header.Get("Location"), nil)))
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	return cookie, strings.TrimPrefix(answer.Header.Get("Location"), s.URL)
}

// signedInAs returns the account page's heading after a callback, or else why there is no session.
func signedInAs(t *testing.T, s *servertest.Server, cookie, callback string) string {
	t.Helper()
	answer := s.Do("GET", callback, "", "Cookie", cookie)
	for _, set := range answer.Header.Values("Set-Cookie") {
		if session, _, _ := strings.Cut(set, ";"); !strings.Contains(session, "-attempt=") {
			servertest.WantRedirect(t, answer, "/rules")
			return regexp.MustCompile(`Signed in as.*`).FindString(s.Do("GET", "/account", "", "Cookie", session).Body)
		}
	}
	return "refused: " + regexp.MustCompile(`role="alert">.*`).FindString(answer.Body)
}

func TestOpenIDRefusesWhatItCannotTrust(t *testing.T) {
	t.Parallel()
	s, issuer := serveWithOpenID(t)
	begin := func(user mockoidc.User) (cookie, callback string) {
		issuer.QueueUser(user)
		return attempt(t, s, "oidc")
	}
	want := func(user mockoidc.User, words ...string) {
		t.Helper()
		cookie, callback := begin(user)
		wantWords(t, signedInAs(t, s, cookie, callback), words...)
	}
	ada := verified("a1", "ada@example.edu")
	want(&mockoidc.MockUser{Subject: "m", Email: ada.Email}, "refused", "has not verified your email address")
	want(verified("m", "m@example.edu"), "refused", "not open to")
	for words, said := range map[string]jwt.MapClaims{
		"not open to":           {"email": "m@example.edu", "xms_edov": true},
		"has not verified":      {"email": ada.Email, "xms_edov": false},
		"has not verified your": {"email": ada.Email, "xms_edov": true, "email_verified": false},
	} {
		want(saying{&mockoidc.MockUser{Subject: "m"}, said}, "refused", words)
	}
	want(verified("m", "ada@example.edu\u212a"), "refused", "has not verified")
	for _, change := range []func(*mockoidc.IDTokenClaims){
		func(c *mockoidc.IDTokenClaims) { c.Audience = []string{"another site"} },
		func(c *mockoidc.IDTokenClaims) { c.Issuer = "https://elsewhere.example" },
		func(c *mockoidc.IDTokenClaims) { c.Nonce = "of another attempt" },
		func(c *mockoidc.IDTokenClaims) { c.ExpiresAt = jwt.NewNumericDate(time.Now().Add(-time.Hour)) },
	} {
		want(tampered{ada, change}, "refused", "cannot be trusted")
	}

	cookie, callback := begin(ada)
	otherCookie, otherCallback := begin(ada)
	code := regexp.MustCompile(`code=[^&]+`)
	wantWords(t, signedInAs(t, s, "", callback), "refused", "begin again")
	wantWords(t, signedInAs(t, s, otherCookie, callback), "refused", "begin again")
	wantWords(t, signedInAs(t, s, cookie, strings.Replace(callback, "state=", "state=0", 1)), "refused", "begin again")
	wantWords(t, signedInAs(t, s, cookie, callback), "Ada Lovelace")
	wantWords(t, signedInAs(t, s, cookie, callback), "refused", "has been used")
	wantWords(t, signedInAs(t, s, otherCookie, code.ReplaceAllLiteralString(otherCallback, code.FindString(callback))), "refused", "cannot be trusted")

	// The account follows the subject, and not the address.
	want(verified("a1", "new@example.edu"), "Ada Lovelace")
	want(verified("successor", ada.Email), "refused", "another account has the address")
	s.Ludus(0, "entrant", "cancel", "Ada-Lovelace", "--providers", "--data", "data")
	want(verified("successor", ada.Email), "Ada Lovelace")
	s.Ludus(0, "entrant", "revoke", "Ada-Lovelace", "--data", "data")
	want(verified("successor", ada.Email), "refused", "revoked")
	if strings.Contains(s.Log(), issuer.ClientSecret) {
		t.Error("the log has the client's secret")
	}
}

func TestSignUpCanBeLimitedToADomain(t *testing.T) {
	t.Parallel()
	s, issuer := serveWithOpenID(t, "--sign-up", "example.edu")
	for address, want := range map[string]string{
		"new@Example.EDU": "Signed in as", "cy@elsewhere.example": "Signed in as", // who is on the roster
		"m@elsewhere.example": "not open to", "m@notexample.edu": "not open to", "m@example.edu.example": "not open to",
	} {
		issuer.QueueUser(verified(strings.NewReplacer("@", "-", ".", "-").Replace(address), address))
		cookie, callback := attempt(t, s, "oidc")
		wantWords(t, signedInAs(t, s, cookie, callback), want)
	}
}

// The stand-in for GitHub is our own, after its documentation.
func TestGitHubSignsInByItsNumberAndVerifiedAddresses(t *testing.T) {
	t.Parallel()
	var user, emails atomic.Value
	mux := http.NewServeMux()
	mux.HandleFunc("GET /login/oauth/authorize", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code="+r.FormValue("code_challenge")+"&state="+r.FormValue("state"), http.StatusFound)
	})
	mux.HandleFunc("POST /login/oauth/access_token", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/x-www-form-urlencoded")
		if r.FormValue("client_secret") == "hush" && r.FormValue("code") == oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
			fmt.Fprint(w, "access_token=granted&token_type=bearer")
		}
	})
	for path, answer := range map[string]*atomic.Value{"user": &user, "user/emails": &emails} {
		mux.HandleFunc("GET /api/v3/"+path, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") == "Bearer granted" {
				fmt.Fprint(w, answer.Load())
			}
		})
	}
	github := httptest.NewServer(mux)
	defer github.Close()
	s := servertest.New(t, servertest.Contest(9))
	s.Wrapper = []string{"env", "LUDUS_GITHUB_CLIENT_SECRET=hush"}
	s.Start("--github-url", github.URL, "--github-client-id", "ours", "--sign-up", "anyone")
	s.Ludus(0, "entrant", "import", s.WriteFile("class.csv", []byte("name,email\nAda Lovelace,ada@example.edu\n")), "--data", "data")
	for _, c := range [][3]string{
		{`{"id": 1, "login": "m"}`, `[{"email": "ada@example.edu", "primary": true}]`, "has not verified"},
		{`{"id": 1, "login": "m", "name": "Ada Lovelace"}`, `[{"email": "ada@example.edu"}, {"email": "m@example.org", "verified": true}]`, "Ada Lovelace 2"},
		{`{"id": 2, "login": "ada"}`, `[{"email": "a@example.org", "primary": true, "verified": true}, {"email": "ada@example.edu", "verified": true}]`, ">Ada-Lovelace<"},
		{`{"id": 3, "login": "ada"}`, `[{"email": "b@example.org", "verified": true}]`, ">ada<"},
	} {
		user.Store(c[0])
		emails.Store(c[1])
		cookie, callback := attempt(t, s, "github")
		wantWords(t, signedInAs(t, s, cookie, callback), c[2])
	}
	for flags, words := range map[string]string{
		"--oidc-issuer http://example.org":  "must be an address that begins with https://",
		"--oidc-issuer https://example.org": "needs --oidc-client-id, and a secret",
		"--sign-up example.edu":             "--sign-up is for a provider",
	} {
		wantWords(t, s.Ludus(2, servertest.ServeArgs(strings.Fields(flags)...)...), words)
	}
}
