package compare

import (
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/wasm/param"
)

// Format is the version of the JSON of a Race and a Pair. Neither holds a time or a machine detail.
const Format = 1

// Setting says what was played.
type Setting struct {
	Format    int    `json:"format"`
	Prices    int    `json:"prices"`
	Game      string `json:"game"`
	Version   int    `json:"version"`
	SHA256    string `json:"game_sha256,omitempty"`
	Seed      string `json:"seed"`
	Opponents int    `json:"opponents"`
	// Scoring is set if the means are shares of the best candidate's score on each case.
	Scoring       results.Scoring `json:"scoring,omitempty"`
	LowerIsBetter bool            `json:"lower_is_better,omitempty"`
}

// SettingOf describes a contest of a field and one candidate.
func SettingOf(g *contest.Division, seed string, format int) Setting {
	info := g.Info()
	s := Setting{Format: format, Prices: g.Prices, Game: info.Name, Version: info.Version, SHA256: info.SHA256, Seed: seed, Scoring: g.Scoring, LowerIsBetter: LowerIsBetter(g)}
	if !g.IsSolo() {
		s.Opponents = len(g.Bots) - 1
	}
	return s
}

// LowerIsBetter reports whether that is so of a game's means. Its candidates' blocks then have the scores negated.
func LowerIsBetter(g *contest.Division) bool {
	return g.Info().LowerIsBetter && g.Scoring != results.Relative
}

// Verdict is how a race stands. It is about scores, and takes no account of Side.Disqualified.
type Verdict string

// The verdicts.
const (
	Undecided Verdict = "undecided"
	Won       Verdict = "won"  // all but one have been beaten
	Same      Verdict = "same" // those that are left are within the margin of their leader
)

// Race is the outcome of a comparison.
type Race struct {
	Setting
	Verdict Verdict `json:"verdict"`
	Winner  *string `json:"winner"`
	Blocks  int     `json:"blocks"`
	Matches int     `json:"matches"` // seats held by each that is left
	Margin  float64 `json:"margin"`
	// Candidates has those that are left, by mean score, and then the beaten ones, the last to go first.
	Candidates []Candidate `json:"candidates"`
}

// Side is how one bot did.
type Side struct {
	Bot    string         `json:"bot"`
	SHA256 string         `json:"sha256"`
	Params param.Set      `json:"params,omitzero"`
	Mean   float64        `json:"mean"`
	Faults results.Faults `json:"faults"`
	Fuel   results.Fuel   `json:"fuel"`
	// Disqualified says that a contest would give no rank to a bot that crashed this often.
	Disqualified bool `json:"disqualified"`
}

// Candidate is how a bot did in a race.
type Candidate struct {
	Side
	Listed  int  `json:"listed"` // its place among the bots as they were given, from 0
	Matches int  `json:"matches"`
	Beaten  bool `json:"beaten"`
	// Against is the bot that beat it, or else the leader. The leader has none.
	Against string `json:"against,omitempty"`
	// Difference is its mean score less that bot's, in the matches that both played.
	Difference float64 `json:"difference"`
	// CI95 holds together with all the others, however the race came to stop. It is nil in the first blocks.
	CI95 *[2]float64 `json:"ci95"`
}

// Pair is a race of two, told of the new bot against the old one.
type Pair struct {
	Setting
	Verdict stats.Verdict `json:"verdict"`
	Blocks  int           `json:"blocks"`
	Matches int           `json:"matches"` // seats held by each of the two
	// Difference is the new bot's mean score less the old one's.
	Difference float64     `json:"difference"`
	CI95       *[2]float64 `json:"ci95"`
	Margin     float64     `json:"margin"`
	Old        Side        `json:"old"`
	New        Side        `json:"new"`
}

// Pair retells a race of two, of which the old bot was listed first.
func (r *Race) Pair() *Pair {
	leader, other := r.Candidates[0], r.Candidates[1]
	p := &Pair{Setting: r.Setting, Blocks: r.Blocks, Matches: r.Matches, Margin: r.Margin}
	p.Old, p.New, p.Difference, p.CI95, p.Verdict = leader.Side, other.Side, other.Difference, other.CI95, stats.Worse
	if leader.Listed == 1 {
		p.Old, p.New, p.Verdict = other.Side, leader.Side, stats.Better
		p.Difference, p.CI95 = reversed(other.Difference, other.CI95)
	}
	if r.Verdict != Won {
		p.Verdict = stats.Verdict(r.Verdict)
	}
	return p
}

// reversed turns a's difference from b into b's from a. It subtracts, because JSON would show the sign of a negated zero.
func reversed(difference float64, interval *[2]float64) (float64, *[2]float64) {
	if interval != nil {
		interval = &[2]float64{0 - interval[1], 0 - interval[0]}
	}
	return 0 - difference, interval
}
