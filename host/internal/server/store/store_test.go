package store

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/server/denial"
)

const (
	testGame  = "weakest-link"
	testTerms = `{"format": 1, "games": [{"game": "weakest-link", "bots": [{"bot": "Old Fox"}]}, {"game": "gladiators"}]}`
)

// must ends the test binary on an error that no test is about.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// opened returns a store with alice and bob, a clock that the test moves, and a deadline in an hour.
func opened(t *testing.T) (*Store, *time.Time) {
	s := must(Create(filepath.Join(t.TempDir(), "a folder? #1 100%")))
	t.Cleanup(func() { s.Close() })
	now := time.Date(2031, 5, 1, 17, 0, 0, 0, time.UTC)
	s.now = func() time.Time { return now }
	check(s.Begin(&Terms{Encoded: []byte(testTerms)}, now.Add(time.Hour)))
	must(s.AddEntrant("alice", false))
	must(s.AddEntrant("bob", false))
	return s, &now
}

func (s *Store) AddEntrant(name string, organiser bool) (token string, err error) {
	added, err := s.Add(Newcomer{Name: name, Organiser: organiser})
	return added.Token, err
}

func submit(s *Store, name, module string) (Submission, error) {
	return s.AddSubmission(Upload{Game: testGame, Bot: contest.NewBot(name, []byte(module)), ReceivedAt: s.now()})
}

func wantDenial(t *testing.T, err error, kind denial.Kind) {
	t.Helper()
	if !denial.Is(err, kind) {
		t.Errorf("got %v, want a denial of kind %s", err, kind)
	}
}

func wantEntries(t *testing.T, s *Store, want ...string) {
	t.Helper()
	var got []string
	for _, entry := range must(s.Entries()) {
		got = append(got, string(must(s.File(entry.SHA256))))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the entries are %q, want %q", got, want)
	}
}

func TestNames(t *testing.T) {
	s, _ := opened(t)
	for _, name := range []string{"alice", "ALICE", "a1ice", "aIice", "al-ice", "b0b", "sniper", "Snlper", "rnax_player", "a-star", "old-fox", "0rganiser"} {
		_, err := s.SignUp(name, 10, builtin.Games().HouseNames()...)
		wantDenial(t, err, denial.NameTaken)
	}
	for _, name := range []string{"", " carol", "carol\n", "аlice", "-x", "..", "a/b", "=1+1", "<b>", "house:spy", strings.Repeat("x", 33)} {
		_, err := s.SignUp(name, 10)
		wantDenial(t, err, denial.Invalid)
	}
	must(s.AddEntrant("organiser", true))
	must(s.SignUp("Carol_2", 3))
	_, err := s.SignUp("dave", 3)
	wantDenial(t, err, denial.OverLimit)
}

func TestOpeningRefusesABotNamedLikeAnEntrant(t *testing.T) {
	s := must(Create(t.TempDir()))
	defer s.Close()
	must(s.AddEntrant("fox", false))
	err := s.Begin(&Terms{Encoded: []byte(testTerms), Bots: []contest.Bot{contest.NewBot("F0X", []byte("x"))}}, time.Time{})
	if _, opened := s.Opening(); err == nil || !strings.Contains(err.Error(), `too like the entrant "fox"`) || opened == nil {
		t.Errorf("Begin gave %v, and Opening %v", err, opened)
	}
}

func TestTheLatestVersionPlays(t *testing.T) {
	s, _ := opened(t)
	must(submit(s, "alice", "a1"))
	must(submit(s, "bob", "b1"))
	if second := must(submit(s, "alice", "a2")); second.Version != 2 || !second.Active || must(s.Submission(1)).Active {
		t.Errorf("the second version is %+v", second)
	}
	wantEntries(t, s, "a2", "b1")

	check(s.Disqualify("alice", "gladiators", ""))
	wantEntries(t, s, "a2", "b1")
	check(s.Disqualify("alice", "", "a copy"))
	wantEntries(t, s, "b1")
	_, err := submit(s, "alice", "a3")
	wantDenial(t, err, denial.Forbidden)
	wantDenial(t, s.Disqualify("alice", "chess", ""), denial.NotFound)
	wantDenial(t, s.Disqualify("nobody", "", ""), denial.NotFound)
	check(s.Reinstate("alice", testGame))
	check(s.Revoke("bob"))
	wantEntries(t, s, "a2")
	_, err = submit(s, "bob", "b2")
	wantDenial(t, err, denial.Unauthorised)
}

func TestNothingEntersAfterTheDeadline(t *testing.T) {
	s, now := opened(t)
	must(submit(s, "alice", "a1"))
	inFlight := Upload{Game: testGame, Bot: contest.NewBot("bob", []byte("b1")), ReceivedAt: *now}
	if s.Freeze() == nil || s.FollowDeadlineFlag(now.Add(-time.Second)) == nil {
		t.Error("an open contest was frozen, or given a deadline in the past")
	}
	*now = now.Add(time.Hour)

	_, err := submit(s, "alice", "a2")
	wantDenial(t, err, denial.Closed)
	_, err = s.SignUp("carol", 10)
	wantDenial(t, err, denial.Closed)
	for _, err := range []error{s.Disqualify("bob", "", ""), s.CloseRound(0), s.FollowDeadlineFlag(now.Add(time.Hour)), s.FollowDeadlineFlag(time.Time{})} {
		wantDenial(t, err, denial.Closed)
	}
	check(s.FollowDeadlineFlag(*now)) // as it was
	check(s.Revoke("alice"))
	must(s.AddSubmission(inFlight))

	check(s.Freeze())
	*now = now.Add(-time.Minute) // a clock that is set back opens nothing
	inFlight.Bot = contest.NewBot("bob", []byte("b2"))
	_, err = s.AddSubmission(inFlight)
	wantDenial(t, err, denial.Closed)
	wantEntries(t, s, "a1", "b1")
}

func TestSessionsEnd(t *testing.T) {
	s, now := opened(t)
	token := must(s.ReplaceToken("alice"))
	wantEnded := func(key string) {
		t.Helper()
		_, err := s.Session(key)
		wantDenial(t, err, denial.Unauthorised)
	}
	var keys []string
	for range sessionsKept + 1 {
		keys = append(keys, must(s.StartSession(token)))
	}
	wantEnded(keys[0])
	if name := must(s.Session(keys[1])).Name; name != "alice" {
		t.Errorf("the session is %s's", name)
	}
	*now = now.Add(SessionLife)
	wantEnded(keys[1])

	key := must(s.StartSession(token))
	must(s.ReplaceToken("alice"))
	wantEnded(key)
	_, err := s.StartSession(token)
	wantDenial(t, err, denial.Unauthorised)
}

func TestOldRankingsMakeWay(t *testing.T) {
	s, _ := opened(t)
	check(s.SaveLive(LiveUpdate{Ranking: &Ranking{Result: results.Division{Game: "gladiators"}}}))
	for range RankingsKept + 1 {
		check(s.SaveLive(LiveUpdate{Ranking: &Ranking{Result: results.Division{Game: testGame}}}))
	}
	for _, id := range []int64{1, 2} { // another game's, and the oldest
		_, err := s.Ranking(testGame, id)
		wantDenial(t, err, denial.NotFound)
	}
	if must(s.Ranking(testGame, 3)).ID != 3 || must(s.Ranking(testGame, 0)).ID != RankingsKept+2 || must(s.Ranking("gladiators", 0)).ID != 1 {
		t.Error("the wrong rankings were kept")
	}
}

func TestADamagedModuleIsNotHandedOut(t *testing.T) {
	s, _ := opened(t)
	hash := must(submit(s, "alice", "a1")).SHA256
	must(s.db.Exec(`UPDATE modules SET wasm = x'00'`))
	if _, err := s.File(hash); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}

func TestANewerSchemaIsRefused(t *testing.T) {
	s, _ := opened(t)
	must(s.db.Exec(`PRAGMA user_version = 999`))
	if _, err := Open(s.Dir()); err == nil || !strings.Contains(err.Error(), "schema version 999") {
		t.Errorf("got %v", err)
	}
}

func TestBackupIsPrivateAndReplacesNothing(t *testing.T) {
	s, _ := opened(t)
	must(submit(s, "alice", "a1"))
	dir := t.TempDir()
	check(s.Backup(dir))
	must(submit(s, "alice", "a2"))
	if s.Backup(dir) == nil || s.Backup(s.Dir()) == nil {
		t.Error("a backup replaced a database")
	}
	restored := must(Open(dir))
	defer restored.Close()
	wantEntries(t, restored, "a1")
	for _, dir := range []string{dir, s.Dir()} {
		for _, file := range must(os.ReadDir(dir)) {
			if mode := must(file.Info()).Mode(); runtime.GOOS != "windows" && mode.Perm() != 0o600 {
				t.Errorf("%s has the mode %s", file.Name(), mode)
			}
		}
	}
}

func TestAFullDatabaseIsCalledAFullDisk(t *testing.T) {
	s, _ := opened(t)
	s.db.SetMaxOpenConns(1) // the bound is a connection's
	check(s.exec(`PRAGMA max_page_count = 1`))
	if _, err := submit(s, "alice", strings.Repeat("a", 1<<20)); !IsDiskFull(err) || !strings.Contains(err.Error(), s.Dir()+" is full") {
		t.Errorf("the write gave %v", err)
	}
	wantEntries(t, s)
}
