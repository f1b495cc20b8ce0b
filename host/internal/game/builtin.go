package game

import (
	"embed"

	"ludus/bots"
	"ludus/host/internal/game/manifest"
)

// BuiltIn is one version of a game that is part of the program.
type BuiltIn struct {
	info     Info
	newRules func() Rules
}

// NewBuiltIn makes a game of its folder's game.toml, rules.md and viewer, and its house bots.
// The info has whatever else it needs. newRules returns a struct for [SetDefaults].
func NewBuiltIn(folder embed.FS, info Info, newRules func() Rules) *BuiltIn {
	declared, _ := folder.ReadFile(manifest.FileName) // without it, MustParse says what is missing
	rules, _ := folder.ReadFile(RulesFile)
	info.Manifest, info.Pages.Rules, info.Pages.Viewer = manifest.MustParse(declared), string(rules), folder
	info.HouseBots = map[string][]byte{}
	for _, name := range bots.Names(info.Name) {
		info.HouseBots[name], _ = bots.Module(info.Name, name) // a listed name is found
	}
	return &BuiltIn{info, newRules}
}

// Info implements Game.
func (g *BuiltIn) Info() Info { return g.info }

// DefaultRules implements Game.
func (g *BuiltIn) DefaultRules() Rules {
	rules := g.newRules()
	SetDefaults(g.info.Manifest, rules)
	return rules
}
