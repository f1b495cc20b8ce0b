package main

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
)

// shownLine is what a terminal shows of text that keeps to one line.
func shownLine(written string) string {
	var line []rune
	for pass := range strings.SplitSeq(written, "\r") {
		over := []rune(pass)
		line = append(over, line[min(len(over), len(line)):]...)
	}
	return strings.TrimSpace(string(line))
}

func TestTheBarFollowsEachGameAndLeavesNoTrace(t *testing.T) {
	var terminal strings.Builder
	bar := &progressBar{terminal: &terminal}
	for _, step := range []struct {
		progress play.Progress
		count    string
	}{
		{play.Progress{Game: "weakest-link", Played: 300, Matches: 1000}, "(0/700)"}, // resumed
		{play.Progress{Game: "weakest-link", Played: 650, Matches: 1000}, "(350/700)"},
		{play.Progress{Game: "gladiators", Played: 0, Matches: 8}, "(0/8)"},
	} {
		time.Sleep(redrawInterval + time.Millisecond)
		bar.show(step.progress)
		if line := shownLine(terminal.String()); !strings.HasPrefix(line, step.progress.Game) || !strings.Contains(line, step.count) {
			t.Errorf("at %+v the terminal shows %q, want %s", step.progress, line, step.count)
		}
	}
	bar.clear()
	if line := shownLine(terminal.String()); line != "" || strings.Contains(terminal.String(), "\n") {
		t.Errorf("the bar left %q behind, after writing %q", line, terminal.String())
	}
}

func TestNoBarIsDrawnIntoAPipe(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	cmd := new(cobra.Command)
	cmd.SetErr(writer)
	bar := newProgressBar(cmd)
	bar.show(play.Progress{Game: "gladiators", Matches: 8})
	bar.clear()
	writer.Close()
	if written := testkit.Must(io.ReadAll(reader)); len(written) > 0 {
		t.Errorf("the pipe got %q", written)
	}
}
