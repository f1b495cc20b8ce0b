package web

import "ludus/host/internal/server/api"

var seasonRoutes = []route{
	{"GET /final.zip", anyone, (*site).finalArchive},
	{"GET /final/{file...}", anyone, (*site).finalFile},
	{"GET /season", anyone, (*site).seasonPage},
	{"GET " + api.Prefix + "/season", anyone, (*site).getSeason},

	// Any round answers here as the current one does without the prefix.
	{"GET /rounds/{round}/{$}", anyone, inNamedRound((*site).frontPage)},
	{"GET /rounds/{round}/progress", anyone, inNamedRound((*site).progressPiece)},
	{"GET /rounds/{round}/rules", anyone, inNamedRound((*site).rulesPage)},
	{"GET /rounds/{round}/games/{game}/bots/{name}", anyone, inNamedRound((*site).botPage)},
	{"GET /rounds/{round}/games/{game}/matches", anyone, inNamedRound((*site).findMatch)},
	{"GET /rounds/{round}/games/{game}/matches/{number}", anyone, inNamedRound((*site).matchPage)},
	{"GET /rounds/{round}/final.zip", anyone, inNamedRound((*site).finalArchive)},
	{"GET /rounds/{round}/final/{file...}", anyone, inNamedRound((*site).finalFile)},
	{"GET " + api.Prefix + "/rounds/{round}/contest", anyone, inNamedRound((*site).getContest)},
	{"GET " + api.Prefix + "/rounds/{round}/terms", anyone, inNamedRound((*site).getTerms)},
	{"GET " + api.Prefix + "/rounds/{round}/runtimes/{language}", anyone, inNamedRound((*site).runtimeFile)},
	{"GET " + api.Prefix + "/rounds/{round}/games/{game}/file", anyone, inNamedRound((*site).gameFile)},
	{"GET " + api.Prefix + "/rounds/{round}/games/{game}/standings", anyone, inNamedRound((*site).getStandings)},
	{"GET " + api.Prefix + "/rounds/{round}/games/{game}/matches/{number}", anyone, inNamedRound((*site).getMatch)},

	// These name everyone on the roster, with their email addresses.
	{"GET /season.csv", organiser, (*site).seasonCSV},
	{"GET /rounds/{round}/standings.csv", organiser, inNamedRound((*site).roundCSV)},
	{"GET " + api.Prefix + "/season.csv", organiser, (*site).seasonCSV},
	{"GET " + api.Prefix + "/rounds/{round}/standings.csv", organiser, inNamedRound((*site).roundCSV)},

	{"GET /organiser", organiser, (*site).organiserPage},
	{"POST /games/{game}/bots/{name}/disqualify", organiser, (*site).disqualifyForm},
	{"POST /games/{game}/bots/{name}/reinstate", organiser, (*site).reinstateForm},
	{"POST /removals", organiser, (*site).removalForm},
	{"POST /close", organiser, (*site).closeForm},
	{"POST /reopen", organiser, (*site).reopenForm},
	{"POST /rounds", organiser, (*site).nextRoundForm},
	{"POST /season", organiser, (*site).choicesForm},
	{"POST /season/schedule", organiser, (*site).scheduleForm},
	{"POST /season/end", organiser, (*site).endForm},

	{"PUT " + api.Prefix + "/games/{game}/disqualifications/{name}", organiser, (*site).putDisqualification},
	{"DELETE " + api.Prefix + "/games/{game}/disqualifications/{name}", organiser, (*site).deleteDisqualification},
	{"POST " + api.Prefix + "/close", organiser, (*site).postClose},
	{"POST " + api.Prefix + "/reopen", organiser, (*site).postReopen},
	{"POST " + api.Prefix + "/rounds", organiser, (*site).postRound},
	{"PATCH " + api.Prefix + "/season", organiser, (*site).patchSeason},
	{"PUT " + api.Prefix + "/season/schedule", organiser, (*site).putSchedule},
	{"POST " + api.Prefix + "/season/end", organiser, (*site).postEnd},
}
