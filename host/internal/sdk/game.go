package sdk

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ludus/bots/starters"
	"ludus/host/internal/files"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/sdk/generate"
	"ludus/host/internal/text"
)

// refereeStack is roomy, since a game's messages may grow after its project is written.
const refereeStack = 16 << 20

// RefereeLanguageNames returns the names that FindRefereeLanguage takes, the default first.
func RefereeLanguageNames() []string {
	var names []string
	for _, language := range Languages() {
		if language.Referee != "" {
			names = append(names, language.Name)
		}
	}
	return names
}

// FindRefereeLanguage is FindLanguage for the languages that have an SDK for referees.
func FindRefereeLanguage(name string) (Language, error) {
	language, err := FindLanguage(name)
	if language.Referee != "" {
		return language, nil
	}
	names := RefereeLanguageNames()
	if err == nil {
		return Language{}, fmt.Errorf("%s has no SDK for referees; choose from %s, or use the raw ABI (docs/referees.md)", language.Title, strings.Join(names, ", "))
	}
	return Language{}, fmt.Errorf("unknown language %q; a referee's languages are %s%s", name, strings.Join(names, ", "), text.Suggest(name, names))
}

// NewGame writes a small game that runs as it is into dir, which names it. The same folders will do as for New.
func NewGame(dir string, language Language) error {
	name, err := botName(dir)
	if err != nil {
		return err
	} else if !gameFolder.MatchString(name) {
		return fmt.Errorf("%q cannot name a game: use up to 40 letters from a to z, digits and hyphens, and begin with a letter", name)
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("-_.", r) })
	p := project{Language: language, Game: strings.Join(words, "-"), Stack: refereeStack}
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	p.GameTitle = strings.Join(words, " ")
	return p.write(dir, p.gameFiles)
}

// gameFolder matches names that make a game's name, once they are in small letters and hyphens.
var gameFolder = regexp.MustCompile(`^[A-Za-z][\w.-]{0,39}$`)

func (p *project) gameFiles() (fileSet, error) {
	all, err := p.commonFiles()
	sources, bots := fileSet{}, "javascript" // which needs nothing installed
	if p.Language.IsScript {
		bots = p.Language.Name
	}
	err = errors.Join(err,
		sources.add(starters.Files, "games/all", "."),
		sources.add(starters.Files, path.Join("games", p.Language.Name), "."),
		sources.add(starters.Files, path.Join("games", bots, "bots"), "bots"))
	if err = errors.Join(err, p.renderInto(all, sources)); err != nil {
		return nil, err
	}
	if !p.Language.IsScript {
		all.replaceGames(p.Language, "game")
		maps.Copy(all, generate.Referee(p.Language.Name, manifest.MustParse(all[manifest.FileName])))
	}
	return all, nil
}

// isGame reports whether dir is a compiled referee's project. A manifest alone is no sign, since a bot's author may keep a copy.
func isGame(dir string, language Language) bool {
	return language.generated != "" && files.Exists(filepath.Join(dir, language.generated)) && files.Exists(filepath.Join(dir, manifest.FileName))
}

// regenerate brings a referee's types up to date with its manifest. It leaves a file that is so already, which spares a rebuild.
func regenerate(dir string, language Language) error {
	file := filepath.Join(dir, manifest.FileName)
	data, err := files.Read(file, manifest.MaxFileSize)
	if err != nil {
		return err
	}
	m, err := manifest.Parse(file, data)
	if err != nil {
		return err
	}
	due := generate.Referee(language.Name, m)
	if source, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(language.buffer))); err == nil {
		due[language.buffer] = withBufferFor(m, source)
	}
	for name, content := range due {
		name = filepath.Join(dir, filepath.FromSlash(name))
		if old, _ := os.ReadFile(name); !slices.Equal(old, content) {
			err = errors.Join(err, os.WriteFile(name, content, 0o666))
		}
	}
	return err
}
