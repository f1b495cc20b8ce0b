package web

import "ludus/host/internal/server/api"

var accountRoutes = []route{
	{"GET /account", anyone, (*site).accountPage},
	{"POST /sign-up", anyone, (*site).signUpForm},
	{"POST /sign-in", anyone, (*site).signInForm},
	{"POST /sign-out", signedIn, (*site).signOutForm},
	{"POST " + api.Prefix + "/entrants", anyone, (*site).postEntrant},
	{"GET " + api.Prefix + "/me", signedIn, (*site).getMe},
	{"GET " + api.Prefix + "/entrants", organiser, (*site).getEntrants},
	{"GET " + api.Prefix + "/copies", organiser, (*site).getCopies},
}
