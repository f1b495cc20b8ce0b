package web

import (
	"slices"
	"testing"
)

func TestAContactLineLinksOnlyItsAddresses(t *testing.T) {
	got := Contact("Write to ada@example.org, or see https://example.org/help. javascript:alert(1)").Parts()
	want := []ContactPart{
		{"Write to ", ""}, {"ada@example.org", "mailto:ada@example.org"}, {", or see ", ""},
		{"https://example.org/help", "https://example.org/help"}, {". javascript:alert(1)", ""},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
