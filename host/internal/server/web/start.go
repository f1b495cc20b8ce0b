package web

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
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
	*contest.Game
	Factors []factor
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
		shown := startGame{Game: g}
		for _, language := range body.Scripts {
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
		_, hasRuntime := s.Terms.Games[0].Runtimes[pack.Language(l.Name)]
		return l.IsScript && !hasRuntime
	})
}

func (s *site) scriptLanguages() []sdk.Language {
	return slices.DeleteFunc(s.languages(), func(l sdk.Language) bool { return !l.IsScript })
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
	g, err := s.game(x)
	if err != nil {
		return err
	}
	language, err := languageAmong(x, s.languages())
	if err != nil {
		return err
	}
	file, err := sdk.ZipForServer("mybot", language, g, s.address(x))
	if err != nil {
		return err
	}
	x.w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s-%s-starter.zip"`, g.Name(), language.Name))
	x.send(http.StatusOK, fileTypes[".zip"], file)
	return nil
}

// download is the ludus program for one platform, or a release's checksums.
type download struct {
	Name, About string
	Size        int64
	path        string
}

// MiB returns the size, rounded up.
func (d download) MiB() int64 { return (d.Size + 1<<20 - 1) >> 20 }

// releaseFile matches what scripts/release writes. Nothing else in the organiser's folder is served.
var releaseFile = regexp.MustCompile(`^ludus-[\w.+-]+-(?:(linux|darwin|windows)-(amd64|arm64)\.(?:tar\.gz|zip)|checksums\.txt)$`)

func platformTitle(system, processor string) string {
	systems := map[string]string{"linux": "Linux", "darwin": "macOS", "windows": "Windows"}
	processors := map[string]string{"amd64": "Intel or AMD", "arm64": "ARM"}
	if system == "darwin" {
		processors = map[string]string{"amd64": "Intel", "arm64": "Apple silicon"}
	}
	return cmp.Or(systems[system], system) + ", " + cmp.Or(processors[processor], processor)
}

// programs lists the organiser's archives as they are now, and then the server's own program.
func (s *site) programs() (all []download) {
	add := func(name, about, path string) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			all = append(all, download{name, about, info.Size(), path})
		}
	}
	var entries []fs.DirEntry
	if dir := s.Authors.Downloads; dir != "" {
		var err error
		if entries, err = os.ReadDir(dir); err != nil {
			s.Log.Warn("the release archives cannot be listed", "error", err)
		}
	}
	for _, entry := range entries {
		if found := releaseFile.FindStringSubmatch(entry.Name()); found != nil {
			about := "Checksums"
			if found[1] != "" {
				about = platformTitle(found[1], found[2])
			}
			add(entry.Name(), about, filepath.Join(s.Authors.Downloads, entry.Name()))
		}
	}
	if own, err := os.Executable(); err == nil {
		name := "ludus"
		if runtime.GOOS == "windows" {
			name += ".exe"
		}
		add(name, platformTitle(runtime.GOOS, runtime.GOARCH)+": this server's own", own)
	}
	return all
}

func (s *site) programFile(x *exchange) error {
	offered := s.programs()
	i := slices.IndexFunc(offered, func(d download) bool { return d.Name == x.r.PathValue("download") })
	if i < 0 {
		return s.noRoute(x)
	}
	file, err := os.Open(offered[i].path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	x.w.Header().Set("Content-Type", "application/octet-stream")
	x.w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s"`, offered[i].Name))
	x.w.Header().Set("Cache-Control", "no-cache")
	x.allowToSend(info.Size())
	http.ServeContent(x.w, x.r, "", info.ModTime(), file)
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
