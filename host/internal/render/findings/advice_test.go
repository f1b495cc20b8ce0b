package findings

import (
	"strings"
	"testing"

	"ludus/host/internal/analysis/check"
	"ludus/host/internal/wasm/pack"
)

func TestAdviceIsGivenOnceAndOnlyWhereItFits(t *testing.T) {
	collecting := check.Incident{Kind: "fuel", Stack: []string{"runtime.scanObject", "runtime.gcDrainN", "main.vote"}}
	outOfBounds := check.Incident{Kind: "trap", Reason: "out of bounds memory access", Stack: []string{"weakest_link_v1"}}
	for _, c := range []struct {
		language pack.Language
		incident check.Incident
		want     string
	}{
		{"", collecting, "garbage collector"},
		{"", check.Incident{Kind: "fuel", Stack: []string{"context.__timerCtx_.Err", "main.vote"}}, "ludus.Fuel()"},
		{"", check.Incident{Kind: "trap", Reason: "unreachable", Log: []string{"time not implemented on this platform"}}, "ludus::fuel()"},
		{"", outOfBounds, ".cargo/config.toml"},
		{"", check.Incident{Kind: "fuel", Stack: []string{"bot::search", "weakest_link_v1"}}, ""},
		{"", check.Incident{Kind: "trap", Reason: "unreachable", Stack: []string{"runtime.gcDrainN", "main.vote"}}, ""},
		{pack.Python, outOfBounds, ""},
	} {
		told := Check(&check.Report{Games: []check.Trial{{Language: c.language, Matches: 1, Incidents: []check.Incident{c.incident, c.incident}}}})
		if c.want == "" && !strings.HasSuffix(told, incidentText(c.incident)+"\n"+incidentText(c.incident)) || c.want != "" && strings.Count(told, c.want) != 1 {
			t.Errorf("want the advice %q in:\n%s", c.want, told)
		}
	}
}
