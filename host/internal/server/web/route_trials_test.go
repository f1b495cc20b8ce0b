package web_test

// routeTrial is a body for a route, and the statuses for no token, a
// revoked one and bob's. Paths are filled in with what is alice's.
type routeTrial struct {
	body     string
	statuses [3]int
}

var routeTrials = map[string]routeTrial{
	"GET /{$}":                           {"", [3]int{200, 200, 200}},
	"GET /progress":                      {"", [3]int{200, 200, 200}},
	"GET /rules":                         {"", [3]int{200, 200, 200}},
	"GET /games/{game}/bots/{name}":      {"", [3]int{200, 200, 200}},
	"GET /games/{game}/matches":          {"", [3]int{303, 303, 303}},
	"GET /games/{game}/matches/{number}": {"", [3]int{200, 200, 200}},
	"GET /final.zip":                     {"", [3]int{404, 404, 404}},
	"GET /final/{file...}":               {"", [3]int{404, 404, 404}},

	"GET /account":                   {"", [3]int{200, 200, 200}},
	"POST /sign-up":                  {"name=alice", [3]int{409, 409, 409}},
	"POST /sign-in":                  {"token=TOKEN", [3]int{401, 401, 303}},
	"POST /sign-out":                 {"", [3]int{401, 401, 303}},
	"POST /games/{game}/submissions": {"MODULE", [3]int{401, 401, 303}},
	"GET /submissions/{id}":          {"", [3]int{401, 401, 404}},
	"GET /submissions/{id}/module":   {"", [3]int{404, 404, 404}},

	"GET /organiser": {"", [3]int{401, 401, 403}},
	"POST /games/{game}/bots/{name}/disqualify": {"reason=spite", [3]int{401, 401, 403}},
	"POST /games/{game}/bots/{name}/reinstate":  {"", [3]int{401, 401, 403}},
	"POST /close": {"sure=on", [3]int{401, 401, 403}},

	"GET /api/v1/contest":                       {"", [3]int{200, 401, 200}},
	"GET /api/v1/terms":                         {"", [3]int{200, 401, 200}},
	"GET /api/v1/runtimes/{language}":           {"", [3]int{200, 401, 200}},
	"GET /api/v1/games/{game}/file":             {"", [3]int{404, 401, 404}},
	"GET /api/v1/games/{game}/standings":        {"", [3]int{200, 401, 200}},
	"GET /api/v1/games/{game}/matches/{number}": {"", [3]int{200, 401, 200}},
	"POST /api/v1/entrants":                     {`{"name": "alice"}`, [3]int{409, 401, 409}},
	"GET /api/v1/me":                            {"", [3]int{401, 401, 200}},
	"POST /api/v1/games/{game}/submissions":     {"MODULE", [3]int{401, 401, 201}},
	"GET /api/v1/submissions/{id}":              {"", [3]int{401, 401, 404}},
	"GET /api/v1/submissions/{id}/module":       {"", [3]int{404, 401, 404}},

	"GET /api/v1/entrants":                                 {"", [3]int{401, 401, 403}},
	"GET /api/v1/copies":                                   {"", [3]int{401, 401, 403}},
	"PUT /api/v1/games/{game}/disqualifications/{name}":    {`{"reason": "spite"}`, [3]int{401, 401, 403}},
	"DELETE /api/v1/games/{game}/disqualifications/{name}": {"", [3]int{401, 401, 403}},
	"POST /api/v1/close":                                   {"", [3]int{401, 401, 403}},

	"GET /healthz":       {"", [3]int{200, 200, 200}},
	"GET /assets/":       {"", [3]int{200, 200, 200}},
	"GET /static/{file}": {"", [3]int{200, 200, 200}},
	"/":                  {"", [3]int{404, 404, 404}},

	"GET /sign-in":                         {"", [3]int{200, 200, 200}},
	"GET /sign-up":                         {"", [3]int{200, 200, 200}},
	"POST /account/token":                  {"after=7", [3]int{401, 401, 400}},
	"GET /games/{game}/held":               {"", [3]int{401, 401, 303}},
	"POST /games/{game}/held":              {"choice=enter", [3]int{401, 401, 303}},
	"GET /organiser/roster":                {"", [3]int{401, 401, 403}},
	"POST /organiser/roster":               {"rows=name%0Amallory", [3]int{401, 401, 403}},
	"POST /organiser/entrants/{name}/link": {"", [3]int{401, 401, 403}},

	"GET /start":                            {"", [3]int{200, 200, 200}},
	"GET /manual":                           {"", [3]int{200, 200, 200}},
	"GET /manual/{page...}":                 {"", [3]int{404, 404, 404}},
	"GET /downloads/{download}":             {"", [3]int{404, 404, 404}},
	"GET /games/{game}/starters/{language}": {"", [3]int{200, 200, 200}},
	"GET /editor":                           {"", [3]int{303, 303, 303}},
	"GET /games/{game}/editor":              {"", [3]int{303, 303, 303}},
	"GET /games/{game}/editor/{language}":   {"", [3]int{200, 200, 200}},
	// Bob's forms lack a draft here. TestDraftsAndTriesArePrivate sends whole ones.
	"POST /games/{game}/editor/{language}":         {"", [3]int{401, 401, 400}},
	"POST /games/{game}/editor/{language}/draft":   {"", [3]int{401, 401, 400}},
	"POST /games/{game}/editor/{language}/try":     {"", [3]int{401, 401, 400}},
	"POST /games/{game}/editor/{language}/warm-up": {"", [3]int{401, 401, 200}},

	"POST /games/{game}/submissions/{id}/restore": {"", [3]int{401, 401, 404}},

	"GET /season":                                              {"", [3]int{200, 200, 200}},
	"GET /rounds/{round}/{$}":                                  {"", [3]int{200, 200, 200}},
	"GET /rounds/{round}/progress":                             {"", [3]int{200, 200, 200}},
	"GET /rounds/{round}/rules":                                {"", [3]int{200, 200, 200}},
	"GET /rounds/{round}/games/{game}/bots/{name}":             {"", [3]int{200, 200, 200}},
	"GET /rounds/{round}/games/{game}/matches":                 {"", [3]int{303, 303, 303}},
	"GET /rounds/{round}/games/{game}/matches/{number}":        {"", [3]int{200, 200, 200}},
	"GET /rounds/{round}/final.zip":                            {"", [3]int{404, 404, 404}},
	"GET /rounds/{round}/final/{file...}":                      {"", [3]int{404, 404, 404}},
	"GET /api/v1/season":                                       {"", [3]int{200, 401, 200}},
	"GET /api/v1/rounds/{round}/contest":                       {"", [3]int{200, 401, 200}},
	"GET /api/v1/rounds/{round}/terms":                         {"", [3]int{200, 401, 200}},
	"GET /api/v1/rounds/{round}/runtimes/{language}":           {"", [3]int{200, 401, 200}},
	"GET /api/v1/rounds/{round}/games/{game}/file":             {"", [3]int{404, 401, 404}},
	"GET /api/v1/rounds/{round}/games/{game}/standings":        {"", [3]int{200, 401, 200}},
	"GET /api/v1/rounds/{round}/games/{game}/matches/{number}": {"", [3]int{200, 401, 200}},

	"GET /season.csv":                          {"", [3]int{401, 401, 403}},
	"GET /rounds/{round}/standings.csv":        {"", [3]int{401, 401, 403}},
	"GET /api/v1/season.csv":                   {"", [3]int{401, 401, 403}},
	"GET /api/v1/rounds/{round}/standings.csv": {"", [3]int{401, 401, 403}},
	"POST /removals":                           {"", [3]int{401, 401, 403}},
	"POST /reopen":                             {"", [3]int{401, 401, 403}},
	"POST /rounds":                             {"", [3]int{401, 401, 403}},
	"POST /season":                             {"", [3]int{401, 401, 403}},
	"POST /season/schedule":                    {"", [3]int{401, 401, 403}},
	"POST /season/end":                         {"", [3]int{401, 401, 403}},
	"POST /api/v1/reopen":                      {"", [3]int{401, 401, 403}},
	"POST /api/v1/rounds":                      {"", [3]int{401, 401, 403}},
	"PATCH /api/v1/season":                     {"", [3]int{401, 401, 403}},
	"PUT /api/v1/season/schedule":              {"", [3]int{401, 401, 403}},
	"POST /api/v1/season/end":                  {"", [3]int{401, 401, 403}},
}
