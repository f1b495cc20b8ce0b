package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"ludus/abi"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play/cluster"
	"ludus/host/internal/wasm/sandbox"
)

// releaseVersion is set by scripts/release, through the linker.
var releaseVersion string

// programVersion falls back on what Go recorded of the checkout.
func programVersion() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return build.Main.Version
	}
	return "development"
}

type versions struct {
	Program  string        `json:"version"`
	Go       string        `json:"go"`
	Platform string        `json:"platform"`
	ABI      int           `json:"abi"`
	Prices   int           `json:"prices"`
	Results  int           `json:"results_format"`
	Protocol int           `json:"worker_protocol"`
	Games    []gameVersion `json:"games"`
}

type gameVersion struct {
	Game    string `json:"game"`
	Version int    `json:"version"`
}

func currentVersions(games game.Catalog) versions {
	v := versions{
		Program: programVersion(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH,
		ABI: abi.Version, Prices: sandbox.DefaultPrices, Results: results.Format, Protocol: cluster.Protocol,
	}
	for _, g := range games.Latest() {
		v.Games = append(v.Games, gameVersion{g.Info().Name, g.Info().Version})
	}
	return v
}

func (v versions) String() string {
	s := fmt.Sprintf("ludus %s (%s, %s)\nABI %d\nprice table %d\nresults format %d\nworker protocol %d\n",
		v.Program, v.Go, v.Platform, v.ABI, v.Prices, v.Results, v.Protocol)
	for _, g := range v.Games {
		s += fmt.Sprintf("game %s %d\n", g.Game, g.Version)
	}
	return s
}

func newVersionCommand(games game.Catalog) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Show the versions of the program, the ABI, the price table and the games",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return printFindings(cmd, currentVersions(games), versions.String, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the versions as JSON")
	return cmd
}

// addVersionFlag makes "ludus --version" print what "ludus version" does.
func addVersionFlag(root *cobra.Command, games game.Catalog) {
	root.Version = programVersion()
	root.SetVersionTemplate(currentVersions(games).String())
}
