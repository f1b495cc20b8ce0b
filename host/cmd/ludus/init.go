package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/game"
	"ludus/host/internal/wasm/pack"
)

func newInitCommand(games game.Catalog) *cobra.Command {
	var only gameFlag
	cmd := &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a contest file that runs as it is",
		Long:  "Write a commented contest file (default " + contestfile.Default + ") with a random seed. It never replaces a file.",
		Example: `  ludus init
  ludus init finals.toml --game gladiators`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			listed := games.Latest()
			if chosen, err := only.find(nil); err != nil {
				return err
			} else if chosen != nil {
				listed = game.Catalog{chosen}
			}
			path := contestFileArg(args)
			runtimes := contest.Runtimes{}
			if python, err := newLoader(cmd, games).DefaultRuntime(cmd.Context(), pack.Python); err == nil {
				runtimes[pack.Python] = python // it only makes a comment more exact
			}
			if err := createFile(path, contestfile.Template(listed, filepath.Dir(path), runtimes)); err != nil {
				return err
			}
			notef(cmd, "Wrote %s. To play it:\n\t%s", path, joinWords([]string{"ludus", "run", path}))
			return nil
		},
	}
	addGameFlag(cmd, games, &only, "list only this game")
	return cmd
}

func createFile(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; remove it, or name another file", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		os.Remove(path)
	}
	return err
}
