package arena

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/analysis/check"
	"ludus/host/internal/archive"
	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
)

// Local returns the arena that plays on this machine, in the loader's player. The executor plays finals and remote matches, and fetch finds the data folder's files.
func Local(loader *play.Loader, executor play.Executor, fetch blob.Fetch) Arena {
	return &local{loader: loader, executor: executor, fetch: fetch}
}

type local struct {
	loader   *play.Loader
	executor play.Executor
	fetch    blob.Fetch

	shelf   stored.Shelf
	quizzes sync.Map // of madeQuiz, the last of each game
}

// game returns a job's one game, with files that can be read.
func (l *local) game(job Job) (*contest.Division, error) {
	return l.shelf.Game(job.Contest, l.loader.Games, func(sha256 string) ([]byte, error) {
		if file, sent := job.Files[sha256]; sent {
			return file, nil
		}
		return l.fetch(sha256)
	})
}

func (l *local) load(ctx context.Context, job Job) (*play.Loaded, error) {
	g, err := l.game(job)
	if err != nil {
		return nil, err
	}
	return l.loader.Load(ctx, g, job.Contest.Seed)
}

func (l *local) Runtime(ctx context.Context, language pack.Language) ([]byte, error) {
	runtime, err := l.loader.DefaultRuntime(ctx, language)
	if err != nil {
		return nil, err
	}
	return runtime.Read()
}

func (l *local) Restarts() int64 { return l.loader.Player.Lost() }

func (l *local) AddedLanguages(context.Context) ([]pack.Language, error) {
	return l.loader.Runtimes.AddedLanguages(), nil
}

func (l *local) Admit(ctx context.Context, job Job) error {
	loaded, err := l.load(ctx, job)
	if err == nil {
		loaded.Close()
	}
	return err
}

func (l *local) Rehearse(ctx context.Context, job Job) error {
	g, err := l.game(job)
	if err != nil {
		return err
	}
	seated, _, err := g.SingleMatch(job.Contest.Seed, false)
	if err != nil {
		return err
	}
	loader := &play.Loader{Games: l.loader.Games, Engine: l.loader.Engine, Runtimes: l.loader.Runtimes, Player: l.loader.Player.Apart("rehearsals")}
	defer loader.Close()
	for i, c := range g.Cases {
		seed := strconv.Itoa(i + 1) // which leads to this case
		played, err := loader.Record(ctx, g.Single(seed, seated...), seed, 0, seated)
		if err != nil {
			return err
		} else if played.Failure != nil {
			return fmt.Errorf("on the case %s, %w", text.Quote(c.Name), played.Failure)
		}
	}
	return nil
}

func (l *local) Check(ctx context.Context, job Job) (*check.Report, error) {
	g, err := l.game(job)
	if err != nil {
		return nil, err
	}
	return check.Run(ctx, l.loader, g.Bots[0], check.Options{}, g)
}

func (l *local) Replay(ctx context.Context, job Job, number int, seated []contest.Bot, pause func() error) (*replay.Replay, error) {
	g, err := l.game(job)
	if err != nil {
		return nil, err
	}
	single := play.Single{Game: g, Seed: job.Contest.Seed, Number: number, Pause: pause}
	for _, bot := range seated {
		if i := slices.IndexFunc(g.Bots, func(listed contest.Bot) bool { return listed.SHA256 == bot.SHA256 }); i >= 0 {
			bot.Blob = g.Bots[i].Blob // a house bot need not be in the data folder
		} else {
			bot.Blob = blob.Stored(bot.SHA256, l.fetch)
		}
		single.Seated = append(single.Seated, bot)
	}
	played, err := l.loader.RecordSingle(ctx, single)
	return played, cmp.Or(err, ctx.Err())
}

type madeQuiz struct {
	key string
	*audit.Quiz
}

func (l *local) quiz(ctx context.Context, job Job) (*audit.Quiz, error) {
	g, err := l.game(job)
	if err != nil {
		return nil, err
	}
	terms, _ := json.Marshal(job.Contest) // it is plain data
	made := madeQuiz{key: string(terms)}
	if last, ok := l.quizzes.Load(g.Name()); ok && last.(madeQuiz).key == made.key {
		return last.(madeQuiz).Quiz, nil
	}
	if made.Quiz, err = audit.NewQuiz(ctx, l.loader, g, job.Contest.Seed); err == nil {
		l.quizzes.Store(g.Name(), made)
	}
	return made.Quiz, err
}

func (l *local) Quiz(ctx context.Context, job Job) (string, error) {
	quiz, err := l.quiz(ctx, job)
	if err != nil {
		return "", err
	}
	return quiz.Digest(), nil
}

func (l *local) Fingerprint(ctx context.Context, quizJob, bot Job) (audit.Fingerprint, error) {
	quiz, err := l.quiz(ctx, quizJob)
	if err != nil {
		return nil, err
	}
	alone, err := l.game(bot)
	if err != nil {
		return nil, err
	}
	return quiz.Ask(ctx, l.loader, alone)
}

func (l *local) Final(ctx context.Context, job Job, dir string, displayNames map[string]string, progress func(play.Progress)) ([]results.Division, error) {
	final, err := job.Contest.Restore(l.loader.Games, l.fetch)
	if err != nil {
		return nil, err
	}
	admitted, err := l.loader.Admit(ctx, final, true)
	if err != nil {
		return nil, err
	}
	defer admitted.Close()
	conceal := func(played *replay.Replay) { played.Conceal(func(int) bool { return false }) }
	// The folder is the server's own, so whatever else is in its place may go.
	output := archive.Output{Dir: dir, Resume: true, Force: true, Served: true, EditReplay: conceal}
	output.DisplayName = func(name string) string { return displayNames[name] }
	outcome, err := output.Run(ctx, admitted, play.Options{Executor: l.executor, Progress: progress})
	if err != nil {
		return nil, err
	}
	return outcome.Games, nil
}
