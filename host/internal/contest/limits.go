package contest

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/wasm/sandbox"
)

const (
	defaultMaxFaultRate = 0.5
	pageSize            = 64 << 10
)

func defaultLimits(info game.Info) results.Limits {
	common := sandbox.DefaultLimits()
	return results.Limits{
		FuelPerMove:  cmp.Or(info.FuelPerMove, common.FuelPerMove),
		FuelPerMatch: cmp.Or(info.FuelPerMatch, common.FuelPerMatch),
		FuelAtStart:  common.FuelAtStart,
		Memory:       common.Memory,
		MaxFaultRate: defaultMaxFaultRate,
	}
}

// checkLimits returns a *game.RuleError for the first limit that is out of range.
func checkLimits(limits results.Limits) error {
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
		return outOfRange("memory", FormatSize(pageSize), FormatSize(sandbox.MaxMemory), FormatSize(memory))
	case memory%pageSize != 0:
		return &game.RuleError{Key: "memory", Problem: fmt.Sprintf("must be a whole number of 64KiB pages, such as %q, not %s",
			FormatSize(memory-memory%pageSize), FormatSize(memory))}
	}
	if rate := limits.MaxFaultRate; rate < 0 || rate > 1 {
		return outOfRange("max_fault_rate", 0, 1, rate)
	}
	return nil
}

func outOfRange(key string, least, most, value any) error {
	return &game.RuleError{Key: key, Problem: fmt.Sprintf("must be from %v to %v, not %v", least, most, value)}
}

var sizePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?)(?:([kmg])(ib|b|i|)|b|bytes|)$`)

// parseSize reads a number of bytes such as "64MiB" or "64 mib". "64MB" is
// refused, because people mean two different things by it.
func parseSize(size string) (int64, error) {
	parts := sizePattern.FindStringSubmatch(strings.ToLower(strings.Join(strings.Fields(size), "")))
	if parts == nil {
		return 0, fmt.Errorf(`must be a size such as "64MiB", not %s`, describe(size))
	}
	number, prefix, suffix := parts[1], parts[2], parts[3]
	bytes, _ := strconv.ParseFloat(number, 64) // too many digits give infinity
	if prefix != "" {
		if !strings.HasPrefix(suffix, "i") {
			return 0, fmt.Errorf("must be in KiB, MiB or GiB, not %s; did you mean %q?", describe(size), number+strings.ToUpper(prefix)+"iB")
		}
		bytes = math.Ldexp(bytes, 10*(1+strings.Index("kmg", prefix)))
	}
	if bytes > sandbox.MaxMemory {
		return 0, fmt.Errorf("must be at most %s, not %s", FormatSize(sandbox.MaxMemory), describe(size))
	}
	return int64(bytes), nil
}

// FormatSize writes a number of bytes exactly, in the largest unit that divides it.
func FormatSize(bytes int64) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if size := int64(1) << (30 - 10*i); bytes != 0 && bytes%size == 0 {
			return fmt.Sprintf("%d%s", bytes/size, unit)
		}
	}
	return fmt.Sprintf("%d bytes", bytes)
}
