package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/rivo/uniseg"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/time/rate"

	"ludus/host/internal/play"
	"ludus/host/internal/text"
)

const redrawInterval = 100 * time.Millisecond

// progressBar draws a bar for each game on a terminal, and nothing anywhere else.
type progressBar struct {
	terminal io.Writer
	game     string
	bar      *progressbar.ProgressBar
	// resumed matches were played by an earlier run. They stay out of the bar, whose time left they would falsify.
	resumed int
}

func newProgressBar(cmd *cobra.Command) *progressBar {
	if file, ok := cmd.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &progressBar{terminal: file}
	}
	return &progressBar{}
}

// show is a play.Options.Progress. A bar that cannot be drawn stops no contest, so errors are dropped.
func (p *progressBar) show(progress play.Progress) {
	if p.terminal == nil {
		return
	}
	if progress.Game != p.game {
		p.clear()
		p.game, p.resumed = progress.Game, progress.Played
		p.bar = progressbar.NewOptions(max(1, progress.Matches-p.resumed),
			progressbar.OptionSetWriter(p.terminal),
			progressbar.OptionSetDescription(progress.Game),
			progressbar.OptionSetWidth(20),
			progressbar.OptionShowCount(),
			progressbar.OptionThrottle(redrawInterval),
			progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionClearOnFinish(),
		)
	}
	_ = p.bar.Set(progress.Played - p.resumed)
}

func (p *progressBar) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}

// statusLine rewrites one line of a terminal, for work that has no end to draw a bar to. Anywhere else it shows nothing.
type statusLine struct {
	terminal io.Writer
	width    int
	often    rate.Sometimes
}

func newStatusLine(cmd *cobra.Command) *statusLine {
	return &statusLine{terminal: newProgressBar(cmd).terminal, often: rate.Sometimes{Interval: redrawInterval}}
}

func (s *statusLine) show(status func() string) {
	if s.terminal != nil {
		s.often.Do(func() { s.write(text.Shorten(status(), 76)) }) // a line that wraps cannot be rewritten
	}
}

func (s *statusLine) clear() {
	if s.width > 0 {
		s.write("")
	}
}

func (s *statusLine) write(line string) {
	fmt.Fprintf(s.terminal, "\r%s\r%s", strings.Repeat(" ", s.width), line)
	s.width = uniseg.StringWidth(line)
}

// notesOverProgress wipes any progress bar before each note.
func notesOverProgress(cmd *cobra.Command) func(format string, args ...any) {
	terminal := newProgressBar(cmd).terminal
	return func(format string, args ...any) {
		if terminal != nil {
			fmt.Fprintf(terminal, "\r%79s\r", "")
		}
		notef(cmd, format, args...)
	}
}
