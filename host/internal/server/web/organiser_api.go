package web

import (
	"cmp"

	"ludus/host/internal/server/api"
)

func (s *site) putDisqualification(x *exchange) error {
	var asked api.Disqualification
	if err := x.readJSON(&asked); err != nil {
		return err
	}
	return x.noContent(s.Store.Disqualify(x.r.PathValue("name"), x.r.PathValue("game"), asked.Reason))
}

func (s *site) deleteDisqualification(x *exchange) error {
	return x.noContent(s.Store.Reinstate(x.r.PathValue("name"), x.r.PathValue("game")))
}

func (s *site) postClose(x *exchange) error {
	round, err := number("round", cmp.Or(x.r.URL.Query().Get("round"), "0"))
	if err != nil {
		return err
	}
	return x.noContent(s.Store.CloseRound(round))
}
