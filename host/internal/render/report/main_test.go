package report_test

import (
	"testing"

	"ludus/host/internal/testkit/sandboxtest"
)

func TestMain(m *testing.M) { sandboxtest.Main(m) }
