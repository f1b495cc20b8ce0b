// Package enginetest looks inside what wazero's compiler makes, so that tests can
// hold the meter's estimates against it. It depends on wazero's private fields
// and on its function prologues, and fails loudly if a new version changes them.
package enginetest

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"reflect"
	"runtime"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// Frames compiles a module, and returns how many bytes of native stack each
// function that it defines asks for on this processor.
func Frames(t testing.TB, module []byte) []int64 {
	t.Helper()
	read := map[string]func([]byte) (int64, bool){"amd64": frameOnAMD64, "arm64": frameOnARM64}[runtime.GOARCH]
	if read == nil {
		t.Skip("wazero has no compiler for", runtime.GOARCH)
	}
	engine := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2|experimental.CoreFeaturesTailCall))
	defer func() { _ = engine.Close(t.Context()) }()
	compiled, err := engine.CompileModule(t.Context(), module)
	if err != nil {
		t.Fatal(err)
	}
	field := func(v reflect.Value, name string) reflect.Value { return v.Elem().FieldByName(name) }
	var frames []int64
	for _, native := range field(field(reflect.ValueOf(compiled), "compiledEngine").Elem(), "compiledModules").Seq2() {
		code := field(native, "executable").Bytes()
		for _, offset := range field(native, "functionOffsets").Seq2() {
			size, ok := read(code[offset.Int():])
			if !ok {
				t.Fatalf("function %d has an unknown prologue", len(frames))
			}
			frames = append(frames, size)
		}
	}
	return frames
}

// frameOnAMD64 reads "push rbp; mov rbp, rsp; sub rsp, SIZE".
func frameOnAMD64(code []byte) (int64, bool) {
	const start = "\x55\x48\x89\xe5\x48"
	if rest, ok := bytes.CutPrefix(code, []byte(start+"\x83\xec")); ok {
		return int64(rest[0]), true
	}
	rest, ok := bytes.CutPrefix(code, []byte(start+"\x81\xec"))
	return int64(binary.LittleEndian.Uint32(rest)), ok
}

// frameOnARM64 looks for "sub x27, sp, SIZE", where a large size has been put in x27 first.
func frameOnARM64(code []byte) (int64, bool) {
	var x27 uint64
	for range 16 {
		word := uint64(binary.LittleEndian.Uint32(code))
		code = code[4:]
		half := word >> 5 & 0xffff << (word >> 21 & 3 * 16)
		switch {
		case word&0xff8003ff == 0xd10003fb: // sub x27, sp, #n
			return int64(word >> 10 & 0xfff << (word >> 22 & 1 * 12)), true
		case word == 0xcb3b63fb: // sub x27, sp, x27
			return int64(x27), true
		case word&0xff80001f == 0xd280001b: // movz
			x27 = half
		case word&0xff80001f == 0xf280001b: // movk
			x27 |= half
		case word&0xffc003ff == 0xb24003fb: // orr with a rotated row of ones
			x27 = bits.RotateLeft64(2<<(word>>10&63)-1, -int(word>>16&63))
		}
	}
	return 0, false
}
