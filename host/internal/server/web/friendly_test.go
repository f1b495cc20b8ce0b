package web_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"ludus/host/internal/play/replay"
	"ludus/host/internal/server"
	"ludus/host/internal/server/store"
	"ludus/host/internal/testkit/servertest"
)

func TestFriendlies(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.New(t, servertest.Contest(90)).Serve(func(o *server.Options) { o.Site.Authors.Tries.PerHour = 4 })
		alice, bob := s.AddEntrant("alice"), s.AddEntrant("bob")
		s.Submit(alice, servertest.Variant("hero", 1))
		latest := s.Submit(alice, servertest.Variant("hero", 2))
		s.Submit(bob, servertest.Variant("spy", 1))
		const path = "/games/" + servertest.Game + "/friendly?"
		ask := func(status int, token, query string) string {
			t.Helper()
			return s.Expect(status, "GET", "/api/v1"+path+query, "", servertest.Bearer(token)...).Body
		}

		// A request that is refused uses no try.
		ask(http.StatusBadRequest, alice, "")
		ask(http.StatusBadRequest, alice, strings.Repeat("bot=bob&", 10))
		ask(http.StatusBadRequest, alice, "bot=bob&seed=%ff")
		ask(http.StatusNotFound, alice, "bot=nobody")
		seats := servertest.Get[struct{ Seats []replay.Seat }](s, alice, path+"bot=bob&bot=alice&bot=bob").Seats
		if len(seats) != 9 || seats[0].Bot != "bob" || seats[1].SHA256 != latest.SHA256 || seats[2].Bot != "bob" {
			t.Errorf("the seats are %+v", seats)
		}
		first := ask(http.StatusOK, alice, "bot=alice&bot=bob&seed=7")
		if other := ask(http.StatusOK, alice, "bot=alice&bot=bob&seed=8"); strings.Replace(other, `"seed":"8"`, `"seed":"7"`, 1) == first {
			t.Error("another seed gives the same match")
		}
		if ask(http.StatusOK, alice, "bot=alice&bot=bob&seed=7") != first {
			t.Error("the same seed gives another match")
		}
		ask(http.StatusTooManyRequests, alice, "bot=alice")
		cookie := []string{"Cookie", s.SignIn(alice).Cookie}
		if form := s.Expect(http.StatusOK, "GET", path+"bot=bob", "", cookie...).Body; strings.Count(form, " selected") != 2 {
			t.Errorf("the form does not offer bob against the viewer:\n%s", form)
		}
		if page := s.Expect(http.StatusTooManyRequests, "GET", path+"bot=bob&seed=1", "", cookie...).Body; !strings.Contains(page, "4 tries within an hour") || !strings.Contains(page, `value="bob" selected`) {
			t.Errorf("past the limit, the page is\n%s", page)
		}

		s.WithStore(func(data *store.Store) error { return data.Disqualify("alice", "", "") })
		ask(http.StatusNotFound, bob, "bot=alice")
		s.CloseRound()
		s.AwaitFinal()
		ask(http.StatusOK, bob, "bot=bob&bot=sniper")
	})
}
