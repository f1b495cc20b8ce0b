package script_test

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

// Under equal limits, a script gets through at most twice a C bot's work. So one job must take
// at least half of C's share of a move. Sorts are held to qsort, and short ones, heaps and insertions to a quicksort in C.
func TestBulkWorkIsFair(t *testing.T) {
	const lists, numPySorts = "sorted sorted-floats sorted-pairs sorted-mixed sorted-large sqlite", " np.sort np.sort-i4 np.sort-stable np.sort-heap np.sort-radix np.argsort np.lexsort"
	const loops, numPyProducts = "loop sum-map sumprod", " np.matmul np.matmul-i8 np.matmul-by-row np.inner np.vecdot np.dot np.einsum np.broadcast"
	const arrays = "sort sort-text sort-doubles sort-integers"
	out := filepath.Join(t.TempDir(), "plain.wasm")
	testkit.Must(exec.CommandContext(t.Context(), testkit.Require(t, "clang"), "--target=wasm32-wasi", "-O2", "-o", out, "testdata/bulk/plain.c").Output())
	inC := testkit.Must(sandbox.Load(t.Context(), testkit.Must(os.ReadFile(out)), roomySpec("")))
	defer inC.Close()

	for name, c := range map[string]struct {
		runtime                func(testing.TB) *script.Runtime
		sorts, short, products string
	}{
		"full":       {scripttest.FullPython, lists + numPySorts, lists + " heapq insort", loops + numPyProducts},
		"quick":      {scripttest.QuickPython, lists, lists + " heapq insort", loops},
		"javascript": {func(t testing.TB) *script.Runtime { return scripttest.Runtime(t, js) }, arrays, arrays, ""},
	} {
		t.Run(name, func(t *testing.T) {
			runtime := c.runtime(t)
			source := testkit.Must(os.ReadFile("testdata/bulk/ways" + path.Ext(runtime.Language.Entry())))
			image := loadOn(t, runtime, botOf(runtime.Language, string(source)), roomySpec(runtime.Language))
			compare := func(job string, size int, ways string) {
				want := play(t, inC, 1, job+" 0", job+" 0", fmt.Sprint(job, " ", size))
				share := float64((want.Fuel[2] - want.Fuel[1]) * script.DefaultFuelFactor(runtime.Language))
				for way := range strings.FieldsSeq(ways) {
					got := play(t, image, 1, fmt.Sprint(way, " ", size), fmt.Sprint(way, " ", size))
					times := share / float64(got.Fuel[len(got.Fuel)-1])
					if t.Logf("%s of %d: %.2f times as much as %s", way, size, times, job); times > 2 || got.Moves[0] != want.Moves[2] {
						t.Errorf("%s of %d gives %s, where C gives %s, and can be done %.2f times as often", way, size, got.Moves[0], want.Moves[2], times)
					}
				}
			}
			compare("qsort", 1000, c.sorts)
			compare("qsort", 4000, c.sorts)
			compare("quicksort", 60, c.short)
			compare("multiply", 48, c.products)
		})
	}
}

func TestBulkPricesFollowTheFactorAndLeaveTheRest(t *testing.T) {
	bot := botOf(js, inJavaScript("const a = Float64Array.from({ length: 999 }, (_, i) => Math.cos(i));", `if (line === "sort") a.sort(); console.log(1);`))
	fuel := func(factor float64) (plain, sort int64) {
		spec := specFor(js)
		spec.Bulk.Factor = factor
		got := play(t, testkit.Must(tryLoad(t, bot, spec)), 1, "keep", "keep", "sort")
		return got.Fuel[1], got.Fuel[2]
	}
	plain, sort := fuel(20)
	if samePlain, dearer := fuel(40); samePlain != plain || dearer < sort*19/10 || dearer > sort*2 {
		t.Errorf("twice the factor takes a plain move from %d to %d, and a sort from %d to %d", plain, samePlain, sort, dearer)
	}
}
