package main

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
)

// follow does as a tutorial says, and returns what each command printed. A block of code
// that names a file is saved there or, if the file exists, must be a quotation from it.
func follow(t *testing.T, a author, page string) map[string]string {
	t.Helper()
	said := map[string]string{}
	for _, block := range regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		kind, file, text := block[1], block[2], block[3]
		if kind == "sh" {
			for line := range strings.Lines(text) {
				words := strings.Fields(line)
				said[words[1]] += string(a.run(words[0], words[1:]...))
			}
		} else if existing, err := os.ReadFile(filepath.Join(a.dir, file)); err != nil {
			if strings.HasSuffix(file, ".py") {
				testkit.OnlyInCI(t)
				scripttest.Runtime(t, pack.Python)
			}
			a.write(file, []byte(text))
		} else if !strings.Contains(string(existing), text) {
			t.Errorf("%s does not hold this, which the page quotes:\n%s", file, text)
		}
	}
	return said
}

func TestTutorialsOnGames(t *testing.T) {
	t.Parallel()
	for section, wanted := range map[string]map[string]string{
		"nim":     {"play": `perfect.* takes \d, leaving 0`, "check": "no faults", "run": `(?s)perfect.*fox`},
		"turf":    {"check": "no faults", "run": `(?s)sweeper.*neighbour.*wanderer`},
		"courier": {"play": `(?s)case: village.*thrifty rides to \(0, 0\)`, "compare": "(?s)share of the best.*new bot is better", "run": `(?s)6 cases.*heaviest.*share of the best`},
	} {
		t.Run(section, func(t *testing.T) {
			if section == "turf" { // its referee is in Python
				scripttest.Runtime(t, pack.Python)
			}
			a := newAuthor(t)
			if err := os.CopyFS(filepath.Join(a.dir, "examples"), os.DirFS(testkit.Path(t, "examples"))); err != nil {
				t.Fatal(err)
			}
			said := follow(t, a, testkit.Page(t, "docs/adding-a-game.md#"+section))
			for command, want := range wanted {
				if !regexp.MustCompile(want).MatchString(said[command]) {
					t.Errorf("ludus %s did not say %q:\n%s", command, want, said[command])
				}
			}
		})
	}
}

func TestConnectFoursViewerRingsTheWinningLine(t *testing.T) {
	t.Parallel()
	browser, a := browsertest.Start(t), newAuthor(t)
	a.run("ludus", "play", "--game", testkit.Path(t, "examples/connect-four"), "--html", "match.html", "house:blocker", "house:searcher")
	page := browser.OpenHTML(t, testkit.Must(os.ReadFile(filepath.Join(a.dir, "match.html"))))
	ink := browsertest.Eval[string](page, `document.head.style.color = "var(--ink)", getComputedStyle(document.head).color`)
	showsRing := func() bool {
		picture := testkit.Must(png.Decode(bytes.NewReader(page.Screenshot(".viewer"))))
		for y := range picture.Bounds().Dy() {
			for x := range picture.Bounds().Dx() {
				if c := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA); fmt.Sprintf("rgb(%d, %d, %d)", c.R, c.G, c.B) == ink {
					return true
				}
			}
		}
		return false
	}
	page.Wait(`.viewer[data-shown="0"]`)
	if showsRing() {
		t.Error("a line is ringed after the first disc")
	}
	page.Type(".screen", kb.End)
	page.Wait(`.viewer:not([data-shown="0"])`)
	for tries := 0; !showsRing(); tries++ { // the frame paints a little after it answers
		if tries == 20 {
			t.Fatalf("nothing is ringed in %s at the end; the notices are %q", ink, page.Texts("[role=alert]"))
		}
	}
}
