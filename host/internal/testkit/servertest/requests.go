package servertest

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/server/api"
)

// patience bounds a wait, generously, so that only a hang reaches it.
const patience = 2 * time.Minute

// Answer is a whole response.
type Answer struct {
	Status int
	Header http.Header
	Body   string
}

var client = http.Client{Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Try sends a request, with headers given as names and values in turn. Any goroutine may call it.
func (s *Server) Try(method, path string, body io.Reader, headers ...string) (Answer, error) {
	request, err := http.NewRequest(method, s.URL+path, body)
	if err != nil {
		return Answer{}, err
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Add(pair[0], pair[1])
	}
	response, err := client.Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return Answer{response.StatusCode, response.Header, string(content)}, err
}

// Do is Try for a request that must be answered.
func (s *Server) Do(method, path, body string, headers ...string) Answer {
	s.t.Helper()
	answer, err := s.Try(method, path, strings.NewReader(body), headers...)
	s.check(err)
	return answer
}

// Expect is Do for a request that must be answered with a status.
func (s *Server) Expect(status int, method, path, body string, headers ...string) Answer {
	s.t.Helper()
	answer := s.Do(method, path, body, headers...)
	if answer.Status != status {
		s.t.Fatalf("%s %s: status %d, want %d\n%.1500s", method, path, answer.Status, status, answer.Body)
	}
	return answer
}

// Bearer returns the header that carries a token.
func Bearer(token string) []string { return []string{"Authorization", "Bearer " + token} }

// Get decodes the answer of an API route.
func Get[T any](s *Server, token, path string) (answer T) {
	s.t.Helper()
	s.check(s.Client(token).Call(s.t.Context(), http.MethodGet, path, nil, &answer))
	return answer
}

// Submit uploads a bot that must be accepted.
func (s *Server) Submit(token string, wasm []byte) api.Receipt {
	s.t.Helper()
	receipt, err := s.Client(token).Submit(s.t.Context(), Game, wasm)
	s.check(err)
	return receipt
}

// Until returns when a condition holds.
func (s *Server) Until(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Await returns the contest when a condition holds of it.
func (s *Server) Await(what string, holds func(api.Contest) bool) (about api.Contest) {
	s.t.Helper()
	s.Until(what, func() bool {
		about = Get[api.Contest](s, "", "/contest")
		return holds(about)
	})
	return about
}

// AwaitFinal returns the contest when its final is published.
func (s *Server) AwaitFinal() api.Contest {
	s.t.Helper()
	return s.Await("the final", func(about api.Contest) bool { return about.State == api.Finished })
}

// AwaitStandings returns Game's standings when a condition holds of them.
func (s *Server) AwaitStandings(what string, holds func(api.Standings) bool) (table api.Standings) {
	s.t.Helper()
	s.Await(what, func(about api.Contest) bool {
		if latest := about.Games[0].Ranking; latest == 0 || latest == table.Ranking {
			return false
		}
		table = Get[api.Standings](s, "", "/games/"+Game+"/standings")
		return holds(table)
	})
	return table
}

// AwaitRanked returns Game's standings when they have all the receipts' bots.
func (s *Server) AwaitRanked(receipts ...api.Receipt) api.Standings {
	s.t.Helper()
	return s.AwaitStandings("the uploads to be ranked", func(table api.Standings) bool {
		return !slices.ContainsFunc(receipts, func(r api.Receipt) bool { return Standing(table, r.Entrant).SHA256 != r.SHA256 })
	})
}

// Standing returns a bot's row, or an empty one.
func Standing(table api.Standings, bot string) results.Standing {
	for _, row := range table.Standings {
		if row.Bot == bot {
			return row
		}
	}
	return results.Standing{}
}
