package play

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play/match"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/param"
)

// A bot may first read a parameter deep in a match, so a few are played to find out. No result depends on them.
const (
	trialMatches = 50
	trialTime    = 2 * time.Second // after the first match
)

// trial is what a bot has asked for, with its defaults. A program's use of its environment does not show.
type trial struct {
	Read    map[string]float64
	Unread  []string
	Matches int
}

// trialTask plays the first bot against the others until it has read some parameters, or the trial is over.
var trialTask = NewTask("parameters", func(ctx context.Context, g *Loaded, names []string, _ Notes[None]) (t trial, _ error) {
	image, lineup := g.Images[0], make([]int, g.Shape.Seats)
	t.Unread = names
	allRead := func(read map[string]float64) bool {
		t.Unread = slices.DeleteFunc(t.Unread, func(name string) bool { _, isRead := read[name]; return isRead })
		return len(t.Unread) == 0
	}
	if image.IsProgram() {
		allRead(namedInEnv(g.Bots[0]))
	}
	job := g.NewJob(ctx)
	defer job.Close()
	for end := time.Now().Add(trialTime); !allRead(image.ParamsRead()) && t.Matches < trialMatches && (t.Matches == 0 || time.Now().Before(end)); t.Matches++ {
		for seat := range lineup {
			lineup[seat] = (seat + t.Matches) % len(g.Bots)
		}
		if _, err := job.PlayMatch(t.Matches, lineup, match.Watch{}); err != nil && !errors.As(err, new(*game.Failure)) {
			return t, err
		}
	}
	t.Read = image.ParamsRead()
	return t, nil
})

func (l *Loader) tryOut(ctx context.Context, g *contest.Division, bot contest.Bot, names []string) (trial, error) {
	seated, _, err := g.With(bot).SingleMatch(contest.DefaultSeed, false)
	if err != nil {
		return trial{}, err
	}
	if g = g.With(seated...); g.Plugin() != nil {
		g.Runtimes = nil // its house bots may need others
	}
	loaded, err := l.Load(ctx, g, contest.DefaultSeed)
	if err != nil {
		return trial{}, err
	}
	defer loaded.Close()
	return trialTask.Do(ctx, loaded, names)
}

// warnOfUnreadParams tells of each parameter that is set and seems never to be read, which is likely a typing mistake.
// It looks at each name once for each file, however many values are tried.
func (l *Loader) warnOfUnreadParams(ctx context.Context, g *Loaded) {
	for _, bot := range g.Bots {
		var names []string
		for name := range bot.Params.All() {
			if _, seen := l.paramsChecked.LoadOrStore([3]string{g.Name(), bot.SHA256, name}, true); !seen {
				names = append(names, name)
			}
		}
		if names == nil || l.Warn == nil {
			continue
		}
		if t, err := l.tryOut(ctx, g.Division, bot, names); err == nil { // the matches that count will meet any error again
			l.warning.Lock()
			for _, name := range t.Unread {
				l.Warn(unreadWarning(bot, name, t.Read, t.Matches))
			}
			l.warning.Unlock()
		}
	}
}

// namedInEnv returns those of a program's parameters that it may take from its environment, where
// the host cannot see a read: its files hold the variables' prefix, and the name.
func namedInEnv(bot contest.Bot) map[string]float64 {
	file, _ := bot.Read() // it has just been loaded
	opened, err := pack.Open(file)
	if err != nil {
		return nil
	}
	contents := append(slices.Collect(maps.Values(opened.Files)), opened.Module)
	holds := func(word string) bool {
		return slices.ContainsFunc(contents, func(data []byte) bool { return bytes.Contains(data, []byte(word)) })
	}
	named := bot.Params.Map()
	maps.DeleteFunc(named, func(name string, _ float64) bool { return !holds(param.EnvPrefix) || !holds(name) })
	return named
}

func unreadWarning(bot contest.Bot, name string, read map[string]float64, played int) string {
	warning := fmt.Sprintf("%s did not read its parameter %s in %s", bot.Label(), name, text.Plural(played, "trial match", "trial matches"))
	names := slices.Sorted(maps.Keys(read))
	if suggestion := text.Suggest(name, names); suggestion != "" {
		return warning + suggestion
	} else if len(names) > 0 {
		return warning + "; it read " + text.Shorten(strings.Join(names, ", "), 200)
	}
	return warning + ", nor any other; a bot reads one with ludus.param"
}
