package web_test

import (
	"encoding/json"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"ludus/host/internal/blob"
	"ludus/host/internal/server"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
)

const javaScriptEditor = "/games/weakest-link/editor/javascript"

func TestDraftsAndTriesArePrivate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.New(t, servertest.Contest(18)).Serve(func(o *server.Options) {
			o.Site.Limits.UploadsPerHour, o.Site.Authors.Tries.PerHour = 1, 2
		})
		tokens := map[string]string{"alice": s.AddEntrant("alice"), "bob": s.AddEntrant("bob"), "eve": s.AddEntrant("eve"), "boss": s.AddOrganiser()}
		sessions := map[string]servertest.Session{"a stranger": {}}
		for name, token := range tokens {
			sessions[name] = s.SignIn(token)
		}
		revoke(s, "eve")
		send := func(status int, who, route, revision, source string, more ...string) string {
			t.Helper()
			body, headers := sessions[who].Fields(append([]string{"revision", revision, "source", source}, more...)...)
			return s.Expect(status, "POST", javaScriptEditor+route, body, headers...).Body
		}
		open := func(who string) string {
			return s.Expect(http.StatusOK, "GET", javaScriptEditor+"?entrant=alice", "", "Cookie", sessions[who].Cookie).Body
		}
		const secret, nextSecret = "hunter2", "swordfish"
		entered := strings.Replace(servertest.JavaScriptVoter, "\n  console.log", "\n  console.error('"+secret+"'); if (players.length < 4) throw Error('"+secret+"');\n  console.log", 1)
		against := func(opponent string) []string { return []string{"seed", "1", "opponent", opponent} }

		// Tries use up no upload, and make no version.
		testkit.WantWords(t, send(http.StatusOK, "alice", "/try", "0", entered, against("house:hero")...), secret, `"score":`)
		testkit.WantWords(t, send(http.StatusBadRequest, "alice", "/try", "0", entered, against("bob")...), "neither a house bot nor ranked")
		send(http.StatusSeeOther, "alice", "", "0", strings.ReplaceAll(entered, "\n", "\r\n"))
		versions := servertest.Get[api.Entrant](s, tokens["alice"], "/me").Submissions
		if len(versions) != 1 || versions[0].SHA256 != blob.Hash(testkit.Must(pack.Canonical("bot.js", []byte(entered)))) {
			t.Fatalf("alice's versions are %+v, want that of an uploaded bot.js", versions)
		}
		s.AwaitRanked(versions[0])

		// A save may be repeated, and a stale one overwrites nothing.
		draft := "\n// </textarea> " + nextSecret + " 漢\n"
		testkit.WantWords(t, send(http.StatusOK, "alice", "/draft", "1", draft), `"revision":2`)
		testkit.WantWords(t, send(http.StatusOK, "alice", "/draft", "1", draft), `"revision":2`)
		testkit.WantWords(t, send(http.StatusConflict, "alice", "/draft", "1", "stale"), nextSecret)
		testkit.WantWords(t, send(http.StatusRequestEntityTooLarge, "alice", "/draft", "2", strings.Repeat("x", 128<<10+1)), "128KiB")
		testkit.WantWords(t, send(http.StatusBadRequest, "alice", "/draft", "2", "\xff"), "not UTF-8")
		testkit.WantWords(t, send(http.StatusConflict, "alice", "", "1", "// from a stale tab"), "// from a stale tab", "Not entered", nextSecret)
		testkit.WantWords(t, send(http.StatusTooManyRequests, "alice", "", "2", "// comes back"), "// comes back", "Not entered")
		send(http.StatusOK, "alice", "/draft", "3", draft, "earlier", "never saved")
		history := func(who string) string {
			return s.Do("GET", javaScriptEditor+"/draft?history&entrant=alice", "", "Cookie", sessions[who].Cookie).Body
		}
		testkit.WantWords(t, history("alice"), secret, "// from a stale tab", "// comes back", "never saved")

		shown := send(http.StatusOK, "bob", "/try", "0", servertest.JavaScriptVoter, against("alice")...) + send(http.StatusOK, "bob", "/draft", "2", "bob's", "entrant", "alice")
		var first struct{ Player string }
		testkit.Must(0, json.NewDecoder(strings.NewReader(shown)).Decode(&first))
		shown += servertest.WithMatchesUnpacked(first.Player)
		testkit.WantWords(t, shown, `"bot":"alice"`, `"kind":"trap"`)
		send(http.StatusOK, "bob", "/try", "0", "(", against("alice")...)
		testkit.WantWords(t, send(http.StatusTooManyRequests, "bob", "/try", "0", "(", against("alice")...), "2 tries within an hour")
		for _, route := range []string{"", "/draft", "/try"} {
			shown += send(http.StatusUnauthorized, "eve", route, "2", "eve's") + send(http.StatusUnauthorized, "a stranger", route, "2", "nobody's")
		}

		// Drafts outlast a restart, and stay private after the close.
		s.Stop()
		s.Serve()
		for _, then := range []func(){func() {}, func() { s.CloseRound(); s.AwaitFinal() }} {
			then()
			for _, who := range []string{"a stranger", "eve", "bob", "boss"} {
				shown += open(who) + history(who)
			}
			if got := regexp.MustCompile(`(?s)<textarea[^>]*>\n(.*?)</textarea>`).FindStringSubmatch(open("alice")); html.UnescapeString(got[1]) != draft {
				t.Errorf("alice's draft is %q, want %q", got[1], draft)
			}
		}
		if shown += s.Log(); strings.Contains(shown, secret) || strings.Contains(shown, nextSecret) {
			t.Error("others, or the log, were shown alice's source, log or draft")
		}
		if strings.Contains(s.Do("GET", "/final.zip", "").Body, nextSecret) {
			t.Error("the final holds alice's draft")
		}
	})
}
