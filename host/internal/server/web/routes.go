package web

import (
	"ludus/host/internal/render/manual"
	"ludus/host/internal/render/report"
	"ludus/host/internal/server/api"
)

// access is who may reach a route's handler. A handler then checks whose things are asked for.
type access int

const (
	anySite access = iota // anyone, and scripts on other sites too
	anyone
	signedIn
	editorScript // signed in, and reads a denial as JSON
	organiser
)

type route struct {
	pattern string
	access  access
	handle  func(*site, *exchange) error
}

// routes is a lasting contract: people keep links to pages, and programs call the rest.
var routes = []route{
	{"GET /rules", anyone, (*site).rulesPage},

	{"POST /games/{game}/submissions", signedIn, (*site).submitForm},
	{"GET /submissions/{id}", signedIn, (*site).receiptPage},
	{"GET /submissions/{id}/module", anyone, (*site).moduleFile},

	{"GET " + api.Prefix + "/contest", anySite, (*site).getContest},
	{"GET " + api.Prefix + "/terms", anyone, (*site).getTerms},
	{"GET " + api.Prefix + "/runtimes/{language}", anyone, (*site).runtimeFile},
	{"GET " + api.Prefix + "/games/{game}/file", anyone, (*site).gameFile},
	{"GET " + api.Prefix + "/games/{game}/cases/{case}", anyone, (*site).caseFile},
	{"POST " + api.Prefix + "/games/{game}/submissions", signedIn, (*site).postSubmission},
	{"GET " + api.Prefix + "/submissions/{id}", signedIn, (*site).getSubmission},
	{"GET " + api.Prefix + "/submissions/{id}/module", anyone, (*site).moduleFile},

	// Standings and matches.
	{"GET /{$}", anyone, (*site).frontPage},
	{"GET /progress", anyone, (*site).progressPiece},
	{"GET /games/{game}/bots/{name}", anyone, (*site).botPage},
	{"POST /games/{game}/submissions/{id}/restore", signedIn, (*site).restoreForm},
	{"GET /games/{game}/matches", anyone, (*site).findMatch},
	{"GET /games/{game}/matches/{number}", anyone, (*site).matchPage},
	{"GET /games/{game}/head-to-head", anyone, (*site).headToHeadPage},
	{"GET /games/{game}/head-to-head.csv", anyone, (*site).headToHeadFile},
	{"GET " + api.Prefix + "/games/{game}/head-to-head", anySite, (*site).headToHeadFile},
	{"GET /games/{game}/present", anyone, (*site).presentPage},
	{"GET /games/{game}/friendly", signedIn, (*site).friendlyPage},
	{"GET " + api.Prefix + "/games/{game}/friendly", signedIn, (*site).getFriendly},
	{"GET " + api.Prefix + "/games/{game}/standings", anySite, (*site).getStandings},
	{"GET " + api.Prefix + "/games/{game}/matches/{number}", anyone, (*site).getMatch},

	// Finals, rounds and the season.
	{"GET /final.zip", anyone, (*site).finalArchive},
	{"GET /final/{file...}", anyone, (*site).finalFile},
	{"GET /season", anyone, (*site).seasonPage},
	{"GET " + api.Prefix + "/season", anySite, (*site).getSeason},

	// Any round answers here as the current one does without the prefix.
	{"GET /rounds/{round}/{$}", anyone, (*site).frontPage},
	{"GET /rounds/{round}/progress", anyone, (*site).progressPiece},
	{"GET /rounds/{round}/rules", anyone, (*site).rulesPage},
	{"GET /rounds/{round}/games/{game}/bots/{name}", anyone, (*site).botPage},
	{"GET /rounds/{round}/games/{game}/matches", anyone, (*site).findMatch},
	{"GET /rounds/{round}/games/{game}/matches/{number}", anyone, (*site).matchPage},
	{"GET /rounds/{round}/games/{game}/matches/{number}/packed", anyone, (*site).packedMatch},
	{"GET /rounds/{round}/games/{game}/head-to-head", anyone, (*site).headToHeadPage},
	{"GET /rounds/{round}/games/{game}/head-to-head.csv", anyone, (*site).headToHeadFile},
	{"GET " + api.Prefix + "/rounds/{round}/games/{game}/head-to-head", anySite, (*site).headToHeadFile},
	{"GET /rounds/{round}/games/{game}/present", anyone, (*site).presentPage},
	{"GET /rounds/{round}/games/{game}/friendly", signedIn, (*site).friendlyPage},
	{"GET /rounds/{round}/final.zip", anyone, (*site).finalArchive},
	{"GET /rounds/{round}/final/{file...}", anyone, (*site).finalFile},
	{"GET " + api.Prefix + "/rounds/{round}/contest", anySite, (*site).getContest},
	{"GET " + api.Prefix + "/rounds/{round}/terms", anyone, (*site).getTerms},
	{"GET " + api.Prefix + "/rounds/{round}/runtimes/{language}", anyone, (*site).runtimeFile},
	{"GET " + api.Prefix + "/rounds/{round}/games/{game}/file", anyone, (*site).gameFile},
	{"GET " + api.Prefix + "/rounds/{round}/games/{game}/cases/{case}", anyone, (*site).caseFile},
	{"GET " + api.Prefix + "/rounds/{round}/games/{game}/friendly", signedIn, (*site).getFriendly},
	{"GET " + api.Prefix + "/rounds/{round}/games/{game}/standings", anySite, (*site).getStandings},
	{"GET " + api.Prefix + "/rounds/{round}/games/{game}/matches/{number}", anyone, (*site).getMatch},

	// These name everyone on the roster, with their email addresses.
	{"GET /season.csv", organiser, (*site).seasonCSV},
	{"GET /rounds/{round}/standings.csv", organiser, (*site).roundCSV},
	{"GET " + api.Prefix + "/season.csv", organiser, (*site).seasonCSV},
	{"GET " + api.Prefix + "/rounds/{round}/standings.csv", organiser, (*site).roundCSV},

	{"GET /organiser", organiser, (*site).organiserPage},
	{"POST /games/{game}/bots/{name}/disqualify", organiser, (*site).disqualifyForm},
	{"POST /games/{game}/bots/{name}/reinstate", organiser, (*site).reinstateForm},
	{"POST /removals", organiser, (*site).removalForm},
	{"POST /close", organiser, (*site).closeForm},
	{"POST /publish", organiser, (*site).publishForm},
	{"POST /reopen", organiser, (*site).reopenForm},
	{"POST /rounds", organiser, (*site).nextRoundForm},
	{"POST /season", organiser, (*site).choicesForm},
	{"POST /season/deadline", organiser, (*site).deadlineForm},
	{"POST /season/games", organiser, (*site).offerGameForm},
	{"POST /season/schedule", organiser, (*site).scheduleForm},
	{"POST /season/end", organiser, (*site).endForm},

	{"PUT " + api.Prefix + "/games/{game}/disqualifications/{name}", organiser, (*site).putDisqualification},
	{"DELETE " + api.Prefix + "/games/{game}/disqualifications/{name}", organiser, (*site).deleteDisqualification},
	{"POST " + api.Prefix + "/close", organiser, (*site).postClose},
	{"POST " + api.Prefix + "/publish", organiser, (*site).postPublish},
	{"POST " + api.Prefix + "/reopen", organiser, (*site).postReopen},
	{"POST " + api.Prefix + "/rounds", organiser, (*site).postRound},
	{"PATCH " + api.Prefix + "/season", organiser, (*site).patchSeason},
	{"PUT " + api.Prefix + "/season/schedule", organiser, (*site).putSchedule},
	{"POST " + api.Prefix + "/season/end", organiser, (*site).postEnd},

	// Accounts.
	{"GET /account", anyone, (*site).accountPage},
	{"POST /account/token", signedIn, (*site).newTokenForm},
	{"GET /games/{game}/held", signedIn, (*site).heldPage},
	{"POST /games/{game}/held", signedIn, (*site).heldForm},
	{"GET /organiser/roster", organiser, (*site).rosterPage},
	{"POST /organiser/roster", organiser, (*site).rosterForm},
	{"POST /organiser/entrants/{name}/link", organiser, (*site).linkForm},
	{"GET /organiser/entrants/{name}", organiser, (*site).entrantPage},
	{"POST /organiser/entrants/{name}", organiser, (*site).correctForm},
	{"POST /organiser/entrants/{name}/end", organiser, (*site).endAccountForm},
	{"POST /team", signedIn, (*site).teamForm},
	{"POST /sign-in/holder", anyone, (*site).holderOfLink},
	{"GET /sign-in/{provider}", anyone, (*site).beginSignIn},
	{"GET /sign-in/{provider}/callback", anyone, (*site).finishSignIn},
	{"GET /sign-in", anyone, (*site).signInPage},
	{"GET /sign-up", anyone, (*site).signInPage},
	{"POST /sign-up", anyone, (*site).signUpForm},
	{"POST /sign-in", anyone, (*site).signInForm},
	{"POST /sign-out", signedIn, (*site).signOutForm},
	{"POST " + api.Prefix + "/entrants", anyone, (*site).postEntrant},
	{"GET " + api.Prefix + "/me", signedIn, (*site).getMe},
	{"GET " + api.Prefix + "/entrants", organiser, (*site).getEntrants},
	{"GET " + api.Prefix + "/copies", organiser, (*site).getCopies},

	// Writing a bot.
	{"GET /start", anyone, (*site).startPage},
	{"GET /manual", anyone, (*site).manualPage},
	{"GET " + manual.Root + "{page...}", anyone, (*site).manualPage},
	{"GET /downloads/{download}", anyone, (*site).programFile},
	{"GET /games/{game}/starters/{language}", anyone, (*site).starterFile},

	{"GET /editor", anyone, (*site).findEditor},
	{"GET /games/{game}/editor", anyone, (*site).findEditor},
	{"GET /games/{game}/editor/{language}", anyone, (*site).editorPage},
	{"POST /games/{game}/editor/{language}", signedIn, (*site).enterForm},
	{"GET /submissions/{id}/editor", signedIn, (*site).openVersion},
	{"GET /games/{game}/editor/{language}/draft", editorScript, (*site).getDraft},
	{"POST /games/{game}/editor/{language}/draft", editorScript, (*site).draftForm},
	{"POST /games/{game}/editor/{language}/try", editorScript, (*site).tryForm},
	{"POST /games/{game}/editor/{language}/warm-up", editorScript, (*site).warmUpForm},

	{"GET " + api.Prefix + "/metrics", organiser, (*site).metrics},
	{"GET /healthz", anyone, (*site).health},
	{"GET " + report.AssetPath, anyone, (*site).reportAsset},
	{"GET /codemirror/{hash}/{file}", anyone, (*site).editorFile},
	{"GET /static/{file}", anyone, (*site).staticAsset},
	{"/", anyone, (*site).noRoute},
}
