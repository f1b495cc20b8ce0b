package store

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/roster"
)

// SignUp is Join for someone who needs no display name.
func (s *Store) SignUp(name string, most int, houseBots ...string) (Newcomer, error) {
	return s.Join(Newcomer{Name: name}, most, houseBots...)
}

func peopleIn(file string) []roster.Person { return must(must(roster.Open([]byte(file))).People()) }

func importRoster(s *Store, file string) (outcomes []string, invitations []roster.Invitation, err error) {
	invitations, err = s.Import(peopleIn(file), ImportOptions{}, "sniper")
	for _, i := range invitations {
		outcomes = append(outcomes, fmt.Sprint(must(s.Account(i.Name)).Label(), " ", i.Status))
	}
	return outcomes, invitations, err
}

func wantImported(t *testing.T, s *Store, file string, want ...string) []roster.Invitation {
	t.Helper()
	got, invitations, err := importRoster(s, file)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	return invitations
}

func TestAnyNameCanTakePart(t *testing.T) {
	s, _ := opened(t)
	long := strings.Repeat("Abcdefghi ", 5)
	wantImported(t, s, "name\nJose\u0301\nLia\nIla\nОльга\n李雷\n🦊\nSniper\nOld Fox\n\u202eEve\u200b  Gil\n"+long,
		"José (Jose) added", "Lia added", "Ila (Ila-2) added", "Ольга (Olga) added", "李雷 (Li-Lei) added", "🦊 (entrant) added",
		"Sniper (Sniper-2) added", "Old Fox (Old-Fox-2) added", "Eve Gil (Eve-Gil) added", long+"(Abcdefghi-Abcdefghi-Abcdef) added")
	if _, err := s.Account("José"); err == nil || !strings.Contains(err.Error(), "display name of Jose") {
		t.Errorf("asking for a display name gave %v", err)
	}
}

func TestAStrangerCannotPoseAsAnother(t *testing.T) {
	s, _ := opened(t)
	join := func(display string) (Newcomer, error) { return s.Join(Newcomer{DisplayName: display}, 100, "sniper") }
	must(join("José Díaz"))
	must(join("Lia"))
	for _, display := range []string{"alice", "ALICE", "\u0430lice", "aIice", "a1ice", "ａｌｉｃｅ", "al\u200dice", "Jose Diaz", "José  Díaz.", "Sniper", "Örganiser"} {
		_, err := join(display)
		wantDenial(t, err, denial.NameTaken)
	}
	for _, display := range []string{"\u200b", "...", "\xff", strings.Repeat("é", MaxDisplayName+1)} {
		_, err := join(display)
		wantDenial(t, err, denial.Invalid)
	}
	// What cannot be refused is always shown with a name that is nobody else's.
	for display, want := range map[string]string{"Ila": "Ila (Ila-2)", "ali\u0441e": "ali\u0441e (alise)"} {
		if got := must(s.Account(must(join(display)).Name)).Label(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASecondImportAddsOnlyTheNewcomers(t *testing.T) {
	s, _ := opened(t)
	must(s.AddEntrant("boss", true))
	must(s.Join(Newcomer{DisplayName: "Zoë"}, 100))
	first := wantImported(t, s, "name,email\nAnn Lee,a@x\nAnn Lee,b@x\nalice,\nboss,\nZoë,",
		"Ann Lee (Ann-Lee) added", "Ann Lee (Ann-Lee-2) added", "alice known", "boss (boss-2) added", "Zoë (Zoe-2) added")
	check(s.Revoke("alice"))
	second := wantImported(t, s, "name,email,id\nLate,c@x,3\nAnn Day,B@x,2\nAnn Lee,a@x,1\nalice,,4",
		"Late added", "Ann Day (Ann-Lee-2) renamed", "Ann Lee (Ann-Lee) known", "alice revoked")
	for _, key := range []string{first[0].Key, second[2].Key} {
		if name := must(s.Session(must(s.StartSession(key)))).Name; name != "Ann-Lee" {
			t.Errorf("Ann's link signs in %s", name)
		}
	}
	if second[3].Key != "" {
		t.Error("a revoked entrant was given a link")
	}

	before := len(must(s.Accounts()))
	for file, want := range map[string]string{
		"name,bot name\nNew,\nOther,B0B":     `line 3: the name "B0B" looks too like "bob"`,
		"name,bot name\nNew,\nChief,boss":    `line 3: the name "boss" is taken`,
		"name,id\nNew,9\nLate,1":             `line 3: "Late" has the ID "1", which belongs to Ann Lee (Ann-Lee)`,
		"name,id,bot name\nLate,3,B0B":       `line 2: the name "B0B" looks too like "bob"`,
		"name,id,email\nbob,8,\nbob,9,z@x\n": "line 3: both this and line 2 could be bob",
	} {
		if _, _, err := importRoster(s, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
	if dry := must(s.Import([]roster.Person{{DisplayName: "Dry"}}, ImportOptions{DryRun: true})); dry[0].Status != roster.Added || dry[0].Key != "" || len(must(s.Accounts())) != before {
		t.Errorf("a failed import or a dry run added somebody, or gave %+v", dry)
	}
}

func TestARosterOpensNoStrangersAccount(t *testing.T) {
	const file = "name,bot name,email,id\nStudent One,one,one@example.org,77001\n"
	for name, before := range map[string]string{
		"by its bot name": "",
		// An earlier release's import may have put the student's details on the account.
		"by its ID":      `UPDATE entrants SET roster_id = '77001', display_name = 'Student One' WHERE name = 'one'`,
		"by its address": `UPDATE entrants SET email = 'one@example.org' WHERE name = 'one'`,
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := opened(t)
			stranger := must(s.SignUp("one", 10))
			session, people := must(s.StartSession(stranger.Token)), peopleIn(file)
			if before != "" {
				check(s.exec(before))
				people[0].Name = ""
			}
			unchanged := must(s.Account("one")).Entrant
			for _, options := range []ImportOptions{{}, {DryRun: true}, {HandOver: []string{"alice"}}} {
				if _, err := s.Import(people, options); !denial.Is(err, denial.NameTaken) || !strings.Contains(err.Error(), `line 2: "Student One" would get the account one, which someone made by open sign-up`) {
					t.Errorf("with %+v, the import gave %v", options, err)
				}
			}
			must(s.Import(people, ImportOptions{DryRun: true, HandOver: []string{"one"}}))
			if now := must(s.Session(session)); now != unchanged {
				t.Errorf("the stranger's account became %+v", now)
			}

			link := must(s.Import(people, ImportOptions{HandOver: []string{"one"}}))[0].Key
			_, byToken := s.Authenticate(stranger.Token)
			_, bySession := s.Session(session)
			wantDenial(t, byToken, denial.Unauthorised)
			wantDenial(t, bySession, denial.Unauthorised)
			wantImported(t, s, file, "Student One (one) known")
			if student := must(s.Session(must(s.StartSession(link)))); student.Email != "one@example.org" {
				t.Errorf("the link signs in %+v", student)
			}
		})
	}
}

func TestATokenMayBeginWithAByteOrderMark(t *testing.T) {
	s, _ := opened(t)
	saved := "\ufeff" + must(s.ReplaceToken("alice"))
	if byHeader, byForm := must(s.Authenticate(saved)).Name, must(s.Holder(saved)); byHeader != "alice" || byForm != "alice" {
		t.Errorf("the token is %q's, and signs in %q", byHeader, byForm)
	}
}

func TestALinkLastsUntilItExpiresOrTheTokenChanges(t *testing.T) {
	s, now := opened(t)
	wantEnded := func(key string) {
		t.Helper()
		_, err := s.StartSession(key)
		wantDenial(t, err, denial.Unauthorised)
	}
	first, second := must(s.NewLink("alice")), must(s.NewLink("alice"))
	for range linksKept - 1 {
		must(s.StartSession(first))
		must(s.NewLink("alice"))
	}
	must(s.StartSession(first))
	wantEnded(second)
	wantEnded(strings.Replace(first, "alice", "bob", 1))
	_, err := s.Authenticate(first)
	wantDenial(t, err, denial.Unauthorised)
	*now = now.Add(LinkLife)
	wantEnded(first)

	replaced, revoked := must(s.NewLink("alice")), must(s.NewLink("bob"))
	must(s.ReplaceToken("alice"))
	check(s.Revoke("bob"))
	wantEnded(replaced)
	wantEnded(revoked)
}

func BenchmarkImportAFullRoster(b *testing.B) {
	people := make([]roster.Person, roster.MaxPeople)
	for i := range people {
		people[i] = roster.Person{DisplayName: fmt.Sprint("José Díaz ", i%1000), Email: fmt.Sprint(i, "@example.org")}
	}
	for b.Loop() {
		s := must(Create(b.TempDir()))
		must(s.Import(people, ImportOptions{DryRun: false}))
		must(s.Import(people, ImportOptions{DryRun: false}))
		s.Close()
	}
}
