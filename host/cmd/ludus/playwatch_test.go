package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
)

func TestWatchBuildsAProjectOnEverySave(t *testing.T) {
	project := filepath.Join(t.TempDir(), "fox")
	if code := execute(t.Context(), builtin.Games(), []string{"new", "--lang", "javascript", "--game", "weakest-link", project}, io.Discard, io.Discard); code != exitDone {
		t.Fatal("ludus new failed")
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	said, terminal := io.Pipe()
	exited := make(chan int, 1)
	go func() {
		defer terminal.Close()
		exited <- execute(ctx, builtin.Games(), []string{"play", "--game", "weakest-link", "--watch", project + ":depth=3"}, terminal, terminal)
	}()
	lines := bufio.NewScanner(said)
	await := func(pattern string) string {
		t.Helper()
		for wanted := regexp.MustCompile(pattern); lines.Scan(); {
			if t.Log(lines.Text()); wanted.MatchString(lines.Text()) {
				return wanted.FindString(lines.Text())
			}
		}
		t.Fatalf("it ended before %q", pattern)
		return ""
	}
	save := func(source string) {
		if err := os.WriteFile(filepath.Join(project, "bot.js"), []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
	}

	address := await(`http://127\.0\.0\.1:\d+/`)
	await(`^  fox:depth=3: .* faults 0\)`)
	save("this is no JavaScript")
	await(`^ludus: .*SyntaxError`)
	response, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	wantWords(t, string(testkit.Must(io.ReadAll(response.Body))), "SyntaxError", `class="player"`)

	save(`import { bot, param } from "ludus"; bot(() => { throw new Error("depth " + param("depth", 0)); });`)
	await(`^FAULT of fox:depth=3 \(trap\): Error: depth 3`)
	stop()
	if rest := string(testkit.Must(io.ReadAll(said))); <-exited != exitDone || strings.Contains(rest, "ludus:") {
		t.Errorf("Ctrl-C ended it with %q", rest)
	}
}
