package web

import (
	"encoding/json"
	"errors"
	"html/template"
	"io"
	"math"
	"net/http"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/render/report"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

// tryLine is one line of the answer to a try. Each piece is HTML for a part of the editor's page.
type tryLine struct {
	// Match is a match's number, with Player and Moves.
	Match  int    `json:"match,omitempty"`
	Player string `json:"player,omitempty"`
	Moves  string `json:"moves,omitempty"`
	// Problem is at Line of the draft, unless that is 0.
	Problem string `json:"problem,omitempty"`
	Line    int    `json:"line,omitempty"`
	Score   string `json:"score,omitempty"`
	// Failure says why the try ended early.
	Failure string `json:"failure,omitempty"`
}

// tryForm answers in lines of JSON, each sent as soon as it is known. So the server keeps
// nothing of a try, and one whose author has gone stops at once.
func (s *site) tryForm(x *exchange) error {
	request, err := s.readTry(x)
	if err != nil {
		return err
	}
	x.allowAnyTime()
	hasBegun := false
	send := func(line tryLine) error {
		encoded, _ := json.Marshal(line) // strings and numbers always have an encoding
		if !hasBegun {
			x.w.Header().Set("Content-Type", "application/x-ndjson")
			x.w.Header().Set("X-Accel-Buffering", "no") // or nginx holds the match back until the score
		}
		hasBegun = true
		x.allowToSend(int64(len(encoded)))
		defer x.allowAnyTime()
		_, err := x.w.Write(append(encoded, '\n'))
		return errors.Join(err, http.NewResponseController(x.w).Flush())
	}
	err = s.Try(x.r.Context(), request, func(update arena.Update) error {
		line, err := s.drawUpdate(x.game, update)
		if err != nil {
			return err
		}
		return send(line)
	})
	if err == nil || !hasBegun {
		return err
	}
	denied, isDenial := errors.AsType[*denial.Error](err)
	if !isDenial {
		denied = denial.New(denial.Internal, "the server could not finish the try")
		if x.r.Context().Err() == nil {
			s.Log.Warn("a try was not finished", "entrant", request.Entrant, "error", err)
		}
	}
	_ = send(tryLine{Failure: denied.Message}) // its reader may have gone
	return nil
}

// readTry reads the draft, the seed, and then any number of opponents.
func (s *site) readTry(x *exchange) (request service.Try, err error) {
	const longestWord = 1 << 10
	w, draft, err := s.readDraft(x)
	if err != nil {
		return request, err
	}
	request = service.Try{Entrant: draft.Entrant, Game: w.Game, File: botfile.Canonical("", w.Starter.Pack(draft.Source))}
	if request.Seed, err = x.readField("seed", longestWord); err != nil {
		return request, err
	} else if err := contest.CheckSeed(request.Seed); err != nil {
		return request, denial.New(denial.Invalid, "the seed %v", err)
	}
	fields, _, err := x.readParts(longestWord)
	if request.Opponents = fields["opponent"]; err != nil {
		return request, err
	} else if len(request.Opponents) > service.MostOpponents {
		return request, denial.New(denial.Invalid, "choose at most %d opponents", service.MostOpponents)
	}
	// Only a request that has been read to its end is told when its client goes.
	_, err = io.Copy(io.Discard, x.r.Body)
	return request, err
}

func (s *site) drawUpdate(g *contest.Division, update arena.Update) (line tryLine, err error) {
	draw := func(name string, data any) string {
		var out strings.Builder
		err = errors.Join(err, s.templates.ExecuteTemplate(&out, name, data))
		return out.String()
	}
	if shown := update.Match; shown != nil {
		var player template.HTML
		player, err = report.Player(g.Info(), shown.Replay, report.Links{})
		line.Match, line.Player, line.Moves = shown.Replay.Match, draw("try-player", playerView{player, shown.Seat + 1}), draw("try-moves", shown)
	}
	if problem := update.Problem; problem != nil {
		line.Problem, line.Line = draw("try-problem", problem), problem.Line
	}
	if score := update.Score; score != nil {
		line.Score = draw("try-score", scoreView{score})
	}
	return line, err
}

type playerView struct {
	Player template.HTML
	Seat   int // the draft's, from 1
}

// scoreView words a try's figures.
type scoreView struct{ *arena.Score }

// Figure writes a score with the decimals that the interval justifies.
func (v scoreView) Figure(value float64) string {
	decimals := 2
	if v.CI95 != nil && v.CI95[1] > v.CI95[0] {
		decimals = min(max(0, 1-int(math.Floor(math.Log10((v.CI95[1]-v.CI95[0])/2)))), 6)
	}
	return text.Number(value, decimals)
}

// Interval writes the mean's, or nothing if there is none.
func (v scoreView) Interval() string {
	if v.CI95 == nil {
		return ""
	}
	return v.Figure(v.CI95[0]) + " to " + v.Figure(v.CI95[1])
}

type fuelUse struct {
	Title       string
	Most, Limit int64
}

// Share returns the part of the limit that was used: above 1 for a move that drew on the bank.
func (u fuelUse) Share() float64 { return float64(u.Most) / float64(u.Limit) }

// Percent writes Share, and never rounds a little down to nothing.
func (u fuelUse) Percent() string {
	if u.Most > 0 && u.Share() < 0.001 {
		return "<0.1%"
	}
	return text.Number(100*u.Share(), 1) + "%"
}

// Fuel lists the draft's dearest move, match and start-up.
func (v scoreView) Fuel() []fuelUse {
	return []fuelUse{
		{"In a move", v.MoveFuel, v.Limits.FuelPerMove}, {"In a match", v.MatchFuel, v.Limits.FuelPerMatch}, {"At start-up", v.StartFuel, v.Limits.FuelAtStart},
	}
}

// warmUpForm is sent as the editor opens. The interpreter is then ready by the time of the first try.
func (s *site) warmUpForm(x *exchange) error {
	w, err := s.workbench(x)
	if err != nil {
		return err
	}
	x.allowAnyTime()
	return x.reply(struct{}{}, s.WarmUp(x.r.Context(), w.Game, w.Starter.Pack(w.Starter.Source)))
}
