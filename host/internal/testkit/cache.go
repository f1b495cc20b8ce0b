package testkit

import (
	"log"
	"os"
	"testing"
)

// RunWithPrivateCache is a TestMain that keeps compiled bots out of the user's cache.
func RunWithPrivateCache(m *testing.M) (code int) {
	cache, err := os.MkdirTemp("", "ludus-cache")
	if err == nil {
		err = os.Setenv("LUDUS_CACHE_DIR", cache)
	}
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(cache)
	return m.Run()
}
