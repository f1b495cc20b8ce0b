package findings

import (
	"io"

	pprof "github.com/google/pprof/profile"

	"ludus/host/internal/analysis/check"
)

// WritePprof writes a check's profiles for "go tool pprof", each sample tagged with its game.
func WritePprof(w io.Writer, r *check.Report) error {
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
	for _, t := range r.Games {
		if t.Profile == nil {
			continue
		}
		for _, sample := range t.Profile.Samples {
			written := &pprof.Sample{Value: []int64{sample.Fuel}, Label: map[string][]string{"game": {t.Game}}}
			for _, name := range sample.Stack {
				written.Location = append(written.Location, locate(name))
			}
			out.Sample = append(out.Sample, written)
		}
	}
	return out.Write(w)
}
