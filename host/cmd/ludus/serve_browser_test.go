package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/servertest"
)

// TestServeInChromium follows an author, and then the organiser, from sign-up to the final.
// LUDUS_SCREENSHOTS=DIR saves each page there, wide and light, and narrow and dark.
func TestServeInChromium(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	s := servertest.New(t, servertest.Contest(900)).Start("--open-sign-up")
	page := browser.NewPage(t, s.URL+"/")
	look := func(name string) {
		t.Helper()
		page.Wait("main#" + strings.Fields(name)[0] + " ~ footer")
		inspectServedPage(t, page, name)
	}
	signIn := func(token string) {
		page.Go(s.URL + "/account")
		page.Click(".sign-out button")
		page.Wait("main#front")
		page.Go(s.URL + "/account")
		page.Type("[name=token]", token+"\r")
		page.Wait(".sign-out")
	}
	upload := func(wasm []byte) {
		page.Go(s.URL + "/account")
		page.Upload("[name=module]", s.WriteFile("bot.wasm", wasm))
		page.Click(".upload button")
	}

	page.Go(s.URL + "/rules")
	look("rules")
	if got := page.Text("#final pre"); got != s.Commitment {
		t.Errorf("the rules show the commitment %q, want %q", got, s.Commitment)
	}
	page.Click("nav [href='/account']")
	look("sign-in")
	page.Type("[name=name]", "alice\r")
	look("token")
	signIn(page.Text("pre.token"))

	page.Tolerate("status of 422")
	unknownImport := hostile.Named(t, "unknown-import")
	upload(unknownImport.Binary)
	look("not-entered")
	if got := page.Text(".explanation"); !strings.Contains(got, unknownImport.Detail) {
		t.Errorf("the refusal says %q, want %q", got, unknownImport.Detail)
	}

	upload(servertest.Chatty(t))
	look("receipt faulty")
	if got := page.Text(".explanation"); !strings.Contains(got, `\x1b[31m</script>`) {
		t.Errorf("the receipt lacks the bot's log as text:\n%s", got)
	}
	good := servertest.Variant("prudent-sniper", "alice")
	upload(good)
	look("receipt")
	if got := page.Text(".hash"); got != blob.Hash(good) {
		t.Errorf("the receipt's hash is %q, want %q", got, blob.Hash(good))
	}
	page.Go(s.URL + "/account")
	look("account")

	// An open front page comes up to date by itself.
	s.AwaitRanked(api.Receipt{Entrant: "alice", SHA256: blob.Hash(good)})
	page.Go(s.URL + "/")
	s.Submit(s.AddEntrant("bob"), good)
	page.Wait(".standings [href$='/bots/bob']")
	look("front")
	table := servertest.Get[api.Standings](s, "", "/games/weakest-link/standings")
	var ranked []string
	for _, row := range table.Standings {
		ranked = append(ranked, row.Bot)
	}
	if got := page.Texts(".standings tbody .bot a"); !slices.Equal(got, ranked) {
		t.Errorf("the front page ranks %q, want %q", got, ranked)
	}
	page.Click(".standings [href$='/bots/alice']")
	look("bot")
	if got, want := page.Text(".place"), fmt.Sprintf("rank %d of 5", *servertest.Standing(table, "alice").Rank); got != want {
		t.Errorf("the bot's page says %q, want %q", got, want)
	}

	page.Click(".matches a")
	page.Wait(".player[data-match]")
	atStart := page.Text(".position")
	page.Click("[name=forward]")
	if page.Text(".position") == atStart || !strings.Contains(page.Text(".player"), "alice") {
		t.Errorf("the match does not step on from %q, or lacks alice", atStart)
	}
	look("match")

	boss := s.AddOrganiser()
	s.Until("the search for copies", func() bool { return servertest.Get[api.Copies](s, boss, "/copies").Pending == 0 })
	signIn(boss)
	look("organiser")
	page.Click("#copies [href$='/bots/bob']")
	look("bot to judge")
	page.Type("[name=reason]", "<b>a copy</b>\r")
	if got := page.Text(".notice.disqualified"); got != "Disqualified: <b>a copy</b>" {
		t.Errorf("after disqualifying, the page says %q", got)
	}
	page.Go(s.URL + "/organiser")
	page.Click("[name=sure]")
	page.Click("#close button")
	// That leads to the front page, which loads itself again when the final is published.
	if got, want := page.Text(".published .secret"), s.AwaitFinal().Secret; got != want {
		t.Errorf("the front page shows the secret %q, want %q", got, want)
	}
	look("front final")
	if got := page.Texts(".standings tbody .bot a"); len(got) != 4 || slices.Contains(got, "bob") {
		t.Errorf("the final ranks %q, want alice and the house bots", got)
	}
	page.Go(s.URL + "/final/report.html")
	page.Wait(".player[data-match]")
}

// inspectServedPage checks that a page fits a phone.
func inspectServedPage(t *testing.T, page *browsertest.Page, name string) {
	t.Helper()
	page.Await(`document.readyState === "complete"`) // its elements are there before its styles
	for _, view := range []struct {
		scheme string
		width  int64
	}{{"dark", 375}, {"light", 1280}} {
		page.Resize(view.width, 900)
		if excess := browsertest.Eval[int](page, "(e => e.scrollWidth - e.clientWidth)(document.documentElement)"); excess > 0 {
			t.Errorf("%s is %d pixels too wide for a window of %d", name, excess, view.width)
		}
		if dir := os.Getenv("LUDUS_SCREENSHOTS"); dir != "" {
			page.Prefer("prefers-color-scheme", view.scheme)
			path := filepath.Join(dir, strings.ReplaceAll("serve "+name+" "+view.scheme, " ", "-")+".png")
			if err := os.WriteFile(path, page.Screenshot("body"), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
}
