package web

var authorRoutes []route
