package report_test

import (
	"bytes"
	"fmt"
	"html"
	"strings"
	"testing"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/render/report"
	"ludus/host/internal/testkit"
)

func rulesHTML(t testing.TB, markdown string) string {
	t.Helper()
	guide := string(testkit.Must(report.Guide(ownGame(nimManifest, markdown, "").Info(), results.Division{})))
	_, rest, _ := strings.Cut(guide, `<div class="rules">`)
	rules, _, _ := strings.Cut(rest, "</div>\n<h3>Settings")
	return strings.ReplaceAll(rules, "\n", "")
}

func TestRulesRunAndLoadNothing(t *testing.T) {
	for markdown, want := range map[string]string{
		"# Nim\n## Moves\nTake *one*.":                      "<h3>Moves</h3><p>Take <em>one</em>.</p>",
		"<script>alert(1)</script>":                         "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"a <img src=x onerror=alert(1)>":                    "<p>a &lt;img src=x onerror=alert(1)&gt;</p>",
		"[a](javascript:alert(1)) [b](&#106;avascript:1)":   "<p>a b</p>",
		"[a](/sign-out) [b](//example.org) [c](data:,x)":    "<p>a b c</p>",
		"<javascript:alert(1)>":                             "<p>javascript:alert(1)</p>",
		"[![a *cat*](https://example.org/c.png)](rules.md)": "<p>a <em>cat</em></p>",
		`[a](https://example.org/?"x "t\"")`:                `<p><a href="https://example.org/?%22x" title="t&quot;">a</a></p>`,
		"```\"><b>\n<b>\n```":                               `<pre><code class="language-&quot;&gt;&lt;b&gt;">&lt;b&gt;</code></pre>`,
		"|a|\n|-:|":                                         `<table><thead><tr><th align="right">a</th></tr></thead></table>`,
	} {
		if got := rulesHTML(t, markdown); got != want {
			t.Errorf("%q became\n%s, want\n%s", markdown, got, want)
		}
	}
}

var costlyRules = map[string]string{
	"table":      strings.Repeat("|a", 2000) + "\n" + strings.Repeat("|-", 2000) + "\n" + strings.Repeat("a\n", 100_000),
	"references": "[a]: https://" + strings.Repeat("a", 100_000) + "\n\n" + strings.Repeat("[a]\n\n", 30_000),
	"quotes":     strings.Repeat(">", 250_000),
	"lists":      strings.Repeat("- ", 5000) + "a" + strings.Repeat("\n", 200_000),
	"links":      strings.Repeat("[a](", 60_000),
	"emphasis":   strings.Repeat("*a_ ", 60_000),
}

func TestCostlyRulesAreShownAsWritten(t *testing.T) {
	for name, markdown := range costlyRules {
		t.Run(name, func(t *testing.T) {
			if got := rulesHTML(t, markdown); got != "<pre>"+html.EscapeString(strings.ReplaceAll(markdown, "\n", ""))+"</pre>" {
				t.Errorf("it became %.80s", got)
			}
		})
	}
	long := strings.Repeat("- A *rule*, with `code` and a [link](https://example.org).\n", 100) + "\n|a|b|\n|-|-|\n" + strings.Repeat("|1.5|-2|\n", 300)
	if got := rulesHTML(t, strings.Repeat(long+"\n", 5)); strings.Count(got, "<li>") != 500 || strings.Count(got, "<td>") != 3000 {
		t.Errorf("long, ordinary rules became %.80s", got)
	}
}

func TestReferenceHasEveryFieldAndAnExample(t *testing.T) {
	const cards = `name = "cards"
title = "Cards"
version = 1
seats = 2
scores = [0, 1]
[rules.deals]
default = 3
range = [1, 200]
about = "Deals in a <match>"
[enums]
suit = ["clubs", "spades  # always trumps"]
[structs]
card = ["suit: suit", "rank: u8  # 2 to 14"]
[messages.bid]
ask = []
reply = ["odds: f32", "at: xy(7, 6)", "remark?: text(40)"]
[messages.lead]
about = "Asks for a card"
ask = ["tricks: i16", "out: set(1..9)", "played: card[..13][2] counted by tricks  # <so far>"]
reply = ["claim: bool as u32"]
`
	guide := string(testkit.Must(report.Guide(ownGame(cards, "", "").Info(), results.Division{Rules: []byte(`{"deals":5}`)})))
	for _, want := range []string{
		"deals", "Deals in a <match>", "From 1 to 200", "always trumps", "2 to 14", "Asks for a card", "<so far>", "optional",
		"f32", "xy(7, 6)", "text(40)", "i16", "set(1..9)", "card[..13][2]", "counted by tricks", "bool", "5",
		`{"kind":"bid"}`, `{"odds":0.5,"at":[0,0],"remark":"a"}`, `{"claim":false}`,
		`{"kind":"lead","tricks":1,"out":[1],"played":[[{"suit":"clubs","rank":1},{"suit":"clubs","rank":1}]]}`,
	} {
		if !strings.Contains(guide, ">"+html.EscapeString(want)+"<") {
			t.Errorf("the guide lacks %s", want)
		}
	}
	for _, g := range builtin.Games() {
		guide := string(testkit.Must(report.Guide(g.Info(), results.Division{})))
		if got, want := strings.Count(guide, `class="example"`), 2*len(g.Info().Messages); got != want {
			t.Errorf("%s has %d examples, want %d", g.Info().Name, got, want)
		}
	}
}

func TestGamesCannotOverfillAReport(t *testing.T) {
	var games game.Catalog
	outcome := new(results.Results)
	for i := range 12 {
		name := fmt.Sprint("nim", i)
		// In base64, ">" gives the most characters that an attribute must escape.
		games = append(games, ownGame(strings.Replace(nimManifest, "nim", name, 1), strings.Repeat(`"`, 128<<10), strings.Repeat(">", 256<<10)))
		outcome.Games = append(outcome.Games, results.Division{Game: name, Version: 1})
	}
	var page bytes.Buffer
	if err := report.Write(&page, report.Contents{Games: games, Results: outcome}); err != nil {
		t.Fatal(err)
	}
	if trimmed := strings.Count(page.String(), "did not fit this report"); page.Len() > report.MaxSize/2 || trimmed != 11 {
		t.Errorf("the report takes %d bytes, and trims %d games", page.Len(), trimmed)
	}
}

func TestStandingsCountFailedMatches(t *testing.T) {
	first := 1
	g := results.Division{Matches: 9, Failed: 3, FirstFailed: []int{2, 3, 5}, Standings: []results.Standing{
		{Bot: "fox", Rank: &first, Matches: 6, Mean: 0.5}, {Bot: "jinx", Failed: 3},
	}}
	table := string(testkit.Must(report.Standings(g, report.Links{})))
	for want, count := range map[string]int{"The referee failed in 3 matches": 1, "failed in all of its matches": 1, `<td class="mean">–`: 1, ">NR<": 0} {
		if strings.Count(table, want) != count {
			t.Errorf("want %q %d times in\n%s", want, count, table)
		}
	}
	if got := fmt.Sprint(report.Featured(g)); got != "[0 2 4 8]" {
		t.Errorf("the featured matches are %s", got)
	}
}
