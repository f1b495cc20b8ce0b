// Package script runs bots in Python, JavaScript and added languages, as programs whose module is an interpreter.
//
// Start at Load. A Runtime is an interpreter with our launcher and SDK inside,
// as one blob named by its hash. A Store finds and installs runtimes. python.go
// and javascript.go build the ones of this release, from the files in launchers, and plugin.go those of added languages.
package script

import (
	"context"
	"fmt"
	"slices"

	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
)

// Load admits any bot. A script needs a runtime for its language, and a compiled
// bot takes nil. The spec's limits are used as they are: Bulk.Factor says what they have been multiplied by.
func Load(ctx context.Context, bot *pack.Bot, runtime *Runtime, spec sandbox.Spec) (*sandbox.Image, error) {
	spec.World.Files = bot.Files
	if bot.Language == "" {
		spec.Bulk.Factor = 0
		return sandbox.Load(ctx, bot.Module, spec)
	}
	if runtime == nil || runtime.Language != bot.Language {
		return nil, fmt.Errorf("cannot be loaded without a runtime for %s", bot.Language)
	}
	spec.World.Args, spec.World.Env = runtime.args, slices.Concat(runtime.env, spec.World.Env)
	spec.World.Launcher = &runtime.launcher
	if runtime.HasNumPy() && importsNumPy(bot.Files) {
		spec.World.Launcher = &runtime.withNumPy
	}
	if spec.Bulk.Shares = runtime.bulk; runtime.bulk == "" {
		spec.Bulk.Factor = 0 // so that all factors share one compiled module
	}
	spec.MeasuredFrame = runtime.frame
	spec.Trusted = false // so that the interpreter's compiled code is cached, and any runtime is admitted
	return sandbox.Load(ctx, runtime.module, spec)
}

// DefaultFuelFactor is what a script's fuel limits are multiplied by, in a contest
// that does not say. It is 1 for a compiled bot. docs/scripts.md has the reasons.
func DefaultFuelFactor(language pack.Language) int64 {
	switch language {
	case pack.Python:
		return 100
	case pack.JavaScript:
		return 50
	}
	return 1
}
