package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
)

func TestFiveThousandTurnsFromThreeReferees(t *testing.T) {
	t.Parallel()
	testkit.OnlyInCI(t)
	scripttest.Runtime(t, pack.Python)
	a := newAuthor(t)
	play := func(language string, more ...string) []byte {
		return a.run("ludus", append([]string{"play", "--game", language + "/turf", "--case", "city", "--rule", "turns=5000", "house:sweeper", "house:wanderer"}, more...)...)
	}
	replays := map[string]string{}
	for _, name := range []string{"python", "javascript", "go"} {
		dir, language := filepath.Join(a.dir, name, "turf"), testkit.Must(sdk.FindRefereeLanguage(name))
		if !language.IsScript {
			a.run("ludus", "game", "new", "--lang", name, dir)
			testkit.Must(0, errors.Join(os.RemoveAll(dir+"/bots"), os.Remove(dir+"/game.toml"), os.Remove(dir+"/rules.md")))
		}
		testkit.Must(0, os.CopyFS(dir, os.DirFS(testkit.Path(t, "examples/turf"))))
		if name != "python" {
			testkit.Must(0, os.Remove(dir+"/game.py"))
			a.write(name+"/turf/"+language.Referee, testkit.Must(os.ReadFile(testkit.Path(t, "host/cmd/ludus/testdata/turf/"+language.Referee))))
		}
		if !language.IsScript {
			a.run("ludus", "build", dir)
		}
		replays[name] = regexp.MustCompile(`"game_sha256":"\w+"`).ReplaceAllString(string(play(name, "--json")), "")
	}
	if want := replays["python"]; !strings.Contains(want, "Turn 5000") || strings.Contains(want, `"fault"`) || replays["go"] != want || replays["javascript"] != want {
		t.Fatalf("the replays differ, or have faults; they end in %q, %q and %q", want[len(want)-300:], replays["go"][len(replays["go"])-300:], replays["javascript"][len(replays["javascript"])-300:])
	}

	play("python", "--html", "match.html")
	page := browsertest.Start(t).OpenHTML(t, testkit.Must(os.ReadFile(filepath.Join(a.dir, "match.html"))))
	page.Wait(`.viewer[data-shown="0"]`)
	if got := strings.Join(page.Attributes(".moves .badge", "class"), ", "); got != "badge colour-0, badge colour-1, badge colour-0, badge colour-1" {
		t.Errorf("the seats of two sides have the colours %s", got)
	}
	pictures := map[string]bool{}
	for _, turn := range []string{"4999", "2500", "7"} {
		page.Set("input[type=range]", turn)
		page.Wait(`.viewer[data-shown="` + turn + `"]`)
		pictures[fmt.Sprint(page.Texts(".side tbody tr"))] = true
	}
	if notices := page.Texts("[role=alert]"); len(pictures) != 3 || strings.Join(notices, "") != "" {
		t.Errorf("three turns show %v, with the notices %q", pictures, notices)
	}
}

// The referee sends a megabyte and gets one back. Each starter reads it, and a house bot echoes it.
func TestTheLargestMessagesPlayInEveryLanguage(t *testing.T) {
	t.Parallel()
	testkit.OnlyInCI(t)
	scripttest.Runtime(t, pack.Python)
	a := newAuthor(t)
	const manifest = `name = "huge"
title = "Huge"
version = 1
seats = 1
scores = [0, 2_000_000]
[messages.echo]
ask = ["cells: u8[..1048000]"]
reply = ["cells?: u8[..1048000]"]`
	for name, referee := range map[string]string{
		"python":     "import ludus\n@ludus.game\ndef play(m): return [len(m.ask(0, 'echo', cells=[200] * 1048000).cells)]",
		"javascript": `import { game } from "ludus"; game((m) => [m.ask(0, "echo", { cells: new Array(1048000).fill(200) }).cells.length]);`,
		"go": `package main; import ("bytes"; "ludus/game"); func main() {}
			func init() { game.Play(func(m *game.Match) []float64 { r, _ := m.AskEcho(0, game.Echo{Cells: bytes.Repeat([]byte{200}, 1048000)}); return []float64{float64(len(r.Cells))} }) }`,
		"rust": `use ludus::game::*; ludus::play_game!(play);
			fn play(m: &mut Match) -> Vec<f64> { vec![m.ask_echo(0, &Echo { cells: vec![200; 1048000] }).unwrap().cells.len() as f64] }`,
	} {
		dir, language := name+"/huge", testkit.Must(sdk.FindRefereeLanguage(name))
		a.run("ludus", "game", "new", "--lang", name, dir)
		testkit.Must(0, errors.Join(os.RemoveAll(filepath.Join(a.dir, dir, "bots")), os.Mkdir(filepath.Join(a.dir, dir, "bots"), 0o777)))
		a.write(dir+"/game.toml", []byte(manifest))
		a.write(dir+"/"+language.Referee, []byte(referee))
		a.write(dir+"/bots/echo.js", []byte(`import { bot } from "ludus"; bot(({ cells }) => ({ cells }));`))
		if !language.IsScript {
			a.run("ludus", "build", dir)
		}
		wantWords(t, string(a.run("ludus", "play", "--game", dir)), "echo: 1.048e+06 (moves 1", "faults 0")
	}
	a.write("echo.py", []byte("import ludus\n@ludus.bot\ndef echo(m): return {'cells': m.cells}"))
	wantWords(t, string(a.run("ludus", "play", "--game", "javascript/huge", "echo.py")), "echo: 1.048e+06")
	for _, name := range sdk.LanguageNames() {
		if name == "typescript" { // it runs as JavaScript
			continue
		}
		a.run("ludus", "new", "--lang", name, "--game", "javascript/huge", "in-"+name)
		built := strings.TrimSpace(string(a.run("ludus", "build", "in-"+name)))
		a.run("ludus", "check", "--strict", "--matches", "1", "--game", "javascript/huge", built)
	}
}
