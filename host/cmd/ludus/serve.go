package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/server"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/service"
	"ludus/host/internal/server/web"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

type serveCommand struct {
	options  server.Options
	listen   string
	asOpened bool
	jobs     int
	hub      natsFlags
	signIn   signInFlags
	jsonLog  bool
	logLevel slog.Level
}

func newServeCommand(games game.Catalog) *cobra.Command {
	s := &serveCommand{options: server.Options{Loader: &play.Loader{Games: games, Runtimes: script.DefaultStore()}}}
	cmd := &cobra.Command{
		Use:   "serve [FILE] --data DIR",
		Short: "Open a contest to strangers' bots, with live standings and a final",
		Long: "Serve the contest in FILE (default " + contestfile.Default + "), and keep its entrants and bots in DIR.\n" +
			"The first start commits to the file's rules, limits and bots; later ones refuse a change to them,\n" +
			"and need no file. For new rules in the same folder, see 'ludus round next'.",
		Example: `  ludus serve contest.toml --data data
  ludus serve --data data --open-sign-up --deadline 2031-05-01T18:00:00Z`,
		Args: cobra.MaximumNArgs(1),
		RunE: s.run,
	}
	flags, site := cmd.Flags(), &s.options.Site
	addDataFlag(cmd, &s.options.DataDir)
	flags.StringVar(&s.listen, "listen", "127.0.0.1:8080", "the address to listen on")
	flags.BoolVar(&s.asOpened, "as-opened", false, "read no contest file, and serve the contest as it was opened in --data")
	flags.BoolVar(&site.OpenSignUp, "open-sign-up", false, "let anyone create an entrant")
	addDeadlineFlag(cmd, &s.options.Deadline, "as last given")
	addPublishFlags(cmd, &s.options.SeasonChoices)
	flags.Var(&parsedFlag{kind: "URL", parse: func(value string) (err error) {
		site.PublicURL, err = api.ParseAddress(value)
		return err
	}}, "public-url", "the address that visitors use, behind a proxy")
	flags.Var(&parsedFlag{kind: "address", parse: s.addProxy}, "trusted-proxy", "believe X-Forwarded-For from this address or network; may be repeated")
	s.addLimitFlags(cmd)
	addAuthorFlags(cmd, &site.Authors)
	s.signIn.add(cmd, site)
	addJobsFlag(cmd, &s.jobs)
	flags.Lookup("jobs").Usage = "matches to play at once (default: one for each core but one)"
	s.hub.add(cmd, "hand the standings and the final to workers through this NATS server")
	addChoiceFlag(cmd, "log-format", "text", "how to write the log", []string{"text", "json"}, func(name string) { s.jsonLog = name == "json" })
	addChoiceFlag(cmd, "log-level", "info", "what to log", []string{"debug", "info", "warn", "error"}, func(name string) {
		_ = s.logLevel.UnmarshalText([]byte(name)) // each choice is a level's name
	})
	return cmd
}

func (s *serveCommand) addLimitFlags(cmd *cobra.Command) {
	const (
		million = 1_000_000
		mib     = 1 << 20
	)
	limits := &s.options.Site.Limits
	*limits = server.DefaultLimits()
	addLimitFlag(cmd, &limits.UploadBytes, mib, sandbox.MaxModuleSize/mib, "upload-mib", "the largest upload, in MiB")
	addLimitFlag(cmd, &limits.UploadsPerHour, 1, million, "uploads-per-hour", "uploads that an entrant may make in an hour")
	addLimitFlag(cmd, &limits.StoredBytes, mib, million, "stored-mib", "what all of an entrant's versions may take, in MiB")
	addLimitFlag(cmd, &limits.SignUpsPerHour, 1, million, "sign-ups-per-hour", "sign-ups from one address in an hour")
	addLimitFlag(cmd, &limits.Entrants, 1, contest.MaxBots, "entrants", "the number of entrants at which sign-up stops")
	s.options.Site.TeamSize = 4
	addLimitFlag(cmd, &s.options.Site.TeamSize, 1, 100, "team-size", "the most people in a team that entrants form; with 1, only you make teams")
	addLimitFlag(cmd, &limits.Admissions, 1, 1024, "admissions", "uploads to check at once")
	addLimitFlag(cmd, &limits.Replays, 1, 1024, "replays", "matches to play again at once")
	addTimeFlag(cmd, &s.options.LiveTime, time.Minute, "live-time", "how long a bot may think over all its live matches before it is measured apart")
	addTimeFlag(cmd, &s.options.Site.ClientTimeout, 20*time.Second, "client-timeout", "what a client has to send a request, or to read an answer")
}

func (s *serveCommand) addProxy(value string) error {
	network, err := netip.ParsePrefix(value)
	if address, notOne := netip.ParseAddr(value); notOne == nil {
		network = netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen())
	} else if err != nil {
		return errors.New("must be an address such as 127.0.0.1, or a network such as 10.0.0.0/8")
	}
	s.options.Site.Proxies = append(s.options.Site.Proxies, network)
	return nil
}

// listen is a variable so that tests can serve in memory.
var listen = net.Listen

func (s *serveCommand) run(cmd *cobra.Command, args []string) (err error) {
	if s.options.Contest, err = s.readContest(args); err != nil {
		return err
	} else if err := s.signIn.apply(&s.options.Site); err != nil {
		return err
	}
	defer s.options.Loader.Close()
	s.options.Log = s.newLog(cmd)
	s.options.Loader.Warn = func(message string) { s.options.Log.Warn(message) }
	s.options.Loader.Player = server.NewPlayer(s.options.Log)
	s.hub.logTo(s.options.Log)
	executor, disconnect, err := s.hub.executor(cmd)
	if err != nil {
		return err
	}
	defer disconnect()
	if s.options.Executor = executor; executor == nil {
		s.options.Executor = play.Local{Jobs: cmp.Or(s.jobs, max(1, runtime.GOMAXPROCS(0)-1))} // a core is left for pages and uploads
	}

	// Listening comes first, so that a bad address commits to nothing.
	listener, err := listen("tcp", s.listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	s.warnOfExposure(listener)
	return server.Run(cmd.Context(), listener, s.options, func(commitment string) {
		fmt.Fprintf(cmd.OutOrStdout(), "Serving at http://%s\nCommitment: %s\n", listener.Addr(), commitment)
	})
}

// readContest returns nil if the data folder's contest is to be served as it was opened.
func (s *serveCommand) readContest(args []string) (*contest.Contest, error) {
	switch dir := s.options.DataDir; {
	case s.asOpened && len(args) > 0:
		return nil, usageErrorf("--as-opened takes no contest file")
	case s.asOpened:
		return nil, nil
	case len(args) > 0 || files.Exists(contestfile.Default):
		return loadContest(args, gameFlag{builtIn: s.options.Loader.Games})
	case service.Exists(dir):
		return nil, nil
	default:
		return nil, fmt.Errorf("%s holds no contest, and there is no %s to open one from; check --data, or 'ludus init' writes a contest file", dir, contestfile.Default)
	}
}

func (s *serveCommand) newLog(cmd *cobra.Command) *slog.Logger {
	options := &slog.HandlerOptions{Level: s.logLevel}
	if s.jsonLog {
		return slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), options))
	}
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), options))
}

func (s *serveCommand) warnOfExposure(listener net.Listener) {
	switch site := s.options.Site; {
	case site.PublicURL == nil && !listener.Addr().(*net.TCPAddr).IP.IsLoopback():
		s.options.Log.Warn("tokens will cross the network in the clear; put a TLS proxy in front, and give --public-url")
	case site.PublicURL != nil && site.PublicURL.Scheme == "https" && len(site.Proxies) == 0:
		s.options.Log.Warn("without --trusted-proxy, all visitors share the proxy's limits on sign-ups and replays")
	}
}

// addAuthorFlags adds serve's flags for what the site offers to authors.
func addAuthorFlags(cmd *cobra.Command, settings *web.AuthorSettings) {
	settings.EditorDirs = script.DefaultStore().Dirs
	settings.Tries = service.TryLimits{PerHour: 240, AtOnce: max(2, runtime.GOMAXPROCS(0)/2)}
	cmd.Flags().StringVar((*string)(&settings.Contact), "contact", "", "a line for every page, on how to reach the organiser")
	cmd.Flags().Var(&parsedFlag{kind: "DIR", parse: func(dir string) error {
		if _, err := os.ReadDir(dir); err != nil {
			return fmt.Errorf("must be a folder of release archives: %w", err)
		}
		settings.Downloads = dir
		return nil
	}}, "downloads", "offer the release archives in this folder to authors")
	addLimitFlag(cmd, &settings.Tries.PerHour, 1, 1_000_000, "tries-per-hour", "tries that an entrant may make in an hour, in the editor or as friendlies")
	addLimitFlag(cmd, &settings.Tries.AtOnce, 1, 1024, "tries", "tries to play at once")
}
