package web

import "ludus/host/internal/server/api"

var accountRoutes = []route{
	{"GET /account", anyone, (*site).accountPage},
	{"POST /account/token", signedIn, (*site).newTokenForm},
	{"GET /games/{game}/held", signedIn, (*site).heldPage},
	{"POST /games/{game}/held", signedIn, (*site).heldForm},
	{"GET /organiser/roster", organiser, (*site).rosterPage},
	{"POST /organiser/roster", organiser, (*site).rosterForm},
	{"POST /organiser/entrants/{name}/link", organiser, (*site).linkForm},
	{"GET /sign-in", anyone, (*site).signInPage},
	{"GET /sign-up", anyone, (*site).signInPage},
	{"POST /sign-up", anyone, (*site).signUpForm},
	{"POST /sign-in", anyone, (*site).signInForm},
	{"POST /sign-out", signedIn, (*site).signOutForm},
	{"POST " + api.Prefix + "/entrants", anyone, (*site).postEntrant},
	{"GET " + api.Prefix + "/me", signedIn, (*site).getMe},
	{"GET " + api.Prefix + "/entrants", organiser, (*site).getEntrants},
	{"GET " + api.Prefix + "/copies", organiser, (*site).getCopies},
}
