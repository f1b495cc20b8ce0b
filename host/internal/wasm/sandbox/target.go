package sandbox

import (
	"bytes"
	"fmt"
	"regexp"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm"
)

const previewOne = "build for WASI preview 1: --target wasm32-wasip1 (Rust, clang) or -target=wasip1 (TinyGo)"

// wrongTargets are builds for other hosts, known by an import. Their exports say nothing useful.
var wrongTargets = []struct {
	imports        *regexp.Regexp
	target, remedy string
}{
	{regexp.MustCompile(`^(gojs\.|go\.|env\.syscall/js\.)`), "for a browser", "build with GOOS=wasip1 GOARCH=wasm, not GOOS=js, or with tinygo -target=wasip1"},
	{regexp.MustCompile(`wbindgen|^wbg\.|\.__wbg_`), "with wasm-bindgen",
		"there is no JavaScript here, so drop wasm-bindgen and the crates' js features, and use cargo build --target wasm32-wasip1"},
	{regexp.MustCompile(`^(env\.(_*emscripten_|__syscall_|invoke_[vijfd]+$|_\w+_js$|_embind_)|a\.[a-z]$)`), "by Emscripten, to run with its JavaScript",
		"link with -sSTANDALONE_WASM -sPURE_WASI and -o bot.wasm, and add --no-entry unless it has a main"},
	{regexp.MustCompile(`^(wasi:|cm32p2)`), "for WASI 0.2 or later", previewOne},
	{regexp.MustCompile(`^wasi_unstable\.`), "for an early draft of WASI", previewOne},
	{regexp.MustCompile(`^wasix_`), "for WASIX", previewOne},
	{regexp.MustCompile(`^(env\.(__memory_base|__table_base|__linear_memory)$|GOT\.)`), "as a library or an object file",
		"link it as a whole program, without -c, -shared or -sSIDE_MODULE"},
}

func checkTarget(m *wasm.Module) error {
	for _, name := range m.Imports() {
		if _, offered := hostFunctions[*name]; offered {
			continue
		}
		for _, wrong := range wrongTargets {
			if wrong.imports.MatchString(name.String()) {
				return fmt.Errorf("is built %s: it imports %s; %s", wrong.target, text.Shorten(name.String(), 100), wrong.remedy)
			}
		}
	}
	return nil
}

// checkHeader knows a component, which is no module and so has no imports to go by.
func checkHeader(binary []byte, spec *Spec) error {
	if spec.hasWorld() && bytes.HasPrefix(binary, []byte("\x00asm\x0d\x00\x01\x00")) {
		return fmt.Errorf("uses the component model, as a build for wasm32-wasip2 does; %s", previewOne)
	}
	return nil
}
