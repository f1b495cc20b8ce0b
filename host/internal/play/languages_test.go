package play_test

import (
	"fmt"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
)

func TestAScriptWithoutARuntimeIsRefused(t *testing.T) {
	var loader play.Loader
	defer loader.Close()
	for _, c := range []struct {
		file   string
		format int
		want   string
	}{
		{"fox.ts", results.Format, `is TypeScript, which must be built: "ludus new --lang typescript"`},
		{"fox.rb", results.Format, "is a .rb file, and there is no runtime for that language here"},
		{"fox.rb", results.FirstFormat, "holds no bot.py, bot.js or bot.wasm"},
	} {
		g := contesttest.Game("weakest-link").With(botfile.Of(c.file, []byte("1")))
		g.Format = c.format
		_, err := loader.Load(t.Context(), g, contest.DefaultSeed)
		testkit.WantWords(t, fmt.Sprint(err), c.want)
	}
}
