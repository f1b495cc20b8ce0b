package web

import (
	"context"
	"errors"
	"io"
	"time"

	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
)

// These actions cost the server something, and so have limits.

// longestReplay bounds a replay, with its wait in the queue.
const longestReplay = 2 * time.Minute

func (s *site) signUp(x *exchange, name string) (token string, err error) {
	if !s.OpenSignUp {
		return "", denial.New(denial.Forbidden, "this contest has no open sign-up; ask the organiser for a token")
	}
	if wait := s.signUps.Use(x.client); wait > 0 {
		return "", denial.New(denial.OverLimit, "your address has had its %d sign-ups for the hour", s.Limits.SignUpsPerHour).After(wait)
	}
	if token, err = s.Store.SignUp(name, s.Limits.Entrants, s.Games.HouseNames()...); err != nil {
		s.signUps.Refund(x.client)
	}
	return token, err
}

func (s *site) signIn(x *exchange, token string) error {
	entrant, err := s.Store.Authenticate(token)
	if err != nil {
		return err
	}
	if wait := s.signIns.Use(entrant.Name); wait > 0 {
		return denial.New(denial.OverLimit, "you have signed in %d times within an hour", signInsPerHour).After(wait)
	}
	key, err := s.Store.StartSession(token)
	if err == nil {
		s.setSession(x, key)
	}
	return err
}

// submit enters a file in the game that the path names.
func (s *site) submit(x *exchange, name string, file io.Reader) (api.Receipt, error) {
	d, err := s.game(x)
	if err != nil {
		return api.Receipt{}, err
	}
	x.allowAnyTime()
	added, explanation, err := s.Intake.Submit(x.r.Context(), x.viewer.Name, d, name, file)
	receipt := receiptOf(added)
	receipt.Explanation = explanation
	return receipt, err
}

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
