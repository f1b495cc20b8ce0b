package wasm

import (
	"strings"
	"testing"
)

func TestNewerFeaturesAreNamedWithARemedy(t *testing.T) {
	section := func(id byte, contents string) string { return string([]byte{id, byte(len(contents))}) + contents }
	oneType := section(sectionType, "\x01\x60\x00\x00")
	code := func(code string) string {
		return oneType + section(sectionFunction, "\x01\x00") + section(sectionCode, "\x01"+string(byte(len(code)+2))+"\x00"+code+"\x0b")
	}
	const invalid, past = "is not valid WebAssembly: ", ", which is not part of WebAssembly 2.0"
	for _, c := range []struct{ module, want, inVersion2 string }{
		// This is how "wasm-opt -all" writes two imports from one module.
		{
			oneType + section(sectionImport, "\x01\x01m\x00\x7e\x00\x00\x02\x01a\x01b"),
			"uses compact imports" + past + "; give wasm-opt --disable-compact-imports, or leave out -all",
			invalid + "unknown kind of import or export 126 (byte 5 of the import section)",
		},
		{section(sectionMemory, "\x01\x08\x01\x00"), "uses custom page sizes", invalid + "unknown form of limits 0x08 (byte 2 of the memory section)"},
		{section(sectionType, "\x01\x5d\x00"), "uses stack switching", invalid + "unknown form of type 0x5d (byte 2 of the type section)"},
		{code("\xe2\x00"), "uses stack switching", invalid + "unknown opcode 0xe2 (byte 2 of function 0)"},
		{code("\xfc\x13"), "uses wide arithmetic", invalid + "unknown opcode 0xfc 19 (byte 3 of function 0)"},
		{code("\xfd\xa0\x02"), "uses 16-bit floats", invalid + "unknown opcode 0xfd 288 (byte 4 of function 0)"},
		{code("\xd0\x00\x1a"), "uses garbage collection", invalid + "unknown value type 0x00 (byte 3 of function 0)"},
		{code("\x1f\x40\x00\x0b"), "", "uses exception handling" + past},
		{code("\x12\x00"), "", "uses tail calls" + past},
		{section(sectionGlobal, "\x01\x7f\x00\x41\x01\x41\x02\x6a\x0b"), "", "uses extended constant expressions" + past},
		{
			section(sectionImport, "\x01\x01m\x01g\x03\x7f\x00") + section(sectionGlobal, "\x01\x7f\x00\x23\x00\x41\x02\x6a\x0b"),
			"computes a constant from an imported global", "uses extended constant expressions" + past,
		},
	} {
		refusal := func(decode func([]byte) (*Module, error)) string {
			m, err := decode([]byte(magic + version + c.module))
			if err == nil && len(m.Funcs) > 0 {
				err = m.ReadBody(0, new(Body))
			}
			if err != nil {
				return err.Error()
			}
			return ""
		}
		if got := refusal(Decode); !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%x: got %q, want %q", c.module, got, c.want)
		}
		if got := refusal(Version2.Decode); got != c.inVersion2 {
			t.Errorf("%x: in version 2, got %q, want %q", c.module, got, c.inVersion2)
		}
	}
}
