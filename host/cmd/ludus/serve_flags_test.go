package main

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit/servertest"
)

func TestServeFollowsItsLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := inProcess(t, servertest.Contest(18)).Start("--upload-mib", "1", "--uploads-per-hour", "2", "--stored-mib", "3", "--sign-ups-per-hour", "4",
			"--entrants", "5", "--admissions", "6", "--replays", "7", "--tries-per-hour", "1", "--client-timeout", "9s", "--log-level", "debug")
		want := api.Limits{UploadBytes: 1 << 20, UploadsPerHour: 2, StoredBytes: 3 << 20, SignUpsPerHour: 4, Entrants: 5, Admissions: 6, Replays: 7}
		if got := servertest.Get[api.Contest](s, "", "/contest").Limits; got != want {
			t.Errorf("the limits are %+v, want %+v", got, want)
		}
		wantWords(t, s.Log(), "level=DEBUG")
		s.Expect(http.StatusForbidden, "POST", "/api/v1/entrants", `{"name": "erin"}`)

		s.AddEntrant("alice")
		body, headers := s.SignIn(strings.TrimSpace(onData(s, "entrant", "link", "alice"))).Fields("revision", "0", "source", "(", "seed", "1", "opponent", "house:hero")
		for _, status := range []int{http.StatusOK, http.StatusTooManyRequests} {
			s.Expect(status, "POST", "/games/weakest-link/editor/javascript/try", body, headers...)
		}

		began := time.Now()
		if _, err := io.ReadAll(s.Dial()); err != nil || time.Since(began) != 9*time.Second {
			t.Errorf("a silent client was cut off after %s (%v)", time.Since(began), err)
		}
	})
}

func TestServeBehindAProxy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const public = "https://contest.example"
		s := inProcess(t, servertest.Contest(90)).Start("--open-sign-up", "--sign-ups-per-hour", "1", "--public-url", public, "--trusted-proxy", "127.0.0.1")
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
	})
}
