package main

import (
	"encoding/json"
	"net/http"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/archive"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
)

const friendsField = "seed = 1\n[games.weakest-link]\nmatches_per_bot = 10_000\n"

// firstPair matches the head of the list of pairs on a page, if that is ann and bob.
var firstPair = regexp.MustCompile(`(?s)class="card pairs".*?<tbody>\s*<tr>[^\n]*>ann<[^\n]*>bob<`)

func friend(t *testing.T) []byte {
	return testkit.Must(os.ReadFile(testkit.Path(t, "host/internal/analysis/company/testdata/friend.wasm")))
}

func TestTheReportAndTheAuditAgreeOnWhoHelpsWhom(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, friendsField+`bots = ["house:*", "ann.wasm", "bob.wasm"]`)
	s.WriteFile("ann.wasm", friend(t))
	s.WriteFile("bob.wasm", friend(t))
	s.Ludus(0, "run", "--out", "results", "--jobs", "1")
	if page := testkit.Must(os.ReadFile(s.Path("results/report.html"))); !firstPair.Match(page) {
		t.Error("ann and bob do not head the report's list")
	}
	var audited audit.Report
	if err := json.Unmarshal([]byte(s.Ludus(0, "audit", "--json", "--jobs", "3")), &audited); err != nil {
		t.Fatal(err)
	}
	if stored := testkit.Must(archive.ReadCompany(s.Path("results"))); !reflect.DeepEqual(stored[0], audited.Games[0].Company) {
		t.Error("company.json differs from the audit's findings")
	}
}

func TestTheOrganiserSeesWhoHelpsWhom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := inProcess(t, strings.TrimPrefix(friendsField, "seed = 1\n")+`bots = ["house:*"]`).Start()
		boss := s.AddOrganiser()
		session := s.SignIn(boss)
		for _, name := range []string{"ann", "bob"} {
			s.Submit(s.AddEntrant(name), friend(t))
		}
		shows := func(ranking string) bool {
			page := s.Expect(http.StatusOK, "GET", "/organiser", "", "Cookie", session.Cookie).Body
			return strings.Contains(page, "who helps whom in the "+ranking) && firstPair.MatchString(page) && strings.Contains(page, "not proof")
		}
		s.Until("the live standings list ann and bob", func() bool { return shows("live standings") })
		s.Expect(http.StatusNoContent, "POST", api.Prefix+"/close", "", servertest.Bearer(boss)...)
		s.AwaitFinal()
		if !shows("final") {
			t.Error("ann and bob do not head the final's list")
		}
	})
}
