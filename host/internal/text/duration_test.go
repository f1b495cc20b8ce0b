package text_test

import (
	"testing"
	"time"

	"ludus/host/internal/text"
)

func TestDuration(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0 µs", 1500: "1.5 µs", 400 * time.Microsecond: "0.4 ms", 47 * time.Second: "47 s", 2 * time.Minute: "2 minutes",
		time.Hour: "1 hour", 150 * time.Minute: "2.5 hours", 72 * time.Hour: "3 days", 30_000 * time.Hour: "3.4 years",
	} {
		if got := text.Duration(d); got != want {
			t.Errorf("%s is %q, want %q", d, got, want)
		}
	}
}
