package web

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"

	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/service"
)

func (s *site) getContest(x *exchange) error { return x.reply(s.About(s.Status())) }

func (s *site) getTerms(x *exchange) error {
	x.send(http.StatusOK, jsonType, s.Opening.Terms)
	return nil
}

func (s *site) getStandings(x *exchange) error {
	id, err := x.ranking()
	if err != nil {
		return err
	}
	ranked, err := s.Ranking(x.game.Name(), id)
	if err != nil {
		return err
	}
	names, err := s.DisplayNames()
	maps.DeleteFunc(names, func(name, _ string) bool { return ranked.Row(name) == nil })
	return x.reply(api.Standings{Ranking: ranked.ID, Final: ranked.Final, FinishedAt: ranked.FinishedAt, Live: (*api.Live)(ranked.Live), DisplayNames: names, Division: ranked.Result}, err)
}

func (s *site) getMatch(x *exchange) error {
	return x.sendReplay(func(encode func(*replay.Replay) error) error {
		return s.replay(x, x.viewer, func(_ *service.Ranking, played *replay.Replay) error { return encode(played) })
	})
}

// sendReplay answers once play has returned, so that a slow reader keeps no other match waiting.
func (x *exchange) sendReplay(play func(encode func(*replay.Replay) error) error) error {
	var body []byte
	err := play(func(played *replay.Replay) (err error) {
		body, err = json.Marshal(played)
		return err
	})
	if err == nil {
		x.send(http.StatusOK, jsonType, append(body, '\n'))
	}
	return err
}

func (s *site) putDisqualification(x *exchange) error {
	return change(x, func(asked api.Disqualification) error {
		return s.Disqualify(x.r.PathValue("name"), x.game.Name(), asked.Reason)
	})
}

func (s *site) deleteDisqualification(x *exchange) error {
	return x.noContent(s.Reinstate(x.r.PathValue("name"), x.r.PathValue("game")))
}

func (s *site) postClose(x *exchange) error { return inRound(x, s.CloseRound) }

func (s *site) postPublish(x *exchange) error { return inRound(x, s.Publish) }

// inRound acts on the round that the query names, or on the current one.
func inRound(x *exchange, act func(round int) error) error {
	round, err := number("round", cmp.Or(x.r.URL.Query().Get("round"), "0"))
	if err != nil {
		return err
	}
	return x.noContent(act(round))
}
