package plugin

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"ludus/host/internal/game"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
)

// rules is a game with its settings chosen, and perhaps its referee loaded.
type rules struct {
	game    *Plugin
	values  []any // a pointer for each of the manifest's rules
	referee *sandbox.Image
}

// DefaultRules implements game.Game.
func (g *Plugin) DefaultRules() game.Rules {
	r := &rules{game: g}
	for _, rule := range g.info.Rules {
		r.values = append(r.values, reflect.New(reflect.TypeOf(rule.Default)).Interface())
	}
	game.SetDefaults(r.game.info.Manifest, r)
	return r
}

// Bind returns a plugin's rules with its referee loaded, so that matches can be played under them.
func Bind(chosen game.Rules, referee *sandbox.Image) game.Rules {
	bound := *chosen.(*rules)
	bound.referee = referee
	return &bound
}

// RefereeOf returns what Bind was given, or nil for the rules of a game that is not a plugin.
func RefereeOf(chosen game.Rules) *sandbox.Image {
	if own, ok := chosen.(*rules); ok {
		return own.referee
	}
	return nil
}

// Settings is for game.Settings.
func (r *rules) Settings() (keys []string, fields []any) {
	for _, rule := range r.game.info.Rules {
		keys = append(keys, rule.Name)
	}
	return keys, r.values
}

func (r *rules) value(i int) any { return reflect.ValueOf(r.values[i]).Elem().Interface() }

func (r *rules) Validate() error { return game.CheckRules(r.game.info.Manifest, r) }

func (r *rules) Seats(bots int) int {
	m := r.game.info.Manifest
	return m.Entries(min(max(bots, m.MinSeats, 2), m.MaxSeats))
}

func (r *rules) ScoreRange() (least, most float64) {
	return r.game.info.MinScore, r.game.info.MaxScore
}

// numbers returns the settings as a compiled referee gets them.
func (r *rules) numbers() []float64 {
	numbers := make([]float64, len(r.values))
	for i, rule := range r.game.info.Rules {
		switch value := r.value(i).(type) {
		case int64:
			numbers[i] = float64(value)
		case float64:
			numbers[i] = value
		case bool:
			numbers[i] = float64(slices.Index([]bool{false, true}, value))
		default:
			numbers[i] = float64(slices.Index(rule.Choices, value))
		}
	}
	return numbers
}

func (r *rules) MarshalJSON() ([]byte, error) {
	byName := map[string]any{}
	for i, rule := range r.game.info.Rules {
		byName[rule.Name] = r.values[i]
	}
	return json.Marshal(byName)
}

func (r *rules) UnmarshalJSON(data []byte) error {
	var byName map[string]json.RawMessage
	if err := json.Unmarshal(data, &byName); err != nil {
		return err
	}
	keys, fields := r.Settings()
	for _, key := range slices.Sorted(maps.Keys(byName)) {
		if i := slices.Index(keys, key); i < 0 {
			return fmt.Errorf("unknown rule %s", text.Quote(key))
		} else if err := json.Unmarshal(byName[key], fields[i]); err != nil {
			return err
		}
	}
	return nil
}
