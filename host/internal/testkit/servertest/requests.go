package servertest

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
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

// Uploads is the API's path for Game's uploads.
const Uploads = api.Prefix + "/games/" + Game + "/submissions"

// Upload sends a bot, which is to be entered even if it crashes. Any goroutine may call it.
func Upload(ctx context.Context, client api.Client, game string, file []byte) (api.Receipt, error) {
	return client.SubmitFile(ctx, game, "", api.EnterCrashing, file)
}

// UploadInBackground sends a new entrant's bot, and later its status, or 0 if none came.
func (s *Server) UploadInBackground(name string, statuses chan<- int) (token string) {
	token = s.AddEntrant(name)
	go func() {
		answer, _ := s.Try("POST", Uploads, bytes.NewReader(Variant("hero", name)), Bearer(token)...)
		statuses <- answer.Status
	}()
	return token
}

// Submit uploads a bot that must be accepted.
func (s *Server) Submit(token string, wasm []byte) api.Receipt {
	s.t.Helper()
	receipt, err := Upload(s.t.Context(), s.Client(token), Game, wasm)
	s.check(err)
	return receipt
}

// Until returns when a condition holds.
func (s *Server) Until(what string, holds func() bool) {
	s.t.Helper()
	longest := 10 * time.Millisecond // a kill is to come soon after what it waits for
	if strings.Contains(s.URL, memoryHost) {
		longest = 100 * time.Millisecond
	}
	for began := time.Now(); !holds(); time.Sleep(min(5*time.Millisecond+time.Since(began)/2, longest)) {
		if time.Since(began) > patience {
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

// AwaitQuiet returns Game's standings when they have the receipts' bots, and nothing is left to play.
func (s *Server) AwaitQuiet(receipts ...api.Receipt) api.Standings {
	s.t.Helper()
	s.AwaitRanked(receipts...)
	s.Await("the server to go quiet", func(about api.Contest) bool { return about.Games[0].Activity == api.Idle })
	return Get[api.Standings](s, "", "/games/"+Game+"/standings")
}

var packedMatch = regexp.MustCompile(`<template data-number="\d+"[^>]*>([^<]+)<`)

// WithMatchesUnpacked adds to a page the plain JSON of the matches that its player holds.
func WithMatchesUnpacked(page string) string {
	for _, match := range packedMatch.FindAllStringSubmatch(page, -1) {
		unzipped := testkit.Must(gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(match[1]))))
		page += string(testkit.Must(io.ReadAll(unzipped)))
	}
	return page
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

// WantRedirect fails the test unless an answer leads to an address.
func WantRedirect(t testing.TB, answer Answer, to string) {
	t.Helper()
	if got := answer.Header.Get("Location"); answer.Status != http.StatusSeeOther || got != to {
		t.Errorf("got status %d and the address %q, want a redirect to %q\n%.1000s", answer.Status, got, to, answer.Body)
	}
}
