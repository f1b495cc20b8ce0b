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

func TestOnlyWhatIsCloseIsSuggested(t *testing.T) {
	choices := []string{"name", "games", "bots", "matches_per_bot", "fuel_per_match", "fuel_per_move", "gladiators"}
	for word, want := range map[string]string{
		"Fuel_per_mvoe": "fuel_per_move",
		"game":          "games",
		"nmae":          "name",
		"matches":       "matches_per_bot",
		"bot":           "bots",
		"chess":         "",
		"x":             "",
		"":              "",
	} {
		if want != "" {
			want = `; did you mean "` + want + `"?`
		}
		if got := Suggest(word, choices); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestDecodeHonoursAByteOrderMark(t *testing.T) {
	for _, file := range []string{"é=1", "\xef\xbb\xbfé=1", "\xff\xfe\xe9\x00=\x001\x00", "\xfe\xff\x00\xe9\x00=\x001"} {
		if got, err := Decode([]byte(file)); got != "é=1" || err != nil {
			t.Errorf("Decode(%q) = %q, %v", file, got, err)
		}
	}
}

func TestNumber(t *testing.T) {
	for _, c := range []struct {
		value    float64
		decimals int
		want     string
	}{{0, 0, "0"}, {999.5, 0, "1,000"}, {-1234567.891, 2, "-1,234,567.89"}, {-0.001, 2, "0.00"}, {1 << 53, 0, "9,007,199,254,740,992"}} {
		if got := Number(c.value, c.decimals); got != c.want {
			t.Errorf("Number(%v, %d) = %q, want %q", c.value, c.decimals, got, c.want)
		}
	}
}
