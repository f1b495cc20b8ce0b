package script_test

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
)

// outcome is a script, and the reply, fault or refusal of its first move.
type outcome struct {
	name, source string
	others       []string
	want         string
	stack, log   []string
	startFuel    int64
}

func meet(t *testing.T, language pack.Language, outcomes []outcome) {
	for _, o := range outcomes {
		t.Run(o.name, func(t *testing.T) {
			spec := specFor(language)
			spec.Limits.FuelAtStart, spec.Limits.FuelPerMove, spec.Limits.FuelBank = cmp.Or(o.startFuel, 1e9), 4e8, 0
			if strings.Contains(o.want, "out of memory") {
				spec.Limits.FuelPerMove = 1e10
			}
			var got record
			image, err := tryLoad(t, botOf(language, o.source, o.others...), spec)
			if refusal, ok := errors.AsType[*sandbox.Refusal](err); ok {
				got = record{Moves: []string{"refused: " + refusal.Reason}, Stack: refusal.Stack, Log: refusal.Log}
			} else if err != nil {
				t.Fatal(err)
			} else {
				got = play(t, image, 1, turn)
			}
			if got.Moves[0] != o.want {
				t.Errorf("got  %s\nwant %s", got.Moves[0], o.want)
			}
			if o.stack != nil && !slices.Equal(got.Stack, o.stack) {
				t.Errorf("stack %q", got.Stack)
			}
			if o.log != nil && !slices.Equal(got.Log, o.log) {
				t.Errorf("log %q", got.Log)
			}
		})
	}
}

func inPython(setUp, move string) string     { return eachMove(py, setUp, move) }
func inJavaScript(setUp, move string) string { return eachMove(js, setUp, move) }

const (
	outOfFuel     = "fuel: used up the fuel for one move"
	neverReads    = "refused: ran out of fuel in the code before its first read of stdin: start-up may use 1000000000 (fuel_at_start)"
	neverAnswers  = "illegal: read stdin again without a reply; write one line to stdout, and flush it"
	tooLong       = "illegal: wrote more than 64 KiB to stdout in one move; logs belong on stderr"
	printsToReply = `illegal: wrote more than one line to stdout, beginning with "thinking"; a reply is one line, and logs belong on stderr`
	stackFull     = "trap: stack limit reached (runaway recursion)"
	ends          = "exited with code 0; a program must keep reading stdin, and answer every line"
)

func TestPythonAsAuthorsWriteIt(t *testing.T) {
	meet(t, py, []outcome{
		{name: "stdin", source: smartest[py], want: "8"},
		{
			name: "SDK", source: "import ludus\n@ludus.bot\ndef vote(turn):\n    print('pot:', turn.pot)\n    return best(turn)\ndef best(turn): return turn.players[-1]",
			want: "8", log: []string{"pot: 81"},
		},
		{name: "open(0)", source: "import sys\nfor line in open(0):\n    sys.stdout.write('1')\n    sys.stdout.write('2\\n')", want: "12"},
		{name: "bytes", source: "import sys\nwhile sys.stdin.buffer.readline():\n    sys.stdout.buffer.write(b'3\\n')", want: "3"},
		{name: "main guard", source: "def main():\n    while input(): print(__file__)\nif __name__ == '__main__':\n    main()", want: "/bot.py"},
		{name: "log", source: inPython("import sys", "print('é', file=sys.stderr)\nprint('\"ü\"')"), want: `"ü"`, log: []string{"é"}},
		{
			name: "package", source: inPython("import queue, os; from lib import book", "print(queue.mine, book.move, sorted(os.listdir('lib')))"),
			others: []string{"queue.py", "mine = 1", "lib/book.py", "move = open('lib/book.txt').read()", "lib/book.txt", "e4"},
			want:   "1 e4 ['book.py', 'book.txt']",
		},
		{name: "library", source: inPython("import csv, datetime, hashlib, zlib; today = datetime.date.today()", "print(today, zlib.crc32(b'a'))"), want: "2000-01-01 3904355907"},
		{name: "recursion", source: inPython("f = lambda n: n and 1 + f(n - 1)", "print(f(900))"), want: "900"},
		{name: "cached recursion", source: inPython("import functools; f = functools.cache(lambda n: n and 1 + f(n - 1))", "print(f(900))"), want: "900"},
	})
}

func TestJavaScriptAsAuthorsWriteIt(t *testing.T) {
	meet(t, js, []outcome{
		{name: "stdin", source: smartest[js], want: "8"},
		{
			name: "SDK", source: `import { bot } from "ludus"; import "ludus/gladiators"; bot((turn) => (console.log("pot:", turn.pot), turn.players[7]));`,
			want: "8", log: []string{"pot: 81"},
		},
		{name: "sloppy", source: "while (line = readline()) print(010)", want: "8"},
		{name: "object", source: inJavaScript("", "console.error('é', new Set([1])); console.log({ vote: 'ü' })"), want: `{"vote":"ü"}`, log: []string{"é [1]"}},
		{name: "await", source: inJavaScript("const began = Date.now(); await new Promise((done) => setTimeout(done, 5000));", "console.log(Math.floor((Date.now() - began) / 1000))"), want: "5"},
		{
			name: "package", source: inJavaScript(`import { move } from "./lib/book.js";`, `console.log(move, ludusHost.readFile("book.txt")[0])`),
			others: []string{"lib/book.js", `export const move = ludusHost.readText("book.txt");`, "book.txt", "e4"}, want: "e4 101",
		},
		{name: "recursion", source: inJavaScript("const f = (n) => n && 1 + f(n - 1);", "console.log(f(900))"), want: "900"},
		{name: "recursion in map", source: inJavaScript("const f = (n) => n && 1 + [n - 1].map(f)[0];", "console.log(f(900))"), want: "900"},
	})
}

func TestALongMessageArrivesWhole(t *testing.T) {
	forEachLanguage(t, func(t *testing.T, language pack.Language) {
		image := load(t, botOf(language, eachMove(language, "", "print(line)")))
		lines := []string{strings.Repeat("é€", 10_000), strings.Repeat("a", 16<<10-1), strings.Repeat("a", 16<<10), "1"}
		if got := play(t, image, 1, lines...).Moves; !slices.Equal(got, lines) {
			t.Errorf("%.80q", got)
		}
	})
}

func TestPythonErrorsAreInTheAuthorsTerms(t *testing.T) {
	library := "its package's .py files, and the standard library of Python 3.12"
	if scripttest.Runtime(t, py).HasNumPy() {
		library = "numpy, its package's .py files, and the standard library of Python 3.13"
	}
	meet(t, py, []outcome{
		{name: "syntax", source: "x = 1\ndef f(x)\n    pass\n", want: "refused: cannot start: SyntaxError: expected ':', at bot.py:2: def f(x)"},
		{
			name: "syntax in a module", source: "import a\n", others: []string{"a.py", "if 1:\n    x\n  y\n"},
			want:  "refused: cannot start: IndentationError: unindent does not match any outer indentation level, at a.py:3: y",
			stack: []string{"a.py:3: y", "<module> at bot.py:1: import a"},
		},
		{
			name: "exception", source: inPython("import a", "a.share(0)"), others: []string{"a.py", "def share(n):\n    return 9 / n\n"},
			want:  "trap: ZeroDivisionError: division by zero, at a.py:2: return 9 / n",
			stack: []string{"share at a.py:2: return 9 / n", "<module> at bot.py:3: a.share(0)"},
		},
		{
			name: "exception in the library", source: inPython("import random", "random.choice([])"),
			want:  "trap: IndexError: Cannot choose from an empty sequence, at bot.py:3: random.choice([])",
			stack: []string{"<module> at bot.py:3: random.choice([])"},
		},
		{
			name: "exception under the SDK", source: "import ludus\n@ludus.bot\ndef vote(turn):\n    return turn.players[8]",
			want:  "trap: IndexError: list index out of range, at bot.py:4: return turn.players[8]",
			stack: []string{"vote at bot.py:4: return turn.players[8]"},
		},
		{
			name: "missing module", source: "print('hello')\nimport scipy\n", log: []string{"hello"},
			want: "refused: cannot start: ModuleNotFoundError: No module named 'scipy' (a bot can import ludus, " + library +
				" apart from processes, threads and networks), at bot.py:2: import scipy",
		},
		{name: "print to debug", source: inPython("", "print('thinking')\nprint(1)"), want: printsToReply},
		{name: "no loop", source: "input()\nprint(1)\n", want: "trap: " + ends},
		{name: "exit", source: inPython("", "exit(2)"), want: "trap: called exit(2); a script must answer every line, at bot.py:3: exit(2)"},
	})
}

func TestJavaScriptErrorsAreInTheAuthorsTerms(t *testing.T) {
	meet(t, js, []outcome{
		{name: "syntax", source: "let x;\nlet y = ;\n", want: "refused: cannot start: SyntaxError: unexpected token in expression: ';', at bot.js:2: let y = ;"},
		{
			name: "syntax in a module", source: `import "./a.js";`, others: []string{"a.js", "\n\nlet 1;"},
			want: "refused: cannot start: SyntaxError: variable name expected, at a.js:3: let 1;",
		},
		{
			name: "exception", source: inJavaScript(`import { pot } from "./a.js";`, "pot({});"),
			others: []string{"a.js", "export function pot(x) {\n  const one = 1;\n  return x.y.z;\n}"},
			want:   "trap: TypeError: cannot read property 'z' of undefined, at a.js:3: return x.y.z;",
			stack:  []string{"pot at a.js:3: return x.y.z;", "<anonymous> at bot.js:3: pot({});"},
		},
		{
			name: "rejection", source: "async function main() {\n  await readline();\n  throw new Error('é');\n}\nmain();",
			want: "trap: Error: é, at bot.js:3: throw new Error('é');",
		},
		{
			name: "exception under the SDK", source: "import { bot } from 'ludus';\nbot(function vote(turn) {\n  return turn.y.z;\n});",
			want:  "trap: TypeError: cannot read property 'z' of undefined, at bot.js:3: return turn.y.z;",
			stack: []string{"vote at bot.js:3: return turn.y.z;"},
		},
		{name: "in a timer", source: "setTimeout(() => {\n  readline().y.z;\n});", want: "trap: TypeError: cannot read property 'z' of undefined, at bot.js:2: readline().y.z;"},
		{name: "not an error", source: inJavaScript("", "throw { a: 1 };"), want: `trap: threw {"a":1}, at bot.js:3: throw { a: 1 };`},
		{
			name: "import net", source: `import net from "node:net";`,
			want: `refused: cannot start: Error: cannot find module 'node:net' from bot.js (a bot can import "ludus" and some of Node.js's modules; npm's packages need a TypeScript project)`,
		},
		{
			name: "require", source: `const book = require("./book");`,
			want: `refused: cannot start: Error: cannot find module './book' from bot.js (a bot can import "ludus" and its package's files), at bot.js:1: const book = require("./book");`,
		},
		{name: "print to debug", source: inJavaScript("", "console.log('thinking'); console.log(1)"), want: printsToReply},
		{name: "no loop", source: "console.log(1)", want: "refused: cannot start: " + ends},
	})
}

func TestHostilePython(t *testing.T) {
	at := func(move string) string { return ", at bot.py:3: " + move }
	does := func(name, setUp, move, reason string) outcome {
		return outcome{name: name, source: inPython(setUp, move), want: "trap: " + reason + at(move)}
	}
	meet(t, py, []outcome{
		{name: "endless loop", source: inPython("", "x = 0\nwhile True: x += 1"), want: outOfFuel, stack: []string{"<module> at bot.py:4: while True: x += 1"}},
		{name: "endless C code", source: inPython("", "sum(range(10**12))"), want: outOfFuel, stack: []string{"<module> at bot.py:3: sum(range(10**12))"}},
		{name: "catches everything", source: inPython("", "while True:\n    try: sum(range(10**12))\n    except BaseException: pass"), want: outOfFuel},
		{name: "never reads", source: "while True: pass", want: neverReads, stack: []string{"<module> at bot.py:1: while True: pass"}},
		{name: "never answers", source: inPython("", "pass"), want: neverAnswers},
		{name: "sleeps", source: inPython("import time", "time.sleep(10**8)\nprint(1)"), want: "1"},
		{name: "long line", source: inPython("", "print('x' * 10**6)"), want: tooLong},
		{name: "gigabyte in pieces", source: inPython("import os; x = b'x' * 10**6", "for _ in range(1000): os.write(1, x)"), want: outOfFuel},
		does("gigabyte line", "", "print('x' * 10**9)", "MemoryError: out of memory"),
		does("memory bomb", "a = []", "while True: a.append(bytes(10**5))", "MemoryError: out of memory"),
		{name: "small objects", source: inPython("a = [bytes(10**6) for _ in range(37)]", "while True: a = (a, 1)"), want: "trap: MemoryError: out of memory"},
		{
			name: "recursion bomb", source: inPython("f = lambda: f()", "f()"),
			want: "trap: RecursionError: maximum recursion depth exceeded (runaway recursion), at bot.py:1: f = lambda: f()",
		},
		{
			name: "recursion bomb through C", source: "import sys\nsys.setrecursionlimit(10**8)\ninput()\ndef f(n): return sum(map(f, [n]))\nf(0)",
			want: stackFull + ", at bot.py:4: def f(n): return sum(map(f, [n]))",
		},
		does("os.system", "import os", "os.system('true')", "AttributeError: module 'os' has no attribute 'system'"),
		does("subprocess", "import subprocess", "subprocess.run(['true'])", "OSError: [Errno 58] wasi does not support processes."),
		does("socket", "import _socket", "_socket.socket()", "OSError: [Errno 58] Not supported"),
		does("thread", "import _thread", "_thread.start_new_thread(print, ())", "RuntimeError: can't start new thread"),
		does("path above", "", "open('../outside')", "PermissionError: [Errno 76] Capabilities insufficient: '../outside'"),
		does("absolute path", "", "open('/outside/file')", "FileNotFoundError: [Errno 44] No such file or directory: '/outside/file'"),
		does("writes", "", "open('bot.py', 'w')", "OSError: [Errno 69] Read-only file system: 'bot.py'"),
		does("removes", "import os", "os.remove('bot.py')", "OSError: [Errno 69] Read-only file system: 'bot.py'"),
		does("hoards files", "", "[open('bot.py', 'rb', 0) for _ in range(99)]", "OSError: [Errno 33] No file descriptors available: 'bot.py'"),
		does("escapes", "", `raise ValueError("\x1b[2J\na")`, `ValueError: \x1b[2J a`),
		{name: "environment", source: inPython("import os", "print(dict(os.environ), os.listdir('/'))"), want: "{} ['bot.py']"},
	})
}

func TestHostileJavaScript(t *testing.T) {
	const std = `import * as std from "qjs:std"; import * as os from "qjs:os";`
	meet(t, js, []outcome{
		{name: "endless loop", source: inJavaScript("function spin() { for (;;); }", "spin();"), want: outOfFuel, stack: []string{"spin at bot.js:1: function spin() { for (;;); }", "bot.js:3: spin();"}},
		{name: "endless promises", source: "readline(); const f = () => { Promise.resolve().then(f); }; f();", want: outOfFuel},
		{name: "endless regexp", source: inJavaScript("", `/(a*)*b/.test("a".repeat(99));`), want: outOfFuel},
		{name: "never reads", source: "for (;;) Math.abs(1);", want: neverReads},
		{name: "never answers", source: inJavaScript("", ""), want: neverAnswers},
		{name: "half a reply", source: inJavaScript(std, `std.out.puts("[1,"); std.out.flush();`), want: `illegal: read stdin again after half a reply, "[1,"; end the line, and flush it`},
		{name: "long line", source: inJavaScript("", `console.log("x".repeat(1e5));`), want: tooLong},
		{name: "gigabyte in pieces", source: inJavaScript(std+"const x = new ArrayBuffer(1e6);", "for (let i = 0; i < 1000; i++) os.write(1, x, 0, 1e6);"), want: outOfFuel},
		{name: "gigabyte line", source: inJavaScript("", `print("x".repeat(1e9));`), want: `trap: InternalError: out of memory, at bot.js:3: print("x".repeat(1e9));`},
		{name: "memory bomb", source: inJavaScript("const a = [];", "for (;;) a.push(new ArrayBuffer(1e6));"), want: "trap: InternalError: out of memory, at bot.js:3: for (;;) a.push(new ArrayBuffer(1e6));"},
		{name: "small objects", source: inJavaScript("let a = new ArrayBuffer(60e6);", "for (;;) a = { a };"), want: "trap: out of memory"},
		{name: "recursion bomb", source: inJavaScript("const f = () => 1 + f();", "f();"), want: "trap: RangeError: Maximum call stack size exceeded (runaway recursion), at bot.js:1: const f = () => 1 + f();"},
		{name: "nested JSON", source: inJavaScript("", `JSON.parse("[".repeat(1e5));`), want: stackFull + `, at bot.js:3: JSON.parse("[".repeat(1e5));`},
		{name: "processes", source: inJavaScript(std, "print(typeof os.exec, typeof std.popen, typeof std.urlGet, typeof os.Worker)"), want: "undefined undefined undefined undefined"},
		{name: "files", source: inJavaScript(std, `print(os.open("../outside", os.O_RDONLY), os.open("/outside", os.O_RDONLY), os.open("bot.js", os.O_WRONLY), os.remove("bot.js"))`), want: "-76 -44 -69 -69"},
		{name: "exits", source: inJavaScript(std, "std.exit(0);"), want: "trap: " + ends + ", at bot.js:3: std.exit(0);"},
		{name: "endless locate", source: inJavaScript("ludusHost.locate = () => { for (;;); };", "for (;;);"), want: outOfFuel, stack: []string{}},
	})
}
