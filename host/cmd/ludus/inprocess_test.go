package main

import (
	"context"
	"io"
	"strings"
	"testing"

	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit/servertest"
)

// ludus runs a command in this process, which must end with an exit code. It returns stdout if that is 0, and stderr too if not.
func ludus(t testing.TB, code int, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if got := execute(t.Context(), builtin.Games(), args, &stdout, &stderr); got != code {
		t.Fatalf("ludus %s: exit code %d, want %d\n%s%s", strings.Join(args, " "), got, code, &stdout, &stderr)
	} else if code != 0 {
		return stdout.String() + stderr.String()
	}
	return stdout.String()
}

// inProcess returns a folder whose commands and server run in this process.
func inProcess(t testing.TB, contestFile string) *servertest.Server {
	return servertest.New(t, contestFile).InProcess(func(ctx context.Context, args []string, stdout, stderr io.Writer) int {
		return execute(ctx, builtin.Games(), args, stdout, stderr)
	})
}

// onData runs one of the organiser's commands, which must succeed.
func onData(s *servertest.Server, args ...string) string {
	return s.Ludus(0, append(args, "--data", "data")...)
}
