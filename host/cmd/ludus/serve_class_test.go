//go:build unix

package main

import (
	"encoding/base64"
	"encoding/csv"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/servertest"
)

// TestAClassInChromium follows a teacher and her students, from the roster to her list of their bots.
func TestAClassInChromium(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	s := servertest.New(t, servertest.Contest(90)).Start("--log-level", "debug")
	page := browser.NewPage(t, s.URL+"/")
	page.Tolerate("status of 40")
	look := func(name string) {
		t.Helper()
		page.Wait("main#" + strings.Fields(name)[0] + " ~ footer")
		inspectServedPage(t, page, name)
	}
	boss := s.AddOrganiser()
	signInAsBoss := func() {
		page.Type("[name=token]", boss+"\r")
	}

	// Signing in returns to the page that asked for it, and a roster that fails comes back to be corrected.
	page.Go(s.URL + "/organiser/roster")
	signInAsBoss()
	const roster = "Name;E-mail\r\nJosé Díaz;jose@example.org\r\nLia;lia@example.org\r\nIla;ila@example.org\r\n" +
		"<img src=x> =1+1;x@example.org\r\nليلى حداد;layla@example.org\r\n"
	page.Wait("main#roster")
	page.Upload("[name=file]", s.WriteFile("class.csv", []byte("\ufeff"+roster+"Room;5\r\n")))
	page.Click(".roster button")
	wantWords(t, page.Text(".notice.bad"), `class.csv: line 7 has "5" for an email address`)
	look("roster failed")
	page.Set("[name=rows]", strings.Replace(browsertest.Eval[string](page, `document.querySelector("textarea").value`), "Room;5", "", 1))
	page.Click("#again")
	page.Click("[name=import]")
	look("links")
	want := []string{"José Díaz Jose-Diaz", "Lia", "Ila Ila-2", "<img src=x> =1+1 img-src-x-1-1", "ليلى حداد lyl-Hdd"}
	if got := page.Texts(".links .person"); !slices.Equal(got, want) {
		t.Errorf("the class is %q, want %q", got, want)
	}
	_, encoded, _ := strings.Cut(page.Attributes("[download]", "href")[0], "base64,")
	sheet := testkit.Must(csv.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded))).ReadAll())
	links := page.Texts(".link")
	if len(sheet) != 6 || sheet[1][1] != "José Díaz" || sheet[1][5] != links[0] {
		t.Errorf("the download is %q, and the links %q", sheet, links)
	}

	// Opening a link, as a previewer or a scanner does, signs nobody in. It then works any number of times.
	if answer := s.Expect(http.StatusOK, "GET", strings.TrimPrefix(links[0], s.URL), ""); answer.Header.Get("Set-Cookie") != "" {
		t.Error("fetching a link set a cookie")
	}
	upload := func(link string, files ...[]byte) {
		page.Go(link)
		page.Click("#by-link button")
		page.Wait("main#account")
		for _, file := range files {
			page.Go(s.URL + "/account")
			page.Upload("[name=module]", s.WriteFile("fox.wasm", file))
			page.Click(".upload button")
			page.Wait("main:not(#account) .explanation")
		}
	}
	page.Go(links[0])
	page.Wait("#by-link:not([hidden])")
	look("sign-in by link")
	if jose := servertest.Get[api.Entrants](s, boss, "/entrants").Entrants[3]; jose.DisplayName != "José Díaz" || jose.SignedInAt != nil {
		t.Errorf("before he has pressed the button, José is %+v", jose)
	}
	page.Go(s.URL + "/healthz")
	upload(links[0], servertest.Variant("hero", 1), servertest.Chatty(t))
	look("held")
	page.Click("[value=keep]")
	look("account kept")
	if got := page.Texts(".versions tbody th"); !slices.Equal(got, []string{"Version 1 active"}) {
		t.Errorf("José's versions are %q", got)
	}
	page.Click("#new-token button")
	look("token renewed")
	upload(links[1], servertest.Variant("hero", 2), servertest.Variant("spy", 1))
	upload(links[2], servertest.Chatty(t))
	look("receipt crashing")
	upload(links[2])
	look("account crashing")
	page.Tolerate("status of 422")
	upload(links[3], []byte("junk"))

	s.Until("the search for copies", func() bool { return servertest.Get[api.Copies](s, boss, "/copies").Pending == 0 })
	page.Go(s.URL + "/sign-in")
	signInAsBoss()
	page.Wait("main#organiser, main#account")
	look("organiser of a class")
	want = []string{"3 of 5 with a bot", "1 whose bot crashes", "1 whose last upload failed", "1 not seen yet"}
	if got := page.Texts(".tally li"); !slices.Equal(got, want) {
		t.Errorf("the tally is %q, want %q", got, want)
	}
	if got, want := page.Texts("#copies tbody .person"), []string{"spy", "Lia", "José Díaz Jose-Diaz", "Lia"}; !slices.Equal(got, want) {
		t.Errorf("the copies are %q, want %q", got, want)
	}
	for _, link := range links {
		if key := link[strings.LastIndex(link, "."):]; strings.Contains(s.Log(), key) {
			t.Errorf("the log has the key %s", key)
		}
	}
}

// The proxy passes the first sign-up on, and never brings its answer back.
func TestASecondClickOnSignUpShowsTheTokenInChromium(t *testing.T) {
	browser := browsertest.Start(t)
	s := servertest.New(t, servertest.Contest(90)).Start("--open-sign-up")
	forward, made := httputil.NewSingleHostReverseProxy(testkit.Must(url.Parse(s.URL))), make(chan struct{})
	var clicks atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/made":
			select {
			case <-made:
			case <-r.Context().Done():
			}
		case r.Method == http.MethodPost && r.URL.Path == "/sign-up" && clicks.Add(1) == 1:
			forward.ServeHTTP(httptest.NewRecorder(), r)
			close(made)
			<-r.Context().Done()
		default:
			forward.ServeHTTP(w, r)
		}
	}))
	defer proxy.Close()
	defer proxy.CloseClientConnections()

	page := browser.NewPage(t, proxy.URL+"/")
	page.Go(proxy.URL + "/sign-in?next=/rules")
	page.Type("[name=name]", "Zoe Gil")
	browsertest.Eval[int](page, `(button => {
		fetch("/made").then(() => button.click());
		return setTimeout(() => button.click());
	})(document.querySelector("[action='/sign-up'] button"))`)
	if me := servertest.Get[api.Entrant](s, page.Text("pre.token"), "/me"); me.Name != "Zoe-Gil" || clicks.Load() != 2 {
		t.Errorf("after %d clicks the account is %+v", clicks.Load(), me)
	}
	page.Click("main .primary")
	page.Wait("main#rules")
	page.Go(proxy.URL + "/account")
	page.Wait("main#account")
}

// TestEntrantDocs runs the examples of docs/entrants.md in order, beside a server.
func TestEntrantDocs(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, servertest.Contest(90)).Start()
	s.WriteFile("mybot.wasm", servertest.Variant("hero", 1))
	var printed []byte
	blocks := regexp.MustCompile("(?ms)^```(sh|csv|output)\n(.*?)^```$").FindAllStringSubmatch(readServerDoc(t, "entrants"), -1)
	for _, block := range blocks {
		switch kind, text := block[1], strings.ReplaceAll(block[2], "http://127.0.0.1:8080", s.URL); kind {
		case "csv":
			s.WriteFile("class.csv", []byte(text))
		case "output":
			if got := regexp.MustCompile(`\.[A-Z2-7]{26,}`).ReplaceAllString(string(printed), ".…"); got != text {
				t.Errorf("the page shows\n%s\nand the command prints\n%s", text, got)
			}
		default:
			var err error
			if printed, err = s.Command("sh", "-ec", text).Output(); err != nil {
				t.Fatalf("%s: %v", text, err)
			}
		}
	}
	if len(blocks) == 0 {
		t.Error("the page has no examples")
	}
}

func TestStandingsOfAFinalListEveryEntry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := inProcess(t, servertest.Contest(18)).Start()
		s.Submit(s.AddEntrant("alice"), servertest.Variant("hero", 1))
		bobs := s.Submit(s.AddEntrant("bob"), servertest.Variant("leech", 1))
		s.Stop()
		s.Ludus(0, "close", "--data", "data")
		s.Ludus(0, "entrant", "disqualify", "bob", "--reason", "too slow", "--data", "data")
		s.Start().AwaitFinal()

		var got []string
		for _, row := range testkit.Must(csv.NewReader(strings.NewReader(s.Ludus(0, "standings", "data/final", "--format", "csv"))).ReadAll())[1:] {
			if got = append(got, row[2]+" "+row[3]+" "+row[18]); row[2] == "bob" && row[17] != bobs.SHA256 {
				t.Errorf("bob's row is %q", row)
			}
		}
		slices.Sort(got)
		if want := []string{"alice ranked false", "bob removed false", "coward ranked true", "sniper ranked true", "spy ranked true"}; !slices.Equal(got, want) {
			t.Errorf("the rows are %q, want %q", got, want)
		}
	})
}
