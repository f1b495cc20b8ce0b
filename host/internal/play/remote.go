package play

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/game"
	"ludus/host/internal/play/player"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
)

// LethalError names a bot that ends the process which plays it, each time at the same place. No sound engine lets a bot do so.
type LethalError struct {
	Game  string
	Bot   contest.Bot
	Cause error
}

// LethalReason is a sentence whose subject is such a bot.
const LethalReason = "keeps ending the process that plays it"

func (e *LethalError) Error() string {
	return fmt.Sprintf("%s: %s %s; leave it out, and report this as a fault of Ludus: %v", e.Game, e.Bot.Label(), LethalReason, e.Cause)
}

// description is all that a player needs to load a game. Bots, games, cases and runtimes are in it by their hashes.
type description struct {
	Contest    *stored.Contest
	Origins    []string // by bot
	Candidates int
	Mode       mode
}

type mode struct {
	Engine  sandbox.Engine
	Profile bool
}

// shipment is what a player is told, and may fetch, of one loaded game.
type shipment struct {
	description description
	files       map[string]contest.Bot // by hash, each with a name for errors
	letGo       context.CancelFunc     // of the bots that the player holds
}

func (s *shipment) fetch(sha256 string) ([]byte, error) {
	file, isOwn := s.files[sha256]
	if !isOwn {
		return nil, forged("it asks for a file that is not of its game")
	}
	data, err := file.Read()
	if err != nil {
		return nil, fmt.Errorf("%s %w", file.Label(), err)
	}
	return data, nil
}

// Files returns the game's bots, its own file if it is an organiser's, its cases, and its runtimes for some languages.
func (g *Loaded) Files(languages []pack.Language) map[string]contest.Bot {
	all := map[string]contest.Bot{}
	add := func(name string, file blob.Blob) { all[file.SHA256] = contest.Bot{Name: name, Blob: file} }
	if own := g.Plugin(); own != nil {
		add("the game "+g.Name(), own.File)
		languages = append(slices.Clip(languages), own.Referee.Language)
	}
	for _, language := range languages {
		if runtime, isScript := g.Runtimes[language]; isScript {
			add("the runtime for "+string(language), runtime)
		}
	}
	for _, c := range g.Cases {
		add("the case "+c.Name, c.Blob)
	}
	for _, bot := range g.Bots {
		all[bot.SHA256] = bot
	}
	return all
}

// travels reports whether another process could play the game. One that a program defines in Go cannot be sent.
func travels(g *contest.Division) bool {
	_, isBuiltIn := g.Game.(*game.BuiltIn)
	return isBuiltIn || g.Plugin() != nil
}

// admission is what loading has found of each bot.
type admission struct {
	Languages []pack.Language
	Refusals  []*sandbox.Refusal
}

// loadTask leaves the bots loaded until its caller hangs up.
var loadTask = NewTask("load", func(_ context.Context, g *Loaded, _ None, _ Notes[None]) (admission, error) {
	return admission{g.Languages, g.refusals}, nil
})

// loadInPlayer is loadHere, but leaves the images in the player.
func (g *Loaded) loadInPlayer(ctx context.Context) error {
	bare := g.Entering(g.Bots...)
	bare.Sealed = nil
	settings, err := stored.Of(&contest.Contest{Seed: g.Seed, Games: []*contest.Division{bare}})
	if err != nil {
		return err
	}
	d := description{Contest: settings, Candidates: g.Candidates, Mode: mode{g.loader.Engine, g.loader.Profile}}
	for _, bot := range g.Bots {
		d.Origins = append(d.Origins, bot.Origin)
	}
	holding, letGo := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, letGo)()
	g.sent = &shipment{d, g.Files(slices.Collect(maps.Keys(g.Runtimes))), letGo}

	found, err := loadTask.send(holding, g, func() None { return None{} }, func(None) error { return nil })
	unknown := func(language pack.Language) bool { return language != "" && g.Runtimes[language].SHA256 == "" }
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err == nil && (len(found.Languages) != len(g.Bots) || len(found.Refusals) != len(g.Bots) || slices.ContainsFunc(found.Languages, unknown)) {
		return forged("it has loaded other bots")
	}
	g.Languages, g.refusals = found.Languages, found.Refusals
	return err
}

// ServePlayer is player.Serve for all tasks. entering, unless nil, is told of each bot before its code runs.
func ServePlayer(role string, games game.Catalog, entering func(contest.Bot)) {
	s := &playerSide{games: games, entering: entering}
	player.Serve(role, func(ctx context.Context, task string, input []byte, line *player.Line) []byte {
		out, err := s.do(ctx, task, input, line)
		var encoded []byte
		if err == nil {
			encoded, err = json.Marshal(answer[any]{Out: out})
		}
		if err != nil {
			failure, _ := errors.AsType[*game.Failure](err)
			encoded, _ = json.Marshal(answer[any]{Error: err.Error(), Failure: failure}) // it is only text
		}
		return encoded
	})
}

// playerSide is the state of a player.
type playerSide struct {
	games    game.Catalog
	entering func(contest.Bot)
	shelf    stored.Shelf
	loaders  sync.Map // of *Loader, by mode
	runtimes sync.Map // their files, by hash, which the loaders keep anyway
}

func (s *playerSide) do(ctx context.Context, task string, input []byte, line *player.Line) (any, error) {
	var r request[json.RawMessage]
	if err := json.Unmarshal(input, &r); err != nil || tasks[task] == nil {
		return nil, fmt.Errorf("the player cannot read its task %s: %w", task, err)
	}
	d := r.Game
	kept, _ := s.loaders.LoadOrStore(d.Mode, &Loader{Games: s.games, Engine: d.Mode.Engine, Profile: d.Mode.Profile})
	division, err := s.shelf.Game(d.Contest, s.games, func(sha256 string) ([]byte, error) {
		if runtime, isKept := s.runtimes.Load(sha256); isKept {
			return runtime.([]byte), nil
		}
		file, err := line.Fetch(sha256)
		if err == nil && slices.Contains(slices.Collect(maps.Values(d.Contest.Games[0].Runtimes)), sha256) {
			s.runtimes.Store(sha256, file)
		}
		return file, err
	})
	if err != nil {
		return nil, err
	}
	for i := range division.Bots {
		division.Bots[i].Origin = d.Origins[i]
	}
	g := &Loaded{Division: division, Seed: d.Contest.Seed, Candidates: d.Candidates, loader: kept.(*Loader), careful: line.Careful()}
	if g.careful || s.entering != nil {
		g.entering = func(bot int) { s.enter(g, line, bot) }
	}
	err = g.loadHere(ctx)
	if task == loadTask.name && err == nil {
		context.AfterFunc(ctx, g.Close)
		return tasks[task](ctx, g, r.In, line)
	}
	defer g.Close()
	if err := errors.Join(err, g.refused()); err != nil {
		return nil, err
	}
	g.plan()
	return tasks[task](ctx, g, r.In, line)
}

func (s *playerSide) enter(g *Loaded, line *player.Line, bot int) {
	if g.careful && bot == noBot {
		line.Entering("")
	} else if g.careful {
		line.Entering(strconv.Itoa(bot))
	}
	if s.entering != nil && bot != noBot {
		s.entering(g.Bots[bot])
	}
}
