package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ludus/host/internal/wasm/sandbox"
)

// Profile says where the fuel of a check's moves went. It is exact, not sampled.
type Profile struct {
	Fuel      int64      `json:"fuel"`
	Functions []Function `json:"functions"` // by flat fuel, highest first

	Samples []sandbox.Sample `json:"-"`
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
		profile.Samples = append(profile.Samples, sandbox.Sample{Stack: stack, Fuel: fuel})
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
