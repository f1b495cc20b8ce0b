package script_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

const lua pack.Language = "lua"

func TestLua(t *testing.T) {
	runtime := scripttest.AddLua(t, t.TempDir())
	spec := specFor("")
	spec.Limits.FuelPerMove, spec.Limits.FuelBank, spec.Limits.Memory = 2e8, 0, 8<<20
	spec.World.Env = []string{"LUDUS_PARAM_depth=3"}
	bot := func(move string) string {
		return "local ludus = require('ludus')\nludus.bot(function(turn)\n" + move + "\nend)"
	}
	const odd = `{"a":[[],{"b":"é\n\"\u0001face\\"}],"c":-1.5e3,"d":false}`
	for _, o := range []struct{ source, message, want, innermost string }{
		{source: bot(`local _, caught = pcall(error, { 7 })
local numbers = coroutine.wrap(function() pcall(function() coroutine.yield(1); error("on") end); coroutine.yield(2) end)
local closed; pcall(function() local _ <close> = setmetatable({}, { __close = function() closed = 3 end }); error() end)
print("thinking"); return { caught[1], numbers(), numbers(), closed, ludus.param("depth", 1), require("book"), ludus.fuel() < 2e8 }`), want: `[7,1,2,3,3,"e4",true]`},
		{source: bot("return { turn.a, turn.c, turn.d, 0/0 }"), message: odd, want: `[[[],{"b":"é\u000a\u0022\u0001face\u005c"}],-1500,false,"NaN"]`},
		{source: "for line in io.lines() do print(select(2, io.open('/ludus'):read()), io.open('../x'), os.execute()) end", want: "Is a directory\tnil\tfalse"},
		{source: "\nx = = 1", want: "refused: cannot start: unexpected symbol near '=', at bot.lua:2: x = = 1"},
		{source: bot("coroutine.wrap(function()\nreturn turn.x.y end)()"), want: "trap: attempt to index a nil value (field 'x'), at bot.lua:4: return turn.x.y end)()"},
		{source: bot("coroutine.wrap(function()\nwhile true do pcall(error) end end)()"), want: outOfFuel, innermost: "bot.lua:4: while"},
		{source: bot("local function f() return ('x'):gsub('x', f) end; f()"), want: "trap: C stack overflow, at bot.lua:3: local function f() return ('x'):gsub('x', f) end; f()"},
		{source: bot("local s = 'x'; while true do s = s .. s end"), want: "trap: not enough memory"},
	} {
		var got record
		image, err := script.Load(t.Context(), botOf(lua, o.source, "book.lua", "return 'e4'"), runtime, spec)
		if refusal, ok := errors.AsType[*sandbox.Refusal](err); ok {
			got.Moves = []string{"refused: " + refusal.Reason}
		} else {
			t.Cleanup(testkit.Must(image, err).Close)
			got = play(t, image, 1, map[bool]string{true: turn, false: o.message}[o.message == ""])
		}
		if got.Moves[0] != o.want || !strings.HasPrefix(strings.Join(got.Stack, ""), o.innermost) {
			t.Errorf("got  %s %q\nwant %s", got.Moves[0], got.Stack, o.want)
		}
	}

	image := testkit.Must(script.Load(t.Context(), botOf(lua, bot("return math.random(1 << 40)")), runtime, spec))
	defer image.Close()
	if first := play(t, image, 1, turn).Moves[0]; first != play(t, image, 1, turn).Moves[0] || first == play(t, image, 2, turn).Moves[0] {
		t.Error("math.random does not follow the match")
	}
}

func TestAPluginsMistakesAreNamed(t *testing.T) {
	store, dir := script.Store{Dirs: []string{t.TempDir()}}, filepath.Join(t.TempDir(), "lua")
	scripttest.BuildLua(t, dir)
	write := func(name, contents string) {
		testkit.Must(0, os.WriteFile(filepath.Join(dir, name), []byte(contents), 0o666))
	}
	withImport := testkit.Must(wasm.Decode(testkit.Must(os.ReadFile(filepath.Join(dir, "lua.wasm")))))
	withImport.Funcs[0].Import.Module = "env"
	write("import.wasm", string(withImport.Encode()))
	write("../secret", "hunter2")
	testkit.Must(0, errors.Join(os.Mkdir(filepath.Join(dir, "linked"), 0o777), os.Symlink("../../secret", filepath.Join(dir, "linked/key"))))
	right := string(testkit.Must(os.ReadFile(filepath.Join(dir, "runtime.toml"))))
	for _, c := range [][3]string{
		{"fuel_factor", "fuel_facter", `did you mean "fuel_factor"`},
		{"fuel_factor = ", "fuel_factor = -", "fuel_factor must be from 0.001 to 100000"},
		{"args", "# args", "args is missing"},
		{`extension = "lua"`, `extension = "py"`, `extension cannot be "py"`},
		{`extension = "lua"`, `extension = "../x"`, `extension cannot be "../x"`},
		{"lua.wasm", "../secret", "not a file within this folder"},
		{`"library"`, `"linked"`, `"linked/key", which is not a file within this folder`},
		{`"library"`, `".."`, "must name a folder within this one"},
		{"lua.wasm", "main.c", "the interpreter is not"},
		{"lua.wasm", "import.wasm", "env."},
		{"ludus/init.lua", "ludus.lua", "sdk must be the path of a file within the library"},
		{"launcher.lua", "missing.lua", "cannot open /ludus/missing.lua"},
	} {
		write("runtime.toml", strings.Replace(right, c[0], c[1], 1))
		_, err := store.AddLanguage(t.Context(), dir)
		testkit.WantWords(t, fmt.Sprint(err), c[2])
	}
	if added := store.AddedLanguages(); added != nil {
		t.Errorf("the store has %v", added)
	}

	// Adding again replaces a language, and what named the first still finds it.
	write("runtime.toml", right)
	first := testkit.Must(store.AddLanguage(t.Context(), dir))
	write("runtime.toml", "\ufeff"+strings.ReplaceAll(strings.Replace(right, "5.4.7", "5.4", 1), "\n", "\r\n"))
	second := testkit.Must(store.AddLanguage(t.Context(), dir))
	if testkit.Must(store.Default(t.Context(), lua)).Hash != second.Hash || testkit.Must(store.Find(first.Hash)).Title != "Lua 5.4.7" || !slices.Equal(store.AddedLanguages(), []pack.Language{lua}) {
		t.Error("the second did not replace the first")
	}
	if err := store.RemoveLanguage(lua); err != nil || store.AddedLanguages() != nil || store.RemoveLanguage(pack.Python) == nil {
		t.Errorf("after a removal (%v) the store has %v", err, store.AddedLanguages())
	}
}
