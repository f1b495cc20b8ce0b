package manifest_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"ludus/host/internal/game/manifest"
	"ludus/host/internal/testkit"
)

// replyOf returns the layout of a reply whose fields are separated by semicolons.
func replyOf(t testing.TB, fields string) *manifest.Layout {
	t.Helper()
	if fields != "" {
		fields = "'" + strings.ReplaceAll(fields, ";", "','") + "'"
	}
	return &parse(t, top+`enums.step = ["stay", "up"]
		structs.point = ["x: i8", "y: i8"]
		messages.m = { ask = [], reply = [`+fields+`] }`).Messages[0].Reply
}

func TestRepliesInEveryAcceptedForm(t *testing.T) {
	for _, test := range [][3]string{
		{"vote: i32", " 8\r", `{"vote":8}`},
		{"vote: i32", `{ "\u0076ote" : 0.8e1 }`, `{"vote":8}`},
		{"vote: u8", `-0.0`, `{"vote":0}`},
		{"type: u64; in: i64; class: i8", `{"class":-128,"in":-9223372036854775808,"type":"18446744073709551615"}`,
			`{"type":18446744073709551615,"in":-9223372036854775808,"class":-128}`},
		{"x: f64[..9]", `[NaN,null,"Infinity",-Infinity,1e999,-0,5e-324,1e15,100]`,
			`{"x":["NaN","NaN","Infinity","-Infinity","Infinity",-0.0,5e-324,1e+15,100.0]}`},
		{"x: f32", `0.1`, `{"x":0.10000000149011612}`},
		{"to: point", `{"y":2,"x":1}`, `{"to":{"x":1,"y":2}}`},
		{"to: point", `{"to":{"y":2,"x":1}}`, `{"to":{"x":1,"y":2}}`},
		{"why?: text(9); step: step; route?: xy(3, 2)[..4]", `"up"`, `{"why":"","step":"up","route":[]}`},
		{"step: step; route?: xy(3, 2)[..4]", `{"step":1,"route":null}`, `{"step":"up","route":[]}`},
		{"say: text(9)", `"\ud83e\udd8a\n\"é"`, `{"say":"🦊\u000a\"é"}`},
		{"keep: set(1..63)", `[63,1]`, `{"keep":[1,63]}`},
		{"n: u8; a: bool[..2] counted by n", `{"a":[true],"n":1}`, `{"n":1,"a":[true]}`},
		{"", `null`, `{}`},
		{"", `{}`, `{}`},
	} {
		layout := replyOf(t, test[0])
		data, err := layout.AppendBinary(nil, []byte(test[1]))
		if line, _ := layout.AppendJSON(nil, data); err != nil || string(line) != test[2] {
			t.Errorf("%s: got %s, %v", test[1], line, err)
		}
	}
}

func TestBadRepliesAreExplained(t *testing.T) {
	const wholeByte = "must be a whole number from 0 to 255, not "
	for _, test := range [][3]string{
		{"vote: u8", `thinking...`, ` is not JSON: "thinking..."; logs belong on stderr`},
		{"vote: u8", `8 is my vote`, ` is not JSON: "8 is my vote"; logs belong on stderr`},
		{"vote: u8", `[debug] 8`, ` is not JSON: "[debug] 8"; logs belong on stderr`},
		{"vote: u8", `08`, ` is not JSON: "08"; logs belong on stderr`},
		{"vote: u8", `{"vote":8,}`, ` is not JSON: "{\"vote\":8,}"; logs belong on stderr`},
		{"vote: u8", ``, ` is not JSON: ""; logs belong on stderr`},
		{"vote: u8", "\x1b[2J" + strings.Repeat("a", 1<<20), ` is not JSON: "\x1b[2J` + strings.Repeat("a", 56) + `…"; logs belong on stderr`},
		{"vote: u8", `{'vote': 8}`, ` is not JSON: "{'vote': 8}"; JSON has double quotes, and logs belong on stderr`},
		{"step: step", `up`, ` is not JSON: "up"; a word needs double quotes, and logs belong on stderr`},
		{"say: text(9)", "\"\xff\"", ` is not JSON: "\"\xff\""; logs belong on stderr`},
		{"x: f64", `null`, " is null, but must give x"},
		{"vote: u8", `256`, "'s vote " + wholeByte + "256"},
		{"vote: u8", `-1`, "'s vote " + wholeByte + "-1"},
		{"vote: u8", `{"vote": 1.5}`, "'s vote " + wholeByte + "1.5"},
		{"vote: u8", `{"vote": NaN}`, "'s vote " + wholeByte + "NaN"},
		{"vote: u8", `"8"`, "'s vote " + wholeByte + `"8"`},
		{"vote: u8", "\"\u202e\"", "'s vote " + wholeByte + `"\u202e"`},
		{"n: u64", `18446744073709551616`, "'s n must be a whole number from 0 to 18446744073709551615, not 18446744073709551616"},
		{"n: i8", `-129`, "'s n must be a whole number from -128 to 127, not -129"},
		{"vote: u8", `{"votes":8}`, ` has the unknown field "votes"; did you mean "vote"?`},
		{"vote: u8", `{"vote":8,"vote":8}`, ` has "vote" twice`},
		{"vote: u8", `{}`, ` lacks "vote", which is a whole number from 0 to 255`},
		{"a: u8; b: u8", `[1,2]`, " must be an object with a, b, not [1,2]"},
		{"", `1`, " must be {}, not 1"},
		{"step: step", `"UP"`, `'s step must be "stay" or "up", not "UP"`},
		{"fold: bool", `1`, "'s fold must be true or false, not 1"},
		{"path: point[..2]", `[{"x":0,"y":0},{"x":0,"y":"far"}]`, `'s path[1].y must be a whole number from -128 to 127, not "far"`},
		{"path: u8[..2]", `[1,2,3]`, "'s path must be a list of up to 2, and has more"},
		{"path: u8[2]", `[1]`, "'s path must be a list of 2, and has 1"},
		{"to: xy(3, 2)", `[3,0]`, "'s to must be [x, y], from [0, 0] to [2, 1], not [3,0]"},
		{"keep: set(1..9)", `[2,2]`, "'s keep must be a list of different whole numbers from 1 to 9, not [2,2]"},
		{"say: text(3)", `"éé"`, `'s say must be text of up to 3 bytes, not "éé"`},
		{"n: u8; a: u8[..2] counted by n", `{"a":[1,1],"n":1}`, "'s a has 2 items, but n is 1"},
	} {
		kept, err := replyOf(t, test[0]).AppendBinary([]byte("kept"), []byte(test[1]))
		if fmt.Sprint(err) != "the reply"+test[2] || string(kept) != "kept" {
			t.Errorf("got %v\nwant the reply%s", err, test[2])
		}
		if errors.Is(err, manifest.ErrNotJSON) != strings.Contains(test[2], "not JSON") {
			t.Errorf("%v is of the wrong kind", err)
		}
	}
}

func TestBadBytesAreExplained(t *testing.T) {
	for _, test := range [][3]string{
		{"vote: i32", "\x01", " must be 4 bytes long, not 1"},
		{"a: u8[..3]", "\x01", " must be at least 4 bytes long, not 1"},
		{"a: u8[..3]", "\x01\x00\x00\x00ab", " must be 5 bytes long, not 6"},
		{"a: u8[..3]", "\x04\x00\x00\x00abcd", "'s a must have a count from 0 to 3, not 4"},
		{"n: i8; a: u8[..1] counted by n; z: u8", "\xffaz", "'s a must have a count from 0 to 1, not -1"},
		{"steps: step[2] as i8", "\x01\xff", "'s steps[1] must be from 0 to 1, not -1"},
		{"fold: bool", "\x02", "'s fold must be from 0 to 1, not 2"},
		{"keep: set(1..3)", "\x03", "'s keep may have bits 1 to 3 set, not bit 0"},
		{"say: text(3)", "\x01\x00\x00\x00\xff", "'s say must be UTF-8"},
	} {
		kept, err := replyOf(t, test[0]).AppendJSON([]byte("kept"), []byte(test[1]))
		if fmt.Sprint(err) != "the reply"+test[2] || string(kept) != "kept" {
			t.Errorf("got %v\nwant the reply%s", err, test[2])
		}
	}
}

func TestAMessageMayLeaveItsKindOut(t *testing.T) {
	ask := parse(t, top+someMessage+"[messages.pass]\nask = ['n: u8']\nreply = []").Messages[1].Ask
	if data, err := ask.AppendBinary(nil, []byte(`{"n":7}`)); string(data) != "\x01\x00\x00\x00\x07\x00\x00\x00" {
		t.Errorf("got %x, %v", data, err)
	}
	if _, err := ask.AppendBinary(nil, []byte(`{"n":7,"kind":"take"}`)); fmt.Sprint(err) != `the message's kind must be "pass"` {
		t.Errorf("got %v", err)
	}
}

const (
	everyKind      = "a: bool; b: i64; c: f64[2]; d: step; e: set(1..9); f: xy(3, 3); g: text(9); h: point[..2] counted by b; i?: f32[..2]"
	everyKindValue = `{"a":true,"b":1,"c":[-1.2345678901234568e-300,2.0],"d":"up","e":[1,9],"f":[2,1],"g":"é","h":[{"x":-1,"y":100}],"i":[0.5]}`
)

func TestConvertingAllocatesNothing(t *testing.T) {
	layout, line := replyOf(t, everyKind), []byte(everyKindValue)
	var data []byte
	allocations := testing.AllocsPerRun(10, func() {
		data = testkit.Must(layout.AppendBinary(data[:0], line))
		line = testkit.Must(layout.AppendJSON(line[:0], data))
	})
	if allocations > 0 || string(line) != everyKindValue {
		t.Errorf("%v allocations, and %s", allocations, line)
	}
}

// Whatever either side accepts, the other reads back the same.
func FuzzConvert(f *testing.F) {
	layout := replyOf(f, everyKind)
	f.Add([]byte(everyKindValue))
	f.Add(testkit.Must(layout.AppendBinary(nil, []byte(everyKindValue))))
	f.Fuzz(func(t *testing.T, input []byte) {
		if data, err := layout.AppendBinary(nil, input); err == nil {
			input = data
		}
		line, err := layout.AppendJSON(nil, input)
		if err != nil {
			return
		}
		data, err := layout.AppendBinary(nil, line)
		if again, _ := layout.AppendJSON(nil, data); !bytes.Equal(again, line) {
			t.Errorf("%s came back as %s, %v", line, again, err)
		}
	})
}
