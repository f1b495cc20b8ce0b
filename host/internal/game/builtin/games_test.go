package builtin_test

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/abi"
	"ludus/bots"
	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/gametest"
)

func TestFind(t *testing.T) {
	for _, g := range builtin.Games().Latest() {
		if found, err := builtin.Games().Find(g.Info().Name); found != g {
			t.Errorf("%s: found %v, %v", g.Info().Name, found, err)
		}
		for _, version := range []int{0, g.Info().Version + 1} {
			if found := builtin.Games().Version(g.Info().Name, version); found != nil {
				t.Errorf("version %d of %s is %v", version, g.Info().Name, found)
			}
		}
	}
	if _, err := builtin.Games().Find("chess"); err == nil || strings.Contains(err.Error(), "did you mean") {
		t.Errorf("got %v", err)
	}
	if _, err := builtin.Games().Find("water-baloon"); err == nil || !strings.Contains(err.Error(), `did you mean "water-balloon"?`) {
		t.Errorf("got %v", err)
	}
}

func TestInfoIsComplete(t *testing.T) {
	forEachGame(t, func(t *testing.T, g game.Game) {
		info, house := g.Info(), bots.Names(g.Info().Name)
		if info.Title == "" || info.Pages.Rules == "" || info.MatchesPerBot < 1 || info.BufferSize > abi.MaxBufferSize ||
			!strings.HasPrefix(info.Export, strings.ReplaceAll(info.Name, "-", "_")+"_v") {
			t.Errorf("got %+v", info)
		}
		if len(house) < 2 || slices.ContainsFunc(info.Lineup, func(name string) bool { return !slices.Contains(house, name) }) {
			t.Errorf("the house bots are %v, and the lineup is %v", house, info.Lineup)
		}
		for _, file := range []string{"viewer.js", "viewer.css"} {
			if _, err := fs.Stat(info.Pages.Viewer, file); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestEverySettingIsValidated(t *testing.T) {
	badValues := map[reflect.Kind][]any{
		reflect.Int:     {-1, math.MaxInt},
		reflect.Float64: {-1.0, math.NaN(), math.Inf(1)},
		reflect.String:  {"", "nonsense"},
	}
	forEachGame(t, func(t *testing.T, g game.Game) {
		if err := g.DefaultRules().Validate(); err != nil {
			t.Errorf("the default rules: %v", err)
		}
		for field := range reflect.TypeOf(g.DefaultRules()).Elem().Fields() {
			key := field.Tag.Get("json")
			if key == "" || key != field.Tag.Get("json") {
				t.Errorf("%s needs one name for TOML and JSON, and has %s", field.Name, field.Tag)
			}
			for _, value := range badValues[field.Type.Kind()] {
				rules := g.DefaultRules()
				reflect.ValueOf(rules).Elem().FieldByIndex(field.Index).Set(reflect.ValueOf(value))
				var problem *game.RuleError
				if err := rules.Validate(); !errors.As(err, &problem) || problem.Key != key {
					t.Errorf("%s = %v: got %v", key, value, err)
				}
			}
		}
	})
}

func TestEachGamesPageListsItsSettingsAndBots(t *testing.T) {
	for _, g := range builtin.Games().Latest() {
		info, rules := g.Info(), reflect.ValueOf(g.DefaultRules()).Elem()
		page, err := os.ReadFile(testkit.Path(t, "docs/games/"+info.Name+".md"))
		if err != nil {
			t.Fatal(err)
		}
		wanted := []string{"`" + info.Export + "`"}
		for _, name := range bots.Names(info.Name) {
			wanted = append(wanted, "| `"+name+"` |")
		}
		for field, value := range rules.Fields() {
			wanted = append(wanted, "| `"+field.Tag.Get("json")+"` | `"+encode(t, value.Interface())+"` |")
		}
		for _, text := range wanted {
			if !strings.Contains(string(page), text) {
				t.Errorf("the page of %s lacks %q", info.Name, text)
			}
		}
	}
}

func TestEachGamesPageListsItsEvents(t *testing.T) {
	for _, g := range builtin.Games().Latest() {
		page := string(testkit.Must(os.ReadFile(testkit.Path(t, "docs/games/"+g.Info().Name+".md"))))
		_, section, _ := strings.Cut(page, "\n## Events\n")
		section, _, _ = strings.Cut(section, "\n## ")
		_, events := gametest.Record(newReferee(g), gametest.Seats(len(lineup(g, 0)), func([]byte) []byte { return nil }), 0)
		types := map[string]reflect.Type{}
		for _, event := range events {
			types[event.Type()] = reflect.TypeOf(event)
		}
		for name, eventType := range types {
			for _, word := range append(jsonKeys(eventType), name) {
				if !strings.Contains(section, "`"+word+"`") {
					t.Errorf("the page of %s lacks %q, of the event %s", g.Info().Name, word, name)
				}
			}
		}
	}
}

// jsonKeys returns the keys in a type's JSON, at any depth.
func jsonKeys(t reflect.Type) (keys []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return jsonKeys(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			keys = append(append(keys, key), jsonKeys(field.Type)...)
		}
	}
	return keys
}
