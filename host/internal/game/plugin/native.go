package plugin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"runtime"
	"strings"

	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
)

// Session is what a referee in Go is given for one match: the host that a sandboxed one calls, under the same limits.
type Session struct {
	sandbox.Host
	Seats    int
	Settings json.RawMessage
	Random   *dice.Stream
	Watched  bool
}

// Native returns a game whose referee is Go code of this process. The files are those of a game's folder, less the referee.
// A referee that panics has failed.
func Native(files map[string][]byte, play func(*Session) (scores []float64)) (game.Game, error) {
	m, err := manifest.Parse(manifest.FileName, files[manifest.FileName])
	if err != nil {
		return nil, err
	}
	m.MatchesPerBot = cmp.Or(m.MatchesPerBot, defaultMatchesPerBot)
	g := &Plugin{info: game.Info{Manifest: m, Pages: game.Pages{Rules: string(files[rulesFile]), ViewerScript: string(files[viewerFile])}}}
	return native{g, play}, cmp.Or(g.findHouseBots(files), g.findCases(files))
}

type native struct {
	described *Plugin
	play      func(*Session) []float64
}

func (g native) Info() game.Info { return g.described.info }

func (g native) DefaultRules() game.Rules {
	return &nativeRules{g.described.DefaultRules().(*rules), g.play}
}

type nativeRules struct {
	*rules
	play func(*Session) []float64
}

func (r *nativeRules) NewReferee(seats int) game.Referee {
	settings, _ := json.Marshal(r.rules) // valid settings have an encoding
	return &nativeReferee{r.rules.NewReferee(seats).(*referee), r.play, settings}
}

type nativeReferee struct {
	*referee
	play     func(*Session) []float64
	settings []byte
}

func (r *nativeReferee) Play(m *game.Match) {
	r.random.Reset(m.Dice, ownStream, 0)
	r.host.begin(m)
	defer func() {
		if cause := recover(); cause != nil {
			r.fail(m, &game.Failure{Reason: text.Printable(fmt.Sprint(cause)), Stack: callsToPanic()})
		}
	}()
	scores := r.play(&Session{Host: &r.host, Seats: len(m.Seats), Settings: r.settings, Random: &r.random, Watched: m.Recorder != nil})
	fault := mistake("returned %s for %d seats", text.Plural(len(scores), "score", "scores"), len(m.Scores))
	if copy(m.Scores, scores); len(scores) == len(m.Scores) {
		fault = r.checkScores(scores)
	}
	if fault != nil {
		r.fail(m, &game.Failure{Reason: fault.Reason})
	} else {
		r.end(m)
	}
}

// callsToPanic returns the referee's own calls, innermost first, while it panics.
func callsToPanic() (calls []string) {
	counters := make([]uintptr, 64)
	frames := runtime.CallersFrames(counters[:runtime.Callers(3, counters)])
	for frame, more := frames.Next(); more && !strings.HasSuffix(frame.Function, "(*nativeReferee).Play"); frame, more = frames.Next() {
		if !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "ludus/host/game.") {
			calls = append(calls, fmt.Sprintf("%s at %s:%d", frame.Function, path.Base(frame.File), frame.Line))
		}
	}
	return calls
}
