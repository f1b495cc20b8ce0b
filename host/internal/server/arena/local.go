package arena

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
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
	"ludus/host/internal/wasm/pack"
)

// Local returns the arena that plays in this process. The executor plays finals and remote matches, and fetch finds the data folder's files.
func Local(loader *play.Loader, executor play.Executor, fetch blob.Fetch) Arena {
	return &local{loader: loader, executor: executor, fetch: fetch}
}

type local struct {
	loader   *play.Loader
	executor play.Executor
	fetch    blob.Fetch

	games   sync.Map // of *contest.Division, by termsOf: opening an organiser's game takes longer than a live turn
	quizzes sync.Map // of madeQuiz, the last of each game
}

// termsOf returns a job's one game without its bots, cases and seed, and that as text.
func termsOf(job Job) (*stored.Contest, string) {
	terms := *job.Contest
	terms.Seed, terms.Games = contest.DefaultSeed, slices.Clone(terms.Games)
	terms.Games[0].Bots, terms.Games[0].Casebook = nil, contest.Casebook{}
	key, _ := json.Marshal(terms) // it is plain data
	return &terms, string(key)
}

// game returns a job's one game, with files that can be read.
func (l *local) game(job Job) (*contest.Division, error) {
	var house []contest.Bot
	fetch := func(sha256 string) ([]byte, error) {
		if file, sent := job.Files[sha256]; sent {
			return file, nil
		} else if i := slices.IndexFunc(house, func(bot contest.Bot) bool { return bot.SHA256 == sha256 }); i >= 0 {
			return house[i].Read()
		}
		return l.fetch(sha256)
	}
	terms, key := termsOf(job)
	kept, isKept := l.games.Load(key)
	if !isKept {
		restored, err := terms.Restore(l.loader.Games, fetch)
		if err != nil {
			return nil, err
		}
		bare := restored.Games[0]
		bare.Runtimes, bare.Casebook, bare.Bots = nil, contest.Casebook{}, contest.HouseBots(bare) // and so it keeps none of this job's files
		kept, _ = l.games.LoadOrStore(key, bare)
	}
	listed := job.Contest.Games[0]
	g := kept.(*contest.Division).With(listed.Bots...)
	house, g.Runtimes, g.Casebook = kept.(*contest.Division).Bots, contest.Runtimes{}, listed.Fetching(g, fetch)
	for language, sha256 := range listed.Runtimes {
		g.Runtimes[language] = blob.Stored(sha256, fetch)
	}
	for i, bot := range g.Bots {
		g.Bots[i].Blob = blob.Stored(bot.SHA256, fetch)
	}
	return g, nil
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
	single := play.Single{Game: g, Seed: job.Contest.Seed, Number: number}
	for _, bot := range seated {
		if i := slices.IndexFunc(g.Bots, func(listed contest.Bot) bool { return listed.SHA256 == bot.SHA256 }); i >= 0 {
			bot.Blob = g.Bots[i].Blob // a house bot need not be in the data folder
		} else {
			bot.Blob = blob.Stored(bot.SHA256, l.fetch)
		}
		single.Seated = append(single.Seated, bot)
	}
	if pause != nil {
		single.Moved = func(int, int64) bool { return pause() == nil } // once ctx has ended, the runner abandons the match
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
	_, key := termsOf(job)
	made := madeQuiz{key: key + job.Contest.Seed}
	for _, c := range g.Cases {
		made.key += c.SHA256
	}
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
