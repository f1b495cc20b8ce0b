//go:build unix

package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
)

// newcomer is someone in a browser who has only a contest's address.
type newcomer struct {
	*browsertest.Page
	t *testing.T
}

func (n newcomer) source() string { return browsertest.Eval[string](n.Page, "source.value") }

// selectText selects the first place in the editor that has some text.
func (n newcomer) selectText(text string) {
	n.t.Helper()
	if !browsertest.Eval[bool](n.Page, fmt.Sprintf("(at => (source.setSelectionRange(at, at + %d), at >= 0))(source.value.indexOf(%q))", len(text), text)) {
		n.t.Fatalf("the editor has no %q:\n%s", text, n.source())
	}
}

func (n newcomer) replace(text, keys string) {
	n.t.Helper()
	n.selectText(text)
	n.Type("#source", keys)
}

func (n newcomer) awaitSaved() {
	n.t.Helper()
	n.Await(`saving.textContent === "Saved"`)
}

// signUpFromTheFrontPage ends in the editor.
func (n newcomer) signUpFromTheFrontPage(address, name string) {
	n.t.Helper()
	n.Go(address + "/")
	n.Click(".welcome [href='/editor']")
	n.Wait("#draft.ready")
	n.Type("#source", "\r")
	typed := n.source()
	n.Click("#sign-in")
	n.Wait("main#sign-in ~ footer")
	n.Type("[name=name]", name+"\r")
	n.Click("main#token .button.primary")
	n.Wait("#draft.ready #try")
	if got := n.source(); got != typed {
		n.t.Errorf("what was typed before signing up became\n%s", got)
	}
}

// wantProblem checks that the marked line, and the message under the code, are of the line that has some text.
func (n newcomer) wantProblem(text, words string) {
	n.t.Helper()
	before, _, _ := strings.Cut(n.source(), text)
	wantWords(n.t, n.Text("#problem .problem"), fmt.Sprint("line ", strings.Count(before, "\n")+1), words)
	wantWords(n.t, n.Text(".sheet .wrong"), text)
}

// watchAndEnter tries a sound draft that prints a word, and follows it into the standings.
func (n newcomer) watchAndEnter(name, printed, pictures string) {
	n.t.Helper()
	n.Press("\r", browsertest.Ctrl)
	n.Wait("#score .interval")
	n.Wait("#watch .player[data-match='1'] .stage > *")
	if problems := n.Texts("#problem *, .sheet .wrong"); len(problems) > 0 {
		n.t.Errorf("a sound draft has the problems %q", problems)
	}
	atStart := n.Text("#watch .screen")
	n.Type("#watch .screen", kb.End)
	if n.Text("#watch .screen") == atStart {
		n.t.Error("the match does not move")
	}
	inspectServedPage(n.t, n.Page, pictures+" match")
	n.Click("#tab-log")
	wantWords(n.t, n.Text("#log .printed"), printed)
	inspectServedPage(n.t, n.Page, pictures+" log")

	n.Click("#enter")
	wantWords(n.t, n.Text("main#receipt h1"), name+", version 1")
	n.Click("main .button.primary")
	n.Wait("main#front .standings [href$='/bots/" + name + "']")
}

func TestANewcomerEntersAPythonBotInChromium(t *testing.T) {
	testkit.OnlyInCI(t)
	scripttest.Runtime(t, pack.Python)
	s := servertest.New(t, servertest.Contest(90))
	s.Runtimes = scripttest.Store.Dirs[0]
	s.Start("--open-sign-up", "--contact", "organiser@example.org")
	n := newcomer{browsertest.Start(t).NewPage(t, s.URL+"/"), t}
	for _, page := range []string{"start", "manual"} {
		n.Go(s.URL + "/")
		n.Click("nav [href='/" + page + "']")
		n.Wait("main#" + page + " ~ footer")
		inspectServedPage(t, n.Page, page)
	}
	n.signUpFromTheFrontPage(s.URL, "ada")
	inspectServedPage(t, n.Page, "editor python")

	// The editor indents after a colon, and goes back out after a return.
	n.replace("# least smart first", "# least smart first\rif turn.pot > 0:\rprint('hello', turn.pott)\rreturn opponents[0]\r# done")
	wantWords(t, n.source(), "\n    if turn.pot > 0:\n        print('hello', turn.pott)\n        return opponents[0]\n    # done\n")
	n.Click("#try")
	n.wantProblem("turn.pott", "AttributeError")
	n.Wait("#score .faulted")
	inspectServedPage(t, n.Page, "editor python mistake")
	n.replace("pott", "pot")
	n.watchAndEnter("ada", "hello 45", "editor python")
}

func TestANewcomerEntersAnOwnGameOverASlowLinkInChromium(t *testing.T) {
	testkit.OnlyInCI(t)
	s := servertest.New(t, ownGameContest(t)).Start("--open-sign-up")
	address, browser := s.BehindSlowProxy(100*time.Millisecond, 200<<10), browsertest.Start(t)
	n := newcomer{browser.NewPage(t, address+"/"), t}
	n.signUpFromTheFrontPage(address, "bea")
	wantWords(t, n.Text("#panel-rules"), "the other's last move")

	// A mistake is shown at its line by Try, and by Enter too.
	n.replace("return {", "console.log('hello', = );\rreturn {")
	n.Click("#try")
	n.wantProblem("'hello', =", "SyntaxError")
	n.Tolerate("status of 422")
	n.Click("#enter")
	n.Wait("#draft.ready:not([data-line='0'])")
	n.wantProblem("'hello', =", "Not entered")
	inspectServedPage(t, n.Page, "editor javascript refused")
	n.replace(", = )", ")")

	// A reload at once loses nothing, and a second tab overwrites nothing.
	typed := n.source()
	n.Go(address + "/editor")
	n.Wait("#draft.ready")
	n.awaitSaved()
	other := newcomer{browser.NewPage(t, address+"/"), t}
	other.Go(address + "/editor")
	if other.Wait("#draft.ready"); other.source() != typed {
		t.Fatalf("the saved draft is\n%s\nwant\n%s", other.source(), typed)
	}
	other.replace("hello", "howdy")
	other.awaitSaved()
	n.Tolerate("status of 409")
	n.Front()
	n.replace("hello", "hi")
	n.Click("#take-theirs")
	wantWords(t, n.source(), "howdy")
	n.awaitSaved()

	n.Click("#opponents summary")
	n.Click("[data-choose=none]")
	n.Click("[value='house:pavlov']")
	inspectServedPage(t, n.Page, "editor javascript opponents")
	n.watchAndEnter("bea", "howdy", "editor javascript")
	t.Run("keys", func(t *testing.T) { tryEditorKeys(newcomer{browser.NewPage(t, s.URL+"/"), t}, s.URL) })
}

func tryEditorKeys(n newcomer, address string) {
	n.Go(address + "/editor")
	n.Wait("#draft.ready")
	want := func(what, source string) {
		n.t.Helper()
		lines := browsertest.Eval[string](n.Page, `[...document.querySelectorAll(".sheet .lines > div")].map(line => line.textContent).join("\n")`)
		if got := n.source(); got != source || lines != source {
			n.t.Errorf("after %s the editor holds %q and shows %q, want %q", what, got, lines, source)
		}
	}
	selectAll := func() { browsertest.Eval[bool](n.Page, "(source.select(), true)") }
	selectAll()
	n.Type("#source", "if (a) {\rb('<i>');\r}")
	const typed = "if (a) {\n  b('<i>');\n}"
	want("typing", typed)
	if got := n.Texts(".sheet :is(.keyword, .string)"); fmt.Sprint(got) != "[if '<i>']" {
		n.t.Errorf("the coloured words are %q", got)
	}
	selectAll()
	n.Type("#source", "\t")
	want("Tab", "  if (a) {\n    b('<i>');\n  }")
	n.Press("\t", browsertest.Shift)
	want("Shift+Tab", typed)
	n.Press("/", browsertest.Ctrl)
	want("Ctrl+/", "// if (a) {\n//   b('<i>');\n// }")
	n.Press("z", browsertest.Ctrl)
	want("Ctrl+Z", typed)
	n.Click("#restart")
	wantWords(n.t, n.source(), "export const strategy")
	n.Click("#undo")
	want("undoing Starter", typed)
	n.Type("#source", "\x1b\t")
	if want("Escape and Tab", typed); browsertest.Eval[bool](n.Page, "document.activeElement === source") {
		n.t.Error("Escape and Tab do not leave the editor")
	}
}
