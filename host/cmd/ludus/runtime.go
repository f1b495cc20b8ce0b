package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/server/codemirror"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

func newRuntimeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "runtime", Short: "Install, add and list the interpreters that scripts run on"}
	cmd.AddCommand(newInstallCommand(), &cobra.Command{
		Use: "add DIR", Short: "Add a language, from a WASI interpreter and a runtime.toml", Args: cobra.ExactArgs(1), RunE: addLanguage,
		Long: `Add a language, from a folder that has a WASI interpreter and a runtime.toml. Its scripts then play
wherever Python's do. The interpreter runs in the sandbox, as any bot does. Adding a language again replaces it.`,
		Example: "  scripts/build-lua lua && ludus runtime add lua",
	}, &cobra.Command{
		Use: "remove LANGUAGE", Short: "Remove a language that was added", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return tell(cmd, script.DefaultStore().RemoveLanguage(pack.Language(args[0])), "%s is removed.", args[0])
		},
	}, &cobra.Command{
		Use: "list", Short: "Show each language's runtime, or how to install it", Args: cobra.NoArgs, RunE: listRuntimes,
	})
	return cmd
}

func addLanguage(cmd *cobra.Command, args []string) error {
	runtime, err := script.DefaultStore().AddLanguage(cmd.Context(), args[0])
	if err != nil {
		return err
	}
	return tell(cmd, nil, "%s is added, for files that end in .%s, with a fuel factor of %v.\nSHA-256 %s",
		runtime.Title, runtime.Language, runtime.Added.FuelFactor, runtime.Hash)
}

// editor is installed as a language's runtime is.
const editor = "editor"

func newInstallCommand() *cobra.Command {
	var server string
	cmd := &cobra.Command{
		Use:   "install LANGUAGE [FILE]",
		Short: "Install Python's runtime, that of a served contest's language, or the site's editor",
		Long: `Install Python's runtime: the quick one through npm, that of a served contest, or one from FILE,
which is what scripts/build-python builds, npm's package, or a .runtime file. JavaScript's is built in.
An added language's comes from a served contest or a .runtime file.

The full runtime has NumPy, and is preferred once it is installed. It comes with a release.
"editor", in place of a language, installs CodeMirror for 'ludus serve'. That comes with a release too.`,
		Example: `  ludus runtime install python
  ludus runtime install python --server https://contest.example.org`,
		Args: cobra.RangeArgs(1, 2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return offerWords([]string{string(pack.Python), editor}, typed)
			}
			return completeFile(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == editor && server == "" {
				return tell(cmd, codemirror.Install(cmd.Context(), script.DefaultStore().Dirs, append(args, "")[1]), "The editor is installed.\nSHA-256 %s", codemirror.SHA256)
			}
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
	for _, language := range slices.Concat(contest.Languages, script.DefaultStore().AddedLanguages()) {
		switch runtime, err := script.DefaultStore().Default(cmd.Context(), language); {
		case errors.As(err, new(*script.Missing)):
			rows = append(rows, []string{string(language), "not installed", fmt.Sprintf("run: ludus runtime install %s", language)})
		case err != nil:
			return err
		default:
			rows = append(rows, []string{string(language), runtime.Title, runtime.Hash})
		}
	}
	if codemirror.Find(script.DefaultStore().Dirs) == nil {
		return printRows(cmd, append(rows, []string{editor, "not installed", "run: ludus runtime install editor"}))
	}
	return printRows(cmd, append(rows, []string{editor, "CodeMirror 6", codemirror.SHA256}))
}
