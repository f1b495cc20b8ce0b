package web

import (
	"encoding/json"
	"net/http"

	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
)

func (s *site) getContest(x *exchange) error {
	about, err := s.about(s.Ranker.Status())
	if err != nil {
		return err
	}
	return x.sendJSON(http.StatusOK, about)
}

func (s *site) getTerms(x *exchange) error {
	x.send(http.StatusOK, jsonType, s.Opening.Terms)
	return nil
}

func (s *site) getStandings(x *exchange) error {
	ranked, err := s.ranking(x)
	if err != nil {
		return err
	}
	return x.sendJSON(http.StatusOK, api.Standings{Ranking: ranked.ID, Final: ranked.Final, FinishedAt: ranked.FinishedAt, Live: (*api.Live)(ranked.Live), Game: ranked.Result})
}

func (s *site) getMatch(x *exchange) error {
	var body []byte
	err := s.replay(x, func(_ *store.Ranking, played *replay.Replay) (err error) {
		body, err = json.Marshal(played)
		return err
	})
	if err == nil {
		x.send(http.StatusOK, jsonType, append(body, '\n'))
	}
	return err
}
