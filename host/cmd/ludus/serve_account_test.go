//go:build unix

package main

import (
	"encoding/json"
	"html"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit/servertest"
)

func TestServeWarnsOfACrashingUpload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := inProcess(t, servertest.Contest(90)).Start()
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
			servertest.WantRedirect(t, upload(good), "/submissions/1")
		}
		for range 2 {
			servertest.WantRedirect(t, upload(bad), held)
		}
		wantWords(t, read(held), "Your new bot does not work", "bot.wasm", "too often to be ranked", "Keep version 1", servertest.ChattyTrap)
		wantWords(t, s.Ludus(0, "entrant", "list", "--data", "data"), "weakest-link v1, weakest-link upload held back")
		for range 2 {
			if answer := decide("keep"); !strings.HasPrefix(answer.Header.Get("Location"), "/account") {
				t.Errorf("keeping the old version was answered with %v", answer)
			}
		}
		servertest.WantRedirect(t, decide("enter"), "/account")
		wantPlaying(1, good)
		upload(bad)
		for range 2 {
			servertest.WantRedirect(t, decide("enter"), "/submissions/2")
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
		s.Expect(http.StatusBadRequest, "POST", servertest.Uploads+"?crashing=maybe", string(bad), servertest.Bearer(token)...)
		wantWords(t, s.Expect(http.StatusUnprocessableEntity, "POST", servertest.Uploads+"?crashing=hold", string(bad), servertest.Bearer(token)...).Body, `"code":"crashing"`)
		wantWords(t, s.Expect(http.StatusUnprocessableEntity, "POST", servertest.Uploads, string(bad), servertest.Bearer(token)...).Body, `"code":"crashing"`, "?crashing=enter")
		var receipt api.Receipt
		if err := json.Unmarshal([]byte(s.Expect(http.StatusCreated, "POST", servertest.Uploads+"?crashing=enter", string(bad), servertest.Bearer(token)...).Body), &receipt); err != nil {
			t.Fatal(err)
		} else if !receipt.Active || !receipt.Crashing || receipt.Version != 6 || !strings.HasPrefix(receipt.Warning, "crashed in") {
			t.Errorf("the receipt is %+v", receipt)
		}
	})
}

func TestServeRefusesAFileAndNotAPerson(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := inProcess(t, servertest.Contest(90)).Start()
		token := s.AddEntrant("alice")
		for query, want := range map[string]string{"": "the file is not WebAssembly", "?file=C:%5Cbots%5Cfox.wasm": "fox.wasm is not WebAssembly"} {
			if answer := s.Expect(http.StatusUnprocessableEntity, "POST", servertest.Uploads+query, "junk", servertest.Bearer(token)...).Body; !strings.Contains(answer, `"`+want) || strings.Contains(answer, "alice") {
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
	})
}
