package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
)

func TestAServedPuzzleKeepsItsFinalCasesSecret(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, `[games.courier]
path = "courier"
bots = ["house:heaviest"]
cases = ["public/*.txt"]
final_cases = ["secret/*.txt"]
scoring = "relative"`)
	testkit.Must(0, errors.Join(os.CopyFS(s.Path("courier"), os.DirFS(testkit.Path(t, "examples/courier"))), os.Mkdir(s.Path("public"), 0o777), os.Mkdir(s.Path("secret"), 0o777)))
	s.WriteFile("public/near by.txt", []byte("\ufeff1 1 1\r\n9 9 40\r\n2 2 1\r\n"))
	s.WriteFile("public/far.txt", []byte("900 0 5\r10 0 1\r500 0 9\r"))
	secrets := map[string]string{"xanadu": "731 737 3\n13 17 1\n401 409 9\n", "ys": "977 971 2\n19 23 1\n503 509 8\n"}
	var telltales []string
	for name, contents := range secrets {
		s.WriteFile("secret/"+name+".txt", []byte(contents))
		telltales = append(telltales, `"`+name+`"`, ">"+name+"<", contents[:7], blob.Hash([]byte(contents)))
	}
	s.WriteFile("secret/ys.txt", []byte("x y weight\n1 2 3\n"))
	wantWords(t, s.Ludus(1, servertest.ServeArgs()...), "final_cases cannot be played", `"ys"`, "the referee failed")
	s.WriteFile("secret/ys.txt", []byte(secrets["ys"]))
	s.Start()
	token := s.AddEntrant("alice")
	s.WriteFile("token", []byte(token))
	wantWords(t, s.Ludus(0, "submit", "courier/bots/nearest.js", "--server", s.URL, "--token-file", "token"), "Accepted")

	var live api.Standings
	s.Await("both bots are ranked", func(about api.Contest) bool {
		if about.Games[0].Ranking != 0 {
			live = servertest.Get[api.Standings](s, "", "/games/courier/standings")
		}
		return len(live.Standings) == 2
	})
	// By hand: on "far", alice rides 10, 490, 400 and 900 with loads of 65, 64, 55 and 50. The other rides 500, 400, 890 and 10 with 65, 56, 51 and 50.
	if far := servertest.Standing(live, "heaviest").Cases[0]; live.Standings[0].Bot != "alice" || far.Case != "far" || far.Mean != 100_790 || *far.Relative != 99_010.0/100_790 {
		t.Errorf("the live standings are %+v", live.Standings)
	}
	first := servertest.Standing(live, "alice").Cases[1].Match
	wantWords(t, s.Do("GET", "/games/courier/bots/alice", "").Body, "Score by case", "near by", fmt.Sprint("/matches/", first))
	wantWords(t, s.Do("GET", fmt.Sprint("/api/v1/games/courier/matches/", first), "").Body, `"near by"`)
	wantWords(t, s.Do("GET", "/rules", "").Body, "2 secret cases", "/cases/near%20by")

	s.Ludus(0, "new", "--server", s.URL, "--lang", "javascript", "mine")
	wantWords(t, s.Ludus(0, "play", "--contest", "mine/contest.toml", "--case", "near by", "house:nearest"), "case: near by", "rides to (9, 9)")
	var terms stored.Contest
	testkit.Must(0, json.Unmarshal([]byte(s.Do("GET", "/api/v1/terms", "").Body), &terms))
	paths := []string{"/", "/rules", "/start", "/season", "/final.zip", "/final/contest.json", "/games/courier/bots/alice", "/games/courier/friendly?bot=alice&seed=2",
		"/games/courier/starters/javascript", "/games/courier/editor/javascript", "/games/courier/matches/0", "/games/courier/matches/3"}
	for _, path := range []string{"/contest", "/terms", "/season", "/games/courier/file", "/games/courier/standings", "/games/courier/cases/xanadu", "/games/courier/matches/1"} {
		paths = append(paths, api.Prefix+path)
	}
	for _, hash := range []string{terms.Games[0].Sealed.SHA256, blob.Hash([]byte(secrets["ys"]))} {
		paths = append(paths, "/final/cases/"+hash+".txt", api.Prefix+"/games/courier/cases/"+hash, api.Prefix+"/runtimes/"+hash)
	}
	for _, path := range paths {
		body := s.Do("GET", path, "", servertest.Bearer(token)...).Body
		if files, err := pack.Unzip([]byte(body)); err == nil {
			body = fmt.Sprintf("%s", files)
		}
		for _, telltale := range telltales {
			if strings.Contains(servertest.WithMatchesUnpacked(body), telltale) && !strings.Contains(path, strings.Trim(telltale, `"`)) {
				t.Errorf("%s gives away %q", path, telltale)
			}
		}
	}

	s.Stop()
	s.WriteFile("secret/ys.txt", []byte("1 2 3\n"))
	wantWords(t, s.Ludus(1, servertest.ServeArgs()...), "final_cases are not those of the opening")
	s.WriteFile("secret/ys.txt", []byte(secrets["ys"]))
	s.Start()
	s.CloseRound()
	s.AwaitFinal()
	final := servertest.Standing(servertest.Get[api.Standings](s, "", "/games/courier/standings"), "alice")
	if len(final.Cases) != 2 || final.Cases[0].Case != "xanadu" {
		t.Fatalf("the final is %+v", final)
	}
	wantWords(t, s.Do("GET", fmt.Sprint("/api/v1/games/courier/matches/", final.Cases[1].Match), "").Body, "rides to (977, 971)")

	// Whoever verifies has only the download.
	testkit.Must(0, os.CopyFS(s.Path("theirs"), testkit.Must(zip.OpenReader(s.WriteFile("final.zip", []byte(s.Do("GET", "/final.zip", "").Body))))))
	verify := func(code int) string { return s.Ludus(code, "verify", "theirs/final", "--commitment", s.Commitment) }
	wantWords(t, verify(0), "is verified")
	was, is := blob.Hash([]byte(secrets["ys"])), blob.Hash([]byte("1 2 3\n"))
	s.WriteFile("theirs/final/cases/"+was+".txt", []byte("1 2 3\n"))
	wantWords(t, verify(1), "a case")
	s.WriteFile("theirs/final/cases/"+is+".txt", []byte("1 2 3\n"))
	for _, name := range []string{"theirs/final/contest.json", "theirs/final/results.json"} {
		s.WriteFile(name, bytes.ReplaceAll(testkit.Must(os.ReadFile(s.Path(name))), []byte(was), []byte(is)))
	}
	wantWords(t, verify(1), `case "ys"`, "by the commitment")

	wantWords(t, s.Ludus(1, "round", "next", "contest.toml", "--data", "data"), "is no secret after round 1")
	s.Ludus(0, "round", "next", "--data", "data")
	if terms := s.Do("GET", "/api/v1/terms", "").Body; strings.Contains(terms, "final_cases") || !strings.Contains(terms, "near by") {
		t.Errorf("the next round has the terms %s", terms)
	}
}
