package web

import (
	"context"
	"errors"
	"time"

	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
)

// These actions cost the server something, and so have limits.

// longestReplay bounds a replay, with its wait in the queue.
const longestReplay = 2 * time.Minute

// replay plays the match that the path names, as the viewer may see it. It lets
// the next replay begin once encode has returned, so encode must not wait for the client.
func (s *site) replay(x *exchange, encode func(*store.Ranking, *replay.Replay) error) error {
	ranked, err := s.ranking(x)
	if err != nil {
		return err
	}
	match, err := number("match", x.r.PathValue("number"))
	if err != nil {
		return err
	}
	endTurn, ok := s.replayTurns.Take(x.client)
	if !ok {
		return denial.New(denial.OverLimit, "another match is being played for your address").After(time.Second)
	}
	defer endTurn()

	x.allowAnyTime()
	ctx, cancel := context.WithTimeout(x.r.Context(), longestReplay)
	defer cancel()
	leave, err := s.replays.Enter(ctx)
	if err != nil {
		return explainSlowReplay(err)
	}
	defer leave()
	played, err := s.Ranker.Replay(ctx, ranked, match, x.mayRead)
	if err != nil {
		return explainSlowReplay(err)
	}
	return encode(ranked, played)
}

func explainSlowReplay(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return denial.New(denial.Unavailable, "this match could not be played again within %s", longestReplay)
	}
	return err
}
