// Ludus runs contests between bots: scripts, or anything compiled to WebAssembly.
//
// A command reads its flags, calls a package under host/internal and prints the
// result. Related commands share a file, and newRootCommand lists them all.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
)

// Exit codes.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// usageError is a mistake in the command line that only a command's RunE can see.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// errReported ends a command with exitFailed after it has explained why itself.
var errReported = errors.New("already reported")

// The commands and the server have tasks that package host's player lacks.
func init() { play.ServePlayer("ludus", builtin.Games(), nil) }

// ballast is never touched, so it takes no RAM. It counts as heap, which spares a small run a collection after every 2 MiB.
var ballast = make([]byte, 32<<20)

func main() {
	defer runtime.KeepAlive(ballast)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50) // a large field's instances live on Go's heap, which would otherwise grow to twice their size
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(execute(ctx, builtin.Games(), os.Args[1:], os.Stdout, os.Stderr))
}

// execute runs a command line and returns its exit code.
func execute(ctx context.Context, games game.Catalog, args []string, stdout, stderr io.Writer) int {
	root := newRootCommand(games)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	started := false
	prepareCommands(root, &started)

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errReported):
		return exitFailed
	case !started || errors.As(err, new(usageError)):
		printLines(stderr, "ludus: "+err.Error())
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		printLines(stderr, "ludus: interrupted")
		return exitFailed
	default:
		printLines(stderr, "ludus: "+err.Error())
		if refused, ok := errors.AsType[*play.RefusedError](err); ok {
			noteLoneScript(cmd, refused.Bots...)
		}
		return exitFailed
	}
}

func newRootCommand(games game.Catalog) *cobra.Command {
	root := &cobra.Command{
		Use:           "ludus",
		Short:         "Ludus runs contests between bots: scripts, or anything compiled to WebAssembly",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newInitCommand(games), withCSVFlag(newRunCommand(games)), newReplayCommand(games), newVerifyCommand(games), newAuditCommand(games),
		newNewCommand(games), newBuildCommand(), newPlayCommand(games), newCheckCommand(games), newCompareCommand(games), newSubmitCommand(games),
		newServeCommand(games), newEntrantCommand(games), newCloseCommand(games), newBackupCommand(games), newWorkerCommand(games),
		newTuneCommand(games), withCSVFlag(newMatchesCommand(games)), newEnvCommand(games), withCSVFlag(newStandingsCommand(games)), newRoundCommand(games),
		newGameCommand(games), newRuntimeCommand(), newVersionCommand(games),
	)
	addVersionFlag(root, games)
	completer{games}.add(root)
	return root
}

// prepareCommands makes every command set started when it begins to run: an
// error before that is one of usage. It also makes a group of commands refuse
// an unknown word, which cobra would answer with help and success.
func prepareCommands(cmd *cobra.Command, started *bool) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return run(cmd, args)
		}
		if cmd.Args != nil && !cmd.HasSubCommands() {
			cmd.Args = showingUsage(cmd.Args)
		}
	} else if cmd.HasParent() && !cmd.Runnable() {
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, child := range cmd.Commands() {
		prepareCommands(child, started)
	}
}

// showingUsage answers a wrong number of arguments with the command's form, where cobra would only count them.
func showingUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) == nil {
			return nil
		}
		return fmt.Errorf("wrong number of arguments (%d); the form is: %s %s", len(args), cmd.Parent().CommandPath(), cmd.Use)
	}
}
