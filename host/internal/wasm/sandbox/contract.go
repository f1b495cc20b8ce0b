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
func checkContract(m *wasm.Module, spec *Spec) error {
	checks := []func(*wasm.Module, *Spec) error{checkTarget, checkImports, checkExports}
	if spec.dialect() != wasm.Current { // stored results hold the first refusal in this order
		checks = []func(*wasm.Module, *Spec) error{checkTarget, checkExports, checkImports}
	}
	for _, check := range checks {
		if err := check(m, spec); err != nil {
			return err
		}
	}
	return nil
}

func isCommand(m *wasm.Module) bool {
	_, starts := m.Export(exportStart, wasm.KindFunc)
	_, isReactor := m.Export(abi.ExportInitialize, wasm.KindFunc)
	return starts && !isReactor
}

const reactorFlags = "Build it with -buildmode=c-shared (Go), " +
	"-mexec-model=reactor (C, C++), -mexec-model=reactor -rdynamic (Zig) or --crate-type=cdylib (Rust)"

// missingMove is the error for a module that may be a bot, but of another game.
type missingMove struct{ error }

func checkExports(m *wasm.Module, spec *Spec) error {
	type export struct{ name, signature string }
	wanted := []export{{spec.Export, "i>i"}, {abi.ExportBuffer, "i>i"}, {abi.ExportInitialize, ">"}}
	if isCommand(m) {
		if _, hasBuffer := m.Export(abi.ExportBuffer, wasm.KindFunc); !spec.hasWorld() {
			return errors.New("is built as a command: it exports _start, which Ludus never calls. " + reactorFlags)
		} else if hasBuffer {
			return errors.New("is built as a command, as a program is, but exports ludus_buffer, as a bot with an SDK does. " + reactorFlags)
		}
		wanted = []export{{exportStart, ">"}}
	}
	for _, want := range wanted {
		index, ok := m.Export(want.name, wasm.KindFunc)
		signature := wasm.ParseSignature(want.signature).String()
		switch {
		case ok && m.Signature(index).String() != signature:
			return fmt.Errorf("exports %s as %s; it must be %s", want.name, m.Signature(index), signature)
		case ok && m.Funcs[index].Import != nil:
			return fmt.Errorf("exports an import as %s; it must be a function of its own", want.name)
		case !ok && want.name != abi.ExportInitialize:
			err := fmt.Errorf("does not export the function %s%s", want.name, signature)
			if want.name == spec.Export {
				return missingMove{err}
			}
			return err
		}
	}
	if _, ok := m.Export(abi.ExportMemory, wasm.KindMemory); !ok && (len(m.Memories) == 0 || m.Memories[0].Import == nil) {
		return fmt.Errorf("does not export its memory as %q", abi.ExportMemory)
	}
	return nil
}

// offered returns a function that a bot may import.
func (s *Spec) offered(name wasm.Import) (hostFunction, bool) {
	f, exists := hostFunctions[name]
	_, isNew := toolchainFunctions[name.Name]
	isNew = isNew || name == paramImport
	return f, exists && (!isNew || s.hasWorld()) && (name.Module != refereeModule || s.Referee)
}

func checkImports(m *wasm.Module, spec *Spec) error {
	for _, f := range m.Funcs[:m.ImportedFuncs()] {
		offered, ok := spec.offered(*f.Import)
		if !ok {
			return fmt.Errorf("imports %s, which Ludus does not provide%s", text.Shorten(f.Import.String(), 100), importHint(*f.Import, spec))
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

func importHint(wanted wasm.Import, spec *Spec) string {
	switch {
	case wanted.Module == "gojs":
		return "; build with GOOS=wasip1, not GOOS=js"
	case strings.Contains(wanted.Module, "wbindgen") || strings.HasPrefix(wanted.Name, "__wbindgen"):
		return "; there is no JavaScript here, so build without wasm-bindgen"
	}
	for _, offered := range slices.SortedFunc(maps.Keys(hostFunctions), func(a, b wasm.Import) int { return strings.Compare(a.String(), b.String()) }) {
		if _, ok := spec.offered(offered); ok && offered.Name == wanted.Name {
			return fmt.Sprintf("; did you mean %s?", offered)
		}
	}
	if spec.hasWorld() {
		return "; a bot may import ludus.random, ludus.log, ludus.fuel, ludus.param, env.abort and WASI preview 1"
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

func refuse(err error) *Refusal {
	return &Refusal{Reason: text.Printable(err.Error()), LacksMove: errors.As(err, new(missingMove))}
}
