// Package findings tells people what check, compare, tune, audit and game check found, and what a forecast says.
package findings

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ludus/host/internal/analysis/check"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

const shownFunctions = 20

// Check explains a report to the bot's author, in printable lines.
func Check(r *check.Report) string {
	var parts, advised []string
	for _, refusal := range r.Refusals {
		verdict := "Refused"
		if refusal.Game != "" {
			verdict += " for " + refusal.Game
		}
		parts = append(parts, fmt.Sprintf("%s: %s %s\n", verdict, r.Bot, refusal.Reason)+evidence(refusal.Stack, refusal.Log))
	}
	for _, t := range r.Games {
		parts = append(parts, fmt.Sprintf("Admitted to %s: %s, %s, SHA-256 %.12s\n", t.Game, r.Bot, size(int64(r.Size)), r.SHA256), usage(t), summary(t))
		for _, incident := range t.Incidents {
			told := incidentText(incident)
			if hint := advice(incident); hint != "" && t.Language == "" && !slices.Contains(advised, hint) {
				told, advised = told+"  "+strings.ReplaceAll(hint, "\n", "\n  ")+"\n", append(advised, hint)
			}
			parts = append(parts, told)
		}
		if t.Profile != nil {
			parts = append(parts, profileText(t.Profile))
			if t.Language != "" {
				parts = append(parts, "These are the interpreter's functions. To see what a part of a script costs, read the SDK's fuel() before and after it.\n")
			}
		}
	}
	return strings.Join(parts, "\n")
}

// FirstFault returns the paragraph of Check's text that tells of the first fault, or "".
func FirstFault(explanation string) string {
	for paragraph := range strings.SplitSeq(explanation, "\n\n") {
		if strings.HasPrefix(paragraph, "Fault (") {
			return paragraph
		}
	}
	return ""
}

func usage(t check.Trial) string {
	fuel := func(title, mean string, peak check.Peak, limit int64) []string {
		return []string{title, mean, text.Count(peak.Max), text.Count(limit), percent(peak.Share)}
	}
	return render.Columns([][]string{
		{"", "Mean", "Maximum", "Limit", "Share"},
		fuel("Fuel per move", text.Count(t.FuelPerMove.Mean), t.FuelPerMove.Peak, t.Limits.FuelPerMove),
		fuel("Fuel per match", text.Count(t.FuelPerMatch.Mean), t.FuelPerMatch.Peak, t.Limits.FuelPerMatch),
		fuel("Fuel at start", "", t.FuelAtStart, t.Limits.FuelAtStart),
		{"Memory", "", size(t.Memory.Max), size(t.Limits.Memory), percent(t.Memory.Share)},
	}, []bool{true, false, false, false, false})
}

func summary(t check.Trial) string {
	summary := fmt.Sprintf("%s, %s, %s.\n", text.Plural(t.Matches, "trial match", "trial matches"), text.Plural(t.Moves, "move", "moves"), faults(t.Faults))
	if t.Language != "" {
		summary += fmt.Sprintf("Its fuel limits are %v times a compiled bot's: the fuel_factor of %s.\n", t.Limits.FuelFactor.Of(t.Language), t.Language)
	}
	summary += fmt.Sprintf("A move may take it %s.\n", t.MoveTime)
	if t.FuelPerMove.Share > 1 {
		summary += fmt.Sprintf("It drew on its bank, which holds %s of fuel and is refilled by what its moves leave unused.\n",
			text.Plural(t.Limits.FuelBank, "move's worth", "moves' worth"))
	}
	if t.DrawsAtStart {
		summary += "Its play depends on the clock or on random numbers that it read in start-up, and those are the same for every match.\n" +
			"To make them vary, seed its generator or draw them in its first move.\n"
	}
	if t.Failed > 0 {
		summary += fmt.Sprintf("The game's referee failed in %s through no fault of the bot's.\n", text.Plural(t.Failed, "match", "matches"))
	}
	if t.CutShort {
		summary += "The check's own fuel ran out in its last match; 'ludus check --matches N' plays whole matches.\n"
	}
	if t.Disqualified {
		summary += fmt.Sprintf("It crashed in %s of them. A contest gives no rank to a bot that crashes in more than %s.\n",
			percent(float64(t.Faults.Crashes())/float64(t.Matches)), percent(t.Limits.MaxFaultRate))
	}
	return summary
}

func faults(f results.Faults) string {
	if f.Total() == 0 {
		return "no faults"
	}
	kinds := fmt.Sprintf("%s fuel, %s trap, %s illegal", text.Count(f.Fuel), text.Count(f.Trap), text.Count(f.Illegal))
	if f.Referee > 0 {
		kinds += fmt.Sprintf(", %s referee", text.Count(f.Referee))
	}
	return fmt.Sprintf("%s (%s)", text.Plural(f.Total(), "fault", "faults"), kinds)
}

func incidentText(n check.Incident) string {
	return fmt.Sprintf("Fault (%s): %s\n  %s, first in its move %s of the match with seed %s\n",
		n.Kind, n.Reason, text.Plural(n.Count, "time", "times"), text.Count(n.Move), n.Seed) + evidence(n.Stack, n.Log)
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

func profileText(p *check.Profile) string {
	rows := [][]string{{"Flat", "", "Cumulative", "", "Function"}}
	share := func(fuel int64) string { return percent(float64(fuel) / float64(p.Fuel)) }
	shown := min(len(p.Functions), shownFunctions)
	for _, f := range p.Functions[:shown] {
		rows = append(rows, []string{text.Count(f.Flat), share(f.Flat), text.Count(f.Cumulative), share(f.Cumulative), f.Name})
	}
	list := fmt.Sprintf("Where %s fuel went:\n", text.Count(p.Fuel)) + render.Columns(rows, []bool{false, false, false, false, true})
	if rest := len(p.Functions) - shown; rest > 0 {
		list += fmt.Sprintf("and %s, which --json and --pprof list\n", text.Plural(rest, "more function", "more functions"))
	}
	return list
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
		return text.Plural(bytes, "byte", "bytes")
	}
	value, unit := float64(bytes)/(1<<10), "KiB"
	if bytes >= 1<<20 {
		value, unit = float64(bytes)/(1<<20), "MiB"
	}
	return strings.TrimSuffix(text.Number(value, 1), ".0") + " " + unit
}
