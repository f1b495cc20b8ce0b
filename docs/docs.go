// Package docs holds the manual, for a served contest to show.
package docs

import "embed"

// Pages has the manual's pages, in Markdown.
//
//go:embed *.md games/*.md
var Pages embed.FS
