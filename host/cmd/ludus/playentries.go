package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/files"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/param"
)

// isContest reports whether a path is a contest file or a result folder, which no bot can be.
func isContest(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".toml") || files.Exists(filepath.Join(path, archive.ResultsFile))
}

// chosenGame returns the game under the flags' rules and limits. Only a result folder's comes with its bots.
func (p *playCommand) chosenGame() (*contest.Division, error) {
	g, err := p.findGame()
	if err != nil {
		return nil, err
	}
	return g, p.output.check(g.Game)
}

func (p *playCommand) findGame() (*contest.Division, error) {
	if info, err := os.Stat(p.settings.file); err == nil && info.IsDir() {
		g, _, err := (&matchSource{game: p.game, loader: p.loader}).open(nil, p.settings.file)
		if err != nil {
			return nil, err
		}
		return g, p.settings.change(g)
	}
	if p.game.value == "" && p.settings.file == "" {
		return nil, usageErrorf("say what to play, with --game or --contest")
	} else if p.game.value == "" {
		listed, err := contestfile.Games(p.loader.Games, p.settings.file)
		if err != nil {
			return nil, err
		} else if len(listed) != 1 {
			return nil, usageErrorf("the contest has %d games; choose one with --game", len(listed))
		}
		return p.settings.of(listed[0])
	}
	chosen, err := p.game.findIn(p.settings.file)
	if err != nil {
		return nil, err
	}
	return p.settings.of(chosen)
}

// readBots returns the bots that arguments stand for: files, house bots, or the contest's bots by name.
func (p *playCommand) readBots(g *contest.Division, arguments []string) ([]contest.Bot, error) {
	bots := make([]contest.Bot, len(arguments))
	for i, argument := range arguments {
		var err error
		if bots[i], err = botfile.Read(p.loader.Games, g.Game, argument); err != nil {
			if bots[i], err = p.entryInstead(g, argument, err); err != nil {
				return nil, err
			}
		}
	}
	return bots, nil
}

// entryInstead returns the contest's bot of a name, with other parameters if the name has them. The argument is no readable bot, for the reason given.
func (p *playCommand) entryInstead(g *contest.Division, argument string, unreadable error) (contest.Bot, error) {
	base, params := cutParams(argument)
	if p.settings.file == "" || strings.HasPrefix(base, contest.HousePrefix) || strings.ContainsAny(base, `/\`) {
		return contest.Bot{}, unreadable
	}
	if g.Bots == nil { // a contest file's are read only now, so that a match of files needs none of them
		entered, err := contestfile.Load(p.loader.Games, p.settings.file, g.Game)
		if err != nil {
			return contest.Bot{}, fmt.Errorf("%s is no file, and the contest's bots cannot be read: %w", text.Quote(argument), err)
		}
		g.Bots, g.Refused = entered.Games[0].Bots, entered.Games[0].Refused
	}
	entry, err := findEntry(g, argument)
	if err == nil {
		return g.Bots[entry], nil
	} else if plain := slices.IndexFunc(g.Bots, func(bot contest.Bot) bool { return bot.BaseName() == base }); plain >= 0 && params != "" {
		set, err := param.Parse(params[1:])
		return g.Bots[plain].WithParams(set), err
	} else if pack.IsBotName(base) || files.Exists(base) {
		return contest.Bot{}, fmt.Errorf("%w; and %w", unreadable, err)
	}
	return contest.Bot{}, err
}
