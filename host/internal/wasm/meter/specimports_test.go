package meter_test

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// withOwnGlobals defines the two integer globals that a module imports from the
// suite's host. A bot can import none, so the decoder cannot compute with them.
func withOwnGlobals(module []byte) []byte {
	const headerSize, importSection, tagSection, globalSection = 8, 2, 13, 6
	out, rest := slices.Clone(module[:headerSize]), module[headerSize:]
	write := func(id byte, contents ...[]byte) {
		all := slices.Concat(contents...)
		out = append(binary.AppendUvarint(append(out, id), uint64(len(all))), all...)
	}
	var moved byte // every list here has fewer than 128 items
	var globals []byte
	for len(rest) > 0 {
		size, n := binary.Uvarint(rest[1:])
		id, contents := rest[0], rest[1+n:][:size]
		rest = rest[1+n+int(size):]
		switch {
		case id == importSection:
			for _, g := range [][2]string{{"i32\x03\x7f\x00", "\x7f\x00\x41"}, {"i64\x03\x7e\x00", "\x7e\x00\x42"}} {
				if before, after, found := bytes.Cut(contents, []byte("\x08spectest\x0aglobal_"+g[0])); found {
					contents, globals = slices.Concat(before, after), append(globals, g[1]+"\x9a\x05\x0b"...) // 666
					contents[0]--
					moved++
				}
			}
		case id == globalSection:
			contents, moved = slices.Concat([]byte{contents[0] + moved}, globals, contents[1:]), 0
		case id > globalSection && id != tagSection && moved > 0:
			write(globalSection, []byte{moved}, globals)
			moved = 0
		}
		write(id, contents)
	}
	return out
}
