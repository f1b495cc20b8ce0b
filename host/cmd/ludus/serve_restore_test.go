//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/files"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/releasetest"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
)

// editDatabase changes a data folder as time, or an earlier release, would have.
func editDatabase(t *testing.T, s *servertest.Server, statements string, args ...any) {
	t.Helper()
	database := testkit.Must(sql.Open("sqlite", s.Path("data/ludus.db")))
	defer database.Close()
	if _, err := database.Exec(statements, args...); err != nil {
		t.Fatal(err)
	}
}

// wantHeld checks that a server has looked at its closed round, and published nothing.
func wantHeld(t *testing.T, s *servertest.Server) {
	t.Helper()
	if about := servertest.Get[api.Contest](s, "", "/contest"); !about.Held || about.State != api.Closed || about.Secret != "" {
		t.Fatalf("the contest is %+v", about)
	}
	s.Expect(http.StatusNotFound, "GET", "/final.zip", "")
	s.Until("the log to say that the final waits", func() bool { return strings.Contains(s.Log(), "the final waits") })
}

func TestARestoredCopyWaitsForTheOrganiser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := inProcess(t, servertest.Contest(18)).Start("--deadline", "2131-01-01T00:00:00Z")
		alice, boss := s.AddEntrant("alice"), s.AddOrganiser()
		s.Submit(alice, servertest.Variant("hero", 1))
		backup, plain := inProcess(t, ""), inProcess(t, "")
		onData(s, "backup", backup.Path("data"))
		s.Stop()
		if output, err := s.Command("cp", "-Rp", "data", plain.Dir).CombinedOutput(); err != nil {
			t.Fatal(err, string(output))
		}
		for _, each := range []*servertest.Server{s, backup, plain} {
			editDatabase(t, each, `UPDATE rounds SET deadline = ?`, time.Now().UnixMilli())
			os.Remove(each.Path("contest.toml")) // a folder that has a contest needs no file
			each.Start()
		}
		first := s.AwaitFinal() // it was only down
		wantHeld(t, backup)
		wantHeld(t, plain)

		wantWords(t, plain.Do("GET", "/organiser", "", "Cookie", plain.SignIn(boss).Cookie).Body, "restored from a copy", "Play the final")
		onData(plain, "close")
		if plain.AwaitFinal().Seed != first.Seed {
			t.Error("the copy played another final")
		}

		session := backup.SignIn(boss)
		body, headers := session.Form("round=1")
		for range 2 {
			backup.Expect(http.StatusSeeOther, "POST", "/reopen", body, headers...)
		}
		about := servertest.Get[api.Contest](backup, "", "/contest")
		if about.State != api.Open || about.Commitment == first.Commitment || about.FirstCommitment != first.Commitment {
			t.Fatalf("after reopening, the contest is %+v", about)
		}
		backup.AwaitRanked(backup.Submit(alice, servertest.Variant("hero", 2)))
		onData(backup, "close")
		backup.AwaitFinal()
		backup.Ludus(0, "verify", "data/final", "--commitment", about.Commitment)

		wantWords(t, s.Ludus(1, "serve", "--data", "dtaa", "--listen", "127.0.0.1:0"), "dtaa holds no contest")
		if files.Exists(s.Path("dtaa")) {
			t.Error("a mistyped folder was made")
		}
	})
}

func TestTheServerRepairsAPublishedFinal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := inProcess(t, servertest.Contest(18)).Start()
		onData(s, "close")
		s.AwaitFinal()
		wantWords(t, s.Ludus(1, "run", "--out", "data/final", "--force"), "only its server writes")
		onData(s, "round", "next")

		whole := map[string][]byte{}
		for _, pattern := range []string{"data/final.zip", "data/final/*.*", "data/final/bots/*"} {
			for _, path := range testkit.Must(filepath.Glob(s.Path(pattern))) {
				whole[path] = testkit.Must(os.ReadFile(path))
			}
		}
		if len(whole) < 9 {
			t.Fatalf("the final has only %d files", len(whole))
		}
		for name, damage := range map[string]func(path string) error{
			"lost": os.Remove,
			"changed in one bit": func(path string) error {
				data := bytes.Clone(whole[path])
				data[len(data)/2] ^= 1
				return os.WriteFile(path, data, 0o600)
			},
		} {
			for _, running := range []bool{true, false} {
				if !running {
					s.Stop()
				}
				for path := range whole {
					if err := damage(path); err != nil {
						t.Fatal(err)
					}
				}
				if !running {
					s.Start()
				}
				if s.Expect(http.StatusOK, "GET", "/rounds/1/final.zip", "").Body != string(whole[s.Path("data/final.zip")]) {
					t.Errorf("an archive that was %s is served so", name)
				}
				for path, want := range whole {
					s.Until(path+", "+name+", to be repaired", func() bool {
						got, _ := os.ReadFile(path)
						return bytes.Equal(got, want)
					})
				}
			}
		}
	})
}

func TestAReleasesFolderBecomesRound1(t *testing.T) {
	t.Run("a backup past its deadline", func(t *testing.T) {
		onFirstRelease(t, func(t *testing.T, s *servertest.Server) {
			editDatabase(t, s, `UPDATE contest SET deadline = opened_at + 1`)
			wantHeld(t, s.Start())
		})
	})
	t.Run("down over its deadline", func(t *testing.T) {
		onFirstRelease(t, func(t *testing.T, s *servertest.Server) {
			s.WriteFile("data/server.lock", nil)
			editDatabase(t, s, `PRAGMA journal_mode = WAL; UPDATE contest SET opened_at = ?1, deadline = ?1`, time.Now().UnixMilli()+1)
			s.Start().AwaitFinal()
		})
	})
	for _, archive := range []string{"whole", "damaged"} {
		t.Run("finished, with its archive "+archive, func(t *testing.T) {
			onFirstRelease(t, func(t *testing.T, s *servertest.Server) {
				secrets := releasetest.First.Secrets(t)
				published := finishAsReleased(t, s)
				if archive == "damaged" {
					s.WriteFile("data/final.zip", published[:len(published)/2])
				}
				wantWords(t, onData(s, "round", "standings", "1"), "alice", "ranked")
				onData(s, "round", "next")
				s.Start().Await("round 2", func(about api.Contest) bool { return about.Round == 2 })
				if got := s.Expect(http.StatusOK, "GET", "/rounds/1/final/results.json", "").Body; got != string(testkit.Must(os.ReadFile(s.Path("final/results.json")))) {
					t.Errorf("the results are now %s", got)
				}
				if replayed := bytes.Contains([]byte(s.Log()), []byte("playing the final")); replayed != (archive == "damaged") {
					t.Errorf("played again: %t", replayed)
				}
				s.Ludus(0, "verify", "data/final", "--commitment", secrets.Commitment)
				if carried := servertest.Get[api.Entrant](s, secrets.Alice, "/me").Submissions; !carried[0].Active {
					t.Errorf("alice's bots are %+v", carried)
				}
			})
		})
	}
}

// finishAsReleased leaves a release's data folder as its server did after the final, and returns the archive.
func finishAsReleased(t *testing.T, s *servertest.Server) []byte {
	outcome := readJSON[struct {
		Seed  string
		Games []json.RawMessage
	}](t, s.Path("final/results.json"))
	editDatabase(t, s, `UPDATE contest SET closed_at = ?, frozen = 1`, time.Now().UnixMilli())
	for _, result := range outcome.Games {
		editDatabase(t, s, `INSERT INTO rankings (game, final, seed, finished_at, result) VALUES (CAST(?1 AS TEXT) ->> 'game', 1, ?2, ?3, ?1)`, []byte(result), outcome.Seed, time.Now().UnixMilli())
	}
	var packed bytes.Buffer
	zipped := zip.NewWriter(&packed)
	err := fs.WalkDir(os.DirFS(s.Dir), "final", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			_, err = testkit.Must(zipped.Create(name)).Write(testkit.Must(os.ReadFile(s.Path(name))))
		}
		return err
	})
	if err != nil || zipped.Close() != nil || os.CopyFS(s.Path("data/final"), os.DirFS(s.Path("final"))) != nil {
		t.Fatal("cannot write the final", err)
	}
	s.WriteFile("data/final.zip", packed.Bytes())
	return packed.Bytes()
}

func onFirstRelease(t *testing.T, test func(*testing.T, *servertest.Server)) {
	synctest.Test(t, func(t *testing.T) {
		s := released(t, releasetest.First)
		releasetest.First.Copy(t, "final", s.Path("final"))
		test(t, s)
	})
}

// released returns a folder with a release's served contest. It is for a synctest bubble.
func released(t *testing.T, release releasetest.Release) *servertest.Server {
	time.Sleep(time.Until(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))) // a bubble begins in 2000, before the release
	s := inProcess(t, string(release.Read(t, "contest.toml")))
	release.Copy(t, "data", s.Path("data"))
	if release != releasetest.First {
		release.Copy(t, "entries", s.Path("entries"))
	}
	return s
}

func TestAReleasesOpenContestIsServedToTheSameFinal(t *testing.T) {
	releasetest.All(t, func(t *testing.T, release releasetest.Release) {
		synctest.Test(t, func(t *testing.T) {
			s, secrets := released(t, release), release.Secrets(t)
			if s.Start().Commitment != secrets.Commitment {
				t.Errorf("the commitment is %s", s.Commitment)
			}
			var stored api.Standings // which newer ones may follow at once
			if err := json.Unmarshal(release.Read(t, "standings.json"), &stored); err != nil {
				t.Fatal(err)
			}
			ranking := fmt.Sprint("?ranking=", stored.Ranking)
			for file, path := range map[string]string{
				"alice.json": "/me", "standings.json": "/games/weakest-link/standings" + ranking, "final/terms.json": "/terms",
			} {
				release.Keeps(t, file, s.Do("GET", api.Prefix+path, "", servertest.Bearer(secrets.Alice)...).Body)
			}
			release.Keeps(t, "replays/live.json", s.Do("GET", api.Prefix+"/games/weakest-link/matches/0"+ranking, "").Body)

			s.Expect(http.StatusNoContent, "POST", "/api/v1/close", "", servertest.Bearer(secrets.Organiser)...)
			s.AwaitFinal()
			if got := s.Do("GET", "/final/results.json", "").Body; got != string(release.Read(t, "final/results.json")) {
				t.Errorf("the final differs from the one that the release played:\n%s", got)
			}
		})
	})
}

func TestAReleasesSeasonKeepsItsPastRoundAndItsFailedMatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := releasetest.Seasons
		s, secrets := released(t, release).Start(), release.Secrets(t)
		get := func(path string) string {
			return s.Expect(http.StatusOK, "GET", api.Prefix+path, "", servertest.Bearer(secrets.Organiser)...).Body
		}
		wantWords(t, get("/contest"), `"code_withheld":true`) // until the organiser asks for the earlier default
		onData(s, "round", "set", "--publish-code", "round")
		release.Keeps(t, "season.json", get("/season"))
		release.Keeps(t, "replays/failed.json", get("/rounds/1/games/chat/matches/1"))
		if chat := servertest.Get[api.Standings](s, "", "/rounds/1/games/chat/standings"); !chat.Final || chat.Failed == 0 {
			t.Errorf("round 1 ended as %+v", chat)
		}
		wantWords(t, s.Ludus(0, "verify", downloadRound(t, s, 1), "--commitment", secrets.FirstCommitment), "is verified")
		wantWords(t, get("/entrants"), "José Díaz", "jose@example.org")
		wantWords(t, s.Do("GET", "/games/chat/editor/javascript", "", "Cookie", s.SignIn(secrets.Alice).Cookie).Body, "what alice had not yet entered")
	})
}

func TestTheRoundAfterAReleasesIsInTodaysFormat(t *testing.T) {
	for name, plan := range map[string][]string{
		"by command":  {"round", "next", "--later"},
		"by schedule": {"round", "schedule", "2131-01-01T00:00:00Z", "2131-02-01T00:00:00Z"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := released(t, releasetest.Seasons).Start()
				terms := func() *stored.Contest {
					return testkit.Must(stored.Decode([]byte(s.Do("GET", api.Prefix+"/terms", "").Body)))
				}
				before := terms()
				onData(s, plan...)
				onData(s, "close")
				s.Await("round 3", func(about api.Contest) bool { return about.Round == 3 })
				after := terms()
				if before.ResultsFormat() != results.FirstFormat || after.ResultsFormat() != results.Format {
					t.Errorf("format %d is followed by %d", before.ResultsFormat(), after.ResultsFormat())
				}
				old, now := before.Games[0].Runtimes, after.Games[0].Runtimes
				if len(now) != len(old) || now[pack.JavaScript] == old[pack.JavaScript] {
					t.Errorf("the runtimes %v are followed by %v", old, now)
				}
			})
		})
	}
}
