package store

import (
	"fmt"

	"ludus/host/internal/text"
)

// Trial is what went wrong in a bot's matches. The zero value is a bot with no known fault.
type Trial struct {
	Matches          int
	Crashes, Illegal int64
	Crashing         bool // too often to be ranked
	AllIllegal       bool // it made moves, and no legal one
	InStandings      bool // the figures are from there, and not from the upload's check
}

// IsBroken reports whether a bot is not to replace a working one without its author's word.
func (t Trial) IsBroken() bool { return t.Crashing || t.AllIllegal }

// Warning is a sentence whose subject is the bot, or "" if it had no fault.
func (t Trial) Warning() string {
	matches := text.Plural(t.Matches, "trial match", "trial matches")
	if t.InStandings {
		matches = text.Plural(t.Matches, "match", "matches") + " in the standings"
	}
	switch {
	case t.Crashing:
		return fmt.Sprintf("crashed in %s of %s, which is too often to be ranked", text.Count(t.Crashes), matches)
	case t.AllIllegal:
		return "made no legal move in " + matches
	case t.Crashes > 0:
		return fmt.Sprintf("crashed in %s of %s", text.Count(t.Crashes), matches)
	case t.Illegal > 0:
		return fmt.Sprintf("made %s in %s", text.Plural(t.Illegal, "illegal move", "illegal moves"), matches)
	}
	return ""
}

// Status is State, or "crashes" for an active bot that does so too often to be ranked.
func (s Submission) Status() string {
	if s.Active && s.Crashing {
		return "crashes"
	}
	return s.State
}

// In returns the submission with its faults in some standings, which may be nil, if those say more than its check did.
func (s Submission) In(ranked *Ranking) Submission {
	if row := ranked.Row(s.Entrant); row != nil && row.SHA256 == s.SHA256 && row.Matches > 0 {
		played := Trial{row.Matches, row.Faults.Crashes(), row.Faults.Illegal, ranked.Result.Limits.Disqualifies(row.Faults, row.Matches), s.AllIllegal && row.Faults.Illegal > 0, true}
		if row.Matches >= s.Matches || played.Crashing {
			s.Trial = played
		}
	}
	return s
}
