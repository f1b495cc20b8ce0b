package roster

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

func described(people []Person) (all []string) {
	for _, p := range people {
		all = append(all, strings.TrimRight(strings.Join([]string{p.DisplayName, p.Email, p.ID, p.Name}, "|"), "|"))
	}
	return all
}

func TestARosterReadsTheSameHoweverItIsSaved(t *testing.T) {
	const clean = "name,email,id\nJosé Díaz,j@example.org,007\n\"O'Neil, Lia\",,8\n"
	want := []string{"José Díaz|j@example.org|007", "O'Neil, Lia||8"}
	const tabs = "name\temail\tid\nJosé Díaz\tj@example.org\t007\nO'Neil, Lia\t\t8\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabs)
	for how, file := range map[string]string{
		"clean":              clean,
		"by Excel":           "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"by an old Mac":      strings.ReplaceAll(clean, "\n", "\r"),
		"as Unicode text":    utf16,
		"pasted":             strings.TrimSpace(tabs),
		"with semicolons":    "sep=;\n" + strings.ReplaceAll(tabs, "\t", ";"),
		"under a title":      "Class 7b,,\n,,\n" + clean + ",,\n\n",
		"typed with spaces":  "Name , E-mail Address , Student ID\n José Díaz , j@example.org , 007\n \"O'Neil, Lia\", , 8",
		"with other columns": ",Grade,ID,Full name,Email,\n,\"7,5\",007,José Díaz,j@example.org,\n,,8,\"O'Neil, Lia\"\n",
		"from two sheets":    strings.Replace(clean, "007\n", "007\nname,email,id\n", 1),
	} {
		if people, err := read([]byte(file)); err != nil || !slices.Equal(described(people), want) {
			t.Errorf("%s: got %q, %v", how, described(people), err)
		}
	}
}

func TestNamesComeFromTheRightColumns(t *testing.T) {
	for file, want := range map[string]string{
		"Last name,First name\nDíaz,José":        "José Díaz",
		"Team,First name,Last name\nRed,Lia,":    "Lia",
		"Name;Vorname\nJansen;Jan":               "Jan Jansen",
		"Nombre;Apellidos\nJosé;Díaz Gil":        "José Díaz Gil",
		"Name,First name\n\"Díaz, José\",José":   "Díaz, José",
		"name\nDíaz, José":                       "Díaz, José",
		"name,\nJosé,":                           "José",
		"name\nAnn \"Fox\" Lee":                  `Ann "Fox" Lee`,
		"name,bot name\nJosé,fox":                "José|||fox",
		"name,display_name,link\nJose,José,here": "José|||Jose",
		"name,display name\nJosé Díaz,Pepe":      "Pepe",
	} {
		if people, err := read([]byte(file)); err != nil || !slices.Equal(described(people), []string{want}) {
			t.Errorf("%q: got %q, %v; want %q", file, described(people), err, want)
		}
	}
}

func TestABadRosterIsRefusedWithItsLine(t *testing.T) {
	many := []byte("name\n")
	for i := range MaxPeople + 1 {
		many = fmt.Appendln(many, "Person", i)
	}
	for file, want := range map[string]string{
		"":                                   "has no column of names",
		"Lia\nIla\n":                         "has no column of names",
		"name\n":                             "lists nobody",
		"PK\x03\x04\x14\x00":                 "cannot be read as an .xlsx workbook",
		"name\nLia\nJos\xe9\n":               `line 3 is not UTF-8: "Jos\xe9"; save it as .xlsx or "CSV UTF-8"`,
		"name,id\n\nLia,1\n,2\n":             "line 4 has no name",
		"name,id\nDíaz, José,1\n":            `line 2 has "1" in a column with no title`,
		"name,email\nRoom,30\n":              `line 2 has "30" for an email address`,
		"name,id\n\"Lia,1\nIla,2\n":          "line 2 has a quotation mark out of place",
		"name\tid\n\"Lia\t1\nIla\t2\n":       "line 2 has a quotation mark that takes in the lines after it",
		"name\n\"Lia\nIla\nJosé\n":           "line 2 has a quotation mark that takes in the lines after it",
		"name,id,Name\nLia,1,Ila\n":          `line 1 has two columns called "name"`,
		"Team\nName\nLia\n":                  `line 2 has the column title "Name" for a name`,
		"name\nLia\nIla\nlia\n":              `lines 2 and 4 have the same name, "lia"; if they are two people, add a column`,
		"name,email\nLia,a@b.c\nIla,A@b.c\n": "lines 2 and 3 have the same email address",
		string(many):                         "more than 5,000 people",
		strings.Repeat("x", MaxBytes+1):      "larger than the limit of 2MiB",
	} {
		if _, err := read([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", file, err, want)
		}
	}
}

func TestLinksAreSafeInASpreadsheet(t *testing.T) {
	var out strings.Builder
	err := WriteLinks(&out, "https://contest.example", []Invitation{
		{Person: Person{DisplayName: "=1+1", Name: "1-1", Email: "@x", ID: "-7"}, Status: Added, Key: "1-1.KEY"}, {Person: Person{DisplayName: "Eve", Name: "Eve"}, Status: Revoked},
	})
	const want = "name,display_name,email,id,status,link\n1-1,'=1+1,'@x,'-7,added,https://contest.example/sign-in#1-1.KEY\nEve,Eve,,,revoked,\n"
	if err != nil || out.String() != want {
		t.Errorf("got %v and\n%s", err, &out)
	}
}

func read(file []byte) ([]Person, error) {
	sheet, err := Open(file)
	if err != nil {
		return nil, err
	}
	return sheet.People()
}

func workbook(t *testing.T, rows ...[]any) string {
	book := excelize.NewFile()
	defer book.Close()
	sheet := testkit.Must(book.NewSheet("Class"))
	book.SetActiveSheet(sheet)
	testkit.Must(0, book.SetColStyle("Class", "C", testkit.Must(book.NewStyle(&excelize.Style{CustomNumFmt: new("000")}))))
	for i, row := range rows {
		testkit.Must(0, book.SetSheetRow("Class", fmt.Sprint("A", i+1), &row))
	}
	t.Helper()
	return testkit.Must(book.WriteToBuffer()).String()
}

func TestAWorkbookReadsAsItShows(t *testing.T) {
	file := workbook(t, []any{"Class 7b"}, nil, []any{"Nachname", "Vorname", "ID"}, []any{"Díaz, Gil", "José", 7}, []any{"Sum", "Lia"}, []any{"Total", nil, 2})
	want := []Person{{Line: 4, DisplayName: "José Díaz, Gil", FirstName: "José", LastName: "Díaz, Gil", ID: "007"}, {Line: 5, DisplayName: "Lia Sum", FirstName: "Lia", LastName: "Sum"}}
	for _, saved := range []string{file, testkit.Must(Open([]byte(file))).Text} {
		if people, err := read([]byte(saved)); err != nil || !slices.Equal(people, want) {
			t.Errorf("got %+v, %v", people, err)
		}
	}
	if people, err := read([]byte(workbook(t, []any{"Name"}, []any{"Díaz, José"}))); err != nil || people[0].DisplayName != "Díaz, José" {
		t.Errorf("a lone column gives %+v, %v", people, err)
	}
	if _, err := read([]byte(file[:len(file)/2])); err == nil || !strings.Contains(err.Error(), "cannot be read as an .xlsx") {
		t.Errorf("half a workbook gives %v", err)
	}
}

func TestNoSurnameIsDroppedAndNoTotalEnrolled(t *testing.T) {
	sheet := testkit.Must(Open([]byte("Sukunimi;Vorname;Huone\nEins;Alpha;1\nTotal: 1;;\n1 students\n")))
	if _, err := sheet.People(); !errors.Is(err, ErrColumns) || !strings.Contains(err.Error(), `may be under "Sukunimi"`) {
		t.Errorf("with half a name, got %v", err)
	}
	testkit.Must(0, sheet.Use("sukunimi", lastName))
	if people, err := sheet.People(); err != nil || fmt.Sprint(described(people), sheet.Unused()) != "[Alpha Eins] [Huone]" {
		t.Errorf("got %q, %v, and %q unused", described(people), err, sheet.Unused())
	}
}
