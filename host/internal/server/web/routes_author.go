package web

import "ludus/host/internal/render/manual"

var authorRoutes = []route{
	{"GET /start", anyone, (*site).startPage},
	{"GET /manual", anyone, (*site).manualPage},
	{"GET " + manual.Root + "{page...}", anyone, (*site).manualPage},
	{"GET /downloads/{download}", anyone, (*site).programFile},
	{"GET /games/{game}/starters/{language}", anyone, (*site).starterFile},

	{"GET /editor", anyone, (*site).findEditor},
	{"GET /games/{game}/editor", anyone, (*site).findEditor},
	{"GET /games/{game}/editor/{language}", anyone, (*site).editorPage},
	{"POST /games/{game}/editor/{language}", signedIn, (*site).enterForm},
	{"POST /games/{game}/editor/{language}/draft", signedIn, (*site).draftForm},
	{"POST /games/{game}/editor/{language}/try", signedIn, (*site).tryForm},
	{"POST /games/{game}/editor/{language}/warm-up", signedIn, (*site).warmUpForm},
}
