package sdk

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// Each function here, and in c.go, runs the command that the project's README gives.
// Options that an author may want to change live in the project, not here.

func compileGo(ctx context.Context, j *job) error {
	cmd := j.command(ctx, "go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-o", j.output, ".")
	// A go.work in a parent folder would not list the project.
	cmd.Env = append(cmd.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GOWORK=off")
	return j.run(cmd)
}

const rustTarget = "wasm32-unknown-unknown"

const getrandomAdvice = `the crate getrandom has no source of randomness here, and its "js" and "wasm_js" features give a bot that Ludus refuses.
For rand, put default-features = false, features = ["std_rng"] beside its version in Cargo.toml,
and make the generator in a move, or in the bot's Default: StdRng::seed_from_u64(ludus::random()).
docs/sdks.md has a way for other crates too`

func compileRust(ctx context.Context, j *job) error {
	// Settings can move and rename Cargo's output, so Cargo is asked where it went.
	cmd := j.command(ctx, "cargo", "build", "--release", "--target", rustTarget, "--message-format=json-render-diagnostics")
	var report bytes.Buffer
	cmd.Stdout = &report
	if err := j.run(cmd); err != nil {
		return err
	}
	var modules []string
	for line := range bytes.Lines(report.Bytes()) {
		var artifact struct{ Filenames []string }
		if json.Unmarshal(line, &artifact) != nil {
			continue // a procedural macro may print anything
		}
		for _, name := range artifact.Filenames {
			if filepath.Ext(name) == ".wasm" {
				modules = []string{name} // the project's own crate comes after its dependencies
			}
		}
	}
	return j.keep(modules)
}

func compileZig(ctx context.Context, j *job) error {
	prefix := filepath.Join(filepath.Dir(j.output), "zig-out")
	if err := j.run(j.command(ctx, "zig", "build", "--prefix", prefix)); err != nil {
		return err
	}
	modules, err := fs.Glob(os.DirFS(prefix), "bin/*.wasm")
	if err != nil {
		return err
	}
	for i, name := range modules {
		modules[i] = filepath.Join(prefix, name)
	}
	return j.keep(modules)
}

func compileAssemblyScript(ctx context.Context, j *job) error {
	return j.run(j.command(ctx, j.npmProgram("asc"), "--config", "asconfig.json", "--outFile", j.output))
}

// npmProgram returns the project's own copy of a program, or else its bare name.
func (j *job) npmProgram(name string) string {
	if own, err := exec.LookPath(filepath.Join(j.dir, "node_modules", ".bin", name)); err == nil {
		return own
	}
	return name
}
