package script_test

import (
	"reflect"
	"slices"
	"testing"

	"ludus/host/internal/wasm/pack"
)

func TestRandomFollowsTheSeat(t *testing.T) {
	for _, c := range []struct {
		language    pack.Language
		setUp, draw string
	}{
		{py, "import random", "random.random()"},
		{py, "import random; random.seed(1); table = [random.random() for _ in range(700)]", "random.getrandbits(64)"},
		{py, "import random; own = random.Random()", "own.random()"},
		{py, "import random", "random.Random().random()"},
		{py, "import os", "os.urandom(8)"},
		{py, "import _ludus_host", "_ludus_host.random()"},
		{py, "import random; random.gauss(0, 1)", "random.gauss(0, 1)"},
		{py, "from random import gauss; gauss()", "gauss()"},
		{py, "import random, time; own = random.Random(time.time()); own.gauss()", "own.gauss()"},
		{py, "import random, time; own = random.Random(int(time.time()) % 1000)", "own.random()"},
		{py, "import random, time; own = random.Random(42); own.seed(a=time.perf_counter_ns())", "own.random()"},
		{py, "import random, datetime; own = random.Random(str(datetime.datetime.now()))", "own.random()"},
		{py, "import random, os; own = random.Random(os.urandom(16))", "own.random()"},
		{py, "import random; own = random.Random(random.getrandbits(32))", "own.random()"},
		{py, "import random, copy; own = copy.deepcopy(random.Random())", "own.random()"},
		{py, "import random; many = [random.Random() for _ in range(100)]", "many[99].random()"},
		{py, "import random; [random.Random().random() for _ in range(1100)]; own = random.Random()", "own.random()"},
		{py, "import random, time", "random.Random(int(time.time()) + int(line)).random()"},
		{py, "import random, time; time.time()", "random.Random(time.time()).random()"},
		{py, "import time", "time.perf_counter_ns()"},
		{js, "", "Math.floor(Date.now() / 1000) + line"},
		{js, "", "performance.now()"},
		{js, "", "Math.random()"},
		{js, "const { random } = Math; random();", "random()"},
		{js, "", "ludusHost.random()"},
	} {
		t.Run(c.setUp+" "+c.draw, func(t *testing.T) {
			image := load(t, botOf(c.language, eachMove(c.language, c.setUp, "print("+c.draw+")")))
			first, other, replay := play(t, image, 1, "1", "2"), play(t, image, 2, "1", "2"), play(t, image, 1, "1", "2")
			draws := slices.Concat(first.Moves, other.Moves)
			if slices.Sort(draws); len(slices.Compact(draws)) != 4 || !reflect.DeepEqual(first, replay) {
				t.Errorf("%v, then %v, and again %v", first, other, replay)
			}
		})
	}
}

func TestAGeneratorWithItsOwnSeedRepeats(t *testing.T) {
	// The numbers are what python3 gives.
	for _, c := range []struct{ setUp, draw, want string }{
		{"own = random.Random(42)", "own.random()", "0.6394267984578837"},
		{"began = time.time(); other = random.Random(began); own = random.Random(40 + 2)", "own.random()", "0.6394267984578837"},
		{"own = random.Random(); own.seed(42)", "own.random()", "0.6394267984578837"},
		{"own = copy.deepcopy(random.Random(42))", "own.random()", "0.6394267984578837"},
		{"own = random.Random(42); own.gauss()", "round(own.gauss(), 9)", "-0.1729036"},
		{"random.gauss()", "random.seed(42) or [round(random.gauss(), 9) for _ in range(2)]", "[-0.14409033, -0.1729036]"},
	} {
		image := load(t, botOf(py, inPython("import copy, random, time; "+c.setUp, "print("+c.draw+")")))
		if got := play(t, image, 1, turn).Moves[0]; got != c.want {
			t.Errorf("%s: %s", c.setUp, got)
		}
	}
}

func TestAMoveCanBeTimedFromBeforeItsMessage(t *testing.T) {
	for language, source := range map[pack.Language]string{
		py: inPython("import time; wall, steady = time.time(), time.monotonic()", "print(0 < time.time() - wall < 0.05 > time.monotonic() - steady > 0)"),
		js: inJavaScript("const wall = Date.now();", "print(Date.now() - wall < 50 && performance.now() < 1000 ? 'True' : 'False')"),
	} {
		if got := play(t, load(t, botOf(language, source)), 1, turn).Moves[0]; got != "True" {
			t.Errorf("%s: %s", language, got)
		}
	}
}
