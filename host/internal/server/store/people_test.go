package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/roster"
)

func submitAs(s *Store, name, module string) (Submission, error) {
	return s.AddSubmission(Upload{Game: testGame, Uploader: name, Bot: contest.NewBot(must(s.Account(name)).Bot(), []byte(module)), ReceivedAt: s.now()})
}

func TestNobodyHasTwoBotsByWayOfATeam(t *testing.T) {
	s, _ := opened(t)
	must(submit(s, "alice", "alice's"))
	must(submit(s, "bob", "bob's"))
	check(s.FoundTeam("alice", "Red Foxes"))
	wantEntries(t, s, "alice's", "bob's")
	wantDenial(t, s.JoinTeam("bob", "Red-Foxes"), denial.NotFound)
	wantDenial(t, s.InviteToTeam("alice", "bob", 1), denial.OverLimit)
	check(s.InviteToTeam("alice", "BOB", 2))
	check(s.JoinTeam("bob", "Red-Foxes"))
	if added := must(submitAs(s, "bob", "shared")); added.Version != 2 || added.Uploader.Name != "bob" {
		t.Errorf("bob's upload is %+v", added)
	}
	wantEntries(t, s, "shared")
	_, err := submit(s, "bob", "begun before he joined")
	wantDenial(t, err, denial.Forbidden)
	_, err = s.NewLink("Red-Foxes")
	wantDenial(t, err, denial.Invalid)

	wantDenial(t, s.Disqualify("bob", "", ""), denial.Invalid)
	check(s.Disqualify("Red-Foxes", "", "a copy"))
	wantDenial(t, s.LeaveTeam("bob"), denial.Forbidden)
	check(s.Reinstate("Red-Foxes", ""))
	check(s.LeaveTeam("bob"))
	wantEntries(t, s, "shared", "bob's")
	check(s.LeaveTeam("alice"))
	wantEntries(t, s, "alice's", "bob's")

	// The close fixes the entries, and so the seed.
	check(s.CloseRound(0))
	wantDenial(t, s.FoundTeam("bob", "Late"), denial.Closed)
	wantDenial(t, s.Delete("bob"), denial.Closed)
	_, err = s.Correct("bob", Correction{Name: new("robert")})
	wantDenial(t, err, denial.Closed)
}

func TestRowsWithOneBotNameAreATeam(t *testing.T) {
	s, _ := opened(t)
	link := wantImported(t, s, "name,bot name\nAnn Lee,fox", "Ann Lee (fox) added")[0].Key
	must(submit(s, "fox", "Ann's"))
	const file = "name,bot name\nBen,fox\nAnn Lee,fox\nCy,owl\nDi,owl"
	wantImported(t, s, file, "Ben added", "Ann Lee (Ann-Lee) renamed", "Cy added", "Di added")
	wantImported(t, s, file, "Ben known", "Ann Lee (Ann-Lee) known", "Cy known", "Di known")
	if ann := must(s.Session(must(s.StartSession(link)))); ann.Name != "Ann-Lee" || ann.Bot() != "fox" || len(must(s.Team("fox")).Members) != 2 {
		t.Errorf("Ann's first link signs in %+v", ann)
	}
	wantEntries(t, s, "Ann's")
	wantImported(t, s, "name,bot name\nCy,fox\nDi,hawk", "Cy known", "Di (hawk) renamed")
	if len(must(s.Team("fox")).Members) != 3 || must(s.Team("owl")).Name != "" || must(s.Account("hawk")).Team != "" {
		t.Errorf("the accounts are %+v", must(s.Accounts()))
	}
	if _, _, err := importRoster(s, "name,bot name\nEd,bob\nFlo,bob"); !denial.Is(err, denial.NameTaken) {
		t.Errorf("a team that is named like somebody else gives %v", err)
	}
}

func TestACorrectedNameMakesNoSecondAccount(t *testing.T) {
	s, _ := opened(t)
	wantImported(t, s, "name\nAlpha Tset\nAnna Lee", "Alpha Tset (Alpha-Tset) added", "Anna Lee (Anna-Lee) added")
	const file = "name\nAlpha Test\nAnne Lee"
	if _, _, err := importRoster(s, file); err == nil || !strings.Contains(err.Error(), "may be a correction of Alpha Tset") {
		t.Errorf("unasked, the import gives %v", err)
	}
	got := must(s.Import(peopleIn(file), ImportOptions{Corrects: map[int]bool{2: true, 3: false}}))
	if got[0].Name != "Alpha-Test" || roster.Summary(got) != "1 added, 1 renamed" || len(must(s.Accounts())) != 5 {
		t.Errorf("got %+v", got)
	}
}

// Live matches know a bot by its name, and a receipt by its number.
func TestAUsedNameOrNumberPassesToNobodyElse(t *testing.T) {
	s, _ := opened(t)
	token, first := must(s.ReplaceToken("alice")), must(submit(s, "alice", "a"))
	must(s.SaveDraft(Draft{Entrant: "alice", Game: testGame, Source: "draft"}))
	last := must(submit(s, "bob", "b"))
	check(s.SetCompared(first.ID, &Origin{First: last.ID}))
	must(s.Correct("alice", Correction{Name: new("alicia")}))
	if must(s.Authenticate(token)).Name != "alicia" || must(s.Submission(first.ID)).Entrant != "alicia" || len(must(s.Drafts("alicia", testGame))) != 1 {
		t.Error("a rename left something behind")
	}
	check(s.Delete("bob"))
	wantEntries(t, s, "a")
	for _, name := range []string{"alice", "bob"} {
		_, err := s.SignUp(name, 10)
		wantDenial(t, err, denial.NameTaken)
	}
	must(s.Correct("alicia", Correction{Name: new("alice")}))
	if next := must(submit(s, "alice", "a2")); next.ID <= last.ID || len(must(s.Copies()).Groups) > 0 {
		t.Errorf("the next number is %d, and the copies are %+v", next.ID, must(s.Copies()))
	}
}

// A column that a later migration adds must be moved by a rename too.
func TestARenameKnowsEveryColumnThatNamesAnEntrant(t *testing.T) {
	s, _ := opened(t)
	known := slices.Concat(personColumns, ownerColumns, []string{"entries.entrant", "removals.entrant"})
	found := must(list(s.db, column[string], `SELECT t.name || '.' || k."from" FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE k."table" = 'entrants'`))
	if missing := slices.DeleteFunc(slices.Clone(found), func(c string) bool { return slices.Contains(known, c) }); len(missing) > 0 || len(found) < 10 {
		t.Errorf("of %q, it does not know %q", found, missing)
	}
}

func TestSmallEditsPushNoLargeLossOutOfADraftsHistory(t *testing.T) {
	s, _ := opened(t)
	draft, work := Draft{Entrant: "alice", Game: testGame}, strings.Repeat("a week's work ", 10)
	for _, draft.Source = range []string{work[:50], work, "the starter"} {
		draft = must(s.SaveDraft(draft))
	}
	for i := range 3 * historyTexts {
		draft.Source = fmt.Sprint("the starter ", 1000+i)
		draft = must(s.SaveDraft(draft))
	}
	if stored, err := s.SaveDraft(Draft{Entrant: "alice", Game: testGame, Revision: 1, Source: "a stale tab's"}); !errors.Is(err, ErrStaleDraft) || stored != draft {
		t.Errorf("a stale save gives %+v, %v", stored, err)
	}
	if history := must(s.DraftHistory(draft)); len(history) != historyTexts+1 || history[0].Source != "a stale tab's" || history[historyTexts].Source != work {
		t.Errorf("the history has %d texts: %+v", len(history), history)
	}
}

func TestMovingOneDeadlineKeepsTheOthers(t *testing.T) {
	s, now := opened(t)
	day := func(n int) time.Time { return now.AddDate(0, 0, n) }
	check(s.MoveDeadline(0, day(2)))
	if len(must(s.Plans())) > 0 {
		t.Error("moving a deadline planned a round")
	}
	check(s.Schedule([]time.Time{day(1), day(8), day(15)}))
	check(s.MoveDeadline(1, day(3)))
	check(s.MoveDeadline(3, day(16)))
	wantDenial(t, s.MoveDeadline(1, day(9)), denial.Invalid)
	wantDenial(t, s.MoveDeadline(4, day(30)), denial.NotFound)
	if plans := must(s.Plans()); must(s.Phase()).Deadline != day(3) || len(plans) != 2 || plans[0].Deadline != day(8) || plans[1].Deadline != day(16) {
		t.Errorf("the plans are %+v", plans)
	}
}
