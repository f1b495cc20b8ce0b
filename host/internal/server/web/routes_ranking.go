package web

import "ludus/host/internal/server/api"

var rankingRoutes = []route{
	{"GET /{$}", anyone, (*site).frontPage},
	{"GET /progress", anyone, (*site).progressPiece},
	{"GET /games/{game}/bots/{name}", anyone, (*site).botPage},
	{"POST /games/{game}/submissions/{id}/restore", signedIn, (*site).restoreForm},
	{"GET /games/{game}/matches", anyone, (*site).findMatch},
	{"GET /games/{game}/matches/{number}", anyone, (*site).matchPage},
	{"GET " + api.Prefix + "/games/{game}/standings", anyone, (*site).getStandings},
	{"GET " + api.Prefix + "/games/{game}/matches/{number}", anyone, (*site).getMatch},
}
