package sdk_test

import (
	"maps"
	"slices"
	"testing"

	wl "ludus/abi/weakestlink"
	"ludus/host/internal/sdk"
	"ludus/host/internal/wasm/param"
)

func TestParametersInEveryLanguage(t *testing.T) {
	t.Parallel()
	const greed = 1.0 / 3
	set, _ := param.New(map[string]float64{"depth": 5, "greed": greed})
	forEachLanguage(t, func(t *testing.T, language sdk.Language) {
		module := loadProbeWith(t, language, wl.Export, set)
		withSeat(t, module, 0, func(s *seat) {
			s.ask(firstTurn(potParams), new(wl.Reply))
			if got, want := s.numbers().rest, []float64{5, greed, -2.5}; !slices.Equal(got, want) {
				t.Errorf("it read %v, want %v", got, want)
			}
		})
		if got, want := module.ParamsRead(), map[string]float64{"depth": 3, "greed": 0, "unset": -2.5}; !maps.Equal(got, want) {
			t.Errorf("the host saw the defaults %v, want %v", got, want)
		}
	})
}
