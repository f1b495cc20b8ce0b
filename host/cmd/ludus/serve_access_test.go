//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
	"ludus/host/internal/server/web"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
)

// routeTrial is a body for a route, and the statuses for no token, a
// revoked one and bob's. Paths are filled in with what is alice's.
type routeTrial struct {
	body     string
	statuses [3]int
}

func addRouteTrials(more map[string]routeTrial) { maps.Copy(routeTrials, more) }

var routeTrials = map[string]routeTrial{
	"GET /{$}":                           {"", [3]int{200, 200, 200}},
	"GET /progress":                      {"", [3]int{200, 200, 200}},
	"GET /rules":                         {"", [3]int{200, 200, 200}},
	"GET /games/{game}/bots/{name}":      {"", [3]int{200, 200, 200}},
	"GET /games/{game}/matches":          {"", [3]int{303, 303, 303}},
	"GET /games/{game}/matches/{number}": {"", [3]int{200, 200, 200}},
	"GET /final.zip":                     {"", [3]int{404, 404, 404}},
	"GET /final/{file...}":               {"", [3]int{404, 404, 404}},

	"GET /account":                   {"", [3]int{200, 200, 200}},
	"POST /sign-up":                  {"name=alice", [3]int{409, 409, 409}},
	"POST /sign-in":                  {"token=TOKEN", [3]int{401, 401, 303}},
	"POST /sign-out":                 {"", [3]int{401, 401, 303}},
	"POST /games/{game}/submissions": {"MODULE", [3]int{401, 401, 303}},
	"GET /submissions/{id}":          {"", [3]int{401, 401, 404}},
	"GET /submissions/{id}/module":   {"", [3]int{404, 404, 404}},

	"GET /organiser": {"", [3]int{401, 401, 403}},
	"POST /games/{game}/bots/{name}/disqualify": {"reason=spite", [3]int{401, 401, 403}},
	"POST /games/{game}/bots/{name}/reinstate":  {"", [3]int{401, 401, 403}},
	"POST /close": {"sure=on", [3]int{401, 401, 403}},

	"GET /api/v1/contest":                       {"", [3]int{200, 401, 200}},
	"GET /api/v1/terms":                         {"", [3]int{200, 401, 200}},
	"GET /api/v1/runtimes/{language}":           {"", [3]int{200, 401, 200}},
	"GET /api/v1/games/{game}/file":             {"", [3]int{404, 401, 404}},
	"GET /api/v1/games/{game}/standings":        {"", [3]int{200, 401, 200}},
	"GET /api/v1/games/{game}/matches/{number}": {"", [3]int{200, 401, 200}},
	"POST /api/v1/entrants":                     {`{"name": "alice"}`, [3]int{409, 401, 409}},
	"GET /api/v1/me":                            {"", [3]int{401, 401, 200}},
	"POST /api/v1/games/{game}/submissions":     {"MODULE", [3]int{401, 401, 201}},
	"GET /api/v1/submissions/{id}":              {"", [3]int{401, 401, 404}},
	"GET /api/v1/submissions/{id}/module":       {"", [3]int{404, 401, 404}},

	"GET /api/v1/entrants":                                 {"", [3]int{401, 401, 403}},
	"GET /api/v1/copies":                                   {"", [3]int{401, 401, 403}},
	"PUT /api/v1/games/{game}/disqualifications/{name}":    {`{"reason": "spite"}`, [3]int{401, 401, 403}},
	"DELETE /api/v1/games/{game}/disqualifications/{name}": {"", [3]int{401, 401, 403}},
	"POST /api/v1/close":                                   {"", [3]int{401, 401, 403}},

	"GET /healthz":       {"", [3]int{200, 200, 200}},
	"GET /assets/":       {"", [3]int{200, 200, 200}},
	"GET /static/{file}": {"", [3]int{200, 200, 200}},
	"/":                  {"", [3]int{404, 404, 404}},
}

var alicesPaths = strings.NewReplacer("{$}", "", "{round}", "1", "{game}", servertest.Game, "{name}", "alice", "{number}", "0", "{id}", "1", "{language}", "javascript",
	"{file...}", "contest.json", "{file}", "site.css", "/assets/", "/assets/ludus.css")

// visitor is one way to be known to the server: by token to the API, and by session to the pages.
type visitor struct {
	name, token string
	session     servertest.Session
}

// try sends a route's request, and returns its status and all that the answer shows.
func (v visitor) try(t *testing.T, s *servertest.Server, pattern string) (status int, shown string) {
	t.Helper()
	method, path, found := strings.Cut(pattern, " ")
	if !found {
		method, path = "GET", "/data/ludus.db"
	}
	path = alicesPaths.Replace(path) + "?number=0&entrant=alice"
	body := strings.Replace(routeTrials[pattern].body, "TOKEN", v.token, 1)
	var headers []string
	switch isAPI, module := strings.HasPrefix(path, "/api/"), servertest.Variant("hero", v.name); {
	case isAPI && body == "MODULE":
		body = string(module)
		fallthrough
	case isAPI:
		if v.token != "" {
			headers = servertest.Bearer(v.token)
		}
	case body == "MODULE":
		body, headers = v.session.Upload(module)
	default:
		body, headers = v.session.Form(body)
	}
	answer := s.Do(method, path, body, headers...)
	if policy := answer.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("%s has the policy %q", pattern, policy)
	}
	if strings.Contains(pattern, "{language}") && answer.Body == string(scripttest.Runtime(t, pack.JavaScript).Blob()) {
		answer.Body = "" // exactly the public interpreter, which has words of its own for traps
	}
	return answer.Status, fmt.Sprint(answer.Header, withMatchesUnpacked(t, answer.Body))
}

var packedMatch = regexp.MustCompile(`<template data-number="\d+"[^>]*>([^<]+)<`)

func withMatchesUnpacked(t *testing.T, page string) string {
	t.Helper()
	for _, match := range packedMatch.FindAllStringSubmatch(page, -1) {
		unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(match[1])))
		if err != nil {
			t.Fatal(err)
		}
		plain, err := io.ReadAll(unzipped)
		if err != nil {
			t.Fatal(err)
		}
		page += string(plain)
	}
	return page
}

func TestServeKeepsEachRouteToItsOwners(t *testing.T) {
	t.Parallel()
	patterns := slices.Sorted(slices.Values(web.Patterns()))
	if tried := slices.Sorted(maps.Keys(routeTrials)); !slices.Equal(tried, patterns) {
		t.Fatalf("the routes are\n%q\nand the trials\n%q", patterns, tried)
	}
	s := servertest.New(t, servertest.Contest(90)).Start("--open-sign-up", "--log-level", "debug")
	known := func(name, token string) visitor { return visitor{name, token, s.SignIn(token)} }
	alice, bob, eve := known("alice", s.AddEntrant("alice")), known("bob", s.AddEntrant("bob")), known("eve", s.AddEntrant("eve"))
	boss := known("boss", s.AddOrganiser())
	s.Ludus(0, "entrant", "revoke", "eve", "--data", "data")
	// With so few bots, alice has a seat in every match.
	s.AwaitRanked(s.Submit(alice.token, servertest.Chatty(t)))
	alices := []string{servertest.ChattyLog, servertest.ChattyTrap}

	var shownToAll strings.Builder
	before := guardedState(s)
	for _, pattern := range patterns {
		bob.session = s.SignIn(bob.token) // one of the routes signs him out
		for i, v := range []visitor{{name: "a stranger"}, eve, bob} {
			status, shown := v.try(t, s, pattern)
			shownToAll.WriteString(shown)
			if want := routeTrials[pattern].statuses[i]; status != want {
				t.Errorf("%s answers %s with %d, want %d", pattern, v.name, status, want)
			}
			for _, private := range alices {
				if strings.Contains(shown, private) {
					t.Errorf("%s shows %s alice's %q", pattern, v.name, private)
				}
			}
		}
	}
	if after := guardedState(s); !reflect.DeepEqual(before, after) {
		t.Errorf("the requests changed\n%+v\nto\n%+v", before, after)
	}

	// Those with the right see what the others did not, so the search above could have found it.
	for _, pattern := range patterns {
		private := strings.HasSuffix(pattern, "{number}") || strings.Contains(pattern, "{id}")
		for _, v := range []visitor{alice, boss} {
			if !strings.HasPrefix(pattern, "GET ") {
				continue
			}
			_, shown := v.try(t, s, pattern)
			shownToAll.WriteString(shown)
			if private && !strings.Contains(shown, servertest.ChattyLog) || private && !strings.HasSuffix(pattern, "module") && !strings.Contains(shown, servertest.ChattyTrap) {
				t.Errorf("%s hides alice's log or trap from %s", pattern, v.name)
			}
		}
	}

	s.Stop()
	credentials := []string{alice.token, bob.token, boss.token, strings.Split(alice.session.Cookie, "=")[1]}
	for _, secret := range append(secretsOf(s), credentials...) {
		if strings.Contains(shownToAll.String(), secret) || strings.Contains(s.Log(), secret) {
			t.Errorf("an answer or the log shows the secret %s", secret)
		}
	}
	database, err := os.ReadFile(s.Path(filepath.Join("data", "ludus.db")))
	if err != nil || !bytes.Contains(database, []byte(secretsOf(s)[0])) {
		t.Fatalf("the database cannot be searched: %v", err)
	}
	for _, credential := range credentials {
		if bytes.Contains(database, []byte(credential)) {
			t.Errorf("the database holds %s unhashed", credential)
		}
	}
}

// guardedState is all that bob and strangers may not change.
func guardedState(s *servertest.Server) (state []any) {
	s.WithStore(func(data *store.Store) error {
		roster, err := data.Accounts()
		if err != nil {
			return err
		}
		phase, err := data.Phase()
		state = []any{phase, slices.DeleteFunc(roster, func(a store.Account) bool { return a.Name == "bob" })}
		return err
	})
	return state
}

// secretsOf returns the contest's secret, the seed that its final would have now, and all live seeds.
func secretsOf(s *servertest.Server) (secrets []string) {
	s.WithStore(func(data *store.Store) error {
		opening, err := data.Opening()
		if err != nil {
			return err
		}
		entries, err := data.Entries()
		if err != nil {
			return err
		}
		reveal := commitment.Reveal{Secret: opening.Secret}
		for _, entry := range entries {
			reveal.Entries = append(reveal.Entries, commitment.Entry{SHA256: entry.SHA256})
		}
		secrets = []string{opening.Secret, reveal.Seed()}
		for table, err := data.Ranking(servertest.Game, 0); err == nil; table, err = data.Ranking(servertest.Game, table.ID-1) {
			if secrets = append(secrets, table.Seed); table.ID == 1 {
				return nil
			}
		}
		return fmt.Errorf("cannot read the live seeds back to the first")
	})
	return secrets
}

func TestServeRefusesForgedForms(t *testing.T) {
	s := servertest.New(t, servertest.Contest(90)).Start()
	token := s.AddOrganiser()
	boss, alice := s.SignIn(token), s.SignIn(s.AddEntrant("alice"))

	body, headers := boss.Form("sure=on")
	s.Expect(http.StatusForbidden, "POST", "/close", body, append(headers, "Sec-Fetch-Site", "cross-site")...)
	s.Expect(http.StatusForbidden, "POST", "/close", body, append(headers, "Origin", "https://elsewhere.example")...)
	s.Expect(http.StatusForbidden, "POST", "/close", "sure=on", headers...)
	s.Expect(http.StatusForbidden, "POST", "/close", "sure=on&csrf="+alice.FormKey, headers...)
	s.Expect(http.StatusUnauthorized, "POST", "/api/v1/close", "", "Cookie", boss.Cookie)
	s.Expect(http.StatusForbidden, "POST", "/sign-in", "token="+token, append(headers, "Sec-Fetch-Site", "cross-site")...)
	upload, uploadHeaders := servertest.Session{Cookie: alice.Cookie, FormKey: boss.FormKey}.Upload(servertest.Variant("hero", 1))
	s.Expect(http.StatusForbidden, "POST", "/games/weakest-link/submissions", upload, uploadHeaders...)
	if state := servertest.Get[api.Contest](s, "", "/contest").State; state != api.Open {
		t.Fatalf("a forged form left the contest %s", state)
	}

	s.Expect(http.StatusSeeOther, "POST", "/close", body, headers...)
	s.Expect(http.StatusSeeOther, "POST", "/sign-out", body, headers...)
	s.Expect(http.StatusUnauthorized, "GET", "/organiser", "", headers...)
}

func TestServeBehindAProxy(t *testing.T) {
	const public = "https://contest.example"
	s := servertest.New(t, servertest.Contest(90)).Start("--open-sign-up", "--sign-ups-per-hour", "1", "--public-url", public, "--trusted-proxy", "127.0.0.1")
	signUp := func(status int, name, forwardedFor string) servertest.Answer {
		t.Helper()
		return s.Expect(status, "POST", "/sign-up", "name="+name, append([]string{"Origin", public, "X-Forwarded-For", forwardedFor}, servertest.FormType...)...)
	}
	cookie, err := http.ParseSetCookie(signUp(http.StatusOK, "alice", "192.0.2.1").Header.Get("Set-Cookie"))
	if err != nil || !cookie.Secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || !strings.HasPrefix(cookie.Name, "__Host-") {
		t.Errorf("the cookie is %v (%v)", cookie, err)
	}
	signUp(http.StatusTooManyRequests, "bob", "192.0.2.9, 192.0.2.1")
	signUp(http.StatusOK, "bob", "192.0.2.2")
	if rules := s.Do("GET", "/rules", "").Body; !strings.Contains(rules, "--server "+public) {
		t.Error("the rules do not give the public address")
	}
}
