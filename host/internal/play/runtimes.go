package play

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

// runtimeCache keeps the runtimes that a loader has read: there are few, and each is large.
type runtimeCache struct {
	mu       sync.Mutex
	byHash   map[string]*script.Runtime
	defaults contest.Runtimes
}

func (c *runtimeCache) lock() (unlock func()) {
	c.mu.Lock()
	if c.byHash == nil {
		c.byHash, c.defaults = map[string]*script.Runtime{}, contest.Runtimes{}
	}
	return c.mu.Unlock
}

// DefaultRuntime returns this release's runtime for a language, or a *script.Missing.
func (l *Loader) DefaultRuntime(ctx context.Context, language pack.Language) (blob.Blob, error) {
	defer l.runtimes.lock()()
	if _, known := l.runtimes.defaults[language]; !known {
		runtime, err := l.Runtimes.Default(ctx, language)
		if err != nil {
			return blob.Blob{}, err
		}
		l.runtimes.byHash[runtime.Hash] = runtime
		l.runtimes.defaults[language] = blob.Checked(runtime.Hash, func(string) ([]byte, error) { return runtime.Blob(), nil })
	}
	return l.runtimes.defaults[language], nil
}

// withRuntimes gives a game that names no runtimes those that its bots and referee need, and
// no others: what else is installed must not show in its results.
func (l *Loader) withRuntimes(ctx context.Context, g *contest.Division) (*contest.Division, error) {
	if !g.TakesScripts() || g.Runtimes != nil && !slices.ContainsFunc(g.Runtimes.Languages(), pack.Language.IsAdded) {
		return g, nil
	}
	chosen := *g
	if g.Runtimes != nil {
		return &chosen, chosen.SettleFactors()
	}
	chosen.Runtimes = contest.Runtimes{}
	if own := g.Plugin(); own != nil && own.Referee.Language != "" {
		runtime, err := l.DefaultRuntime(ctx, own.Referee.Language)
		if err != nil {
			return nil, fmt.Errorf("the referee of %s: %w", g.Name(), err)
		}
		chosen.Runtimes[own.Referee.Language] = runtime
	}
	added := l.Runtimes.AddedLanguages()
	for _, bot := range g.Bots {
		file, err := bot.Read()
		if err != nil {
			return nil, fmt.Errorf("%s %w", bot.Label(), err)
		}
		// Any file may look like a script of a language that nobody has added, so that is a refusal and no error.
		language := contest.LanguageOf(file)
		if language != "" && (!language.IsAdded() || g.Format != results.FirstFormat && slices.Contains(added, language)) {
			if chosen.Runtimes[language], err = l.DefaultRuntime(ctx, language); err != nil {
				return nil, fmt.Errorf("%s: %w", bot.Label(), err)
			}
		}
	}
	return &chosen, chosen.SettleFactors()
}

// runtimeOf returns what a game runs a language on: nil for a compiled bot.
func (l *Loader) runtimeOf(g *contest.Division, language pack.Language) (*script.Runtime, error) {
	named, taken := g.Runtimes[language]
	if language == "" {
		return nil, nil
	} else if !taken && language == "ts" {
		return nil, &sandbox.Refusal{Reason: `is TypeScript, which must be built: "ludus new --lang typescript" starts a project, and "ludus build" makes a zip of a folder that has a bot.ts`}
	} else if !taken && language.IsAdded() {
		return nil, &sandbox.Refusal{Reason: fmt.Sprintf(`is a .%s file, and there is no runtime for that language here; `+
			`a bot is a .wasm, .py, .js or .zip file, and "ludus runtime add" gives a machine other kinds`, language)}
	} else if !taken {
		return nil, &sandbox.Refusal{Reason: fmt.Sprintf("is written in %s, and this contest was opened without a runtime for that", language)}
	}
	defer l.runtimes.lock()()
	if l.runtimes.byHash[named.SHA256] == nil {
		file, err := named.Read()
		if err == nil {
			l.runtimes.byHash[named.SHA256], err = script.OpenAs(named.SHA256, file)
		}
		if err != nil {
			return nil, fmt.Errorf("needs the runtime for %s, which %w", language, err)
		}
	}
	return l.runtimes.byHash[named.SHA256], nil
}
