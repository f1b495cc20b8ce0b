package web

import (
	"cmp"
	"html/template"
	"io"
	"net/http"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
	"ludus/host/internal/render/standings"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

// latest returns the latest standings of the game that the path names, with their head to head.
func (s *site) latest(x *exchange) (*service.Ranking, results.Division, error) {
	status := s.Status().Game(x.game.Name())
	if status.Ranking == nil {
		return nil, results.Division{}, denial.New(denial.NotFound, "%s has no standings yet", status.Game)
	}
	result, err := s.WithHeadToHead(status)
	return status.Ranking, result, err
}

type headToHeadBody struct {
	Ranked *service.Ranking
	Table  template.HTML
}

func (s *site) headToHeadPage(x *exchange) error {
	ranked, result, err := s.latest(x)
	if err != nil {
		return err
	}
	names, err := s.DisplayNames()
	if err != nil {
		return err
	}
	table, err := report.CrossTable(result, linksOf(ranked, names))
	if err != nil {
		return err
	}
	return s.sendPage(x, "head-to-head", "Head to head", headToHeadBody{ranked, table})
}

// headToHeadFile answers in JSON or CSV. That of a large field is written as it is sent, in a download's turn.
func (s *site) headToHeadFile(x *exchange) error {
	ranked, result, err := s.latest(x)
	bot := x.r.URL.Query().Get("bot")
	switch {
	case err != nil:
		return err
	case result.HeadToHead == nil:
		return denial.New(denial.NotFound, "these standings have no record of head to head")
	case bot != "" && ranked.Row(bot) == nil:
		return noSuchBot(x, bot)
	}
	x.allowAnyTime()
	pass, err := s.downloads.Enter(x.r.Context(), x.client)
	if err != nil {
		return err
	}
	defer pass.Leave()
	write, contentType := standings.WriteHeadToHeadJSON, jsonType
	if strings.HasSuffix(x.r.URL.Path, ".csv") {
		write, contentType = standings.WriteHeadToHeadCSV, csvType
		x.saveAs(result.Game + "-head-to-head.csv")
	}
	x.w.Header().Set("Content-Type", contentType)
	if !x.isAPI {
		_, _ = io.WriteString(x, text.ExcelMark) // the next write would fail too
	}
	_ = write(x, result, bot) // nothing can be done for a client that has gone
	return nil
}

// presentPage fills a projector with a game's play-off.
func (s *site) presentPage(x *exchange) error {
	ranked := s.Status().Game(x.game.Name()).Ranking
	if ranked == nil || ranked.Result.Playoff == nil {
		return denial.New(denial.NotFound, "%s has no play-off to present", x.game.Name())
	}
	names, err := s.DisplayNames()
	if err != nil {
		return err
	}
	shown, err := report.Presentation(x.game.Info(), ranked.Result, cmp.Or(s.Opening.Name, x.game.Info().Title), linksOf(ranked, names), baseOf(ranked)+"/")
	if err != nil {
		return err
	}
	return s.sendPage(x, "presenting", s.gameTitle(x.game.Name()), shown)
}

// packedMatch is what the presenting mode fetches. It is for an audience, so it has no bot's logs, whoever asks.
func (s *site) packedMatch(x *exchange) error {
	names, err := s.DisplayNames()
	if err != nil {
		return err
	}
	var packed string
	if err := s.replay(x, service.Entrant{}, func(ranked *service.Ranking, played *replay.Replay) (err error) {
		packed, err = report.Pack(played, linksOf(ranked, names))
		return err
	}); err != nil {
		return err
	}
	x.send(http.StatusOK, "text/plain; charset=utf-8", []byte(packed))
	return nil
}
