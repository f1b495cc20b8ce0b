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
	"ludus/host/internal/wasm/sandbox"
)

// A bot may first read a parameter deep in a match, so a few are played to find out. No result depends on them.
const (
	trialMatches = 50
	trialTime    = 2 * time.Second // after the first match
)

// tryOut plays a bot against house bots until it has read enough, or the trial is over. It returns the parameters that
// the bot asked for, with their defaults, and the number of matches. A program's use of its environment does not show.
func (l *Loader) tryOut(ctx context.Context, g *contest.Division, bot contest.Bot, enough func(read map[string]float64) bool) (map[string]float64, int, error) {
	seated, _, err := g.With(bot).SingleMatch(contest.DefaultSeed, false)
	if err != nil {
		return nil, 0, err
	}
	trial := g.With(seated...)
	if g.Plugin() != nil {
		trial.Runtimes = nil // its house bots may need others
	}
	loaded, err := l.Load(ctx, trial, contest.DefaultSeed)
	if err != nil {
		return nil, 0, err
	}
	defer loaded.Close()
	job := loaded.NewJob(ctx)
	defer job.Close()
	image, lineup := loaded.Images[0], make([]int, loaded.Shape.Seats)
	played := 0
	for end := time.Now().Add(trialTime); played < trialMatches && !enough(image.ParamsRead()) && (played == 0 || time.Now().Before(end)); played++ {
		for seat := range lineup {
			lineup[seat] = (seat + played) % len(seated)
		}
		if _, err := job.PlayMatch(played, lineup, match.Watch{}); err != nil && !errors.As(err, new(*game.Failure)) {
			return nil, 0, err
		}
	}
	return image.ParamsRead(), played, nil
}

// warnOfUnreadParams tells of each parameter that is set and seems never to be read, which is likely a typing mistake.
// It looks at each name once for each file, however many values are tried.
func (l *Loader) warnOfUnreadParams(ctx context.Context, g *contest.Division, bot contest.Bot, image *sandbox.Image) {
	var unread []string
	for name := range bot.Params.All() {
		if _, seen := l.paramsChecked.LoadOrStore([3]string{g.Name(), bot.SHA256, name}, true); !seen {
			unread = append(unread, name)
		}
	}
	allRead := func(read map[string]float64) bool {
		unread = slices.DeleteFunc(unread, func(name string) bool { _, isRead := read[name]; return isRead })
		return len(unread) == 0
	}
	if allRead(image.ParamsRead()) || image.IsProgram() && allRead(namedInEnv(bot)) {
		return
	}
	read, played, err := l.tryOut(ctx, g, bot, allRead)
	if err != nil || allRead(read) { // the matches that count will meet any error again
		return
	}
	l.warning.Lock()
	defer l.warning.Unlock()
	for _, name := range unread {
		l.Warn(unreadWarning(bot, name, read, played))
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
