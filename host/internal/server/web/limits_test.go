//go:build unix

package web_test

import (
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/server"
	"ludus/host/internal/server/gate"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/servertest"
)

func TestServeLimitsUploadsAndSignUps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.New(t, servertest.Contest(90)).Serve(openSignUp, func(o *server.Options) {
			limits := &o.Site.Limits
			limits.UploadBytes, limits.StoredBytes, limits.UploadsPerHour, limits.SignUpsPerHour = 1<<20, 1<<20, 4, 2
		})
		token, other := s.AddEntrant("alice"), s.AddEntrant("bob")
		alice := servertest.Bearer(token)

		tooLarge := servertest.Padded(1<<20, "")
		s.Expect(http.StatusRequestEntityTooLarge, "POST", servertest.Uploads, string(tooLarge), append(alice, "Expect", "100-continue")...)
		unannounced, err := s.Try("POST", servertest.Uploads, io.MultiReader(strings.NewReader(string(tooLarge))), servertest.Bearer(other)...)
		if err != nil || unannounced.Status != http.StatusRequestEntityTooLarge || !strings.Contains(unannounced.Body, "limit of 1MiB") {
			t.Errorf("a large body of no stated length got %v, %v", unannounced, err)
		}
		form, headers := s.SignIn(other).Upload(tooLarge)
		s.Expect(http.StatusRequestEntityTooLarge, "POST", "/games/weakest-link/submissions", form, headers...)
		s.Expect(http.StatusBadRequest, "POST", "/games/weakest-link/submissions", form[:5000], headers...)

		first := servertest.Padded(600_000, 1)
		s.Submit(token, first)
		if full := s.Expect(http.StatusTooManyRequests, "POST", servertest.Uploads, string(servertest.Padded(600_000, 2)), alice...); !strings.Contains(full.Body, "may store") {
			t.Errorf("past the storage limit: %s", full.Body)
		}
		s.Submit(token, first)
		s.Expect(http.StatusUnprocessableEntity, "POST", servertest.Uploads, "junk", alice...)
		if wait := s.Expect(http.StatusTooManyRequests, "POST", servertest.Uploads, "junk", alice...).Header.Get("Retry-After"); len(wait) != len("3600") {
			t.Errorf("past the hour's uploads, Retry-After is %q", wait)
		}
		s.Submit(other, first)

		s.Expect(http.StatusBadRequest, "POST", "/api/v1/entrants", `{"nmae": "carol"}`)
		s.Expect(http.StatusRequestEntityTooLarge, "POST", "/api/v1/entrants", `{"name": "`+strings.Repeat("x", 20_000))
		s.Expect(http.StatusConflict, "POST", "/api/v1/entrants", `{"name": "Snlper"}`)
		s.Expect(http.StatusCreated, "POST", "/api/v1/entrants", `{"name": "carol"}`)
		s.Expect(http.StatusCreated, "POST", "/api/v1/entrants", `{"name": "dave"}`)
		s.Expect(http.StatusTooManyRequests, "POST", "/api/v1/entrants", `{"name": "erin"}`, "X-Forwarded-For", "192.0.2.1")
		s.Stop()
		s.Serve().Expect(http.StatusForbidden, "POST", "/api/v1/entrants", `{"name": "erin"}`)
	})
}

func TestServeCountsNoUploadThatItFailedAt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.New(t, servertest.Contest(90)).Serve(func(o *server.Options) { o.Site.Limits.UploadsPerHour = 1 })
		alice := servertest.Bearer(s.AddEntrant("alice"))
		upload := func(status int) {
			t.Helper()
			s.Expect(status, "POST", servertest.Uploads, string(servertest.Variant("hero", 1)), alice...)
		}

		release := s.JamAdmissions()
		upload(http.StatusServiceUnavailable)
		release()
		testkit.Must(0, os.Remove(s.Path("data/incoming")))
		upload(http.StatusInternalServerError)
		testkit.Must(0, os.Mkdir(s.Path("data/incoming"), 0o700))
		upload(http.StatusCreated)
		upload(http.StatusTooManyRequests)
	})
}

func behindProxy(o *server.Options) {
	o.Site.Proxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
}

func TestServeLimitsAdmissionsAtOnce(t *testing.T) {
	s := servertest.New(t, servertest.Contest(90))
	awaitHeld, release := s.HoldAdmissions()
	s.Serve(func(o *server.Options) { o.Site.Limits.Admissions = 1 })
	statuses := make(chan int, 2+gate.WaitingPerSlot)
	first := s.UploadInBackground("first", statuses)
	awaitHeld()
	s.Expect(http.StatusTooManyRequests, "POST", servertest.Uploads, "junk", servertest.Bearer(first)...)
	for i := range gate.WaitingPerSlot + 1 {
		s.UploadInBackground(fmt.Sprint("next", i), statuses)
	}
	if status := <-statuses; status != http.StatusTooManyRequests {
		t.Errorf("the upload that found the queue full got %d", status)
	}
	release()
	for range 1 + gate.WaitingPerSlot {
		if status := <-statuses; status != http.StatusCreated {
			t.Errorf("an upload that had waited got %d", status)
		}
	}
}

func TestServeLimitsReplaysAtOnce(t *testing.T) {
	s := servertest.New(t, servertest.Contest(90)).Serve()
	s.AwaitRanked(s.Submit(s.AddEntrant("alice"), hostile.Named(t, "trap").Binary))
	s.Stop()
	// With no cache, a replay has to admit alice again, and is held there.
	_, release := s.HoldAdmissions()
	s.Serve(behindProxy, func(o *server.Options) { o.Site.Limits.Replays = 1 })

	const room = 1 + gate.WaitingPerSlot
	answers := make(chan servertest.Answer, 2*room+1)
	replayFor := func(client int) {
		answer, _ := s.Try("GET", "/api/v1/games/weakest-link/matches/0", nil, "X-Forwarded-For", fmt.Sprint("192.0.2.", client))
		answers <- answer
	}
	expect := func(status int, words string) {
		t.Helper()
		if answer := <-answers; answer.Status != status || !strings.Contains(answer.Body, words) {
			t.Errorf("got %d %.200s, want %d with %q", answer.Status, answer.Body, status, words)
		}
	}
	// One address's tabs wait their turn, and take only one place among everyone's.
	for range room + 1 {
		go replayFor(0)
	}
	expect(http.StatusTooManyRequests, "for your address")
	for client := range room {
		go replayFor(1 + client)
	}
	expect(http.StatusTooManyRequests, "busy with other replays")
	release()
	for range 2*room - 1 {
		expect(http.StatusOK, `"events"`)
	}
}

func TestServeCutsOffSlowClients(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const timeout = 20 * time.Second
		s := servertest.New(t, servertest.Contest(90)).Serve(func(o *server.Options) { o.Site.ClientTimeout = timeout })
		token := s.AddEntrant("alice")
		for request, want := range map[string]string{
			"GET / HTTP/1.1\r\nHost: x": "",
			"POST " + servertest.Uploads + " HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer " + token + "\r\nContent-Length: 9999\r\n\r\nfirst": "HTTP/1.1 408",
		} {
			conn, began := s.Dial(), time.Now()
			testkit.Must(io.WriteString(conn, request))
			testkit.Must(0, conn.SetDeadline(began.Add(3*timeout)))
			if got, err := io.ReadAll(conn); err != nil || !strings.HasPrefix(string(got), want) || time.Since(began) < timeout {
				t.Errorf("after %s a stalled client got %q, %v; want %q and the end", time.Since(began), got, err, want)
			}
		}
		s.Submit(token, servertest.Variant("hero", 1))
	})
}

func TestStalledDownloadsHoldUpOnlyTheirAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.New(t, servertest.Contest(9)).Serve(behindProxy)
		alice := s.AddEntrant("alice")
		path := fmt.Sprintf("/api/v1/submissions/%d/module", s.Submit(alice, servertest.Padded(100_000, 1)).ID)
		var answering atomic.Int32
		for range 12 {
			conn := s.Dial()
			fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nX-Forwarded-For: 192.0.2.1\r\n\r\n", path, alice)
			go func() {
				if _, err := conn.Read(make([]byte, 1)); err == nil {
					answering.Add(1)
				}
			}()
		}
		synctest.Wait()
		s.Expect(http.StatusOK, "GET", path, "", append(servertest.Bearer(alice), "X-Forwarded-For", "192.0.2.2")...)
		if answering.Load() != 3 {
			t.Errorf("one address has %d downloads under way", answering.Load())
		}
	})
}
