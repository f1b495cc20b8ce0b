package main

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
)

func TestEveryCommandThatPrintsCSVSavesItForExcel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const class = "name,email\nJosé Díaz,jose@example.org\n"
		s := inProcess(t, servertest.Contest(9)).Start()
		s.WriteFile("class.csv", []byte(class))
		onData(s, "entrant", "import", "class.csv")
		onData(s, "close")
		s.AwaitFinal()
		session := s.SignIn(s.AddOrganiser())
		read := func(name string) string { return string(testkit.Must(os.ReadFile(s.Path(name)))) }

		for line, page := range map[string]string{
			"run":                                            "",
			"standings data/final":                           "",
			"matches data/final --limit 2":                   "",
			"round standings --data data":                    "/season.csv",
			"round standings 1 --data data":                  "/rounds/1/standings.csv",
			"entrant import class.csv --dry-run --data data": "",
		} {
			args := strings.Fields(line)
			if printed := s.Ludus(0, append(args, "--csv", "out.csv")...); printed != "" {
				t.Errorf("%s printed %q", line, printed)
			}
			if args[0] != "entrant" {
				args = append(args, "--format", "csv")
			}
			saved := read("out.csv")
			if printed := s.Ludus(0, args...); saved != "\xef\xbb\xbf"+printed || strings.Count(printed, "\n") < 2 {
				t.Errorf("%s saved %q, and prints %q", line, saved, printed)
			}
			if page != "" && s.Expect(http.StatusOK, "GET", page, "", "Cookie", session.Cookie).Body != saved {
				t.Errorf("%s saved another file than %s", line, page)
			}
		}

		// A slip, or a command that fails, loses no file.
		last := read("out.csv")
		wantWords(t, s.Ludus(2, "run", "--csv", "contest.toml"), "name of a .csv file")
		wantWords(t, s.Ludus(2, "entrant", "import", "class.csv", "--csv", "./class.csv", "--data", "data"), "would overwrite")
		s.Ludus(2, "run", "--csv", "out.csv", "--format", "markdown")
		s.Ludus(1, "standings", "nowhere", "--csv", "out.csv")
		if read("contest.toml") != servertest.Contest(9) || read("class.csv") != class || read("out.csv") != last {
			t.Error("a file was overwritten")
		}
	})
}
