package meter_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/meter"
)

// The official test suites, as they ship inside the wazero module.

type specCommand struct {
	Type, Name, As, Filename, Text string
	Line                           int
	ModuleType                     string `json:"module_type"`
	Action                         struct {
		Type, Module, Field string
		Args                []specValue
	}
	Expected []specValue
}

// No bot can meet the first three, since it may import only functions.
const (
	sharedMemory    = "another module sees the spare page that the meter declares"
	sharedTable     = "the engine skips a segment that overruns an imported table"
	sharedTag       = "a tag or an exception passes from one module to another"
	typedReferences = "the module has WasmGC's types too, which are refused"
	earlierGlobal   = "a constant reads an earlier global, as WebAssembly 3.0 allows"
)

// specSuite is a folder of scripts under a price table. Its counts are the figures in docs/sandbox.md.
type specSuite struct {
	folder string
	prices int
	counts map[string]int
	// departures has the commands that go otherwise on purpose, by their reason, as file and line.
	departures map[string]string
}

var specSuites = []specSuite{
	{"v2", 1, map[string]int{
		"module": 1599, "register": 22, "action": 155, "assert_return": 45731, "assert_trap": 2408, "assert_exhaustion": 15,
		"assert_invalid": 2146, "assert_malformed": 719, "assert_unlinkable": 83, "assert_uninstantiable": 27, "text format": 1091,
	}, map[string]string{sharedMemory: seeSharedMemory, sharedTable: overrunSharedTable}},
	{"v2", 2, map[string]int{
		"module": 1599, "register": 22, "action": 155, "assert_return": 45731, "assert_trap": 2408, "assert_exhaustion": 15,
		"assert_invalid": 2140, "assert_malformed": 719, "assert_unlinkable": 83, "assert_uninstantiable": 27, "text format": 1091,
	}, map[string]string{
		sharedMemory: seeSharedMemory, sharedTable: overrunSharedTable, earlierGlobal: "data:89 data:93 elem:171 elem:175 global:352 global:356",
	}},
	{"tail-call", 2, map[string]int{"module": 6, "assert_return": 71, "assert_trap": 7, "assert_invalid": 24, "text format": 11}, nil},
	{"extended-const", 2, map[string]int{"module": 13, "assert_return": 55, "assert_trap": 5, "assert_invalid": 37, "assert_malformed": 4, "text format": 3}, nil},
	{"exception-handling", 2, map[string]int{
		"module": 9, "register": 3, "assert_return": 42, "assert_exception": 18, "assert_trap": 2, "assert_invalid": 16, "text format": 2,
	}, map[string]string{
		sharedTag:       "tag:60 try_table:328 try_table:329 try_table:364",
		typedReferences: "tag:30 tag:40 tag:49 try_table:420 try_table:464 try_table:465 try_table:466 try_table:467 try_table:468",
	}},
}

const (
	seeSharedMemory    = "linking:381 linking:382 linking:398 linking:407"
	overrunSharedTable = "elem:281 elem:298 elem:315 elem:332 linking:244 linking:267"
)

func (s specSuite) departure(where string) (reason string) {
	for reason, places := range s.departures {
		if slices.Contains(strings.Fields(places), where) {
			return reason
		}
	}
	return ""
}

// engineConfig has the features that the sandbox turns on.
func engineConfig(interprets bool) wazero.RuntimeConfig {
	config := wazero.NewRuntimeConfig()
	if interprets {
		config = wazero.NewRuntimeConfigInterpreter()
	}
	return config.WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesTailCall)
}

func TestSpecSuite(t *testing.T) {
	t.Parallel()
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/tetratelabs/wazero").Output()
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(strings.TrimSpace(string(module)), "internal", "integration_test", "spectest")
	for _, suite := range specSuites {
		scripts, _ := filepath.Glob(filepath.Join(dir, suite.folder, "testdata", "*.json"))
		for engine, interprets := range map[string]bool{"compiler": false, "interpreter": true} {
			t.Run(fmt.Sprint(suite.folder, " ", suite.prices, " ", engine), func(t *testing.T) {
				if interprets && (suite.prices == 1 || suite.folder == "tail-call") {
					testkit.OnlyInCI(t)
				}
				t.Parallel()
				counts := map[string]int{}
				for _, script := range scripts {
					runSpecScript(t, suite, interprets, script, filepath.Join(dir, "testdata", "spectest.wasm"), counts)
				}
				if !maps.Equal(counts, suite.counts) {
					t.Errorf("counts are %#v", counts)
				}
			})
		}
	}
}

type specRun struct {
	t          *testing.T
	ctx        context.Context
	runtime    wazero.Runtime
	prices     *meter.Table
	interprets bool
	dir        string
	all        []api.Module
	named      map[string]api.Module
	latest     api.Module
}

func runSpecScript(t *testing.T, suite specSuite, interprets bool, path, hostModule string, counts map[string]int) {
	var script struct{ Commands []specCommand }
	if err := json.Unmarshal(readFile(t, path), &script); err != nil {
		t.Fatal(err)
	}
	r := &specRun{
		t: t, prices: meter.PriceTable(suite.prices), interprets: interprets, dir: filepath.Dir(path),
		runtime: wazero.NewRuntimeWithConfig(t.Context(), engineConfig(interprets)), named: map[string]api.Module{},
	}
	defer func() { _ = r.runtime.Close(t.Context()) }()
	r.ctx = experimental.WithImportResolver(t.Context(), func(name string) api.Module { return r.named[name] })
	if _, err := r.runtime.InstantiateWithConfig(r.ctx, readFile(t, hostModule), wazero.NewModuleConfig().WithName("spectest")); err != nil {
		t.Fatal(err)
	}
	// Small slices of fuel, so that the code is interrupted all the time.
	_, err := r.runtime.NewHostModuleBuilder(meter.ImportModule).NewFunctionBuilder().WithGoModuleFunction(
		api.GoModuleFunc(func(_ context.Context, caller api.Module, _ []uint64) {
			if int64(caller.ExportedGlobal(meter.ExportStack).Get()) < 0 {
				panic(errors.New("call stack exhausted"))
			}
			caller.ExportedGlobal(meter.ExportFuel).(api.MutableGlobal).Set(50)
		}), nil, nil).Export(meter.ImportRefuel).Instantiate(r.ctx)
	if err != nil {
		t.Fatal(err)
	}

	for _, c := range script.Commands {
		where := fmt.Sprintf("%s:%d", strings.TrimSuffix(filepath.Base(path), ".json"), c.Line)
		if c.ModuleType == "text" {
			counts["text format"]++
			continue
		}
		switch err, reason := r.run(c), suite.departure(where); {
		case err == nil && reason == "":
			counts[c.Type]++
		case err != nil && reason != "":
		case err == nil:
			t.Errorf("%s is listed as a departure, and holds", where)
		default:
			t.Errorf("%s %s: %.200v", where, c.Type, err)
		}
	}
}

func readFile(t testing.TB, path string) []byte {
	contents, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func rewrite(binary []byte, prices *meter.Table) (*meter.Output, error) {
	m, err := prices.Dialect().Decode(binary)
	if err != nil {
		return nil, err
	}
	return meter.Rewrite(m, meter.Options{Prices: prices, MaxPages: 1024})
}

func (r *specRun) run(c specCommand) error {
	switch c.Type {
	case "register":
		r.named[c.As] = r.module(c.Name)
		return nil
	case "action", "assert_return":
		got, err := r.act(c)
		if err != nil || c.Type == "action" {
			return err
		}
		if c.Action.Field == "f64x2_neg_canon" {
			got[0] ^= 1 << 63 // the suite allows either sign here, and neg flips it
		}
		return compareSpecValues(got, c.Expected)
	case "assert_exception":
		_, err := r.act(c)
		return compareTrap(err, "uncaught exception")
	case "assert_trap", "assert_exhaustion":
		_, err := r.act(c)
		if c.Type == "assert_exhaustion" && r.interprets && r.prices.Number >= 2 && compareTrap(err, "stack overflow") == nil {
			return nil // the interpreter's own limit came first
		}
		return compareTrap(err, c.Text)
	}

	binary := readFile(r.t, filepath.Join(r.dir, c.Filename))
	if c.Type == "module" && strings.Contains(r.dir, "extended-const") {
		binary = withOwnGlobals(binary)
	}
	metered, err := rewrite(binary, r.prices)
	if c.Type == "assert_invalid" || c.Type == "assert_malformed" || c.Type == "assert_uninstantiable" && err != nil {
		return mustFail(err, c.Text) // by the meter alone: the engine is not asked
	} else if err != nil {
		r.latest = nil
		return err
	}
	compiled, err := r.runtime.CompileModule(r.ctx, metered.Binary)
	if err != nil {
		return err
	}
	instance, err := r.instantiate(compiled)
	if c.Type != "module" {
		return mustFail(err, c.Text)
	}
	r.latest = instance
	if c.Name != "" {
		r.named[c.Name] = instance
	}
	return err
}

func mustFail(err error, text string) error {
	if err == nil {
		return fmt.Errorf("accepted, despite %q", text)
	}
	return nil
}

func (r *specRun) instantiate(compiled wazero.CompiledModule) (api.Module, error) {
	instance, err := r.runtime.InstantiateModule(r.ctx, compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		return nil, err
	}
	r.all = append(r.all, instance)
	if start := instance.ExportedFunction(meter.ExportStart); start != nil {
		_, err = r.call(start, nil)
	}
	return instance, err
}

func (r *specRun) module(name string) api.Module {
	if name == "" {
		return r.latest
	}
	return r.named[name]
}

func (r *specRun) act(c specCommand) ([]uint64, error) {
	m := r.module(c.Action.Module)
	if m == nil {
		return nil, errors.New("its module was not instantiated")
	}
	if c.Action.Type == "get" {
		return []uint64{m.ExportedGlobal(c.Action.Field).Get()}, nil
	}
	var arguments []uint64
	for _, argument := range c.Action.Args {
		arguments = append(arguments, argument.words()...)
	}
	results, err := r.call(m.ExportedFunction(c.Action.Field), arguments)
	if thrown, ok := m.ExportedGlobal(meter.ExportThrown).(api.MutableGlobal); ok && thrown.Get() != 0 {
		reason, _, _ := meter.ReadThrown(uint32(thrown.Get()))
		thrown.Set(0)
		return nil, errors.New(reason)
	}
	return results, err
}

func (r *specRun) call(function api.Function, arguments []uint64) ([]uint64, error) {
	for _, m := range r.all {
		m.ExportedGlobal(meter.ExportStack).(api.MutableGlobal).Set(uint64(meter.StackCounter(r.prices.MaxStack)))
	}
	return function.Call(r.ctx, arguments...)
}

func compareTrap(err error, text string) error {
	if strings.Contains(text, " element") || text == "out of bounds table access" {
		text = "invalid table access" // the engine's words for all three
	}
	if err == nil || !strings.Contains(err.Error(), text) {
		return fmt.Errorf("want a trap for %q: %w", text, err)
	}
	return nil
}
