// Package internal holds the layers of the host, which layers_test.go lists.
package internal

import "embed"

// CompilerSources decide what native code a module becomes. Tests that were built from the same ones share that code.
//
//go:embed wasm/*.go wasm/meter/*.go wasm/sandbox/*.go wasm/sandbox/*/*.go
var CompilerSources embed.FS
