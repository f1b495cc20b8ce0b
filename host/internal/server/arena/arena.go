// Package arena is the server's one way to have bots played. No other package of the server
// loads a bot, and none knows where an Arena plays.
package arena

import (
	"cmp"
	"context"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/analysis/check"
	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/live"
	"ludus/host/internal/wasm/pack"
)

// Arena plays jobs. What goes in and comes out is plain data, and never a token or a round's secret.
// A bot that cannot play is a *play.RefusedError, and one that kills the player a *play.LethalError. A callback may block, and the job waits for it.
type Arena interface {
	// Runtime returns this release's runtime for a language, or a *script.Missing.
	Runtime(ctx context.Context, language pack.Language) ([]byte, error)
	// AddedLanguages returns those that Runtime has besides the built-in ones.
	AddedLanguages(ctx context.Context) ([]pack.Language, error)
	// Admit loads the bots, which then stay ready for a while.
	Admit(ctx context.Context, job Job) error
	// Rehearse has house bots play each case once, and names the first on which the referee fails. No entrant's bot has run where they play.
	Rehearse(ctx context.Context, job Job) error
	// Check judges the one bot as `ludus check` does. A refusal is part of the report.
	Check(ctx context.Context, job Job) (*check.Report, error)
	// Try plays the first bot, a draft, against the others. It calls pause often, and show as soon as the author should see something.
	Try(ctx context.Context, job Job, pause func() error, show func(Update) error) error
	// Play plays live matches, on workers if remote. Each report gives up its core, and after one that says
	// Paused it plays on only when report returns. It returns what it has not reported, also with an error.
	Play(ctx context.Context, job Job, fixtures play.Fixtures, remote bool, report func(live.Report)) (live.Report, error)
	// Replay records a match of the seated bots, with the dice of one of the game's. It calls pause often, unless that is nil.
	Replay(ctx context.Context, job Job, number int, seated []contest.Bot, pause func() error) (*replay.Replay, error)
	// Quiz returns the digest of the messages that copies are found by, and Fingerprint one bot's replies to them.
	Quiz(ctx context.Context, quiz Job) (digest string, _ error)
	Fingerprint(ctx context.Context, quiz, bot Job) (audit.Fingerprint, error)
	// Final plays every block into a result folder, and goes on from those that are saved there. It shows no bot's logs.
	Final(ctx context.Context, job Job, dir string, displayNames map[string]string, progress func(play.Progress)) ([]results.Division, error)
	// Restarts counts the times that the player has died or hung.
	Restarts() int64
}

// Job is what to play: games with their rules, a seed, and bots, referees and runtimes by their hashes.
type Job struct {
	Contest *stored.Contest
	// Files has, by hash, those that the data folder may lack.
	Files map[string][]byte
}

// JobOf returns the job of one game. The seed may be empty if it decides nothing.
func JobOf(g *contest.Division, seed string, files ...[]byte) Job {
	job := Job{Files: map[string][]byte{}}
	job.Contest, _ = stored.Of(&contest.Contest{Seed: cmp.Or(seed, contest.DefaultSeed), Games: []*contest.Division{g}}) // a round's rules have been JSON before
	for _, file := range files {
		job.Files[blob.Hash(file)] = file
	}
	return job
}
