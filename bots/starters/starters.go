// Package starters holds what "ludus new" copies into a project, besides the SDK.
package starters

import "embed"

// Files has a folder for each language. In it, project holds the files that
// all games share, and a folder for each game holds a strategy. A file whose
// name ends in .tmpl is a text/template. The folder games is for "ludus game new".
//
//go:embed README.md.tmpl all:assemblyscript all:c all:games all:go all:javascript all:python all:rust all:typescript all:zig
var Files embed.FS
