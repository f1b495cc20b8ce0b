package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/render/manual"
	"ludus/host/internal/sdk"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/wasm/pack"
)

// These pages tell a stranger all that they need to write a bot.

type startBody struct {
	Address   string
	Games     []startGame
	Languages []sdk.Language // that the contest takes
	Scripts   []sdk.Language // those of them that the editor has
	Downloads []download
	AuthorSettings
	DraftKiB int
}

type startGame struct {
	*contest.Division
	Factors   []factor
	MoveTimes []string
}

// Memory returns the limit, for people.
func (g startGame) Memory() string { return fmt.Sprintf("%g MiB", float64(g.Limits.Memory)/(1<<20)) }

// MostCrashes returns the share of its matches that a bot may crash in, for people.
func (g startGame) MostCrashes() string { return fmt.Sprintf("%.4g%%", 100*g.Limits.MaxFaultRate) }

// factor is how many times the fuel a script gets.
type factor struct {
	Language string
	Times    float64
}

func (s *site) startPage(x *exchange) error {
	body := startBody{Address: s.address(x), Languages: s.languages(), Scripts: s.scriptLanguages(), AuthorSettings: s.Authors, DraftKiB: maxDraftBytes >> 10}
	for _, g := range s.Terms.Games {
		shown := startGame{Division: g, MoveTimes: []string{g.MoveTime("")}}
		for _, language := range body.Scripts {
			shown.MoveTimes = append(shown.MoveTimes, g.MoveTime(pack.Language(language.Name)))
			shown.Factors = append(shown.Factors, factor{language.Title, g.Limits.FuelFactor.Of(pack.Language(language.Name))})
		}
		body.Games = append(body.Games, shown)
	}
	body.Downloads = s.programs()
	return s.sendPage(x, "start", "Get started", body)
}

// languages returns those with an SDK, less any whose runtime the contest lacks.
func (s *site) languages() []sdk.Language {
	return slices.DeleteFunc(sdk.Languages(), func(l sdk.Language) bool {
		_, hasRuntime := s.Terms.Games[0].Runtimes[l.RunsAs]
		return l.IsScript && !hasRuntime
	})
}

// scriptLanguages returns those that the editor has.
func (s *site) scriptLanguages() []sdk.Language {
	g := s.Terms.Games[0]
	languages := slices.DeleteFunc(s.languages(), func(l sdk.Language) bool { return !l.IsScript || l.IsTranslated() })
	for _, language := range slices.DeleteFunc(g.Runtimes.Languages(), func(l pack.Language) bool { return !l.IsAdded() }) {
		if d, err := g.Describe(language); err == nil { // loading a bot reports a runtime that cannot be read
			languages = append(languages, sdk.AddedLanguage(language, d.Title))
		}
	}
	return languages
}

// languageAmong returns the language that the path names.
func languageAmong(x *exchange, offered []sdk.Language) (sdk.Language, error) {
	wanted := x.r.PathValue("language")
	var names []string
	for _, language := range offered {
		if language.Name == wanted {
			return language, nil
		}
		names = append(names, language.Name)
	}
	return sdk.Language{}, denial.New(denial.NotFound, "there is nothing here for %q; the languages are: %s", shortened(wanted), cmp.Or(strings.Join(names, ", "), "none"))
}

func (s *site) starterFile(x *exchange) error {
	g := x.game
	language, err := languageAmong(x, s.languages())
	if err != nil {
		return err
	}
	file, err := sdk.ZipForServer("mybot", language, g, s.address(x))
	if err != nil {
		return err
	}
	x.saveAs(g.Name() + "-" + language.Name + "-starter.zip")
	x.send(http.StatusOK, fileTypes[".zip"], file)
	return nil
}

type manualBody struct {
	Chapters []manual.Chapter
	Page     *manual.Page
}

// manualPage shows the first page unless the path names another.
func (s *site) manualPage(x *exchange) error {
	chapters, err := manual.Chapters()
	if err != nil {
		return err
	}
	wanted := x.r.PathValue("page")
	for _, chapter := range chapters {
		for _, shown := range chapter.Pages {
			if wanted == "" || wanted == shown.Name {
				return s.sendPage(x, "manual", shown.Title, manualBody{chapters, shown})
			}
		}
	}
	return denial.New(denial.NotFound, "the manual has no page %q", shortened(wanted))
}
