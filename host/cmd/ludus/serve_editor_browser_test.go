//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
	"ludus/host/internal/testkit/reporttest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
)

// newcomer is someone in a browser who has only a contest's address.
type newcomer struct {
	*browsertest.Page
	t *testing.T
}

func arrive(t *testing.T, browser *browsertest.Browser, address string) newcomer {
	n := newcomer{browser.NewPage(t, address+"/"), t}
	n.Tolerate("Applying inline style") // Chromium's own, when a letter replaces coloured text
	return n
}

func (n newcomer) source() string { return browsertest.Eval[string](n.Page, "source.value") }

// inView evaluates an expression about CodeMirror's view.
func (n newcomer) inView(expression string) bool {
	n.t.Helper()
	return browsertest.Eval[bool](n.Page, `import("@codemirror/view").then(({EditorView}) => (view => `+expression+`)(EditorView.findFromDOM(document.querySelector(".cm-editor"))))`)
}

// replace types over the first place in the editor that has some text.
func (n newcomer) replace(text, keys string) {
	n.t.Helper()
	if !n.inView(fmt.Sprintf("(at => at >= 0 && !view.dispatch({selection: {anchor: at, head: at + %d}}) && !view.focus())(source.value.indexOf(%q))", len(text), text)) {
		n.t.Fatalf("the editor has no %q:\n%s", text, n.source())
	}
	n.Keys(keys)
}

func (n newcomer) selectAll() {
	n.t.Helper()
	n.inView("!view.focus()")
	n.Press("a", browsertest.Ctrl)
}

func (n newcomer) pasteOverAll(text string) {
	n.t.Helper()
	n.selectAll()
	n.inView(fmt.Sprintf(`(clipboardData => (clipboardData.setData("text/plain", %q), view.contentDOM.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}))))(new DataTransfer())`, text))
}

// history returns all that the page's dialog shows.
func (n newcomer) history() string {
	n.t.Helper()
	n.Click("#show-history")
	n.Wait("#earlier[open]")
	defer n.Click("#close-history")
	return browsertest.Eval[string](n.Page, `(list => [...list.options].map((_, i) => {
		list.selectedIndex = i;
		list.dispatchEvent(new Event("change"));
		return document.getElementById("earlier-text").textContent;
	}).join("\n"))(document.getElementById("earlier-list"))`)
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
	n.Type(".cm-content", "\r")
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
	wantWords(n.t, n.Text(".cm-line:has(.cm-lintRange-error)"), text)
}

// watchAndEnter tries a sound draft that prints a word, and follows it into the standings.
func (n newcomer) watchAndEnter(name, printed, pictures string) {
	n.t.Helper()
	n.Press("\r", browsertest.Ctrl)
	n.Wait("#score .interval")
	n.Wait("#watch .player[data-match='1'] .stage > *")
	if problems := n.Texts("#problem *, .cm-lintRange-error"); len(problems) > 0 {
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
	s := servertest.New(t, servertest.Contest(90)).WithEditor()
	s.Runtimes = scripttest.Store.Dirs[0]
	s.Start("--open-sign-up", "--contact", "organiser@example.org")
	n := arrive(t, browsertest.Start(t), s.URL)
	for _, page := range []string{"start", "manual"} {
		n.Go(s.URL + "/")
		n.Click("nav [href='/" + page + "']")
		n.Wait("main#" + page + " ~ footer")
		inspectServedPage(t, n.Page, page)
	}
	n.signUpFromTheFrontPage(s.URL, "ada")
	inspectServedPage(t, n.Page, "editor python")

	// The editor indents after a colon.
	n.replace("# least smart first", "# least smart first\rif turn.pot > 0:\rprint('hello', turn.pott)\rreturn opponents[0]")
	wantWords(t, n.source(), "\n    if turn.pot > 0:\n        print('hello', turn.pott)\n        return opponents[0]\n")
	n.Click("#try")
	n.wantProblem("turn.pott", "AttributeError")
	n.Wait("#score .faulted")
	inspectServedPage(t, n.Page, "editor python mistake")
	n.replace("# least smart first", "# least\r# smart first")
	wantWords(t, n.Text(".cm-line:has(.cm-lintRange-error)"), "turn.pott")
	n.replace(".pott", ".po")
	wantWords(t, n.Text(".cm-tooltip-autocomplete [aria-selected]"), "pot")
	n.Keys("t")
	n.watchAndEnter("ada", "hello 45", "editor python")

	// The chosen opponents outlast the page.
	n.Go(s.URL + "/editor")
	n.Click("#draft.ready #opponents summary")
	atFirst := n.Attributes("[name=opponent]:checked", "value")
	n.Click("[name=opponent]:checked")
	n.Refresh()
	if n.Wait("#draft.ready"); strings.Join(n.Attributes("[name=opponent]:checked", "value"), " ") != strings.Join(atFirst[1:], " ") {
		t.Errorf("after a reload the opponents are %q, want %q", n.Attributes("[name=opponent]:checked", "value"), atFirst[1:])
	}

	// The editor knows whether its draft plays, and any version opens in it.
	wantWords(t, n.Text("#draft.ready #is-playing:not([hidden])"), "version 1")
	entered := n.source()
	n.pasteOverAll("from ludus.gladiators import bot\n@bot\ndef step(field):\n    return field.here()\n")
	n.Wait("#not-playing:not([hidden])")
	n.Click("#try")
	wantWords(t, n.Text("#problem .words"), "is a bot for Gladiators")
	n.Tolerate("status of 422")
	n.Click("#enter")
	wantWords(t, n.Text("#draft.ready #problem .words + .hint"), "Nothing has changed")
	wantWords(t, n.Text("#problem .words"), "is a bot for Gladiators", "not for Weakest Link")
	n.pasteOverAll("from ludus.weakest_link import bot\nbot(lambda turn: 0)\n")
	n.Click("#enter")
	wantWords(t, n.Text("main#held [role=alert]"), "made no legal move")
	wantWords(t, n.Text(".first-fault"), "Fault (illegal)")
	inspectServedPage(t, n.Page, "held")
	n.Go(s.URL + "/submissions/1/editor")
	if n.Wait("#draft.ready #is-playing:not([hidden])"); n.source() != entered {
		t.Errorf("version 1 opens as\n%s", n.source())
	}
	wantWords(t, n.history(), "lambda turn: 0", "field.here()")
}

func TestANewcomerEntersAnOwnGameOverASlowLinkInChromium(t *testing.T) {
	testkit.OnlyInCI(t)
	s := servertest.New(t, ownGameContest(t)).WithEditor().Start("--open-sign-up")
	address, browser := s.BehindSlowProxy(100*time.Millisecond, 200<<10), browsertest.Start(t)
	n := arrive(t, browser, address)
	n.signUpFromTheFrontPage(address, "bea")
	wantWords(t, n.Text("#panel-rules"), "the other's last move")

	// A mistake is shown at its line by Try, and by Enter too.
	n.replace("return ", "console.log('hello', = );\rreturn ")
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
	other := arrive(t, browser, address)
	other.Go(address + "/editor")
	if other.Wait("#draft.ready"); other.source() != typed {
		t.Fatalf("the saved draft is\n%s\nwant\n%s", other.source(), typed)
	}
	other.replace("hello", "howdy")
	other.awaitSaved()
	n.Tolerate("status of 409")
	browsertest.Eval[bool](n.Page, `!addEventListener("focus", e => e.stopImmediatePropagation(), true) && !addEventListener("visibilitychange", e => e.stopPropagation(), true)`)
	n.Front() // unnoticed, as when both windows stay in view
	n.Click("#enter")
	wantWords(t, n.Text("#conflict:not([hidden]) #mine mark"), "hello")
	wantWords(t, n.Text("#theirs mark"), "howdy")
	inspectServedPage(t, n.Page, "editor conflict")
	n.Click("#take-theirs")
	wantWords(t, n.source(), "howdy")
	n.awaitSaved()

	n.Click("#opponents summary")
	n.Click("[data-choose=none]")
	n.Click("[value='house:pavlov']")
	inspectServedPage(t, n.Page, "editor javascript opponents")
	n.Refresh()
	wantWords(t, n.Text("#draft.ready #chosen"), "pavlov")
	n.watchAndEnter("bea", "howdy", "editor javascript")
	t.Run("keys", func(t *testing.T) { tryEditorKeys(arrive(t, browser, s.URL), s.URL) })
}

func tryEditorKeys(n newcomer, address string) {
	n.Go(address + "/editor")
	n.Wait("#draft.ready")
	want := func(what, source string) {
		n.t.Helper()
		lines := strings.Join(browsertest.Eval[[]string](n.Page, `[...document.querySelectorAll(".cm-line")].map(line => line.textContent)`), "\n")
		if got := n.source(); got != source || lines != source {
			n.t.Errorf("after %s the editor holds %q and shows %q, want %q", what, got, lines, source)
		}
	}
	n.selectAll()
	n.Keys(kb.Backspace + "if (a) {\rb('<i>');")
	const typed = "if (a) {\n  b('<i>');\n}"
	want("typing", typed)
	if got := n.Texts(".code :is(.tok-keyword, .tok-string)"); fmt.Sprint(got) != "[if '<i>']" {
		n.t.Errorf("the coloured words are %q", got)
	}
	n.selectAll()
	n.Keys("\t")
	want("Tab", "  if (a) {\n    b('<i>');\n  }")
	n.Press("\t", browsertest.Shift)
	want("Shift+Tab", typed)
	n.Press("/", browsertest.Ctrl)
	want("Ctrl+/", "// if (a) {\n//   b('<i>');\n// }")
	n.Press("z", browsertest.Ctrl)
	want("Ctrl+Z", typed)
	n.pasteOverAll("pasted")
	n.Click("#undo")
	want("undoing a paste", typed)
	n.Click("#redo")
	want("redoing it", "pasted")
	n.Click("#restart")
	n.Wait("#earlier[open]")
	want("being asked about the starter", "pasted")
	inspectServedPage(n.t, n.Page, "editor history")
	n.Click("#restore")
	wantWords(n.t, n.source(), "export const strategy")
	n.Click("#find")
	n.Keys("strategy")
	n.Wait(".cm-searchMatch")
	inspectServedPage(n.t, n.Page, "editor find")
	n.Click("#undo")
	want("undoing Starter", "pasted")
	n.Keys("\x1b\t")
	if want("Escape and Tab", "pasted"); n.inView("view.hasFocus") {
		n.t.Error("Escape and Tab do not leave the editor")
	}
}

// Each step that adds text adds a word of its own, and at the end the page must still give every one.
func TestNoSequenceOfSlipsLosesTextInChromium(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, servertest.Contest(9)).WithEditor().Start()
	for seed := range uint64(testkit.SampleSize(1, 3)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			browser, dice, token := browsertest.Start(t), rand.New(rand.NewPCG(seed, 26)), s.AddEntrant(fmt.Sprint("seed-", seed+2))
			editor := s.URL + "/games/weakest-link/editor/javascript"
			open := func() newcomer {
				n := arrive(t, browser, s.URL)
				n.Tolerate("status of 409")
				n.Go(editor)
				n.Wait("#draft.ready")
				return n
			}
			other, n := open(), open()
			var words, steps []string
			word := func() string {
				words = append(words, fmt.Sprintf("w%dw", len(words)))
				return words[len(words)-1]
			}
			wantAll := func() {
				t.Helper()
				n.Refresh()
				n.Wait("#draft.ready")
				shown := n.source() + n.history()
				if lost := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return strings.Contains(shown, w) }); len(lost) > 0 {
					t.Fatalf("%q are lost after %q", lost, steps)
				}
			}
			actions := []struct {
				name string
				do   func()
			}{
				{"type", func() {
					n.inView("!view.dispatch({selection: {anchor: view.state.doc.length}}) && !view.focus()")
					n.Keys(" " + word())
				}},
				{"type over all", func() { n.selectAll(); n.Keys(word()) }},
				{"paste", func() { n.pasteOverAll("// " + word() + "\n") }},
				{"undo", func() { n.Click("#undo") }},
				{"redo", func() { n.Click("#redo") }},
				{"starter", func() { n.Click("#restart"); n.Wait("#earlier[open]"); n.Click("#restore") }},
				{"reload", func() { n.Refresh(); n.Wait("#draft.ready") }},
				{"close", func() { n.Close(); n = open() }},
				{"switch", func() { n, other = other, n; n.Front() }},
				{"save or choose", func() {
					browsertest.Eval[bool](n.Page, fmt.Sprintf(`conflict.hidden || !document.getElementById(%q).click()`, []string{"keep-mine", "take-theirs"}[dice.IntN(2)]))
					n.Press("s", browsertest.Ctrl)
				}},
			}
			for step := range 80 {
				if step == 25 {
					wantAll()
					n.Go(s.URL + "/sign-in?next=" + strings.TrimPrefix(editor, s.URL))
					n.Type("[name=token]", token+"\r")
					n.Wait("#draft.ready #try")
				}
				action := actions[dice.IntN(len(actions))]
				steps = append(steps, action.name)
				action.do()
			}
			wantAll()
		})
	}
}

func TestWithoutCodeMirrorTheEditorIsATextAreaInChromium(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	s := servertest.New(t, servertest.Contest(9)).Start()
	s.Until("the log to say how to get the editor", func() bool { return strings.Contains(s.Log(), "ludus runtime install editor") })
	n := arrive(t, browser, s.URL)
	n.Go(s.URL + "/sign-in?next=/editor")
	n.Type("[name=token]", s.AddEntrant("ada")+"\r")
	n.Wait("#draft.ready #try")
	n.Type("#source", "// mine\r")
	n.Click("#restart")
	n.Wait("#earlier[open]")
	n.Click("#restore")
	if got := n.history(); !strings.Contains(got, "// mine") || strings.Contains(n.source(), "// mine") {
		t.Errorf("the history has %q, and the editor %q", got, n.source())
	}
	n.Click("#enter")
	wantWords(t, n.Text("main#receipt h1"), "ada, version 1")

	// On a phone the menu is one row, of links that a thumb can hit.
	n.Resize(375, 800)
	if rows := browsertest.Eval[[][2]float64](n.Page, `[...document.querySelectorAll(".masthead nav a:not(:last-child)")].map(a => (r => [r.top, r.height])(a.getBoundingClientRect()))`); len(slices.Compact(rows)) != 1 || rows[0][1] < 44 {
		t.Errorf("the menu's tops and heights are %v", rows)
	}
}

func TestTheEditorAndViewersInFirefox(t *testing.T) {
	testkit.OnlyInCI(t)
	const enter, end = "\ue007", "\ue010"
	s := servertest.New(t, servertest.Contest(9)).WithEditor().Start()
	f := browsertest.StartFirefox(t)
	f.Go(s.URL + "/sign-in?next=/games/weakest-link/editor/javascript")
	f.Type("[name=token]", s.AddEntrant("ada")+enter)
	f.Click("#draft.ready .cm-line")
	f.Type(".cm-content", end+enter+"// typed in Firefox")
	f.Wait(".cm-line .tok-keyword")
	if got := f.Eval(`getComputedStyle(document.querySelector(".cm-editor")).display`); got != `"flex"` {
		t.Errorf("CodeMirror's style sheet does not apply: %s", got)
	}
	typed := f.Eval("document.getElementById('source').value")
	wantWords(t, typed, "// typed in Firefox")
	if f.Click("#undo"); f.Eval("document.getElementById('source').value") == typed {
		t.Error("Undo does nothing")
	}
	f.Click("#redo")
	f.Click("#try")
	f.Wait("#score .interval")
	f.Wait("#watch .player[data-match='1'] .stage > *")
	const screen = `document.querySelector("#watch .screen").textContent`
	atStart := f.Eval(screen)
	if f.Type("#watch .screen", end); f.Eval(screen) == atStart {
		t.Error("the match does not move")
	}
	f.Click("#enter")
	f.Wait("main#receipt")
	wantWords(t, s.Do("GET", "/submissions/1/module", "", "Cookie", s.SignIn(s.AddOrganiser()).Cookie).Body, "// typed in Firefox")

	outside := reporttest.NewOutside(t)
	coin := serveCoin(t, outside.Prowler())
	coin.CloseRound()
	coin.AwaitFinal()
	for _, page := range []string{"/games/coin/matches/0", "/final/report.html"} {
		f.Go(coin.URL + page)
		outside.CheckConfinedInFirefox(t, f)
	}
}
