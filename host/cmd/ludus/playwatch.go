package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/sdk"
	"ludus/host/internal/sdk/watch"
)

// watchedBot is an argument of play --watch.
type watchedBot struct {
	argument string
	named    contest.Bot // as the argument names it, with no file yet
	source   string      // a path, or house:NAME
	project  string      // the folder to build, if any
	isEntry  bool        // named is one of the contest's bots, and stays as it is
}

// playOnSave is play --watch. Only a mistake in the flags or the first reading of the game ends it: any other is shown, and may be mended.
func (p *playCommand) playOnSave(cmd *cobra.Command, args []string) error {
	g, err := p.chosenGame()
	if err != nil {
		return err
	}
	bots := make([]watchedBot, len(args))
	for i, argument := range args {
		if bots[i], err = newWatchedBot(p.loader.Games, g.Game, argument); err != nil {
			entry, err := p.entryInstead(g, argument, err)
			if err != nil {
				return err
			}
			bots[i] = watchedBot{named: entry, isEntry: true}
		}
	}
	if _, _, err := g.With(make([]contest.Bot, len(bots)+len(p.processes.commands))...).SingleMatch(p.seed, false); err != nil {
		return usageError{err}
	}
	sources := p.sources(g, bots)
	if sources.IsEmpty() {
		return usageErrorf("there is nothing to watch; name a bot's file, or its project's folder")
	}
	page, err := watch.Serve(p.port, p.loader.Games)
	if err != nil {
		return err
	}
	defer page.Close()
	notef(cmd, "Open %s to watch. Every save plays the match again, and Ctrl-C stops.", page.URL())
	return sources.Repeat(cmd.Context(), func(ctx context.Context) {
		page.Begin()
		var compiler strings.Builder
		chosen, match, err := p.buildAndPlay(ctx, cmd, bots, io.MultiWriter(cmd.ErrOrStderr(), &compiler))
		if ctx.Err() != nil {
			return
		} else if err == nil {
			err = errors.Join(page.Show(chosen.Info(), match), p.output.writeBriefly(cmd, chosen, match))
		}
		if err != nil {
			page.Fail(err.Error(), compiler.String())
			notef(cmd, "ludus: %v", err)
		}
	})
}

func newWatchedBot(games game.Catalog, chosen game.Game, argument string) (watchedBot, error) {
	named, err := botfile.Read(games, chosen, argument)
	b := watchedBot{argument: argument, named: named, source: botfile.Source(named)}
	isFolder := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	}
	switch dir := filepath.Dir(b.source); {
	case isFolder(b.source):
		b.project = b.source
	case isFolder(filepath.Join(dir, "ludus")) && slices.Contains(builtPaths(dir), filepath.Clean(b.source)): // beside the SDK's copy
		b.project = dir
	default:
		return b, err
	}
	return b, nil
}

func (p *playCommand) sources(g *contest.Division, bots []watchedBot) *watch.Sources {
	sources := new(watch.Sources)
	for _, bot := range bots {
		if bot.project != "" {
			sources.Add(bot.project)
			for _, built := range builtPaths(bot.project) {
				sources.Ignore(built)
			}
		} else if files.Exists(bot.source) {
			sources.Add(bot.source)
		}
	}
	for _, command := range p.processes.commands {
		for _, path := range command.Files() {
			sources.AddFamily(path)
		}
	}
	if p.settings.file != "" {
		sources.Add(p.settings.file)
	}
	if own := g.Plugin(); own != nil && own.Path != "" {
		sources.Add(own.Path)
	}
	if p.output.html != "" {
		sources.Ignore(p.output.html)
	}
	sources.IgnoreStream(os.Stdout)
	sources.IgnoreStream(os.Stderr)
	return sources
}

// builtPaths returns where "ludus build" may put a project's bot.
func builtPaths(project string) []string {
	absolute, _ := filepath.Abs(project) // without a working folder, the build fails too
	stem := filepath.Join(project, filepath.Base(absolute))
	return []string{stem + ".wasm", stem + ".zip"}
}

// buildAndPlay builds only the bots that the user named. It reads the game again, and never builds it.
func (p *playCommand) buildAndPlay(ctx context.Context, cmd *cobra.Command, bots []watchedBot, compiler io.Writer) (game.Game, *replay.Replay, error) {
	g, err := p.chosenGame()
	if err != nil {
		return nil, nil, err
	}
	g.Bots = make([]contest.Bot, len(bots))
	for i, bot := range bots {
		if g.Bots[i], err = bot.build(ctx, p.loader.Games, g.Game, compiler); err != nil {
			return nil, nil, err
		}
	}
	match, err := p.record(ctx, cmd, g)
	return g.Game, match, err
}

func (b watchedBot) build(ctx context.Context, games game.Catalog, chosen game.Game, compiler io.Writer) (contest.Bot, error) {
	if b.isEntry {
		return b.named, nil
	} else if b.project == "" {
		return botfile.Read(games, chosen, b.argument)
	}
	built, err := sdk.Build(ctx, b.project, compiler)
	if err != nil {
		return contest.Bot{}, err
	} else if b.source != b.project && built != filepath.Clean(b.source) {
		return contest.Bot{}, fmt.Errorf("%s builds %s; to watch %s, build it yourself and copy it to another name", b.project, built, b.source)
	}
	bot, err := botfile.Read(games, chosen, built)
	if bot = bot.WithParams(b.named.Params); b.named.BaseName() != contest.CleanName(filepath.Base(b.source)) {
		bot.Name = b.named.Name
	}
	return bot, err
}
