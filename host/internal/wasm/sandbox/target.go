package sandbox

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm"
)

const previewOne = "build for WASI preview 1: --target wasm32-wasip1 (Rust, clang) or -target=wasip1 (TinyGo)"

// wrongTarget is a build for another host, known by an import. Its exports say nothing useful.
type wrongTarget struct {
	imports        *regexp.Regexp
	target, remedy string
}

var wrongTargets = []wrongTarget{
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

// newerWrongTargets are not in the words that results in format 1 hold.
var newerWrongTargets = []wrongTarget{
	{regexp.MustCompile(`^rb-js-abi-host\.`), "as Ruby for JavaScript hosts",
		`take ruby.wasm's plain build for wasm32-unknown-wasip1, without "js", and make it a language with "ludus runtime add"`},
}

func checkTarget(m *wasm.Module, spec *Spec) error {
	var known []wrongTarget
	switch spec.dialect() {
	case wasm.Current:
		known = slices.Concat(wrongTargets, newerWrongTargets)
	case wasm.NoExceptions:
		known = wrongTargets
	}
	for _, name := range m.Imports() {
		if _, offered := hostFunctions[*name]; offered {
			continue
		}
		for _, wrong := range known {
			if wrong.imports.MatchString(name.String()) {
				return fmt.Errorf("is built %s: it imports %s; %s", wrong.target, text.Shorten(name.String(), 100), wrong.remedy)
			}
		}
	}
	return nil
}

// checkHeader knows a component, which is no module and so has no imports to go by.
func checkHeader(binary []byte, spec *Spec) error {
	switch {
	case !spec.hasWorld() || !bytes.HasPrefix(binary, []byte("\x00asm\x0d\x00\x01\x00")):
		return nil
	case spec.Format1:
		return fmt.Errorf("uses the component model, as a build for wasm32-wasip2 does; %s", previewOne)
	}
	return fmt.Errorf("uses the component model: it is a bundle of modules with typed interfaces, as wasm32-wasip2 builds, and a bot is one plain module; %s. "+
		"Python and JavaScript need no componentize-py or jco: enter the source", previewOne)
}
