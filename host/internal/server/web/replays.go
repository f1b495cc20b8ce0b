package web

import (
	"context"
	"errors"
	"time"

	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
)

// longestReplay bounds a replay, with its wait in the queue.
const longestReplay = 2 * time.Minute

// rankingOfMatch is ranking, but also finds live standings of which only the matches are left.
func (s *site) rankingOfMatch(x *exchange) (*store.Ranking, error) {
	ranked, err := s.ranking(x)
	id, notNumber := number("ranking", x.r.URL.Query().Get("ranking"))
	if _, noGame := s.game(x); !denial.Is(err, denial.NotFound) || notNumber != nil || noGame != nil {
		return ranked, err
	}
	drawn, err := s.Store.Drawn(x.r.PathValue("game"), int64(id))
	return drawn.Ranking, err
}

// replay plays the match that the path names, as the viewer may see it. It lets
// the next replay begin once encode has returned, so encode must not wait for the client.
func (s *site) replay(x *exchange, encode func(*store.Ranking, *replay.Replay) error) error {
	ranked, err := s.rankingOfMatch(x)
	if err != nil {
		return err
	}
	match, err := number("match", x.r.PathValue("number"))
	if err != nil {
		return err
	}
	x.allowAnyTime()
	ctx, cancel := context.WithTimeout(x.r.Context(), longestReplay)
	defer cancel()
	leave, err := s.replays.Enter(ctx, x.client)
	if err != nil {
		return explainSlowReplay(err)
	}
	defer leave()
	round, err := s.rounds.Numbered(ranked.Round) // a link to a live match outlasts its round
	if err != nil {
		return err
	}
	played, err := round.Ranker.Replay(ctx, ranked, match, x.mayRead)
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
