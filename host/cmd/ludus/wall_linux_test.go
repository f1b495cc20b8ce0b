package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"ludus/host/internal/files"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/natstest"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/child"
)

var brokenEngine = []string{"env", roleVariable + "=broken"}

func TestABotThatBreaksTheEngineReachesNothing(t *testing.T) {
	t.Parallel()
	if lacks := child.Highest().Lacks(); lacks != "" {
		testkit.Missing(t, "a whole wall: "+lacks)
	}
	listener := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	s, burglar := servertest.New(t, servertest.Contest(9)), servertest.Variant("hero", t.Name())
	o := order{DataFolder: s.Path("data"), HomeFile: s.WriteFile("home/diary", []byte("§ private")), Outside: s.Path("outside"), Listener: listener.Addr().String()}
	s.Wrapper = append(brokenEngine, "HOME="+s.Path("home"), "sh", "-c", `exec "$@" 9<home/diary`, "sh")
	s.Start()
	wantNoLoot := func(where, orderPath string) {
		t.Helper()
		var loot map[string]bool
		s.Until("the burglar in "+where, func() bool { return files.Exists(orderPath + ".loot") })
		testkit.Must(0, errors.Join(json.Unmarshal(testkit.Must(os.ReadFile(orderPath+".loot")), &loot), os.Remove(orderPath+".loot")))
		if len(loot) == 0 || strings.Contains(fmt.Sprint(loot), "true") || files.Exists(o.Outside) {
			t.Errorf("in %s, the burglar could: %v", where, loot)
		}
	}
	given := give(t, o, "server", burglar)
	s.Submit(s.AddEntrant("burglar"), burglar)
	wantNoLoot("the server", given)

	s.WriteFile("burglar.wasm", burglar)
	s.WriteFile("own.toml", []byte("games.weakest-link = { bots = ['house:spy', 'burglar.wasm'], matches_per_bot = 2 }"))
	command := func(line string) *os.Process {
		cmd := s.Command("env", append(append(s.Wrapper[1:len(s.Wrapper):len(s.Wrapper)], "ludus"), strings.Fields(line)...)...)
		testkit.Must(0, cmd.Start())
		return cmd.Process
	}
	for _, line := range []string{"run own.toml --out results", "verify results", "check burglar.wasm", "replay results --match 0", "audit own.toml", "play --game weakest-link burglar.wasm"} {
		given := give(t, o, "commands", burglar)
		if ended := testkit.Must(command(line).Wait()); !ended.Success() {
			t.Fatalf("ludus %s: %v", line, ended)
		}
		wantNoLoot(line, given)
	}
	hub := natstest.Start(t)
	given = give(t, o, "commands", burglar)
	worker := command("worker --nats " + hub.URL)
	s.Ludus(0, "run", "own.toml", "--nats", hub.URL) // whose own engine is sound
	_, _ = worker.Kill(), testkit.Must(worker.Wait())
	wantNoLoot("the worker", given)

	// Without the wall, every attempt succeeds.
	diary := testkit.Must(os.Open(o.HomeFile))
	defer diary.Close()
	defer os.Remove(filepath.Join(os.TempDir(), fmt.Sprint("link-", s.Pid)))
	loot := o.burgle(s.Pid)
	if loot["use an inherited file"] = loot["use an inherited file"] || diary.Fd() >= 64; strings.Contains(fmt.Sprint(loot), "false") {
		t.Errorf("some attempts fail by themselves: %v", loot)
	}
}

func TestABotThatKeepsKillingThePlayerIsSetAside(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, servertest.Contest(900))
	s.Wrapper = brokenEngine
	s.Start()
	boss, tokens, bots := s.AddOrganiser(), map[string]string{}, map[string][]byte{}
	for _, name := range []string{"early", "live", "late", "alice"} {
		tokens[name], bots[name] = s.AddEntrant(name), servertest.Variant("hero", t.Name()+name)
	}
	give(t, order{Crash: true}, "server", bots["early"])
	_, err := servertest.Upload(t.Context(), s.Client(tokens["early"]), servertest.Game, bots["early"])
	if failure, ok := errors.AsType[*api.Failure](err); !ok || failure.Code != "refused" || !strings.Contains(failure.Message, "keeps ending the process") {
		t.Errorf("the upload gave %v", err)
	}

	s.AwaitQuiet(s.Submit(tokens["live"], bots["live"]), s.Submit(tokens["late"], bots["late"]))
	give(t, order{Crash: true}, "server", bots["live"])
	s.Submit(tokens["alice"], bots["alice"])
	s.AwaitStandings("standings without the killer", func(table api.Standings) bool {
		return len(table.Refused) == 0 && servertest.Standing(table, "live").Bot == "" && servertest.Standing(table, "alice").Matches > 0
	})
	s.AwaitQuiet()
	give(t, order{Crash: true}, "server", bots["late"])
	s.CloseRound()
	if removed := s.AwaitFinal().Removed; len(removed) != 1 || removed[0].Bot != "late" || len(s.AwaitRanked().Standings) != 4 {
		t.Errorf("the final removed %v", removed)
	}
	s.Ludus(0, "verify", "data/final", "--commitment", s.Commitment)
	wantWords(t, servertest.Get[api.Entrant](s, tokens["live"], "/me").Disqualified[servertest.Game], "set aside by the server")
	wantWords(t, s.Log(), "and is set aside", "bot=live", "bot=late", "the engine is broken")
	wantWords(t, s.Do("GET", "/organiser", "", "Cookie", s.SignIn(boss).Cookie).Body, "set aside by the server")
	if figures := s.Expect(http.StatusOK, "GET", "/api/v1/metrics", "", servertest.Bearer(boss)...).Body; !regexp.MustCompile(`(?s)\nludus_lethal_bots_total [3-9].*\nludus_player_restarts_total \d\d`).MatchString(figures) {
		t.Errorf("the metrics are %s", figures)
	}

	s.WriteFile("late.wasm", bots["late"])
	give(t, order{Crash: true}, "commands", bots["late"])
	said, _ := s.Command("env", roleVariable+"=broken", "ludus", "check", "late.wasm").CombinedOutput()
	wantWords(t, string(said), "late.wasm keeps ending the process that plays it")
}

// killPlayer kills one of a server's own players, once it has one that is alive.
func killPlayer(s *servertest.Server) {
	s.Until("a player", func() bool {
		lists, _ := filepath.Glob(fmt.Sprint("/proc/", s.Pid, "/task/*/children"))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for pid := range strings.FieldsSeq(string(children)) {
				if line, _ := os.ReadFile("/proc/" + pid + "/cmdline"); strings.Contains(string(line), "--player=") && syscall.Kill(testkit.Must(strconv.Atoi(pid)), syscall.SIGKILL) == nil {
					s.Until("its end", func() bool { return !files.Exists("/proc/" + pid) })
					return true
				}
			}
		}
		return false
	})
}

func TestThePlayerIsKilledTwoHundredTimes(t *testing.T) {
	testkit.OnlyInCI(t)
	t.Parallel()
	const duringUploads, duringTries, duringFinal = 110, 20, 70
	s := servertest.New(t, servertest.Contest(300_000)).Start("--uploads-per-hour", "100000", "--jobs", "1")
	book, dice := newLedger(s, "alice", "bob", "carol"), rand.New(rand.NewPCG(3, 4))
	repeat := func(do func()) (stop func()) {
		stopped := make(chan struct{})
		var running sync.WaitGroup
		running.Go(func() {
			for {
				select {
				case <-stopped:
					return
				case <-time.After(20 * time.Millisecond):
					do()
				}
			}
		})
		return sync.OnceFunc(func() { close(stopped); running.Wait() })
	}
	defer repeat(func() {
		if answer, err := s.Try("GET", "/", nil); err != nil || answer.Status != http.StatusOK {
			t.Errorf("the front page gave %d and %v", answer.Status, err)
		}
	})()

	var uploaders []func()
	for _, token := range book.tokens {
		uploaders = append(uploaders, repeat(func() {
			if err := book.upload(t, s.Client(token)); err != nil {
				t.Errorf("an upload failed: %v", err)
			}
		}))
		defer uploaders[len(uploaders)-1]()
	}
	for kill := range duringUploads {
		if before := book.count(); kill%2 == 0 {
			s.Until("an upload", func() bool { return book.count() > before })
		}
		time.Sleep(upTo(dice, 100*time.Millisecond))
		killPlayer(s)
	}
	for _, stop := range uploaders {
		stop()
	}

	body, headers := s.SignIn(book.tokens["alice"]).Fields("revision", "0", "source", servertest.JavaScriptVoter, "seed", "1", "opponent", "house:spy")
	try := func() string {
		answer, err := s.Try("POST", "/games/weakest-link/editor/javascript/try", strings.NewReader(body), headers...)
		return fmt.Sprint(answer.Body, err)
	}
	try() // which compiles the interpreter
	began, calmTry := time.Now(), try()
	wantWords(t, calmTry, `{"match":1,`, `{"score":`)
	for took, i := time.Since(began), 0; i < duringTries; i++ {
		tried := make(chan string)
		go func() { tried <- try() }()
		time.Sleep(upTo(dice, took))
		if killPlayer(s); <-tried != calmTry {
			t.Errorf("try %d differs from an undisturbed one", i)
		}
	}

	calm := servertest.New(t, servertest.Contest(300_000))
	s.Ludus(0, "backup", calm.Path("data"), "--data", "data")
	s.CloseRound()
	for kill := range duringFinal {
		share := (float64(kill) + dice.Float64()) / (duringFinal + 20)
		if about := s.Await("progress", func(about api.Contest) bool {
			g := about.Games[0]
			return about.State == api.Finished || g.Matches > 100_000 && about.State == api.Closed && float64(g.Played) >= share*float64(g.Matches)
		}); about.State == api.Finished {
			t.Fatal("the final ended before its kills; make it longer")
		}
		killPlayer(s)
	}
	if removed := s.AwaitFinal().Removed; len(removed) > 0 {
		t.Errorf("the kills were blamed on %v", removed)
	}
	deaths := strings.Count(s.Log(), "the player is started again")
	if t.Logf("%d deaths; %d uploads were acknowledged, and %d stored", deaths, book.count(), book.audit(t, s)); deaths < 190 { // a careful player may be dismissed in the same moment
		t.Error("too few kills were noticed")
	}
	calm.Ludus(0, "close", "--data", "data")
	calm.Start().AwaitFinal()
	if s.Expect(http.StatusOK, "GET", "/final.zip", "").Body != calm.Expect(http.StatusOK, "GET", "/final.zip", "").Body {
		t.Error("the final differs from an undisturbed one")
	}
}
