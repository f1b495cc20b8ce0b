//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/natstest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

const pythonVoter = `import json, random, sys
for line in sys.stdin:
    print(random.choice(json.loads(line)["players"]))
`

func TestServeTakesAScriptHoweverItIsSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := inProcess(t, servertest.Contest(18)).Start()
		token := s.AddEntrant("alice")
		s.WriteFile("token", []byte("\xff\xfe"+strings.Join(strings.Split(token+"\r\n", ""), "\x00")+"\x00")) // as PowerShell saves it
		s.WriteFile("fox.js", []byte("\ufeff"+strings.ReplaceAll(servertest.JavaScriptVoter, "\n", "\r\n")))
		var first api.Receipt
		if err := json.Unmarshal([]byte(s.Ludus(0, "submit", "fox.js", "--server", s.URL, "--token-file", "token", "--json")), &first); err != nil {
			t.Fatal(err)
		}

		var form bytes.Buffer
		writer := multipart.NewWriter(&form)
		testkit.Must(testkit.Must(writer.CreateFormFile("any", "fox.js")).Write([]byte(servertest.JavaScriptVoter)))
		writer.Close()
		for _, answer := range []servertest.Answer{
			s.Expect(http.StatusCreated, "POST", servertest.Uploads+"?file=fox.js", servertest.JavaScriptVoter, servertest.Bearer(token)...),
			s.Expect(http.StatusCreated, "POST", servertest.Uploads, form.String(), append(servertest.Bearer(token), "Content-Type", writer.FormDataContentType())...),
			s.Expect(http.StatusCreated, "POST", servertest.Uploads, string(pack.Zip(map[string][]byte{"fox/bot.js": []byte(servertest.JavaScriptVoter)})), servertest.Bearer(token)...),
		} {
			wantWords(t, answer.Body, first.SHA256)
		}
		for body, want := range map[string]string{
			"":                "JavaScript source (its name must end in .js)",
			"?file=fox.py":    "is written in python, and this contest was opened without a runtime for that",
			"?file=broken.js": "bot.js:1",
		} {
			source := map[string]string{"": servertest.JavaScriptVoter, "?file=fox.py": pythonVoter, "?file=broken.js": "const = 1"}[body]
			wantWords(t, s.Expect(http.StatusUnprocessableEntity, "POST", servertest.Uploads+body, source, servertest.Bearer(token)...).Body, want)
		}
		wantWords(t, s.Log(), "this contest will never take bots in python", "ludus runtime install python")

		if standing := servertest.Standing(s.AwaitRanked(first), "alice"); standing.Language != pack.JavaScript || standing.Faults.Total() > 0 {
			t.Errorf("alice's standing is %+v", standing)
		}
		s.Ludus(0, "close", "--data", "data")
		s.AwaitFinal()
		s.Ludus(0, "verify", "data/final", "--commitment", s.Commitment)
		wantWords(t, s.Do("GET", "/games/weakest-link/bots/alice", "").Body, "/final/bots/"+first.SHA256+".zip")
		s.Expect(http.StatusOK, "GET", "/final/bots/"+first.SHA256+".zip", "")
	})
}

// The worker, the entrant and the verifier have no Python of their own. They share one
// cache of compiled code, only because compiling CPython takes several seconds.
func TestPythonTravelsFromAServedContest(t *testing.T) {
	t.Parallel()
	python := scripttest.Runtime(t, pack.Python)
	s, hub := servertest.New(t, servertest.Contest(18)), natstest.Start(t)
	worker := startInBackground(t, t.TempDir(), []string{script.DirVariable + "=" + t.TempDir()}, "worker", "--nats", hub.URL)
	s.Runtimes = scripttest.Store.Dirs[0]
	s.Start("--nats", hub.URL)
	s.Runtimes = ""

	readme := testkit.Must(os.ReadFile(testkit.Path(t, "README.md")))
	s.WriteFile("fox.py", regexp.MustCompile("(?s)```python\n(.*?)```").FindSubmatch(readme)[1])
	s.WriteFile("token", []byte(s.AddEntrant("alice")))
	s.Ludus(0, "submit", "fox.py", "--server", s.URL, "--token-file", "token")
	s.Ludus(0, "close", "--data", "data")
	s.AwaitFinal()
	worker.awaitNote("blocks played")
	s.Ludus(0, "verify", "data/final", "--commitment", s.Commitment)
	wantWords(t, string(testkit.Must(os.ReadFile(s.Path("data/final/results.json")))), `"python": "`+python.Hash, `"language": "python"`)

	// A final cannot do without a runtime that an entry needs.
	final := testkit.Must(archive.Open(builtin.Games(), s.Path("data/final")))
	delete(final.Contest.Games[0].Runtimes, pack.Python)
	err := final.CheckFinal(builtin.Games(), testkit.Must(commitment.Read(final.Dir)), s.Commitment)
	wantWords(t, fmt.Sprint(err), "the runtime for python is")

	wantWords(t, s.Ludus(1, "check", "fox.py"), "ludus runtime install python")
	wantWords(t, s.Ludus(0, "runtime", "install", "python", "--server", s.URL), python.Hash)
	wantWords(t, s.Ludus(0, "check", "--strict", "--game", servertest.Game, "--matches", "1", "--json", "fox.py"), python.Hash)
}
