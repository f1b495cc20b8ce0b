//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/server/api"
	"ludus/host/internal/server/gate"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/servertest"
)

const submissionsPath = "/api/v1/games/weakest-link/submissions"

func TestServeLimitsUploadsAndSignUps(t *testing.T) {
	s := servertest.New(t, servertest.Contest(90)).Start("--upload-mib", "1", "--stored-mib", "1", "--uploads-per-hour", "4",
		"--open-sign-up", "--sign-ups-per-hour", "2")
	token, other := s.AddEntrant("alice"), s.AddEntrant("bob")
	alice := servertest.Bearer(token)

	tooLarge := servertest.Padded(1<<20, "")
	s.Expect(http.StatusRequestEntityTooLarge, "POST", submissionsPath, string(tooLarge), append(alice, "Expect", "100-continue")...)
	unannounced, err := s.Try("POST", submissionsPath, io.MultiReader(strings.NewReader(string(tooLarge))), servertest.Bearer(other)...)
	if err != nil || unannounced.Status != http.StatusRequestEntityTooLarge || !strings.Contains(unannounced.Body, "limit of 1MiB") {
		t.Errorf("a large body of no stated length got %v, %v", unannounced, err)
	}
	form, headers := s.SignIn(other).Upload(tooLarge)
	s.Expect(http.StatusRequestEntityTooLarge, "POST", "/games/weakest-link/submissions", form, headers...)
	s.Expect(http.StatusBadRequest, "POST", "/games/weakest-link/submissions", form[:5000], headers...)

	first := servertest.Padded(600_000, 1)
	s.Submit(token, first)
	if full := s.Expect(http.StatusTooManyRequests, "POST", submissionsPath, string(servertest.Padded(600_000, 2)), alice...); !strings.Contains(full.Body, "may store") {
		t.Errorf("past the storage limit: %s", full.Body)
	}
	s.Submit(token, first)
	s.Expect(http.StatusUnprocessableEntity, "POST", submissionsPath, "junk", alice...)
	if wait := s.Expect(http.StatusTooManyRequests, "POST", submissionsPath, "junk", alice...).Header.Get("Retry-After"); len(wait) != len("3600") {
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
	s.Start().Expect(http.StatusForbidden, "POST", "/api/v1/entrants", `{"name": "erin"}`)
}

// holdAdmissions makes the server's admission processes wait, from its next start until release.
func holdAdmissions(t *testing.T, s *servertest.Server) (awaitHeld, release func()) {
	hold := s.WriteFile("hold", nil)
	script := s.WriteFile("hold.sh", []byte(`touch held; while test -e `+hold+`; do sleep 0.05; done; exec "$@"`))
	s.Wrapper = []string{"env", "LUDUS_ADMISSION_WRAPPER=sh " + script, "LUDUS_CACHE_DIR=" + s.Path("cache")}
	awaitHeld = func() {
		s.Until("an admission to begin", func() bool { return os.Remove(s.Path("held")) == nil })
	}
	return awaitHeld, func() {
		if err := os.Remove(hold); err != nil {
			t.Fatal(err)
		}
	}
}

// uploadInBackground sends a new entrant's bot, and later its status, or 0 if none came.
func uploadInBackground(s *servertest.Server, name string, statuses chan<- int) (token string) {
	token = s.AddEntrant(name)
	go func() {
		answer, _ := s.Try("POST", submissionsPath, strings.NewReader(string(servertest.Variant("hero", name))), servertest.Bearer(token)...)
		statuses <- answer.Status
	}()
	return token
}

func TestServeLimitsAdmissionsAtOnce(t *testing.T) {
	s := servertest.New(t, servertest.Contest(90))
	awaitHeld, release := holdAdmissions(t, s)
	s.Start("--admissions", "1")
	statuses := make(chan int, 2+gate.WaitingPerSlot)
	first := uploadInBackground(s, "first", statuses)
	awaitHeld()
	s.Expect(http.StatusTooManyRequests, "POST", submissionsPath, "junk", servertest.Bearer(first)...)
	for i := range gate.WaitingPerSlot + 1 {
		uploadInBackground(s, fmt.Sprint("next", i), statuses)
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
	s := servertest.New(t, servertest.Contest(90)).Start()
	s.AwaitRanked(s.Submit(s.AddEntrant("alice"), hostile.Named(t, "trap").Binary))
	s.Stop()
	// With no cache, a replay has to admit alice again, and is held there.
	_, release := holdAdmissions(t, s)
	s.Wrapper = append(s.Wrapper, "LUDUS_CACHE_DIR="+s.Path("empty-cache"))
	s.Start("--replays", "1", "--trusted-proxy", "127.0.0.1")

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
	s := servertest.New(t, servertest.Contest(90)).Start("--client-timeout", "1s")
	token := s.AddEntrant("alice")
	answers := map[net.Conn]string{}
	for request, answer := range map[string]string{
		"GET / HTTP/1.1\r\nHost: x": "",
		"POST " + submissionsPath + " HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer " + token + "\r\nContent-Length: 9999\r\n\r\nfirst": "HTTP/1.1 408",
	} {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		_, err = io.WriteString(conn, request)
		if err := errors.Join(err, conn.SetDeadline(time.Now().Add(time.Minute))); err != nil {
			t.Fatal(err)
		}
		answers[conn] = answer
	}
	for conn, want := range answers {
		if got, err := io.ReadAll(conn); err != nil || !strings.HasPrefix(string(got), want) {
			t.Errorf("a stalled client got %q, %v; want %q and the end", got, err, want)
		}
	}
	s.Submit(token, servertest.Variant("hero", 1))
}

// The wait is longer than the client's timeout, which must not run while the server works.
func TestServeFinishesAnUploadAtSIGTERM(t *testing.T) {
	s := servertest.New(t, servertest.Contest(90))
	awaitHeld, release := holdAdmissions(t, s)
	s.Start("--client-timeout", "1s")
	status := make(chan int, 1)
	uploadInBackground(s, "alice", status)
	awaitHeld()
	time.Sleep(1200 * time.Millisecond)
	awaitExit := s.Terminate()
	s.Until("the stop to begin", func() bool { return strings.Contains(s.Log(), "msg=stopping") })
	release()
	if got := <-status; got != http.StatusCreated {
		t.Errorf("the upload got %d", got)
	}
	awaitExit()
}

func TestServeCountsAnUploadThatWasWholeBeforeTheClose(t *testing.T) {
	s := servertest.New(t, servertest.Contest(90))
	awaitHeld, release := holdAdmissions(t, s)
	s.Start()
	status, lateStatus := make(chan int, 1), make(chan int, 1)
	uploadInBackground(s, "alice", status)
	awaitHeld()

	// Bob begins in time, and sends his last byte too late.
	bob, module := s.AddEntrant("bob"), servertest.Variant("hero", "bob")
	body, send := io.Pipe()
	go func() {
		answer, _ := s.Try("POST", submissionsPath, body, append(servertest.Bearer(bob), "Expect", "100-continue")...)
		lateStatus <- answer.Status
	}()
	_, err := send.Write(module[:10])
	s.Ludus(0, "close", "--data", "data")
	s.Await("the final to wait", func(about api.Contest) bool {
		return about.State == api.Closed && about.Games[0].Activity == api.Waiting
	})
	release()
	_, lateErr := send.Write(module[10:])
	if err := errors.Join(err, lateErr, send.Close()); err != nil {
		t.Fatal(err)
	}
	if alice, bob := <-status, <-lateStatus; alice != http.StatusCreated || bob != http.StatusConflict {
		t.Errorf("alice got %d, and bob %d", alice, bob)
	}
	s.AwaitFinal()
	if final := s.AwaitRanked(); len(final.Standings) != 4 || servertest.Standing(final, "alice").Matches == 0 {
		t.Errorf("the final has %+v", final.Standings)
	}
}
