package web

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"strings"

	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/text"
)

func (h *shared) handler(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s := h.siteOf(h.Current(), "")
		x := &exchange{w: w, r: r, timeout: s.ClientTimeout, isAPI: strings.HasPrefix(r.URL.Path, "/api/"), client: clientOf(r, s.Proxies)}
		if route.access == anySite { // these routes know no cookies, so another site reads only what a stranger can
			w.Header().Set("Access-Control-Allow-Origin", "*")
		}
		err := s.authorise(x, route.access)
		if err == nil {
			x.isAPI = x.isAPI || route.access == editorScript
			err = s.answer(x, route)
		}
		if err != nil {
			s.fail(x, err)
			return
		}
		level := slog.LevelInfo
		if x.onlyReads() {
			level = slog.LevelDebug
		}
		s.logRequest(x, level, "answered")
	}
}

// answer finds the round and the game that a request names, and calls the route's handler.
func (s *site) answer(x *exchange, route route) (err error) {
	game, round := x.r.PathValue("game"), s.Opening.Round
	named := x.r.PathValue("round")
	if named != "" {
		round, err = number("round", named)
	} else if id, _ := x.ranking(); id != 0 && game != "" && x.onlyReads() { // so that a saved link outlasts its round
		round, err = s.RoundOfRanking(int(id))
		round = cmp.Or(round, s.Opening.Round)
	}
	if err != nil {
		return err
	}
	// The current round keeps its plain paths, and so its forms, until its final is published. Those
	// paths never show a final that is kept back, so an organiser can leave the front page on a projector.
	if round != s.Opening.Round || named != "" && s.For(x.viewer).Status().Reveal != nil {
		other, err := s.Numbered(round)
		if err != nil {
			return err
		}
		s = s.siteOf(other.For(x.viewer), roundPath(round))
	}
	if game != "" {
		if x.game, err = s.Terms.Game(game); err != nil {
			return denial.New(denial.NotFound, "%v", err)
		}
	}
	return route.handle(s, x)
}

func (s *site) logRequest(x *exchange, level slog.Level, message string, more ...any) {
	s.Log.Log(x.r.Context(), level, message,
		append([]any{"method", shortened(x.r.Method), "path", shortened(x.r.URL.Path), "client", x.client, "entrant", x.viewer.Name}, more...)...)
}

// shortened makes a stranger's words fit to repeat.
func shortened(words string) string { return text.Printable(text.Shorten(words, 120)) }

var statuses = map[denial.Kind]int{
	denial.Invalid:      http.StatusBadRequest,
	denial.Unauthorised: http.StatusUnauthorized,
	denial.Forbidden:    http.StatusForbidden,
	denial.NotFound:     http.StatusNotFound,
	denial.TooSlow:      http.StatusRequestTimeout,
	denial.Closed:       http.StatusConflict,
	denial.NameTaken:    http.StatusConflict,
	denial.TooLarge:     http.StatusRequestEntityTooLarge,
	denial.Refused:      http.StatusUnprocessableEntity,
	denial.Crashing:     http.StatusUnprocessableEntity,
	denial.OverLimit:    http.StatusTooManyRequests,
	denial.Internal:     http.StatusInternalServerError,
	denial.Unavailable:  http.StatusServiceUnavailable,
}

// fail answers with a denial's words. Those of any other error go only to the log.
func (s *site) fail(x *exchange, err error) {
	denied, ok := errors.AsType[*denial.Error](err)
	switch {
	case ok:
		s.logRequest(x, slog.LevelInfo, "denied", "code", denied.Kind)
	case x.r.Context().Err() != nil:
		s.logRequest(x, slog.LevelInfo, "abandoned")
		denied = denial.New(denial.Unavailable, "the request was abandoned")
	default:
		s.logRequest(x, slog.LevelError, "failed", "error", err)
		denied = s.Explain(err)
	}
	if denied.RetryAfter > 0 {
		x.w.Header().Set("Retry-After", strconv.Itoa(int(denied.RetryAfter.Seconds())))
	}
	if denied.Kind == denial.Unauthorised {
		x.w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if x.isAPI {
		err = x.sendJSON(statuses[denied.Kind], api.Failure{Code: string(denied.Kind), Message: denied.Message, Explanation: denied.Explanation})
	} else {
		err = s.failurePage(x, denied)
	}
	if err != nil {
		s.logRequest(x, slog.LevelError, "failed", "error", err)
		x.w.WriteHeader(http.StatusInternalServerError)
	}
}
