// Package tune searches for the best values of a bot's parameters. Start with Run.
//
// A search (search.go) draws generations of candidates by CMA-ES, and each generation plays the same blocks
// against a field (generation.go). The finalists then race, and the winner meets the bot as it was given, on
// dice that chose nothing. All follows from the seed, so a run resumes by passing through its remembered matches.
package tune

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"ludus/host/internal/analysis/compare"
	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/play"
	"ludus/host/internal/wasm/param"
)

// Format is the version of a result's JSON.
const Format = 1

// Result is the outcome of a search. It holds no time, path or machine detail.
type Result struct {
	compare.Setting
	Bot       string  `json:"bot"`
	BotSHA256 string  `json:"sha256"`
	Ranges    []Range `json:"ranges"`
	// Params has the best values found, with any others that the bot was given.
	Params param.Set `json:"params"`
	// Improved says that the last test showed them to be better.
	Improved bool `json:"improved"`
	// Inert says that the search ended early, because all of its first candidates scored alike.
	Inert      bool    `json:"inert"`
	Budget     int     `json:"budget"`
	Matches    int     `json:"matches"`
	Candidates int     `json:"candidates"`
	Stages     []Stage `json:"stages"`
	// Test has the bot as it was given as Old, and the winner as New. It is nil if the search was stopped.
	Test *compare.Pair `json:"test"`
}

// Stage is where one of a search's stages ended.
type Stage struct {
	Params param.Set `json:"params"`
	// Mean is the mean score of the middle candidates of its generations.
	Mean float64 `json:"mean"`
}

// Options says how to search. The zero value is ready.
type Options struct {
	Seed string // contest.DefaultSeed by default
	// Budget is about the most matches to play in all. The default depends on their fuel.
	Budget int
	// Progress is called after each block, with the name of the step that is under way. It may be nil, like Staged.
	Progress func(step string, matches, budget int)
	// Staged is given the result so far after each stage.
	Staged func(*Result)
}

type tuner struct {
	field   *play.Opponents
	game    *contest.Division // as a contest with one candidate would be
	bot     contest.Bot
	options Options
	search  *search
	result  Result

	before      int // matches that the field had counted
	step        string
	generations int
	varied      bool
	middle      struct { // the middle candidates of this stage's generations
		score   float64
		matches int
	}
}

// Run tunes a bot over some ranges of different names. If it fails or ctx ends after the
// first stage, it returns the best values so far, untested, along with the error.
func Run(ctx context.Context, field *play.Opponents, bot contest.Bot, ranges []Range, options Options) (*Result, error) {
	if err := compare.CheckField(field.Game, "the candidates"); err != nil {
		return nil, err
	}
	options.Seed = cmp.Or(options.Seed, contest.DefaultSeed)
	ranges = slices.SortedFunc(slices.Values(ranges), func(a, b Range) int { return cmp.Compare(a.Name, b.Name) })
	t := &tuner{field: field, game: field.Contest(), bot: bot, options: options, before: field.Played + field.Remembered}
	t.result = Result{Setting: compare.SettingOf(t.game, options.Seed, Format), Bot: bot.BaseName(), BotSHA256: bot.SHA256, Ranges: ranges}
	t.search = newSearch(ranges, startOf(bot, ranges), rand.NewChaCha8(sha256.Sum256([]byte(t.seedOf("search")))))

	err := t.run(ctx)
	if t.result.Matches = t.matches(); len(t.result.Stages) == 0 {
		return nil, err
	}
	return &t.result, err
}

// startOf returns the middle of each range, or the value that the bot was given.
func startOf(bot contest.Bot, ranges []Range) (start point) {
	given := bot.Params.Map()
	for _, r := range ranges {
		if value, ok := given[r.Name]; ok {
			start = append(start, min(max(value, r.Low), r.High))
		} else {
			start = append(start, (r.Low+r.High)/2)
		}
	}
	return start
}

func (t *tuner) run(ctx context.Context) error {
	if err := t.setBudget(ctx); err != nil {
		return err
	}
	for len(t.result.Stages) < Stages && !t.result.Inert {
		if err := t.stage(ctx); err != nil {
			return err
		}
	}
	if err := t.chooseWinner(ctx); err != nil {
		return err
	}
	return t.test(ctx)
}

// setBudget plays the bot as it was given, which also shows at once if it cannot play.
func (t *tuner) setBudget(ctx context.Context) error {
	file, _ := t.bot.Read() // playing it reports any error
	language, work := contest.LanguageOf(file), 0.0
	if err := t.field.Play(ctx, t.seedOf("budget"), []contest.Bot{t.bot}, fewestBlocks, func(played []*play.CandidateTotals) bool {
		work += workOf(t.game, language, played[0])
		return true
	}); err != nil {
		return err
	}
	candidates := Stages * t.search.generations() * t.search.population()
	t.result.Budget = cmp.Or(t.options.Budget, defaultBudget(t.game, len(t.result.Ranges), candidates, work/fewestBlocks))
	return nil
}

func (t *tuner) stage(ctx context.Context) error {
	t.step = fmt.Sprintf("stage %d of %d", len(t.result.Stages)+1, Stages)
	t.middle.score, t.middle.matches = 0, 0
	if err := t.search.stage(func(points []point) ([]int, error) { return t.rank(ctx, points) }); err != nil {
		return err
	}
	centre, err := t.botsAt([]point{t.search.centre})
	if err != nil {
		return err
	}
	t.result.Params, t.result.Inert = centre[0].Params, !t.varied
	if t.result.LowerIsBetter {
		t.middle.score = 0 - t.middle.score
	}
	t.result.Stages = append(t.result.Stages, Stage{Params: t.result.Params, Mean: t.middle.score / float64(t.middle.matches)})
	if t.options.Staged != nil {
		t.options.Staged(&t.result)
	}
	return nil
}

// chooseWinner races the finalists, and takes the first that a contest would not disqualify.
func (t *tuner) chooseWinner(ctx context.Context) error {
	t.step = "finalists"
	finalists, err := t.botsAt(t.search.finalists())
	if err != nil {
		return err
	}
	return withoutRefused(finalists, func(bots []contest.Bot) error {
		matches := max(1, t.share(finalistsShare)/len(bots))
		if len(bots) == 1 || t.result.Inert { // then it only has to be seen to play
			bots, matches = append(bots, bots[0]), 1
		}
		race, err := t.compare(ctx, bots, compare.Options{Seed: t.seedOf("finalists"), Margin: math.SmallestNonzeroFloat64, MaxMatches: matches})
		if err == nil {
			t.result.Params = race.Candidates[max(0, slices.IndexFunc(race.Candidates, func(c compare.Candidate) bool { return !c.Disqualified }))].Params
		}
		return err
	})
}

// test plays on after the sign is clear, since an author wants to know the size of the gain too.
func (t *tuner) test(ctx context.Context) error {
	t.step = "last test"
	winner := t.bot.WithParams(t.result.Params)
	const leastBlocks = 5 * stats.FewestLooks
	matches := max(t.share(testShare)/2, leastBlocks*t.game.Seats())
	// No search has seen these dice, not even an earlier one with this seed and another winner.
	race, err := t.compare(ctx, []contest.Bot{t.bot, winner}, compare.Options{Seed: t.seedOf("test " + winner.Identity()), MinMatches: matches / 2, MaxMatches: matches})
	if err != nil {
		return err
	}
	test := race.Pair()
	t.result.Test, t.result.Improved = test, test.Verdict == stats.Better && !test.New.Disqualified
	return nil
}

func (t *tuner) compare(ctx context.Context, bots []contest.Bot, options compare.Options) (*compare.Race, error) {
	if t.options.Progress != nil {
		options.Progress = func(*compare.Race) { t.report() }
	}
	return compare.Run(ctx, t.field, bots, options)
}

func (t *tuner) botsAt(points []point) (bots []contest.Bot, err error) {
	for _, p := range points {
		values := map[string]float64{}
		for i, r := range t.search.space {
			values[r.Name] = p[i]
		}
		params, err := t.bot.Params.With(values)
		if err != nil {
			return nil, err
		}
		bots = append(bots, t.bot.WithParams(params))
	}
	return bots, nil
}

// seedOf gives each step dice of its own.
func (t *tuner) seedOf(step string) string {
	return blob.Hash(fmt.Appendf(nil, "tune %q %q", t.options.Seed, step))[:20]
}

func (t *tuner) matches() int { return t.field.Played + t.field.Remembered - t.before }

func (t *tuner) share(percent int) int { return t.result.Budget * percent / 100 }

func (t *tuner) report() {
	if t.options.Progress != nil {
		t.options.Progress(t.step, t.matches(), t.result.Budget)
	}
}
