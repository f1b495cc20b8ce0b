//go:build unix

package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/game/builtin"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
)

func readServerDoc(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile(testkit.Path(t, "docs/"+name+".md"))
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// TestServerDocs runs each page's shell examples in order, with the server on a free port.
func TestServerDocs(t *testing.T) {
	t.Parallel()
	example := regexp.MustCompile("(?ms)^```sh\n(.*?)^```$")
	run := func(s *servertest.Server, page string, env ...string) {
		s.WriteFile("mybot.wasm", servertest.Variant("hero", 1))
		var script string
		for _, block := range example.FindAllStringSubmatch(readServerDoc(t, page), -1) {
			script += strings.ReplaceAll(block[1], "\\\n", "")
		}
		if script == "" {
			t.Fatalf("%s has no examples", page)
		}
		for line := range strings.Lines(script) {
			if args, ok := strings.CutPrefix(line, "ludus serve "); ok {
				s.Start(strings.Fields(args)...)
				continue
			} else if strings.HasPrefix(line, "ludus verify ") {
				s.Await("the first final", func(about api.Contest) bool { return about.Round > 1 || about.State == api.Finished })
			} else if strings.HasPrefix(line, "ludus round end ") {
				s.AwaitFinal()
			} else if strings.HasPrefix(line, "ludus round schedule ") {
				s.Await("round 2", func(about api.Contest) bool { return about.Round == 2 })
			}
			cmd := s.Command("sh", "-c", strings.ReplaceAll(line, "http://127.0.0.1:8080", s.URL))
			cmd.Env = append(append(cmd.Env, env...), "COMMITMENT="+s.Commitment, "NO_PROXY=127.0.0.1")
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", line, err, output)
			}
		}
	}

	for _, page := range []string{"server", "seasons"} {
		blank := servertest.New(t, "")
		if err := os.Remove(blank.Path("contest.toml")); err != nil {
			t.Fatal(err)
		}
		run(blank, page)
		if page == "seasons" {
			wantWords(t, blank.Do("GET", "/api/v1/terms", "").Body, `"tie": "remove-smarter"`)
		}
	}

	testkit.Require(t, "curl")
	running := servertest.New(t, servertest.Contest(90)).Start()
	run(running, "api", "LUDUS_TOKEN="+running.AddEntrant("alice"))
}

func TestServerDocsGiveTheTrueLimits(t *testing.T) {
	rows := regexp.MustCompile("(?m)^\\| `--([a-z-]+)` \\| (\\d\\w*) \\|").FindAllStringSubmatch(readServerDoc(t, "server"), -1)
	if len(rows) == 0 {
		t.Fatal("docs/server.md has no table of limits")
	}
	for _, row := range rows {
		if flag := newServeCommand(builtin.Games()).Flags().Lookup(row[1]); flag == nil || flag.DefValue != row[2] {
			t.Errorf("docs/server.md gives --%s the default %s, and the program has %+v", row[1], row[2], flag)
		}
	}
}
