//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
)

func init() {
	addRouteTrials(map[string]routeTrial{
		"GET /start":                            {"", [3]int{200, 200, 200}},
		"GET /manual":                           {"", [3]int{200, 200, 200}},
		"GET /manual/{page...}":                 {"", [3]int{404, 404, 404}},
		"GET /downloads/{download}":             {"", [3]int{404, 404, 404}},
		"GET /games/{game}/starters/{language}": {"", [3]int{200, 200, 200}},
		"GET /editor":                           {"", [3]int{303, 303, 303}},
		"GET /games/{game}/editor":              {"", [3]int{303, 303, 303}},
		"GET /games/{game}/editor/{language}":   {"", [3]int{200, 200, 200}},
		// Bob's forms lack a draft here. TestDraftsAndTriesArePrivate sends whole ones.
		"POST /games/{game}/editor/{language}":         {"", [3]int{401, 401, 400}},
		"POST /games/{game}/editor/{language}/draft":   {"", [3]int{401, 401, 400}},
		"POST /games/{game}/editor/{language}/try":     {"", [3]int{401, 401, 400}},
		"POST /games/{game}/editor/{language}/warm-up": {"", [3]int{401, 401, 200}},
	})
}

const javaScriptEditor = "/games/weakest-link/editor/javascript"

func TestDraftsAndTriesArePrivate(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, servertest.Contest(18)).Start("--uploads-per-hour", "1", "--tries-per-hour", "2", "--log-level", "debug")
	tokens := map[string]string{"alice": s.AddEntrant("alice"), "bob": s.AddEntrant("bob"), "eve": s.AddEntrant("eve"), "boss": s.AddOrganiser()}
	sessions := map[string]servertest.Session{"a stranger": {}}
	for name, token := range tokens {
		sessions[name] = s.SignIn(token)
	}
	s.Ludus(0, "entrant", "revoke", "eve", "--data", "data")
	send := func(status int, who, route, revision, source string, more ...string) string {
		t.Helper()
		body, headers := sessions[who].Fields(append([]string{"revision", revision, "source", source}, more...)...)
		return s.Expect(status, "POST", javaScriptEditor+route, body, headers...).Body
	}
	open := func(who string) string {
		return s.Expect(http.StatusOK, "GET", javaScriptEditor+"?entrant=alice", "", "Cookie", sessions[who].Cookie).Body
	}
	const secret, nextSecret = "hunter2", "swordfish"
	entered := strings.Replace(javaScriptVoter, "\n  console.log", "\n  console.error('"+secret+"'); if (players.length < 4) throw Error('"+secret+"');\n  console.log", 1)
	against := func(opponent string) []string { return []string{"seed", "1", "opponent", opponent} }

	// Tries use up no upload, and make no version.
	wantWords(t, send(http.StatusOK, "alice", "/try", "0", entered, against("house:hero")...), secret, `"score":`)
	wantWords(t, send(http.StatusBadRequest, "alice", "/try", "0", entered, against("bob")...), "neither a house bot nor ranked")
	send(http.StatusSeeOther, "alice", "", "0", strings.ReplaceAll(entered, "\n", "\r\n"))
	versions := servertest.Get[api.Entrant](s, tokens["alice"], "/me").Submissions
	if len(versions) != 1 || versions[0].SHA256 != blob.Hash(testkit.Must(pack.Canonical("bot.js", []byte(entered)))) {
		t.Fatalf("alice's versions are %+v, want that of an uploaded bot.js", versions)
	}
	s.AwaitRanked(versions[0])

	// A save may be repeated, and a stale one overwrites nothing.
	draft := "\n// </textarea> " + nextSecret + " 漢\n"
	wantWords(t, send(http.StatusOK, "alice", "/draft", "1", draft), `"revision":2`)
	wantWords(t, send(http.StatusOK, "alice", "/draft", "1", draft), `"revision":2`)
	wantWords(t, send(http.StatusConflict, "alice", "/draft", "1", "stale"), nextSecret)
	wantWords(t, send(http.StatusRequestEntityTooLarge, "alice", "/draft", "2", strings.Repeat("x", 128<<10+1)), "128KiB")
	wantWords(t, send(http.StatusBadRequest, "alice", "/draft", "2", "\xff"), "not UTF-8")
	wantWords(t, send(http.StatusTooManyRequests, "alice", "", "1", "// comes back"), "// comes back", "Not entered", "data-unsaved")

	shown := send(http.StatusOK, "bob", "/try", "0", javaScriptVoter, against("alice")...) + send(http.StatusOK, "bob", "/draft", "2", "bob's", "entrant", "alice")
	var first struct{ Player string }
	testkit.Must(0, json.NewDecoder(strings.NewReader(shown)).Decode(&first))
	shown += withMatchesUnpacked(t, first.Player)
	wantWords(t, shown, `"bot":"alice"`, `"kind":"trap"`)
	send(http.StatusOK, "bob", "/try", "0", "(", against("alice")...)
	wantWords(t, send(http.StatusTooManyRequests, "bob", "/try", "0", "(", against("alice")...), "2 tries within an hour")
	for _, route := range []string{"", "/draft", "/try"} {
		shown += send(http.StatusUnauthorized, "eve", route, "2", "eve's") + send(http.StatusUnauthorized, "a stranger", route, "2", "nobody's")
	}

	// Drafts outlast a restart, and stay private after the close.
	s.Stop()
	s.Start()
	for _, then := range []func(){func() {}, func() { s.Ludus(0, "close", "--data", "data"); s.AwaitFinal() }} {
		then()
		for _, who := range []string{"a stranger", "eve", "bob", "boss"} {
			shown += open(who)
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
}

// ownGameContest has Prisoner's Dilemma under rules and limits that are not the defaults.
func ownGameContest(t testing.TB) string {
	return fmt.Sprintf(`name = "Autumn cup"
[games.prisoners-dilemma]
path = %q
bots = ["house:*"]
matches_per_bot = 4
rules = { turns = 12, noise = 0.125 }
limits = { fuel_per_move = 7_000_000, max_fault_rate = 0.25, fuel_factor = { javascript = 12.5 } }
`, testkit.Path(t, "examples/prisoners-dilemma"))
}

func TestTheSiteGivesAStrangerAllThatTheyNeed(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, ownGameContest(t)+"[games.weakest-link]\nrules = { tie = 'remove-smarter' }\nlimits = { fuel_per_match = 123_456_789 }\n")
	testkit.Must(0, os.Mkdir(s.Path("dist"), 0o777))
	s.WriteFile("dist/ludus-v1.2.0-darwin-arm64.tar.gz", []byte("an archive"))
	s.WriteFile("dist/tokens.txt", []byte("private"))
	wantWords(t, s.Ludus(2, servertest.ServeArgs("--downloads", "nowhere")...), "must be a folder")
	s.Start("--downloads", "dist", "--contact", "<b>Ada</b>, ada@example.org")
	get := func(path string) string { return s.Expect(http.StatusOK, "GET", path, "").Body }

	wantWords(t, get("/"), `href="/start"`, `href="/editor"`, `href="/manual"`, `&lt;b&gt;Ada&lt;/b&gt;, <a href="mailto:ada@example.org">`)
	start := get("/start")
	wantWords(t, start, "7,000,000", "JavaScript gets 12.5 times", ">25%<", "macOS, Apple silicon", "--server "+s.URL)
	wantWords(t, start, "becomes public with its results")
	wantWords(t, s.Do("GET", "/account", "", "Cookie", s.SignIn(s.AddEntrant("newcomer")).Cookie).Body, `href="/games/weakest-link/editor">Write your first bot`)
	starters := 0
	for _, link := range regexp.MustCompile(`href="(/[^"#]*)#?([^"]*)"`).FindAllStringSubmatch(start, -1) {
		answer := s.Do("GET", link[1], "")
		if answer.Status >= 400 || link[2] != "" && !strings.Contains(answer.Body, `id="`+link[2]+`"`) {
			t.Errorf("the link %s is dead: status %d", link[0], answer.Status)
		}
		if strings.Contains(link[1], "/starters/") {
			files := testkit.Must(pack.Unzip([]byte(answer.Body)))
			wantWords(t, string(files["README.md"])+string(files["contest.toml"]), "--contest contest.toml", "--server "+s.URL, "fuel_per_move")
			starters++
		}
	}
	if starters != 2*6 { // this server has no Python
		t.Errorf("there are %d starters", starters)
	}
	s.Expect(http.StatusNotFound, "GET", "/games/weakest-link/starters/python", "")
	s.Expect(http.StatusNotFound, "GET", "/downloads/tokens.txt", "")
	s.Expect(http.StatusNotFound, "GET", "/downloads/..%2Fcontest.toml", "")
	if get("/downloads/ludus-v1.2.0-darwin-arm64.tar.gz") != "an archive" || get("/downloads/ludus") != string(testkit.Must(os.ReadFile(testkit.Must(exec.LookPath("ludus"))))) {
		t.Error("a download is not the file that it names")
	}

	wantWords(t, s.Ludus(2, "new", "--server", s.URL, "--lang", "javascript", "fox"), "--game", "prisoners-dilemma")
	wantWords(t, s.Ludus(1, "new", "--server", s.URL, "--lang", "python", "--game", "weakest-link", "fox"), "takes no bots in Python")
	// A project may bear its game's name.
	for dir, game := range map[string]string{"prisoners-dilemma": "prisoners-dilemma", "fox": "weakest-link"} {
		s.Ludus(0, "new", "--server", s.URL, "--lang", "javascript", "--game", game, dir)
		s.Ludus(0, "build", dir)
		bot := dir + "/" + dir + ".zip"
		local := s.Ludus(0, "check", "--game", game, "--contest", dir+"/contest.toml", bot)
		receipt := testkit.Must(s.Client(s.AddEntrant(dir)).Submit(t.Context(), game, testkit.Must(os.ReadFile(s.Path(bot)))))
		if local = strings.Replace(local, ": "+dir+",", ": the file,", 1); local != receipt.Explanation { // it was sent without its name
			t.Errorf("the local check says\n%s\nand the server's\n%s", local, receipt.Explanation)
		}
	}

	// The contest file holds a check to the contest's very runtime.
	settings := string(testkit.Must(os.ReadFile(s.Path("fox/contest.toml"))))
	s.WriteFile("fox/contest.toml", []byte(regexp.MustCompile(`javascript = "\w+"`).ReplaceAllString(settings, `javascript = "`+strings.Repeat("0", 64)+`"`)))
	wantWords(t, s.Ludus(1, "check", "--game", "weakest-link", "--contest", "fox/contest.toml", "fox/fox.zip"), "ludus runtime install javascript --server")
}
