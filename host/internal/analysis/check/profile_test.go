package check_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"testing"

	"ludus/host/internal/analysis/check"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/testkit"
)

func functionOf(p *check.Profile, name string) check.Function {
	for _, f := range p.Functions {
		if f.Name == name {
			return f
		}
	}
	return check.Function{}
}

func profilePlanner(t *testing.T) (*check.Report, check.Trial) {
	profiling := play.Loader{Profile: true}
	defer profiling.Close()
	return try(t, &profiling, read("testdata/planner.wasm"), check.Options{}, entered("weakest-link"))
}

func TestProfileAccountsForAllFuel(t *testing.T) {
	report, got := profilePlanner(t)
	p := got.Profile
	var flat int64
	for _, f := range p.Functions {
		flat += f.Flat
	}
	if spent := int64(math.Round(got.FuelPerMove.Mean * float64(got.Moves))); p.Fuel != spent || flat != spent || functionOf(p, "move").Cumulative != spent {
		t.Errorf("the moves spent %d, but:\n%s", spent, findings.Check(report))
	}
	for name, want := range map[string][2]float64{"count": {1, 1}, "search": {0, 0.75}, "glance": {0, 0.25}} {
		f := functionOf(p, name)
		if math.Abs(float64(f.Flat)/float64(p.Fuel)-want[0]) > 0.02 || math.Abs(float64(f.Cumulative)/float64(p.Fuel)-want[1]) > 0.02 {
			t.Errorf("want %s to have the shares %v:\n%s", name, want, findings.Check(report))
		}
	}

	_, plain := try(t, &loader, read("testdata/planner.wasm"), check.Options{}, entered("weakest-link"))
	if got.Profile = nil; !reflect.DeepEqual(got, plain) {
		t.Errorf("profiling changed the trial:\n%+v\n%+v", got, plain)
	}
}

func TestGoToolPprofReadsTheSameFigures(t *testing.T) {
	report, got := profilePlanner(t)
	var file bytes.Buffer
	path := filepath.Join(t.TempDir(), "fuel.pprof")
	if err := findings.WritePprof(&file, report); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, file.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	pprof := exec.CommandContext(t.Context(), testkit.Require(t, "go"), "tool", "pprof", "-top", "-nodefraction=0", "-tagfocus=game=weakest-link", path)
	var complaints bytes.Buffer
	pprof.Stderr = &complaints
	top, err := pprof.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%v\n%s", err, &complaints)
	}
	for _, f := range got.Profile.Functions {
		if !regexp.MustCompile(fmt.Sprintf(`(?m)^ *%d +\S+ +\S+ +%d +\S+ +%s$`, f.Flat, f.Cumulative, f.Name)).Match(top) {
			t.Errorf("want %+v in:\n%s", f, top)
		}
	}
}
