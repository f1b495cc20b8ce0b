package text

import "testing"

func TestPrintable(t *testing.T) {
	for in, want := range map[string]string{
		"Zoë 狐 <b>":         "Zoë 狐 <b>",
		"\x1b[2Jgone\r\n":   `\x1b[2Jgone\x0d\x0a`,
		"\u009b31m\u202eab": `\u009b31m\u202eab`,
		"bad\xff":           `bad\xff`,
	} {
		if got := Printable(in); got != want {
			t.Errorf("Printable(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestShortenCutsBetweenCharacters(t *testing.T) {
	if got := Shorten("aéb", 2); got != "a…" {
		t.Errorf("got %q", got)
	}
	if got := Shorten("aéb", 4); got != "aéb" {
		t.Errorf("got %q", got)
	}
}

func TestNearest(t *testing.T) {
	choices := []string{"name", "games", "bots", "matches_per_bot", "fuel_per_match", "fuel_per_move"}
	for word, want := range map[string]string{
		"Fuel_per_mvoe": "fuel_per_move",
		"game":          "games",
		"matches":       "matches_per_bot",
		"bot":           "bots",
	} {
		if got := Nearest(word, choices); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
