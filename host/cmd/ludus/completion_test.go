//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"ludus/host/internal/testkit"
)

// TestCompletionInBash types into an interactive bash, presses Tab, and reads the line that results.
func TestCompletionInBash(t *testing.T) {
	t.Parallel()
	const library = "/usr/share/bash-completion/bash_completion"
	if _, err := os.Stat(library); err != nil {
		testkit.Missing(t, "bash-completion")
	}
	dir := t.TempDir()
	for _, name := range []string{"finals.toml", "finals.txt", "fox.wasm", "fox.c", "hawk.wasm", "hawk.c", "entries/owl.wasm", "entries.txt", "ca.pem"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	cases := [][2]string{
		{"wor\t", "worker "},
		{"completion zs\t", "completion zsh "},
		{"run --skip\t", "run --skip-refused "},
		{"run --game gl\t", "run --game gladiators "},
		{"run --game=wa\t", "run --game=water-balloon "},
		{"run --engine i\t--format m\t", "run --engine interpreter --format markdown "},
		{"run fi\t", "run finals.toml "},
		{"run finals.toml fi\t", "run finals.toml fi"},
		{"run --seed fox.w\t", "run --seed fox.w"},
		{"run --out en\t", "run --out entries/"},
		{"verify en\t", "verify entries/"},
		{"new --lang ru\t", "new --lang rust "},
		{"worker --nats-ca c\t", "worker --nats-ca ca.pem "},
		{"play --game gladiators ho\ta\t", "play --game gladiators house:a-star "},
		{"play --game gladiators house:pru\t", "play --game gladiators house:pru"},
		{"play house:pru\tfo\tha\ten\t\t", "play house:prudent-sniper fox.wasm hawk.wasm entries/owl.wasm "},
		{"play --game water-balloon --rule s\t5", "play --game water-balloon --rule steps=5"},
		{"play --contest fi\t", "play --contest finals.toml "},
		{"check house:lob\t", "check house:lobber "},
		{"serve --data en\t", "serve --data entries/"},
		{"compare --game weakest-link fo\thouse:the\tfo\t", "compare --game weakest-link fox.wasm house:the-cult fox.wasm "},
	}
	// Ctrl-T prints the line and Ctrl-U clears it, so none of them is run.
	keys := "source " + library + "; source <(ludus completion bash)\n" + `bind -x '"\C-t": echo "$READLINE_LINE|"'` + "\n"
	for _, c := range cases {
		keys += fmt.Sprintf("ludus %s\x14\x15", c[0])
	}
	bash := exec.CommandContext(t.Context(), testkit.Require(t, "bash"), "--norc", "-i")
	bash.Dir, bash.Stdin = dir, strings.NewReader(keys+"exit\n")
	bash.Env = append(os.Environ(), "HOME="+t.TempDir(), "INPUTRC=/dev/null", "TERM=dumb")
	bash.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // or it would take over the terminal that runs the tests
	output, err := bash.Output()
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	if err != nil || len(lines) != len(cases) {
		t.Fatalf("%v\n%s", err, output)
	}
	for i, c := range cases {
		if want := "ludus " + c[1] + "|"; lines[i] != want {
			t.Errorf("%q gave %q, want %q", c[0], lines[i], want)
		}
	}
}
