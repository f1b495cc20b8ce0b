package servertest

import (
	"os"

	"ludus/host/internal/wasm/sandbox/cache"
)

// JamAdmissions makes the processes that admit bots fail until release.
func (s *Server) JamAdmissions() (release func()) {
	return s.wrapAdmissions(`test ! -e "$folder/jam" && exec "$@"`)
}

// HoldAdmissions makes the processes that admit bots wait until release. A synctest bubble's clock would wait with them.
func (s *Server) HoldAdmissions() (awaitHeld, release func()) {
	awaitHeld = func() {
		s.Until("an admission to begin", func() bool { return os.Remove(s.Path("held")) == nil })
	}
	return awaitHeld, s.wrapAdmissions(`touch "$folder/held"; while test -e "$folder/jam"; do sleep 0.05; done; exec "$@"`)
}

// wrapAdmissions also empties the cache, so that the next server has to admit every bot again.
func (s *Server) wrapAdmissions(script string) (release func()) {
	jam := s.WriteFile("jam", nil)
	s.t.Setenv("LUDUS_ADMISSION_WRAPPER", "sh "+s.WriteFile("wrapper.sh", []byte(`folder=${0%/*}; test "$2" = --admission-child || exec "$@"; `+script)))
	s.t.Setenv(cache.Variable, s.t.TempDir())
	return func() { s.check(os.Remove(jam)) }
}
