package script_test

import (
	"os"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/pack"
)

func TestOrdinaryPythonHabitsWork(t *testing.T) {
	const ample = 1e11
	database := func(name string) []string {
		return []string{"my book?.db", string(testkit.Must(os.ReadFile("testdata/" + name)))}
	}
	const lookUp = "print(*book.execute('select move from book order by position').fetchone())"
	meet(t, py, []outcome{
		{
			name: "logging to a file", startFuel: ample, want: "1", log: []string{"INFO:root:move"},
			source: inPython("import logging; logging.basicConfig(filename='bot.log', filemode='w', level=logging.DEBUG)", "logging.info('move')\nprint(1)"),
		},
		{
			name: "log files that are never flushed", want: "1", log: []string{"one", "two", "three"}, others: []string{"old.txt", "from a local run", "Log.txt", "too"},
			source: inPython("import os; os.makedirs('logs/today', exist_ok=True); a, b = open('logs/today/a.txt', 'w'), open('old.txt', 'a+')",
				"a.write('one\\n')\nprint('two', file=b)\nwith open('Log.txt', 'w') as c: c.write('three')\nprint(1)"),
		},
		{
			name: "asyncio", startFuel: ample, want: "[2, 1] 113",
			source: `import asyncio
done = []
async def step(n):
    await asyncio.sleep(1 / n)
    done.append(n)
async def main():
    while line := await asyncio.to_thread(input):
        await asyncio.gather(step(1), step(2))
        print(done, len(line) + 1)
asyncio.run(asyncio.sleep(0))
asyncio.run(main())`,
		},
		{name: "SQLite", startFuel: ample, source: inPython("import sqlite3; book = sqlite3.connect('my book?.db')", lookUp), others: database("book.db"), want: "e4"},
		{
			name: "SQLite with a write-ahead log", startFuel: ample, others: database("wal.db"), want: "e4",
			source: inPython("import pathlib, sqlite3; book = sqlite3.connect(pathlib.Path(__file__).parent / 'my book?.db')", lookUp),
		},
		{
			name: "SQLite by a URI", startFuel: ample, others: database("wal.db"), want: "e4",
			source: inPython("import sqlite3; book = sqlite3.connect('file:my book%3F.db?mode=ro', uri=True)", lookUp),
		},
		{
			name: "a new SQLite database", startFuel: ample, want: "e4",
			source: inPython("import sqlite3; book = sqlite3.connect('new.db'); book.execute('create table book as select 1 position, ? move', ['e4'])", lookUp),
		},
		{
			name: "main.py with a module called bot", source: "def think(): return 7", want: "7 /main.py",
			others: []string{"main.py", inPython("import bot", "print(bot.think(), __file__)")},
		},
		{name: "bot.py before main.py", source: smartest[py], others: []string{"main.py", "1 / 0"}, want: "8"},
		{
			name: "no decorator", source: "def agent(turn):\n    return 1",
			want: "refused: cannot start: no function is marked @ludus.bot, and the script ended without reading stdin",
		},
		{
			name: "raise from", source: inPython("f = lambda: {}['a']", "try: f()\nexcept KeyError as e: raise ValueError('no move') from e"),
			want: "trap: ValueError: no move, at bot.py:4: except KeyError as e: raise ValueError('no move') from e; caused by KeyError: 'a', at bot.py:1: f = lambda: {}['a']",
			stack: []string{
				"<module> at bot.py:4: except KeyError as e: raise ValueError('no move') from e",
				"caused by KeyError: 'a'", "<lambda> at bot.py:1: f = lambda: {}['a']", "<module> at bot.py:3: try: f()",
			},
		},
		{
			name: "a mistake in a handler", source: inPython("", "try: 1 / 0\nexcept: oops"),
			want: "trap: NameError: name 'oops' is not defined, at bot.py:4: except: oops; caused by ZeroDivisionError: division by zero, at bot.py:3: try: 1 / 0",
		},
		{name: "raise from None", source: inPython("", "try: 1 / 0\nexcept: raise KeyError from None"), want: "trap: KeyError, at bot.py:4: except: raise KeyError from None"},
	})
}

func TestMainPyIsAnEntry(t *testing.T) {
	bot := testkit.Must(pack.Open(pack.Zip(map[string][]byte{"main.py": []byte(inPython("", "1 / 0"))})))
	if got := play(t, load(t, bot), 1, turn).Moves[0]; got != "trap: ZeroDivisionError: division by zero, at main.py:3: 1 / 0" {
		t.Error(got)
	}
}

func TestAJavaScriptErrorShowsItsCause(t *testing.T) {
	meet(t, js, []outcome{{
		name: "cause", source: inJavaScript("const cause = new TypeError('a');", "throw new Error('b', { cause });"),
		want: "trap: Error: b, at bot.js:3: throw new Error('b', { cause });; caused by TypeError: a, at bot.js:1: const cause = new TypeError('a');",
	}})
}
