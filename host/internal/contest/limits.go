package contest

import (
	"cmp"
	"fmt"
	"slices"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

const (
	defaultMaxFaultRate = 0.5
	defaultFuelBank     = 10
	mostFuelBank        = 1000
	pageSize            = 64 << 10
	roomyMemory         = 256 << 20
)

// DefaultLimits returns the limits of a contest that sets none.
func DefaultLimits(info game.Info) results.Limits {
	common := sandbox.DefaultLimits()
	// A script pays for reading its message, so a large one must not use up the move.
	if pages := int64(info.BufferSize+pageSize-1) / pageSize; pages > 1 {
		common.FuelPerMove, common.FuelPerMatch, common.Memory = pages*common.FuelPerMove, pages*common.FuelPerMatch, max(common.Memory, roomyMemory)
	}
	return results.Limits{
		FuelPerMove:  cmp.Or(info.FuelPerMove, common.FuelPerMove),
		FuelPerMatch: cmp.Or(info.FuelPerMatch, common.FuelPerMatch),
		FuelAtStart:  common.FuelAtStart,
		FuelBank:     defaultFuelBank,
		Memory:       common.Memory,
		MaxFaultRate: defaultMaxFaultRate,
		FuelFactor: results.FuelFactor{
			Python: float64(script.DefaultFuelFactor(pack.Python)), JavaScript: float64(script.DefaultFuelFactor(pack.JavaScript)),
		},
	}
}

// CheckLimits returns a *game.RuleError for the first limit that is out of range.
func (g *Division) CheckLimits() error {
	limits := g.Limits
	for _, fuel := range []struct {
		key   string
		value int64
	}{
		{"fuel_per_move", limits.FuelPerMove},
		{"fuel_per_match", limits.FuelPerMatch},
		{"fuel_at_start", limits.FuelAtStart},
	} {
		if fuel.value < 1 || fuel.value > sandbox.MaxFuel {
			return outOfRange(fuel.key, 1, int64(sandbox.MaxFuel), fuel.value)
		}
	}
	switch memory := limits.Memory; {
	case limits.FuelBank < 0 || limits.FuelBank > mostFuelBank:
		return outOfRange("fuel_bank", 0, mostFuelBank, limits.FuelBank)
	case limits.FuelBank > 0 && g.Format == results.FirstFormat:
		return &game.RuleError{Key: "fuel_bank", Problem: "cannot be set under price table 1, or in a contest that began in format 1"}
	case memory < pageSize || memory > sandbox.MaxMemory:
		return outOfRange("memory", text.Size(pageSize), text.Size(sandbox.MaxMemory), text.Size(memory))
	case memory%pageSize != 0:
		return &game.RuleError{Key: "memory", Problem: fmt.Sprintf("must be a whole number of 64KiB pages, such as %q, not %s",
			text.Size(memory-memory%pageSize), text.Size(memory))}
	}
	for _, language := range slices.Concat(Languages, limits.FuelFactor.Added()) {
		if factor := limits.FuelFactor.Of(language); g.TakesScripts() && !(factor >= script.LeastFuelFactor && factor <= script.MostFuelFactor) {
			return outOfRange("fuel_factor."+string(language), script.LeastFuelFactor, script.MostFuelFactor, factor)
		}
	}
	return game.CheckRange("max_fault_rate", limits.MaxFaultRate, 0, 1)
}

func outOfRange(key string, least, most, value any) error {
	return &game.RuleError{Key: key, Problem: fmt.Sprintf("must be from %v to %v, not %v", least, most, value)}
}
