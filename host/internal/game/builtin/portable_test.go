package builtin_test

import (
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"ludus/host/internal/testkit"
)

var (
	fusedInstruction = regexp.MustCompile(`.*\tV?FN?M(ADD|SUB).*`)
	// The last bits of these differ between processors, or may in another release of Go.
	inexactFunction = regexp.MustCompile(`.*\tCALL\tmath\.(?i:(arch)?(a?(sin|cos|tan)|exp|log|pow|hypot|cbrt|erf|l?gamma)).*`)
)

// Go fuses more on arm64 than on any x86, so code that is clean there is clean on both.
func TestGamesCompileToExactArithmetic(t *testing.T) {
	assemble := func(pkg string) string {
		return goCommand(t, []string{"GOOS=linux", "GOARCH=arm64"}, "build", "-gcflags=ludus/...=-S", pkg)
	}
	control := assemble("./testdata/fused")
	if !fusedInstruction.MatchString(control) || !inexactFunction.MatchString(control) {
		t.Fatalf("the search misses the mistakes in:\n%s", control)
	}
	// The ranker's libraries are held to this by rounding what they return.
	listing := assemble(".") + goCommand(t, []string{"GOOS=linux", "GOARCH=arm64"}, "build", "-gcflags=-S", "ludus/host/internal/contest/rank")
	if !strings.Contains(listing, "flyBalloon") || !strings.Contains(listing, "wilson") {
		t.Fatal("the listing does not cover the games and the ranker")
	}
	for line := range strings.Lines(listing) {
		if !strings.Contains(line, "\tF") && !strings.Contains(line, "\tmath.") {
			continue // the patterns are slow
		}
		if fusedInstruction.MatchString(line) || inexactFunction.MatchString(line) {
			t.Errorf("may round differently on another processor: %s", line)
		}
	}
}

func TestResultsAreTheSameAtEachAMD64Level(t *testing.T) {
	testkit.OnlyInCI(t)
	if runtime.GOARCH != "amd64" || !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		t.Skip("skipped: this processor cannot run GOAMD64=v3")
	}
	results := func(level string) []string {
		output := goCommand(t, []string{"GOAMD64=" + level}, "test", "-count=1", "-v", "-run=TestGoldenTranscript|UnderBothEngines", ".")
		return regexp.MustCompile(`results of .*`).FindAllString(output, -1)
	}
	if v1, v3 := results("v1"), results("v3"); len(v1) < 3 || !slices.Equal(v1, v3) {
		t.Errorf("v1: %q\nv3: %q", v1, v3)
	}
}
