package contest

import (
	"cmp"
	"fmt"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
)

const (
	defaultMaxFaultRate = 0.5
	pageSize            = 64 << 10
)

// DefaultLimits returns the limits of a contest that sets none.
func DefaultLimits(info game.Info) results.Limits {
	common := sandbox.DefaultLimits()
	return results.Limits{
		FuelPerMove:  cmp.Or(info.FuelPerMove, common.FuelPerMove),
		FuelPerMatch: cmp.Or(info.FuelPerMatch, common.FuelPerMatch),
		FuelAtStart:  common.FuelAtStart,
		Memory:       common.Memory,
		MaxFaultRate: defaultMaxFaultRate,
	}
}

// CheckLimits returns a *game.RuleError for the first limit that is out of range.
func CheckLimits(limits results.Limits) error {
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
	case memory < pageSize || memory > sandbox.MaxMemory:
		return outOfRange("memory", text.Size(pageSize), text.Size(sandbox.MaxMemory), text.Size(memory))
	case memory%pageSize != 0:
		return &game.RuleError{Key: "memory", Problem: fmt.Sprintf("must be a whole number of 64KiB pages, such as %q, not %s",
			text.Size(memory-memory%pageSize), text.Size(memory))}
	}
	if rate := limits.MaxFaultRate; rate < 0 || rate > 1 {
		return outOfRange("max_fault_rate", 0, 1, rate)
	}
	return nil
}

func outOfRange(key string, least, most, value any) error {
	return &game.RuleError{Key: key, Problem: fmt.Sprintf("must be from %v to %v, not %v", least, most, value)}
}
