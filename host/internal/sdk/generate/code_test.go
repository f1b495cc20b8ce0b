package generate

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ludus/host/internal/game/manifest"
)

// Whatever a comment holds, no line of it can end a comment or a docstring, or give a tool an order.
func TestCommentsStayComments(t *testing.T) {
	pieces := []string{`\`, "*", "/", "?", `"`, "`", "~", "@", "+", "build", "<", "a", " ", "\n", "\r", "\u2028", "\u202e", "\u0085", "\x00", "é", strings.Repeat("x", 87)}
	dangerous := regexp.MustCompile("[\\\\\"`@\\p{C}\\p{Zl}\\p{Zp}]|\\*/|\\?\\?|~~|\\+build|<[a-z/]|^ | $|^$")
	rapid.Check(t, func(t *rapid.T) {
		for _, line := range wrap(strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")) {
			if dangerous.MatchString(line) || len([]rune(line)) > commentWidth {
				t.Fatalf("wrote %q", line)
			}
		}
	})
	if got := wrap("votes[t][s - 1] is  < 9, or ½"); !slices.Equal(got, []string{"votes[t][s - 1] is < 9, or ½"}) {
		t.Errorf("a harmless comment became %q", got)
	}
}

func TestRangesInComments(t *testing.T) {
	for declared, want := range map[string]string{
		"u8 # 1 to 3":                "1",
		"u8 # take 2..3 stones":      "2",
		"u8 # 2..=3":                 "2",
		"u8 # From 010":              "10",
		"i8 # -3 to 3":               "-3",
		"u8 # -3 to 3":               "0",
		"u8 # from 300":              "0",
		"u8 # 0.5 to 3":              "1",
		"u8 # up to 3":               "0",
		"u8 # from x1 to 3":          "0",
		"u32 # 1,000 to 2,000":       "1000",
		"u64 # from 99999999999":     "0",
		"f32 # from 0.25, or 1 to 2": "0.25",
		"f64 # 1 to 2":               "1.0",
		"f64 # -0 to 2":              "0.0",
	} {
		m := manifest.MustParse([]byte("name='a'\ntitle='A'\nversion=1\nseats=2\nscores=[0,1]\nmessages.m.ask=[]\nmessages.m.reply=['n: " + declared + "']"))
		if got := guessFields(m.Messages[0].Reply.Type, m.Messages[0].Ask.Type)[0].literal(); got != want {
			t.Errorf("%s starts at %s, want %s", declared, got, want)
		}
	}
}
