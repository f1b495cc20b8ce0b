package service

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/play"
	"ludus/host/internal/server/arena"
)

// quiz is what one game's bots are compared on.
type quiz struct {
	*contest.Division
	round  *Round
	job    arena.Job
	digest string
}

func (f *copyFinder) quiz(ctx context.Context, name string) (*quiz, error) {
	if q := f.quizzes[name]; q != nil {
		return q, nil
	}
	terms, err := f.Terms.Game(name)
	if err != nil {
		return nil, err
	}
	seed, err := f.store.QuizSeed(commitment.NewSecret()) // a bot that knew it could tell the quiz from real matches
	if err != nil {
		return nil, err
	}
	q := &quiz{Division: terms, round: f.Round, job: arena.JobOf(terms, seed)}
	if q.digest, err = f.service.Arena.Quiz(ctx, q.job); err != nil {
		return nil, err
	}
	f.quizzes[name] = q
	return q, f.store.KeepFingerprints(name, q.digest)
}

// fingerprint returns the replies of a game's one bot, which is asked only once in a season unless the quiz changes.
func (q *quiz) fingerprint(ctx context.Context, alone *contest.Division, files ...[]byte) (audit.Fingerprint, error) {
	bot := alone.Bots[0]
	stored, found, err := q.round.store.Fingerprint(q.Name(), q.digest, bot.Identity())
	if err != nil {
		return nil, err
	} else if found {
		marks := make([]uint16, len(stored)/2)
		_, err := binary.Decode(stored, binary.LittleEndian, marks)
		return marks, err
	}
	// Under a name of its own, so that an old version does not push the entrant's current one out of the loader.
	bot.Name = "quizzed bot"
	marks, err := q.round.service.Arena.Fingerprint(ctx, q.job, arena.JobOf(alone.With(bot), "", files...))
	// A bot of an earlier round or release may be refused now. It agrees with none, and must not hold up the rest.
	if _, isLethal := q.round.service.setAsideLethal(err); err != nil && !isLethal && !errors.As(err, new(*play.RefusedError)) {
		return nil, fmt.Errorf("%s: %w", alone.Bots[0].Name, err)
	}
	stored, _ = binary.Append(nil, binary.LittleEndian, []uint16(marks)) // the type has a fixed size
	return marks, q.round.store.SetFingerprint(q.Name(), q.digest, bot.Identity(), stored)
}
