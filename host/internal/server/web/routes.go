package web

import (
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
var routes = []route{
	{"GET /{$}", anyone, (*site).frontPage},
	{"GET /progress", anyone, (*site).progressPiece},
	{"GET /rules", anyone, (*site).rulesPage},
	{"GET /games/{game}/bots/{name}", anyone, (*site).botPage},
	{"GET /games/{game}/matches", anyone, (*site).findMatch},
	{"GET /games/{game}/matches/{number}", anyone, (*site).matchPage},
	{"GET /final.zip", anyone, (*site).finalArchive},
	{"GET /final/{file...}", anyone, (*site).finalFile},

	{"GET /account", anyone, (*site).accountPage},
	{"POST /sign-up", anyone, (*site).signUpForm},
	{"POST /sign-in", anyone, (*site).signInForm},
	{"POST /sign-out", signedIn, (*site).signOutForm},
	{"POST /games/{game}/submissions", signedIn, (*site).submitForm},
	{"GET /submissions/{id}", signedIn, (*site).receiptPage},
	{"GET /submissions/{id}/module", anyone, (*site).moduleFile},

	{"GET /organiser", organiser, (*site).organiserPage},
	{"POST /games/{game}/bots/{name}/disqualify", organiser, (*site).disqualifyForm},
	{"POST /games/{game}/bots/{name}/reinstate", organiser, (*site).reinstateForm},
	{"POST /close", organiser, (*site).closeForm},

	{"GET " + api.Prefix + "/contest", anyone, (*site).getContest},
	{"GET " + api.Prefix + "/terms", anyone, (*site).getTerms},
	{"GET " + api.Prefix + "/runtimes/{language}", anyone, (*site).runtimeFile},
	{"GET " + api.Prefix + "/games/{game}/file", anyone, (*site).gameFile},
	{"GET " + api.Prefix + "/games/{game}/standings", anyone, (*site).getStandings},
	{"GET " + api.Prefix + "/games/{game}/matches/{number}", anyone, (*site).getMatch},
	{"POST " + api.Prefix + "/entrants", anyone, (*site).postEntrant},
	{"GET " + api.Prefix + "/me", signedIn, (*site).getMe},
	{"POST " + api.Prefix + "/games/{game}/submissions", signedIn, (*site).postSubmission},
	{"GET " + api.Prefix + "/submissions/{id}", signedIn, (*site).getSubmission},
	{"GET " + api.Prefix + "/submissions/{id}/module", anyone, (*site).moduleFile},
	{"GET " + api.Prefix + "/entrants", organiser, (*site).getEntrants},
	{"GET " + api.Prefix + "/copies", organiser, (*site).getCopies},
	{"PUT " + api.Prefix + "/games/{game}/disqualifications/{name}", organiser, (*site).putDisqualification},
	{"DELETE " + api.Prefix + "/games/{game}/disqualifications/{name}", organiser, (*site).deleteDisqualification},
	{"POST " + api.Prefix + "/close", organiser, (*site).postClose},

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
