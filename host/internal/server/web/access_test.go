package web_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/server"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
	"ludus/host/internal/server/web"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
)

func TestMain(m *testing.M) { sandboxtest.Main(m) }

var alicesPaths = strings.NewReplacer("{$}", "", "{round}", "1", "{game}", servertest.Game, "{name}", "alice", "{number}", "0", "{id}", "1", "{language}", "javascript",
	"{file...}", "contest.json", "{file}", "site.css", "/assets/", "/assets/ludus.css")

// visitor is one way to be known to the server: by token to the API, and by session to the pages.
type visitor struct {
	name, token string
	session     servertest.Session
	query       string // more of it
}

// try sends a route's request, and returns its status and all that the answer shows.
func (v visitor) try(t *testing.T, s *servertest.Server, pattern string) (status int, shown string) {
	t.Helper()
	method, path, found := strings.Cut(pattern, " ")
	if !found {
		method, path = "GET", "/data/ludus.db"
	}
	path = alicesPaths.Replace(path) + "?number=0&entrant=alice&bot=alice&bot=alice&bot=sniper&seed=1" + v.query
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
	return answer.Status, fmt.Sprint(answer.Header, servertest.WithMatchesUnpacked(answer.Body))
}

func TestServeKeepsEachRouteToItsOwners(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		patterns := slices.Sorted(slices.Values(web.Patterns()))
		if tried := slices.Sorted(maps.Keys(routeTrials)); !slices.Equal(tried, patterns) {
			t.Fatalf("the routes are\n%q\nand the trials\n%q", patterns, tried)
		}
		s := servertest.New(t, servertest.Contest(90)).Serve(openSignUp, func(o *server.Options) { o.Site.TeamSize = 4 })
		known := func(name, token string) visitor { return visitor{name: name, token: token, session: s.SignIn(token)} }
		// The bot "alice" is a team's. Its member is the visitor alice here, and dan has left it.
		alice, dan := known("alice", s.AddEntrant("member")), known("dan", s.AddEntrant("dan"))
		s.WithStore(func(data *store.Store) error {
			return errors.Join(data.FoundTeam("dan", "alice"), data.InviteToTeam("dan", "member", 4), data.JoinTeam("member", "alice"))
		})
		bob, eve := known("bob", s.AddEntrant("bob")), known("eve", s.AddEntrant("eve"))
		boss := known("boss", s.AddOrganiser())
		revoke(s, "eve")
		// With so few bots, alice has a seat in every match.
		s.AwaitRanked(s.Submit(dan.token, servertest.Chatty(t)))
		body, headers := dan.session.Form("do=leave&sure=on")
		s.Expect(http.StatusSeeOther, "POST", "/team", body, headers...)
		alices := []string{servertest.ChattyLog, servertest.ChattyTrap}

		var shownToAll strings.Builder
		// Those with the right see what the others must not, so the search below could find it. Bob's uploads will change the seats.
		for _, pattern := range patterns {
			private := strings.HasSuffix(pattern, "{number}") || strings.HasSuffix(pattern, "friendly") || strings.Contains(pattern, "{id}") && !strings.HasSuffix(pattern, "editor")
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

		before := guardedState(s)
		for _, pattern := range patterns {
			time.Sleep(time.Minute)                                             // to stay within the limit on signing in
			bob.session, dan.session = s.SignIn(bob.token), s.SignIn(dan.token) // one of the routes signs them out
			for i, v := range []visitor{{name: "a stranger"}, eve, bob, dan} {
				status, shown := v.try(t, s, pattern)
				shownToAll.WriteString(shown)
				if want := routeTrials[pattern].statuses[min(i, 2)]; status != want {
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
	})
}

// guardedState is all that bob, dan and strangers may not change.
func guardedState(s *servertest.Server) (state []any) {
	s.WithStore(func(data *store.Store) error {
		roster, err := data.Accounts()
		if err != nil {
			return err
		}
		phase, err := data.Phase()
		state = []any{phase, slices.DeleteFunc(roster, func(a store.Account) bool { return a.Name == "bob" || a.Name == "dan" })}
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
	synctest.Test(t, func(t *testing.T) {
		s := servertest.New(t, servertest.Contest(90)).Serve()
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
	})
}

func openSignUp(o *server.Options) { o.Site.OpenSignUp = true }

func revoke(s *servertest.Server, name string) {
	s.WithStore(func(data *store.Store) error { return data.Revoke(name) })
}
