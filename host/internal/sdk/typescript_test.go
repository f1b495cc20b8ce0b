package sdk_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	wl "ludus/abi/weakestlink"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

// npmInstall links in the packages that .ci/install-tools put beside esbuild.
func npmInstall(t *testing.T, dir string) {
	t.Helper()
	installed, _, _ := strings.Cut(testkit.Must(filepath.EvalSymlinks(testkit.Require(t, "esbuild"))), "node_modules")
	for _, name := range []string{".bin", "@types"} {
		from, to := filepath.Join(installed, "node_modules", name), filepath.Join(dir, "node_modules", name)
		if _, err := os.Stat(from); err != nil {
			testkit.Missing(t, "the packages of a TypeScript project")
		} else if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.Symlink(from, to)); err != nil {
			t.Fatal(err)
		}
	}
}

func loadBuilt(t *testing.T, dir string) *sandbox.Image {
	t.Helper()
	spec := sandbox.Spec{Prices: sandbox.DefaultPrices, Limits: limitsFor(findLanguage(t, "javascript"))}
	image := testkit.Must(script.Load(t.Context(), testkit.Must(pack.Open(build(t, dir))), scripttest.Runtime(t, pack.JavaScript), spec))
	t.Cleanup(image.Close)
	return image
}

func TestTypeScriptStartersHaveSoundTypes(t *testing.T) {
	t.Parallel()
	typeScript := findLanguage(t, "typescript")
	dirs := []string{filepath.Join(t.TempDir(), "own")}
	m := testkit.Must(manifest.Parse("game.toml", []byte(readFile(t, testkit.Path(t, "examples/connect-four/game.toml")))))
	testkit.Must(0, sdk.NewForPlugin(dirs[0], typeScript, m, "."))
	for _, game := range []string{"gladiators", "water-balloon", "weakest-link"}[:testkit.SampleSize(1, 3)] {
		dirs = append(dirs, newProject(t, typeScript, game))
	}
	for _, dir := range dirs {
		npmInstall(t, dir)
		build(t, dir)
	}
}

func TestTypeScriptErrorsNameTheAuthorsFiles(t *testing.T) {
	t.Parallel()
	dir := newProject(t, findLanguage(t, "typescript"), "weakest-link")
	npmInstall(t, dir)
	writeFile(t, dir, "node_modules/pick/package.json", `{"name": "pick", "main": "main.js"}`)
	writeFile(t, dir, "node_modules/pick/main.d.ts", "export function pick(from: number[], by: (n: number) => number): number;")
	writeFile(t, dir, "node_modules/pick/main.js", `const assert = require("assert"); exports.pick = (from, by) => (assert(by), from.find(by));`)
	writeFile(t, dir, "book.txt", "7")
	writeFile(t, dir, "bot.ts", `import { readFileSync } from "node:fs";
import { bot } from "ludus/weakest-link";
import { pick } from "pick";
import { Mood, weigh } from "./src/weigh";

const favourite = Number(readFileSync("book.txt", "utf8"));
bot((turn) => pick([favourite], () => weigh(turn.pot as Mood)));
`)
	const weigh = `export enum Mood { Calm = 45, Cross, Lost, Stuck }
interface Deep { er?: Deep }
export function weigh(mood: Mood): number {
  if (mood === Mood.Cross) throw "año";
  while (mood === Mood.Stuck) {}
  return ["😀😀😀😀😀😀"]
    .map((): Deep => ({}))
    .map((deep) => (mood === Mood.Lost ? deep.er!.er!.er : 1))
    .length;
}
`
	writeFile(t, dir, "src/weigh.ts", weigh)
	image := loadBuilt(t, dir)
	withSeat(t, image, 0, func(s *seat) {
		var reply wl.Reply
		if s.ask(firstTurn(45), &reply); reply.Vote != 7 {
			t.Errorf("it votes for %d", reply.Vote)
		}
	})
	for pot, want := range map[int32]string{46: "src/weigh.ts:4: if (mood", 47: "src/weigh.ts:8: .map((deep)", 48: "weigh at src/weigh.ts:5: while"} {
		withSeat(t, image, 0, func(s *seat) {
			_, fault := s.try(firstTurn(pot))
			isBundle := func(call string) bool { return strings.Contains(call, "bot.js") }
			if fault == nil || !strings.Contains(fault.Stack[0], want) || !strings.Contains(strings.Join(fault.Stack, ""), "bot.ts:7") || slices.ContainsFunc(fault.Stack, isBundle) {
				t.Errorf("want %s, got %+v", want, fault)
			}
		})
	}

	refused := func(source string, words ...string) {
		t.Helper()
		writeFile(t, dir, "src/weigh.ts", source)
		var said bytes.Buffer
		if _, err := sdk.Build(t.Context(), dir, &said); err == nil {
			t.Errorf("it builds %s", source)
		}
		testkit.WantWords(t, said.String(), words...)
	}
	refused(weigh+"weigh('calm');", "src/weigh.ts(11,7)", "Mood")
	testkit.Must(0, os.Remove(filepath.Join(dir, "tsconfig.json")))
	refused(weigh+"import 'lodash';", "src/weigh.ts:11:7", "lodash")
}
