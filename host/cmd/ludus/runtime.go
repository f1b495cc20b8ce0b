package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

func newRuntimeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "runtime", Short: "Install and list the interpreters that scripts run on"}
	cmd.AddCommand(newInstallCommand(), &cobra.Command{
		Use: "list", Short: "Show each language's runtime, or how to install it", Args: cobra.NoArgs, RunE: listRuntimes,
	})
	return cmd
}

func newInstallCommand() *cobra.Command {
	var server string
	cmd := &cobra.Command{
		Use:   "install LANGUAGE [FILE]",
		Short: "Install Python's runtime",
		Long: `Install Python's runtime: the quick one through npm, that of a served contest, or one from FILE,
which is what scripts/build-python builds, npm's package, or a .runtime file. JavaScript's is built in.

The full runtime has NumPy, and is preferred once it is installed. It comes with a release.`,
		Example: `  ludus runtime install python
  ludus runtime install python --server https://contest.example.org`,
		Args: cobra.RangeArgs(1, 2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return offerWords([]string{string(pack.Python)}, typed)
			}
			return completeFile(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			runtime, err := installRuntime(cmd, pack.Language(args[0]), append(args, "")[1], server)
			if err != nil {
				return err
			}
			if runtime.Language == pack.Python && !runtime.HasNumPy() {
				notef(cmd, "This is the quick runtime. The full one has NumPy, and is three times as fast. "+
					"It comes with a release of Ludus; in a clone, run: scripts/build-python --install")
			}
			return tell(cmd, nil, "%s is installed.\nSHA-256 %s", runtime.Title, runtime.Hash)
		},
	}
	cmd.Flags().StringVar(&server, "server", "", "fetch it from the contest at this address")
	return cmd
}

func installRuntime(cmd *cobra.Command, language pack.Language, file, server string) (*script.Runtime, error) {
	store := script.DefaultStore()
	if server == "" {
		if language == pack.Python {
			notef(cmd, "Preparing Python, which may take half a minute.")
		}
		return store.Install(cmd.Context(), language, file)
	} else if file != "" {
		return nil, usageErrorf("give a file or --server, not both")
	}
	client, err := clientOf(server)
	if err != nil {
		return nil, err
	}
	data, err := client.Runtime(cmd.Context(), language)
	if err != nil {
		return nil, err
	}
	return store.InstallBytes(cmd.Context(), language, "the contest's runtime", data)
}

func listRuntimes(cmd *cobra.Command, _ []string) error {
	rows := [][]string{{"Language", "Runtime", "SHA-256"}}
	for _, language := range contest.Languages {
		switch runtime, err := script.DefaultStore().Default(cmd.Context(), language); {
		case errors.As(err, new(*script.Missing)):
			rows = append(rows, []string{string(language), "not installed", fmt.Sprintf("run: ludus runtime install %s", language)})
		case err != nil:
			return err
		default:
			rows = append(rows, []string{string(language), runtime.Title, runtime.Hash})
		}
	}
	return printRows(cmd, rows)
}
