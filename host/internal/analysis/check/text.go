package check

import (
	"fmt"
	"math"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/render/standings"
)

const shownFunctions = 20

// Text explains the report to the bot's author, in printable lines.
func (r *Report) Text() string {
	var parts []string
	for _, refusal := range r.Refusals {
		verdict := "Refused"
		if refusal.Game != "" {
			verdict += " for " + refusal.Game
		}
		parts = append(parts, fmt.Sprintf("%s: %s %s\n", verdict, r.Bot, refusal.Reason)+evidence(refusal.Stack, refusal.Log))
	}
	for _, t := range r.Trials {
		parts = append(parts, fmt.Sprintf("Admitted to %s: %s, %s, SHA-256 %.12s\n", t.Game, r.Bot, size(int64(r.Size)), r.SHA256), t.usage(), t.summary())
		for _, incident := range t.Incidents {
			parts = append(parts, incident.text())
		}
		if t.Profile != nil {
			parts = append(parts, t.Profile.text())
		}
	}
	return strings.Join(parts, "\n")
}

func (t *Trial) usage() string {
	fuel := func(title, mean string, peak Peak, limit int64) []string {
		return []string{title, mean, number(peak.Max), number(limit), percent(peak.Share)}
	}
	return standings.Align([][]string{
		{"", "Mean", "Maximum", "Limit", "Share"},
		fuel("Fuel per move", number(t.FuelPerMove.Mean), t.FuelPerMove.Peak, t.Limits.FuelPerMove),
		fuel("Fuel per match", number(t.FuelPerMatch.Mean), t.FuelPerMatch.Peak, t.Limits.FuelPerMatch),
		fuel("Fuel at start", "", t.FuelAtStart, t.Limits.FuelAtStart),
		{"Memory", "", size(t.Memory.Max), size(t.Limits.Memory), percent(t.Memory.Share)},
	}, []bool{true, false, false, false, false})
}

func (t *Trial) summary() string {
	summary := fmt.Sprintf("%s, %s, %s.\n", plural(t.Matches, "trial match", "trial matches"), plural(t.Moves, "move", "moves"), faults(t.Faults))
	if t.CutShort {
		summary += "The trial's own fuel ran out in its last match; 'ludus check --matches N' plays whole matches.\n"
	}
	if t.Disqualified {
		summary += fmt.Sprintf("It crashed in %s of them. A contest disqualifies a bot that crashes in more than %s.\n",
			percent(float64(t.Faults.Crashes())/float64(t.Matches)), percent(t.Limits.MaxFaultRate))
	}
	return summary
}

func faults(f results.Faults) string {
	if f.Total() == 0 {
		return "no faults"
	}
	return fmt.Sprintf("%s (%s fuel, %s trap, %s illegal)", plural(f.Total(), "fault", "faults"), number(f.Fuel), number(f.Trap), number(f.Illegal))
}

func (n *Incident) text() string {
	return fmt.Sprintf("Fault (%s): %s\n  %s, first in its move %s of the match with seed %s\n",
		n.Kind, n.Reason, plural(n.Count, "time", "times"), number(n.Move), n.Seed) + evidence(n.Stack, n.Log)
}

func evidence(stack, log []string) string {
	var out strings.Builder
	if len(stack) > 0 {
		out.WriteString("  Calls, innermost first:\n")
	}
	for i := 0; i < len(stack); {
		name, first := stack[i], i
		for i < len(stack) && stack[i] == name {
			i++
		}
		if i-first > 1 {
			name += fmt.Sprintf(" (%d times)", i-first)
		}
		out.WriteString("    " + name + "\n")
	}
	if len(log) > 0 {
		out.WriteString("  Its last log lines:\n")
	}
	for _, line := range log {
		out.WriteString(strings.TrimRight("    | "+line, " ") + "\n")
	}
	return out.String()
}

func (p *Profile) text() string {
	rows := [][]string{{"Flat", "", "Cumulative", "", "Function"}}
	share := func(fuel int64) string { return percent(float64(fuel) / float64(p.Fuel)) }
	shown := min(len(p.Functions), shownFunctions)
	for _, f := range p.Functions[:shown] {
		rows = append(rows, []string{number(f.Flat), share(f.Flat), number(f.Cumulative), share(f.Cumulative), f.Name})
	}
	table := fmt.Sprintf("Where %s fuel went:\n", number(p.Fuel)) + standings.Align(rows, []bool{false, false, false, false, true})
	if rest := len(p.Functions) - shown; rest > 0 {
		table += fmt.Sprintf("and %s, which --json and --pprof list\n", plural(rest, "more function", "more functions"))
	}
	return table
}

func number[T int | int64 | float64](value T) string { return standings.Number(float64(value), 0) }

func plural[T int | int64](count T, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return number(count) + " " + many
}

// percent rounds down, so that only what reached the limit reads as 100%.
func percent(share float64) string {
	const slack = 1e-9 // for shares such as 0.29, which floats hold a little low
	if share > 0 && share < 0.001 {
		return "<0.1%"
	}
	return fmt.Sprintf("%v%%", math.Floor(float64(share*1000)+slack)/10)
}

func size(bytes int64) string {
	if bytes < 1<<10 {
		return plural(bytes, "byte", "bytes")
	}
	value, unit := float64(bytes)/(1<<10), "KiB"
	if bytes >= 1<<20 {
		value, unit = float64(bytes)/(1<<20), "MiB"
	}
	return strings.TrimSuffix(standings.Number(value, 1), ".0") + " " + unit
}
