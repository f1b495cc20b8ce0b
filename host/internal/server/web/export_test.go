package web

// Patterns lists the routes, as net/http writes them.
func Patterns() []string {
	patterns := make([]string, len(routes))
	for i, r := range routes {
		patterns[i] = r.pattern
	}
	return patterns
}
