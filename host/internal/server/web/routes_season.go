package web

import "ludus/host/internal/server/api"

var seasonRoutes = []route{
	{"GET /final.zip", anyone, (*site).finalArchive},
	{"GET /final/{file...}", anyone, (*site).finalFile},
	{"GET /organiser", organiser, (*site).organiserPage},
	{"POST /games/{game}/bots/{name}/disqualify", organiser, (*site).disqualifyForm},
	{"POST /games/{game}/bots/{name}/reinstate", organiser, (*site).reinstateForm},
	{"POST /close", organiser, (*site).closeForm},
	{"PUT " + api.Prefix + "/games/{game}/disqualifications/{name}", organiser, (*site).putDisqualification},
	{"DELETE " + api.Prefix + "/games/{game}/disqualifications/{name}", organiser, (*site).deleteDisqualification},
	{"POST " + api.Prefix + "/close", organiser, (*site).postClose},
}
