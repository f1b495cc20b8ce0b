package script_test

import (
	"testing"

	"ludus/host/internal/game/manifest"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/sandbox"
)

var everyType = manifest.MustParse([]byte(`
name = "every"
title = "Every type"
version = 1
seats = 2
scores = [0, 1]
enums.colour = ["red", "dark-green"]
structs.piece = ["at: xy(300, 5)", "colour: colour as i16", "marks: i8[..3]"]

[messages.numbers]
ask = ["a: i8", "b: u8", "c: i16", "d: u16", "e: i32", "f: u32", "g: i64", "h: u64", "x: f32", "y: f64", "in: bool"]
reply = ["n: u8"]

[messages.things]
ask = ["n: u8", "rows: u8[..3][2] counted by n", "pieces: piece[..2]", "one: piece", "open: set(1..63)", "name: text(12)"]
reply = ["n: u8"]
`))

func TestBinaryMessagesGiveWhatJSONDoes(t *testing.T) {
	const piece = `{"at":[299,4],"colour":"dark-green","marks":[-1,5]}`
	bot := botOf(py, "import ludus\n@ludus.bot\ndef move(message): return repr(message)")
	spec := specFor(py)
	byJSON := loadOn(t, scripttest.FullPython(t), bot, spec)
	spec.World.Messages = everyType.Table()
	byBinary := loadOn(t, scripttest.FullPython(t), bot, spec)
	if takesBinary(t, byJSON) || !takesBinary(t, byBinary) {
		t.Fatal("the wrong one takes binary")
	}
	for _, c := range []struct {
		kind int
		json string
	}{
		{0, `{"kind":"numbers","a":-128,"b":255,"c":-32768,"d":65535,"e":-2147483648,"f":4294967295,"g":-9223372036854775808,"h":18446744073709551615,"x":0.5,"y":-1e300,"in":true}`},
		{0, `{"kind":"numbers","a":10,"b":10,"c":256,"d":0,"e":-1,"f":1,"g":2,"h":3,"x":0.0,"y":0.1,"in":false}`},
		{1, `{"kind":"things","n":2,"rows":[[1,200],[10,0]],"pieces":[` + piece + `,` + piece + `],"one":` + piece + `,"open":[1,32,63],"name":"é\n\"x"}`},
		{1, `{"kind":"things","n":0,"rows":[],"pieces":[],"one":` + piece + `,"open":[],"name":""}`},
	} {
		binary := testkit.Must(everyType.Messages[c.kind].Ask.AppendBinary(nil, []byte(c.json)))
		want, got := play(t, byJSON, 1, c.json).Moves[0], play(t, byBinary, 1, string(binary), string(binary)).Moves
		if want[0] != '"' || got[0] != want || got[len(got)-1] != want {
			t.Errorf(" got %s\nwant %s", got, want)
		}
	}
}

func TestAScriptThatReadsStdinItselfGetsJSON(t *testing.T) {
	spec := specFor(py)
	spec.World.Messages = everyType.Table()
	bot := botOf(py, "import ludus\nprint(len(input()))\n@ludus.bot\ndef move(message): return message.n")
	image := loadOn(t, scripttest.FullPython(t), bot, spec)
	if got := play(t, image, 1, "{}", `{"n":7}`).Moves; takesBinary(t, image) || got[0] != "2" || got[1] != "7" {
		t.Error(got)
	}
}

func takesBinary(t testing.TB, image *sandbox.Image) bool {
	pool := sandbox.NewPool(t.Context())
	defer pool.Close()
	in := testkit.Must(pool.Acquire(image, seatStream(), nil))
	defer pool.Release(in)
	return in.TakesBinary()
}
