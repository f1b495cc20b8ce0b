package web

import (
	"slices"

	"ludus/host/internal/render/report"
	"ludus/host/internal/server/api"
)

// access is who may reach a route's handler. A handler then checks whose things are asked for.
type access int

const (
	anyone access = iota
	signedIn
	organiser
)

type route struct {
	pattern string
	access  access
	handle  func(*site, *exchange) error
}

// routes is a lasting contract: people keep links to pages, and programs call the rest.
var routes = slices.Concat(contestRoutes, rankingRoutes, seasonRoutes, accountRoutes, authorRoutes)

var contestRoutes = []route{
	{"GET /rules", anyone, (*site).rulesPage},

	{"POST /games/{game}/submissions", signedIn, (*site).submitForm},
	{"GET /submissions/{id}", signedIn, (*site).receiptPage},
	{"GET /submissions/{id}/module", anyone, (*site).moduleFile},

	{"GET " + api.Prefix + "/contest", anyone, (*site).getContest},
	{"GET " + api.Prefix + "/terms", anyone, (*site).getTerms},
	{"GET " + api.Prefix + "/runtimes/{language}", anyone, (*site).runtimeFile},
	{"GET " + api.Prefix + "/games/{game}/file", anyone, (*site).gameFile},
	{"POST " + api.Prefix + "/games/{game}/submissions", signedIn, (*site).postSubmission},
	{"GET " + api.Prefix + "/submissions/{id}", signedIn, (*site).getSubmission},
	{"GET " + api.Prefix + "/submissions/{id}/module", anyone, (*site).moduleFile},

	{"GET /healthz", anyone, (*site).health},
	{"GET " + report.AssetPath, anyone, (*site).reportAsset},
	{"GET /static/{file}", anyone, (*site).staticAsset},
	{"/", anyone, (*site).noRoute},
}

// Patterns lists the routes, as net/http writes them.
func Patterns() []string {
	patterns := make([]string, len(routes))
	for i, r := range routes {
		patterns[i] = r.pattern
	}
	return patterns
}
