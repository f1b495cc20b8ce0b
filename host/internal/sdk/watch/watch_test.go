package watch

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/housetest"
	"ludus/host/internal/testkit/sandboxtest"
)

func TestMain(m *testing.M) { sandboxtest.Main(m) }

func TestWhichFilesCount(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("fox/results", 0o777); err != nil {
		t.Fatal(err)
	}
	testkit.Must(os.Create("fox/results/contest.json")).Close()
	log := testkit.Must(os.Create("fox/log.txt"))
	defer log.Close()
	var s Sources
	s.Add("fox")
	s.Add("contest.toml")
	s.AddFamily("bot.py")
	s.Ignore("fox/fox.wasm")
	s.IgnoreStream(log)
	for path, want := range map[string]bool{
		"fox/bot.go": true, "fox/src/lib.rs": true, "contest.toml": true, "bot.py": true, "helper.py": true,
		"fox/fox.wasm": false, "fox/log.txt": false, "fox/.ludus-build-1": false, "fox/target": false, "fox/__pycache__": false,
		"fox/results": false, "fox/bot.go~": false, "foxes/bot.go": false, "other.toml": false,
	} {
		if s.includes(resolve(path)) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}

func TestEverySaveCancelsTheWorkAndRepeatsIt(t *testing.T) {
	dir := t.TempDir()
	script, project := filepath.Join(dir, "bot.py"), filepath.Join(dir, "fox")
	var s Sources
	if err := os.Mkdir(project, 0o777); err != nil {
		t.Fatal(err)
	}
	s.Add(script)
	s.Add(project)
	replace := func() error { return os.Rename(testkit.Must(os.CreateTemp(dir, "new")).Name(), script) } // as an editor does
	saves := []func() error{
		replace, replace,
		func() error { return os.Mkdir(filepath.Join(project, "src"), 0o777) },
		func() error { return os.WriteFile(filepath.Join(project, "src", "lib.rs"), nil, 0o666) },
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	err := s.Repeat(ctx, func(round context.Context) {
		if len(saves) == 0 {
			stop()
		} else if err := saves[0](); err != nil {
			t.Error(err)
			stop()
		} else {
			saves = saves[1:]
		}
		<-round.Done()
	})
	if err != nil || len(saves) > 0 {
		t.Errorf("got %v, with %d saves left", err, len(saves))
	}
}

func TestPageIsForThisMachine(t *testing.T) {
	page := testkit.Must(Serve(0, builtin.Games()))
	defer page.Close()
	for host, want := range map[string]int{"": http.StatusOK, "localhost:1": http.StatusOK, "example.com": http.StatusForbidden, "localhost.example.com": http.StatusForbidden} {
		request := testkit.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, page.URL(), nil))
		request.Host = host
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != want {
			t.Errorf("as %q: got %s", host, response.Status)
		}
	}
}

func TestOpenPageFollows(t *testing.T) {
	browser := browsertest.Start(t)
	page := testkit.Must(Serve(0, builtin.Games()))
	defer page.Close()
	loader := new(play.Loader)
	defer loader.Close()
	show := func(g *contest.Division, seed string) {
		if err := page.Show(g.Info(), testkit.Must(loader.Replay(t.Context(), g, seed, 0))); err != nil {
			t.Fatal(err)
		}
	}
	tab := browser.NewPage(t, page.URL())
	tab.Tolerate("/changes") // a reload cuts it off
	tab.Go(page.URL())
	tab.Wait("[data-state=busy]")
	show(contesttest.Game("weakest-link", contesttest.House("weakest-link")[:2]...), "first")
	tab.Wait(".player button")

	page.Fail("cargo failed", "error: <b>expected</b> \x1b")
	tab.Wait(".watch-problem ~ .player button")
	if got := tab.Text("main"); !strings.Contains(got, `error: <b>expected</b> \x1b`) || !strings.Contains(got, "seed first") {
		t.Errorf("after a failed build the page says %q", got)
	}

	show(housetest.Game(t, testkit.Must(plugin.Read(testkit.Path(t, "examples/connect-four"))), "blocker", "scatter"), "second")
	tab.Wait("main > h1:first-child ~ .player iframe")
	if got := tab.Text(".lead"); !strings.Contains(got, "seed second") {
		t.Errorf("after a good build the page says %q", got)
	}
}
