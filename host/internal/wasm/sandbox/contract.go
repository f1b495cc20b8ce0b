package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ludus/abi"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm"
)

// checkContract returns why a module does not keep to the ABI, if it does not.
func checkContract(m *wasm.Module, moveExport string) error {
	if err := checkExports(m, moveExport); err != nil {
		return err
	}
	return checkImports(m)
}

func checkExports(m *wasm.Module, moveExport string) error {
	_, isCommand := m.Export("_start", wasm.KindFunc)
	if _, isReactor := m.Export(abi.ExportInitialize, wasm.KindFunc); isCommand && !isReactor {
		return errors.New("is built as a command: it exports _start, which Ludus never calls. Build it with -buildmode=c-shared (Go), " +
			"-mexec-model=reactor (C, C++), -mexec-model=reactor -rdynamic (Zig) or --crate-type=cdylib (Rust)")
	}
	for _, want := range []struct{ name, signature string }{
		{moveExport, "i>i"}, {abi.ExportBuffer, "i>i"}, {abi.ExportInitialize, ">"},
	} {
		index, ok := m.Export(want.name, wasm.KindFunc)
		signature := wasm.ParseSignature(want.signature).String()
		switch {
		case ok && m.Signature(index).String() != signature:
			return fmt.Errorf("exports %s as %s; it must be %s", want.name, m.Signature(index), signature)
		case ok && m.Funcs[index].Import != nil:
			return fmt.Errorf("exports an import as %s; it must be a function of its own", want.name)
		case !ok && want.name != abi.ExportInitialize:
			return fmt.Errorf("does not export the function %s%s", want.name, signature)
		}
	}
	if _, ok := m.Export(abi.ExportMemory, wasm.KindMemory); !ok && (len(m.Memories) == 0 || m.Memories[0].Import == nil) {
		return fmt.Errorf("does not export its memory as %q", abi.ExportMemory)
	}
	return nil
}

func checkImports(m *wasm.Module) error {
	for _, f := range m.Funcs[:m.ImportedFuncs()] {
		offered, ok := hostFunctions[*f.Import]
		if !ok {
			return fmt.Errorf("imports %s, which Ludus does not provide%s", text.Shorten(f.Import.String(), 100), importHint(*f.Import))
		}
		if got := m.Types[f.Type].String(); got != offered.signature.String() {
			return fmt.Errorf("imports %s as %s; it must be %s", f.Import, got, offered.signature)
		}
	}
	if others := m.Imports()[m.ImportedFuncs():]; len(others) > 0 {
		return fmt.Errorf("imports %s, which is not a function; a bot defines its own memory, tables and globals",
			text.Shorten(others[0].String(), 100))
	}
	return nil
}

func importHint(wanted wasm.Import) string {
	switch {
	case wanted.Module == "gojs":
		return "; build with GOOS=wasip1, not GOOS=js"
	case strings.Contains(wanted.Module, "wbindgen") || strings.HasPrefix(wanted.Name, "__wbindgen"):
		return "; there is no JavaScript here, so build without wasm-bindgen"
	}
	for _, offered := range slices.SortedFunc(maps.Keys(hostFunctions), func(a, b wasm.Import) int { return strings.Compare(a.String(), b.String()) }) {
		if offered.Name == wanted.Name {
			return fmt.Sprintf("; did you mean %s?", offered)
		}
	}
	return "; a bot may import ludus.random, ludus.log, ludus.fuel, env.abort and WASI preview 1"
}

// Exports lists the functions that a module exports. An error is a *Refusal.
func Exports(binary []byte) ([]string, error) {
	m, err := wasm.Decode(binary)
	if err != nil {
		return nil, refuse(err)
	}
	var names []string
	for _, e := range m.Exports {
		if e.Kind == wasm.KindFunc {
			names = append(names, e.Name)
		}
	}
	return names, nil
}

func refuse(err error) *Refusal { return &Refusal{Reason: text.Printable(err.Error())} }
