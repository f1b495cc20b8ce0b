package findings

import (
	"fmt"
	"strings"

	"ludus/host/internal/analysis/tune"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/param"
)

// Tune tells the bot's author what a search found. tuned is how a command line names the bot with the best values.
func Tune(r *tune.Result, tuned string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s tried in %s\n\n%s\n", r.Game, text.Plural(r.Candidates, "candidate", "candidates"), text.Plural(r.Matches, "match", "matches"), bestValues(r))
	if r.Inert {
		b.WriteString("Every value scored exactly alike, so the search ended early. Does the bot use these parameters, and are the ranges right?\n\n")
	}
	if r.Test == nil {
		fmt.Fprintf(&b, "The search was stopped, so these values are untested: %s\n", tuned)
		return b.String()
	}
	test := *r.Test
	test.New.Bot = r.Bot // its values are above
	fmt.Fprintf(&b, "Last test, on fresh dice: %s matches each\n%s\n%s\nDifference: %s\n%s\n",
		text.Count(test.Matches), meansNote(test.Setting), pairTable(&test, "Before", "Tuned"), Estimate(&test), tuneConclusion(r, tuned))
	return b.String()
}

func bestValues(r *tune.Result) string {
	rows, values := [][]string{{"Parameter", "Best", "Range", ""}}, r.Params.Map()
	for _, searched := range r.Ranges {
		value, note := values[searched.Name], ""
		if r.Improved && (value == searched.Low || value == searched.High) && !(searched.Integer && searched.High-searched.Low == 1) {
			note = "at an end; a wider range may do better"
		}
		rows = append(rows, []string{searched.Name, param.Format(value), param.Format(searched.Low) + ".." + param.Format(searched.High), note})
	}
	return render.Columns(rows, []bool{true, false, true, true})
}

func tuneConclusion(r *tune.Result, tuned string) string {
	keep := "Keep the values that you have."
	switch test := r.Test; {
	case r.Improved:
		return "The tuned bot is better: " + tuned
	case test.New.Disqualified:
		return crashWarning("The tuned bot") + "There is no gain. " + keep
	case test.Verdict == stats.Worse:
		return "There is no gain: the tuned bot is worse. " + keep
	case test.Verdict == stats.Same:
		return fmt.Sprintf("There is no gain beyond the margin of %v. %s", test.Margin, keep)
	case r.Inert:
		return "No gain was shown. " + keep
	}
	return fmt.Sprintf("No gain was shown: the difference may be luck. %s To look for a smaller gain, set --matches well above %d.", keep, max(r.Budget, r.Matches))
}

// Stage says where the latest stage of a search ended.
func Stage(r *tune.Result) string {
	last := r.Stages[len(r.Stages)-1]
	return fmt.Sprintf("Stage %d of %d: candidates score about %.3g, and the better ones are near %s", len(r.Stages), tune.Stages, last.Mean, last.Params)
}
