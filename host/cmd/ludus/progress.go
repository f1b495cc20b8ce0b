package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ludus/host/internal/play"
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
