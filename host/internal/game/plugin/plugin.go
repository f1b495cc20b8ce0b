// Package plugin is an organiser's own game: a manifest, a referee that runs in the
// sandbox, and house bots. docs/referees.md has the contract.
//
// Read and Open give a Plugin, which is a game.Game like any other once its referee
// has been loaded and given to Bind. match.go is the host's side of a match.
package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ludus/host/internal/blob"
	"ludus/host/internal/game"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
)

// What a game holds besides its manifest and its referee.
const (
	botsFolder  = "bots/"
	filesFolder = "files/"
	rulesFile   = game.RulesFile
	viewerFile  = "viewer.js"

	maxPageSize          = 256 << 10 // of rulesFile and viewerFile, which go into every report
	defaultMatchesPerBot = 200
)

var refereeFiles = map[string]pack.Language{"game.py": pack.Python, "game.js": pack.JavaScript, "game.wasm": ""}

// Plugin is an organiser's own game. It never changes, and goroutines may share it.
type Plugin struct {
	// File is the game as one zip, in a fixed form. Its hash names the game.
	File blob.Blob
	// Path is where it was read from, for messages. It may be empty.
	Path string
	// Names lists what File holds.
	Names []string
	// Referee is what the sandbox loads, and RefereeFile what its author calls it.
	Referee     *pack.Bot
	RefereeFile string

	info game.Info
}

// Info implements game.Game.
func (g *Plugin) Info() game.Info { return g.info }

// Open reads a game's zip, which may be a stranger's.
func Open(file []byte) (*Plugin, error) {
	contents, err := pack.Unzip(file)
	if err != nil {
		return nil, fmt.Errorf("the game %w", err)
	}
	g, err := assemble("", contents)
	if err == nil && g.File.SHA256 != blob.Hash(file) {
		err = errors.New("the game is not in the form that 'ludus game pack' writes")
	}
	return g, err
}

// assemble makes a game of its files. Errors name them as under dir.
func assemble(dir string, contents map[string][]byte) (*Plugin, error) {
	g, inDir := &Plugin{Path: dir}, func(name string) string { return text.Printable(path.Join(dir, name)) }
	if err := g.keepNeeded(contents); err != nil {
		return nil, fmt.Errorf("%s %w", cmp.Or(text.Printable(dir), "the game"), err)
	}
	m, err := manifest.Parse(inDir(manifest.FileName), contents[manifest.FileName])
	if err != nil {
		return nil, err
	}
	m.MatchesPerBot = cmp.Or(m.MatchesPerBot, defaultMatchesPerBot)
	g.info = game.Info{Manifest: m, Pages: game.Pages{Rules: string(contents[rulesFile]), ViewerScript: string(contents[viewerFile])}}
	for _, name := range []string{rulesFile, viewerFile} {
		if len(contents[name]) > maxPageSize {
			return nil, fmt.Errorf("%s is larger than the limit of %s", inDir(name), text.Size(maxPageSize))
		}
	}
	if err := g.findHouseBots(contents); err != nil {
		return nil, fmt.Errorf("%s: %w", inDir(botsFolder), err)
	} else if count := len(g.info.HouseBots); count < min(2, m.Entries(m.MaxSeats)) {
		return nil, fmt.Errorf("%s: a game needs two house bots or more, or one if it has one seat, and has %d; each is a .py, .js, .zip or .wasm file, or a built project", inDir(botsFolder), count)
	}
	if err := g.findCases(contents); err != nil {
		return nil, fmt.Errorf("%s: cases: %w", inDir(manifest.FileName), err)
	}
	g.File, g.Names = blob.Of(pack.Zip(contents)), slices.Sorted(maps.Keys(contents))
	g.info.SHA256 = g.File.SHA256

	// The referee sees no bot, and a script starts from the name that its runtime knows.
	seen := maps.Clone(contents)
	maps.DeleteFunc(seen, func(name string, _ []byte) bool { return strings.HasPrefix(name, botsFolder) })
	if language := refereeFiles[g.RefereeFile]; language == "" {
		g.Referee = &pack.Bot{Module: contents[g.RefereeFile], Files: seen}
	} else {
		seen[language.Entry()] = contents[g.RefereeFile]
		g.Referee = &pack.Bot{Language: language, Files: seen}
	}
	return g, nil
}

// keepNeeded finds the referee, drops what is no part of a game, and gives text one spelling.
func (g *Plugin) keepNeeded(contents map[string][]byte) error {
	if _, ok := contents[manifest.FileName]; !ok {
		return fmt.Errorf("has no %s, so it is not a game; 'ludus game new' starts one", manifest.FileName)
	}
	for _, name := range slices.Sorted(maps.Keys(refereeFiles)) {
		if _, found := contents[name]; found && g.RefereeFile != "" {
			return fmt.Errorf("has both %s and %s; a game has one referee", g.RefereeFile, name)
		} else if found {
			g.RefereeFile = name
		}
	}
	if g.RefereeFile == "" {
		return errors.New("has no referee: game.py, game.js, or the game.wasm that 'ludus build' makes")
	}
	maps.DeleteFunc(contents, func(name string, _ []byte) bool {
		isModule := !strings.Contains(name, "/") && path.Ext(name) == path.Ext(g.RefereeFile) && refereeFiles[g.RefereeFile] != ""
		return !isModule && !isPart(name)
	})
	for _, name := range []string{manifest.FileName, rulesFile} {
		if file, ok := contents[name]; ok {
			decoded, err := text.Decode(file)
			if err != nil {
				return err
			}
			contents[name] = []byte(strings.ReplaceAll(decoded, "\r\n", "\n"))
		}
	}
	return pack.CleanScripts(contents)
}

// isPart reports whether a file belongs to a game, whatever its referee is written in. All else stays
// out, since a game is published, and an organiser may keep entries or a server's data in its folder.
func isPart(name string) bool {
	_, isReferee := refereeFiles[name]
	if bot, ok := strings.CutPrefix(name, botsFolder); ok {
		return pack.IsBotName(bot) && (!strings.Contains(bot, "/") || isBuilt(bot))
	}
	return isReferee || name == manifest.FileName || name == rulesFile || name == viewerFile || strings.HasPrefix(name, filesFolder)
}

// isBuilt reports whether a path is what "ludus build" makes of a project: fox/fox.zip or fox/fox.wasm.
func isBuilt(name string) bool {
	project := path.Dir(name)
	return name == project+"/"+project+".zip" || name == project+"/"+project+".wasm"
}

func (g *Plugin) findHouseBots(contents map[string][]byte) error {
	g.info.HouseBots = map[string][]byte{}
	for _, file := range slices.Sorted(maps.Keys(contents)) {
		if !strings.HasPrefix(file, botsFolder) {
			continue
		}
		name := text.Printable(strings.TrimSuffix(path.Base(file), path.Ext(file)))
		bot, err := pack.Canonical(file, contents[file])
		if err != nil {
			return fmt.Errorf("%s %w", text.Printable(path.Base(file)), err)
		} else if g.info.HouseBots[name] != nil {
			return fmt.Errorf("two house bots are named %q", name)
		}
		g.info.HouseBots[name] = bot
	}
	for _, name := range g.info.Lineup {
		if g.info.HouseBots[name] == nil {
			return fmt.Errorf("the manifest's lineup names %s, which is not there%s", text.Quote(name), text.Suggest(name, game.Catalog{g}.HouseNames()))
		}
	}
	return nil
}

// findCases reads the files that the manifest lists as its cases.
func (g *Plugin) findCases(contents map[string][]byte) error {
	for _, pattern := range g.info.Cases {
		found := false
		for _, name := range slices.Sorted(maps.Keys(contents)) {
			if matched, _ := path.Match(pattern, name); matched && strings.HasPrefix(name, filesFolder) {
				read, err := game.ReadCase(name, contents[name])
				if found = true; err != nil {
					return err
				}
				g.info.OwnCases = append(g.info.OwnCases, read)
			}
		}
		if !found {
			return fmt.Errorf(`%s matches no file of the game; its own cases are in its folder files, as in "files/maps/*.txt"`, text.Quote(pattern))
		}
	}
	var err error
	g.info.OwnCases, err = game.SortCases(g.info.OwnCases)
	return err
}
