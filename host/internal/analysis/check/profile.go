package check

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	pprof "github.com/google/pprof/profile"

	"ludus/host/internal/wasm/sandbox"
)

// Profile says where the fuel of a trial's moves went. It is exact, not sampled.
type Profile struct {
	Fuel      int64      `json:"fuel"`
	Functions []Function `json:"functions"` // by flat fuel, highest first

	samples []sandbox.Sample
}

// Function is one function's part of a profile.
type Function struct {
	Name       string `json:"name"`
	Flat       int64  `json:"flat"`       // spent in it
	Cumulative int64  `json:"cumulative"` // spent in it and in what it called
}

// frameSeparator is in no function's name, since those are printable.
const frameSeparator = "\n"

// profiler adds up the profiles of matches.
type profiler struct {
	fuelByStack map[string]int64
}

func (p *profiler) add(samples []sandbox.Sample) {
	if p.fuelByStack == nil {
		p.fuelByStack = map[string]int64{}
	}
	for _, sample := range samples {
		p.fuelByStack[strings.Join(sample.Stack, frameSeparator)] += sample.Fuel
	}
}

func (p *profiler) profile() *Profile {
	profile := &Profile{Functions: []Function{}}
	flat, cumulative := map[string]int64{}, map[string]int64{}
	for _, key := range slices.Sorted(maps.Keys(p.fuelByStack)) {
		stack, fuel := strings.Split(cmp.Or(key, "(outside any function)"), frameSeparator), p.fuelByStack[key]
		profile.Fuel += fuel
		profile.samples = append(profile.samples, sandbox.Sample{Stack: stack, Fuel: fuel})
		flat[stack[0]] += fuel
		for depth, name := range stack {
			if slices.Index(stack, name) == depth { // a recursive function counts once
				cumulative[name] += fuel
			}
		}
	}
	for name, fuel := range cumulative {
		profile.Functions = append(profile.Functions, Function{Name: name, Flat: flat[name], Cumulative: fuel})
	}
	slices.SortFunc(profile.Functions, func(a, b Function) int {
		return cmp.Or(cmp.Compare(b.Flat, a.Flat), cmp.Compare(b.Cumulative, a.Cumulative), strings.Compare(a.Name, b.Name))
	})
	return profile
}

// WritePprof writes the trials' profiles for "go tool pprof", each sample tagged with its game.
func (r *Report) WritePprof(w io.Writer) error {
	// A mapping that has its functions keeps pprof from looking for a program to read them from.
	mapping := &pprof.Mapping{ID: 1, File: r.Bot + ".wasm", HasFunctions: true}
	out := &pprof.Profile{SampleType: []*pprof.ValueType{{Type: "fuel", Unit: "count"}}, Mapping: []*pprof.Mapping{mapping}}
	locations := map[string]*pprof.Location{}
	locate := func(name string) *pprof.Location {
		if locations[name] == nil {
			id := uint64(len(locations) + 1)
			function := &pprof.Function{ID: id, Name: name}
			locations[name] = &pprof.Location{ID: id, Mapping: mapping, Line: []pprof.Line{{Function: function}}}
			out.Function, out.Location = append(out.Function, function), append(out.Location, locations[name])
		}
		return locations[name]
	}
	for _, t := range r.Trials {
		if t.Profile == nil {
			continue
		}
		for _, sample := range t.Profile.samples {
			written := &pprof.Sample{Value: []int64{sample.Fuel}, Label: map[string][]string{"game": {t.Game}}}
			for _, name := range sample.Stack {
				written.Location = append(written.Location, locate(name))
			}
			out.Sample = append(out.Sample, written)
		}
	}
	return out.Write(w)
}
