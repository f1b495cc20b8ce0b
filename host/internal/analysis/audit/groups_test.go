package audit_test

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/sdktest"
)

func groups(r *audit.Report) (found []string) {
	for _, g := range r.Games[0].Groups {
		found = append(found, strings.Join(g.Bots, " "))
	}
	return found
}

func TestEqualBotsAreOneGroup(t *testing.T) {
	d := entered("weakest-link", contesttest.Bot("house:anarchist"), contesttest.Bot("house:max-player"), contesttest.Bot("house:sniper"))
	hero := contesttest.File(contesttest.Bot("house:hero"))
	for i := range 500 {
		d.Bots = append(d.Bots, contest.NewBot(fmt.Sprintf("bot-%03d", i), hero))
	}
	report := audited(t, "1", d, audit.Options{})
	g := report.Games[0]
	if len(g.Groups) != 2 || groups(report)[0] != "anarchist max-player" || len(g.Groups[1].Bots) != 500 || !g.Groups[1].SameModule || len(g.Pairs) != 1+124_750 {
		t.Fatalf("got %d groups and %d pairs", len(g.Groups), len(g.Pairs))
	}
	copies, _, _ := strings.Cut(findings.Audit(report), "What each seat is worth")
	if strings.Count(copies, "\n") > 60 || strings.Count(copies, "bot-") != 500 || !strings.Contains(copies, "A group of 500, all the same module") {
		t.Errorf("%.3000s", copies)
	}
}

func TestStartersAreInNoGroup(t *testing.T) {
	d := entered("weakest-link", contesttest.Bot("house:sniper"), contesttest.Bot("house:prudent-sniper"), contesttest.Bot("house:anti-extremist"))
	starter := sdk.Starters(d.Info(), "")[0]
	d.Bots = append(d.Bots, contest.NewBot("ann", starter), contest.NewBot("bo", append(slices.Clone(starter), "\x00\x02\x01x"...)),
		contest.NewBot("cy", contesttest.File(contesttest.Bot("house:hero"))))
	report := audited(t, "1", d, audit.Options{Starters: sdk.Starters, Threshold: 0.9})
	g := report.Games[0]
	if !slices.Equal(g.Starters, []string{"ann", "bo"}) || !slices.Equal(groups(report), []string{"anti-extremist prudent-sniper sniper"}) ||
		g.Groups[0].Share != g.Pairs[len(g.Pairs)-1].Share || pairs(report)[0] != "ann bo 1" {
		t.Error(findings.Audit(report))
	}
}

// The dilemma has 797 different messages: one opening, and four for each later turn.
func TestAGameWithFewMessagesHasAShortQuiz(t *testing.T) {
	testkit.OnlyInCI(t)
	d := contest.NewDivision(testkit.Must(plugin.Read(testkit.Path(t, "examples/prisoners-dilemma"))))
	quiz := testkit.Must(audit.NewQuiz(t.Context(), &loader, d, "1"))
	if moves, asked := quiz.MovesIn(math.MaxInt), quiz.Questions(); moves < 790 || moves > 797 || asked > 10_000 {
		t.Errorf("it asks %d questions for %d moves", asked, moves)
	}
}

// Outside CI, C stands for the languages, and one game for the built-in ones. A starter must equal one of sdk.Starters, and not just come near it.
func TestEveryLanguagesStarterIsRecognised(t *testing.T) {
	testkit.OnlyInCI(t)
	games := []*contest.Division{entered("weakest-link"), contest.NewDivision(testkit.Must(plugin.Read(testkit.Path(t, "examples/connect-four"))))}
	games = append(games, entered("water-balloon"), entered("gladiators"))
	for _, d := range games {
		quiz := testkit.Must(audit.NewQuiz(t.Context(), &loader, d, "1"))
		quiz.Shorten(1000)
		known := map[string]audit.Fingerprint{}
		ask := func(file []byte) audit.Fingerprint {
			alone := audit.StarterGame(d, file)
			if hash := alone.Bots[0].SHA256; known[hash] == nil {
				known[hash] = testkit.Must(quiz.Ask(t.Context(), &loader, alone))
			}
			return known[alone.Bots[0].SHA256]
		}
		for _, language := range sdk.Languages() {
			t.Run(d.Name()+"/"+language.Name, func(t *testing.T) {
				file := builtStarter(t, language, d)
				marks := ask(file)
				if !slices.ContainsFunc(sdk.Starters(d.Info(), contest.LanguageOf(file)), func(starter []byte) bool {
					agreement := audit.Compare(marks, ask(starter))
					return agreement.IsCopy() && agreement.Same == agreement.Moves
				}) {
					t.Error("it plays as none of the known starters")
				}
			})
		}
	}
}

func builtStarter(t *testing.T, language sdk.Language, d *contest.Division) []byte {
	dir := filepath.Join(t.TempDir(), "bot")
	if d.Plugin() != nil {
		testkit.Must(0, sdk.NewForPlugin(dir, language, d.Info().Manifest, "."))
	} else {
		testkit.Must(0, sdk.New(dir, language, d.Name()))
	}
	path, err := sdk.Build(t.Context(), dir, io.Discard)
	sdktest.Check(t, err)
	file := botfile.Canonical(path, testkit.Must(os.ReadFile(path)))
	if language.IsScript {
		scripttest.Runtime(t, contest.LanguageOf(file))
	}
	return file
}
