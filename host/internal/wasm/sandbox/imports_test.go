package sandbox

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm"
)

// caller is a bot that passes its message to one import, as 64-bit arguments, and replies with the result.
type caller struct{ *table }

func importNamed(name string) wasm.Import {
	if module, name, ok := strings.Cut(name, "."); ok {
		return wasm.Import{Module: module, Name: name}
	}
	return wasm.Import{Module: wasiModule, Name: name}
}

func callerOf(t testing.TB, name string) caller {
	imported := importNamed(name)
	signature := hostFunctions[imported].signature
	code := "\x41\x80\x08"
	for i, param := range signature.Params {
		code += "\x41\x80\x08" + map[wasm.Type]string{wasm.I32: "\x28", wasm.I64: "\x29", wasm.F64: "\x2b"}[param] + string([]byte{0, byte(8 * i)})
	}
	code += "\x10\x00" + map[string]string{"[]": "\x42\x00", "[i32]": "\xad", "[f64]": "\xbd"}[fmt.Sprint(signature.Results)] + "\x37\x00\x00\x41\x08\x0f" //nolint:staticcheck // the types print by name
	spec := testSpec()
	spec.Referee = imported.Module == refereeModule
	return caller{sit(t, importing(hostile.Bot(nil, code), imported).Encode(), spec)}
}

// lenientHost agrees to all that a referee asks.
type lenientHost struct{}

func (lenientHost) Ask(int, []byte) ([]byte, error)     { return nil, nil }
func (lenientHost) Illegal(int, []byte) error           { return nil }
func (lenientHost) Case() (string, string, bool)        { return "ab", "cd", true }
func (lenientHost) Record([]byte) error                 { return nil }
func (lenientHost) Dice([]byte, uint64) (uint64, error) { return 0, nil }

// importing makes an import the first function of a bot.
func importing(bot *wasm.Module, name wasm.Import) *wasm.Module {
	bot.Types = append(bot.Types, hostFunctions[name].signature)
	bot.Funcs = slices.Insert(bot.Funcs, 0, wasm.Func{Import: &name, Type: uint32(len(bot.Types) - 1)})
	bot.Exports[1].Index++
	bot.Exports[2].Index++
	return bot
}

func arguments(values ...uint64) (message []byte) {
	for _, v := range values {
		message = le.AppendUint64(message, v)
	}
	return message
}

func (c caller) call(values ...uint64) (result uint64, fuel int64) {
	c.t.Helper()
	reply, fuel := c.reply(arguments(values...))
	return le.Uint64(reply), fuel
}

func (c caller) expect(want errno, values ...uint64) {
	c.t.Helper()
	if got, _ := c.call(values...); got != uint64(want) {
		c.t.Errorf("%v gave error %d, not %d", values, got, want)
	}
}

func TestWASISignaturesAreTheStandardOnes(t *testing.T) {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer func() { _ = runtime.Close(t.Context()) }()
	standard, err := wasi_snapshot_preview1.NewBuilder(runtime).Compile(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	ours := wasiFunctions()
	for name, want := range standard.ExportedFunctions() {
		if got := ours[name].signature; !slices.Equal(engineTypes(got.Params), want.ParamTypes()) || !slices.Equal(engineTypes(got.Results), want.ResultTypes()) {
			t.Errorf("%s is %s", name, got)
		}
	}
	if len(ours) != len(standard.ExportedFunctions()) {
		t.Errorf("%d functions, not %d", len(ours), len(standard.ExportedFunctions()))
	}
}

func TestEveryImportMeetsBadPointersAndLengths(t *testing.T) {
	// Good arguments, and which of them are pointers or lengths.
	readsMemory := map[string]struct {
		good    []uint64
		checked []int
	}{
		"log": {[]uint64{8, 2}, []int{0, 1}}, "random_get": {[]uint64{8, 2}, []int{0, 1}},
		"args_sizes_get": {[]uint64{0, 4}, []int{0, 1}}, "environ_sizes_get": {[]uint64{0, 4}, []int{0, 1}},
		"clock_res_get": {[]uint64{1, 0}, []int{1}}, "clock_time_get": {[]uint64{1, 0, 0}, []int{2}},
		"fd_fdstat_get": {[]uint64{1, 0}, []int{1}}, "fd_write": {[]uint64{1, 0, 1, 8}, []int{1, 2, 3}},
		"param":           {[]uint64{1024 + 3*8, 2, 0, 'a' | 'b'<<8}, []int{0, 1}}, // its name follows its arguments
		"fd_filestat_get": {[]uint64{1, 0}, []int{1}},
		"poll_oneoff":     {[]uint64{0, 64, 1, 128}, []int{0, 1, 2, 3}},

		"ask": {[]uint64{0, 8, 2}, []int{1, 2}}, "illegal": {[]uint64{0, 8, 2}, []int{1, 2}},
		"record": {[]uint64{8, 2}, []int{0, 1}}, "dice": {[]uint64{8, 2, 6}, []int{0, 1}},
		"case": {[]uint64{0, 8, 2}, []int{1}}, // it writes no more than the case has
	}
	for name, function := range hostFunctions {
		c, usage := callerOf(t, name.String()), readsMemory[name.Name]
		for i := range function.signature.Params {
			for _, bad := range []uint64{wasm.PageSize - 1, wasm.PageSize, 1 << 31, 1<<32 - 1} {
				values := append(slices.Clone(usage.good), make([]uint64, 9)...)[:9]
				values[i] = bad
				var got, want string
				c.SetHost(lenientHost{})
				if _, _, fault := c.Move(arguments(values...)); fault != nil {
					got = fault.Kind.String() + ": " + fault.Reason
				}
				switch {
				case slices.Contains(usage.checked, i):
					want = "trap: gave an import a bad pointer"
				case name.Name == "proc_exit":
					want = "trap: exited"
				case name.Name == "abort":
					want = "trap: abort"
				}
				if !strings.HasPrefix(got, want) || want == "" && got != "" {
					t.Errorf("%s%v: got %q, want %q", name, values, got, want)
				}
				c.nextMatch()
			}
		}
	}

	c := callerOf(t, "fd_write")
	copy(c.memory.Bytes, words(wasm.PageSize-1, 2))
	if _, _, fault := c.Move(arguments(1, 0, 1, 8)); fault == nil || !strings.Contains(fault.Reason, "bad pointer") {
		t.Errorf("a bad pointer inside an iovec gave %v", fault)
	}
}

func TestThereIsNoWorldOutside(t *testing.T) {
	for name, want := range map[string]errno{
		"fd_prestat_get": errnoBadFile, "path_open": errnoBadFile, "fd_read": errnoBadFile, "fd_write": errnoBadFile,
		"fd_fdstat_get": errnoBadFile, "sock_accept": errnoUnsupported, "sched_yield": errnoSuccess, "args_get": errnoSuccess,
	} {
		callerOf(t, name).expect(want, 3, 0, 0, 0)
	}
	c := callerOf(t, "environ_sizes_get")
	copy(c.memory.Bytes, words(7, 7))
	if c.expect(errnoSuccess, 0, 4); le.Uint64(c.memory.Bytes) != 0 {
		t.Error("the environment is not empty")
	}
}

func TestRandomBytesComeFromTheSeat(t *testing.T) {
	c, stream := callerOf(t, "random_get"), seatStream()
	_, base := c.call(0, 0)
	_, fuel := c.call(0, 11)
	if want := append(arguments(stream.Uint64(), stream.Uint64())[:11], 0); !bytes.Equal(c.memory.Bytes[:12], want) || fuel != base+11 {
		t.Errorf("got %x for %d more fuel", c.memory.Bytes[:12], fuel-base)
	}
}

func TestFuelLeft(t *testing.T) {
	// The move is one run, paid for before the import is called.
	if left, fuel := callerOf(t, "ludus.fuel").call(); int64(left)+fuel != DefaultLimits().FuelPerMove {
		t.Errorf("%d left after %d", left, fuel)
	}
}

func TestSleepMovesTheClock(t *testing.T) {
	const hour, events, count = 3600e9, 256, 512
	c := callerOf(t, "poll_oneoff")
	sleep := func(subscriptions ...[]byte) (slept int64, tags []uint64) {
		copy(c.memory.Bytes, slices.Concat(subscriptions...))
		before := c.clock
		_, fuel := c.call(0, events, uint64(len(subscriptions)), count)
		for i := range le.Uint32(c.memory.Bytes[count:]) {
			tags = append(tags, le.Uint64(c.memory.Bytes[events+i*eventSize:]))
		}
		return c.clock - before - fuel, tags
	}
	after := func(tag, wait uint64) []byte { return arguments(tag, 0, 1, wait, 0, 0) }
	longAgo, readable := arguments(8, 0, 1, 5, 0, 1), arguments(9, 1, 0, 0, 0, 0)

	if slept, tags := sleep(after(1, 2*hour), after(2, hour)); slept != hour || !slices.Equal(tags, []uint64{2}) {
		t.Errorf("slept %d for %v", slept, tags)
	}
	if slept, tags := sleep(after(1, hour), longAgo, readable); slept != 0 || !slices.Equal(tags, []uint64{8, 9}) {
		t.Errorf("slept %d for %v", slept, tags)
	}
	for range 3 {
		if slept, _ := sleep(after(1, 1<<64-1)); slept < 0 || int64(c.now(wallClock)) < 0 {
			t.Fatal("the clock wrapped around")
		}
	}
	c.expect(errnoInvalid, 0, events, 0, count)
}

func TestAbortShowsItsMessage(t *testing.T) {
	c := callerOf(t, "env.abort")
	copy(c.memory.Bytes, "\x04\x00\x00\x00n\x00\xf6\x00\x08\x00\x00\x00a\x00.\x00t\x00s\x00")
	if _, _, fault := c.Move(arguments(4, 12, 7, 3)); fault == nil || fault.Reason != "abort: nö at a.ts:7:3" {
		t.Errorf("got %v", fault)
	}
}

func TestStandardOutputGoesToTheLog(t *testing.T) {
	c := callerOf(t, "fd_write")
	copy(c.memory.Bytes, append(words(16, 6, 22, 9), "one\ntwo\r\n\tthree"...))
	_, heard := c.call(stderr, 0, 2, 64)
	if want := []string{"one", "two", "    three"}; !slices.Equal(c.lines, want) || le.Uint32(c.memory.Bytes[64:]) != 15 {
		t.Errorf("got %q", c.lines)
	}
	c.log.begin(nil)
	if _, unheard := c.call(stderr, 0, 2, 64); unheard != heard {
		t.Errorf("%d fuel with a reader, %d without", heard, unheard)
	}
}
