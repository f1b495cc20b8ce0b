package script_test

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/pack"
)

func TestTheSameFileRunsUnderNode(t *testing.T) {
	testkit.Require(t, "node")
	messages := []string{`{"n":1,"word":"año"}`, `{"n":22,"word":"€"}`, `{"n":333,"word":"z"}`}
	archive, dir := testkit.Must(txtar.ParseFile("testdata/node.txtar")), t.TempDir()
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	packages := map[string]map[string][]byte{}
	for _, file := range archive.Files {
		name, within, _ := strings.Cut(file.Name, "/")
		if packages[name] == nil {
			packages[name] = map[string][]byte{}
		}
		packages[name][within] = file.Data
	}
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		t.Run(name, func(t *testing.T) {
			want := underNode(t, filepath.Join(dir, name), messages)
			image := load(t, testkit.Must(pack.Open(pack.Zip(packages[name]))))
			for match := range uint64(2) {
				if got := play(t, image, match, messages...); !slices.Equal(got.Moves, want) {
					t.Fatalf("got  %s\nnode %s\n%q", got.Moves, want, got.Stack)
				}
			}
		})
	}
}

// underNode sends each message once the last has its reply, as Ludus does.
func underNode(t *testing.T, dir string, messages []string) (replies []string) {
	node := exec.CommandContext(t.Context(), "node", "--no-warnings", "bot.js")
	node.Dir, node.Stderr = dir, os.Stderr
	stdin, stdout := testkit.Must(node.StdinPipe()), bufio.NewScanner(testkit.Must(node.StdoutPipe()))
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	defer node.Wait() //nolint:errcheck // a bot that still awaits a line ends with a failure
	defer stdin.Close()
	for _, message := range messages {
		if _, err := fmt.Fprintln(stdin, message); err != nil || !stdout.Scan() {
			t.Fatalf("node gave no reply to %s", message)
		}
		replies = append(replies, strings.TrimSpace(stdout.Text()))
	}
	return replies
}

func TestNodeWhereTheSandboxDiffers(t *testing.T) {
	const (
		neverEnds = `stdin never ends, because the next line comes only after your reply; answer each line as it comes, as in ` +
			`require("readline").createInterface({ input: process.stdin }).on("line", …)`
		onData = "process.stdin.on('data', async () => {\n%s\n});"
	)
	meet(t, js, []outcome{
		{
			name: "reads all", source: `require("fs").readFileSync("/dev/stdin");`,
			want: "refused: cannot start: Error: cannot read all of stdin: " + neverEnds + `, at bot.js:1: require("fs").readFileSync("/dev/stdin");`,
		},
		{
			name: "waits for the end", source: `require("readline").createInterface(process.stdin).on("line", () => {}).on("close", () => {});`,
			want: "trap: Error: the bot gave no reply, and waits for the end of its input. But " + neverEnds,
		},
		{name: "requires the SDK", source: `require("ludus").bot((turn) => turn.pot);`, want: "81"},
		{
			name: "imports without endings", source: `import { bot } from "ludus"; import { n } from "./lib"; bot(() => n);`,
			others: []string{"lib/index.js", `export * from "../n";`, "n.js", "export const n = 7;"}, want: "7",
		},
		{
			name: "requires what awaits", source: `require("./a");`, others: []string{"a.js", "await 1; export {};"},
			want: `refused: cannot start: Error: /a.js has a top-level await, so it needs import and not require, at bot.js:1: require("./a");`,
		},
		{
			name: "error in a required module", source: `require("./a");`, others: []string{"a.js", "export {};\nnull.x;"},
			want: "refused: cannot start: TypeError: cannot read property 'x' of null, at a.js:2: null.x;",
		},
		{
			name: "syntax in CommonJS", source: `require("./a");`, others: []string{"a.js", "exports.a = 1;\nlet 1;"},
			want: "refused: cannot start: SyntaxError: variable name expected, at a.js:2: let 1;",
		},
		{name: "thrown string", source: fmt.Sprintf(onData, `throw "lost";`), want: `trap: threw lost, at bot.js:2: throw "lost";`},
		{
			name: "thrown string after others", source: fmt.Sprintf(onData, "try { throw 'lost'; } catch {}\nconst unused = new Error();\nthrow 'lost';"),
			want: `trap: threw lost, at bot.js:4: throw 'lost';`,
		},
		{
			name: "endless loop", source: fmt.Sprintf(onData, "let n = Math.abs(0);\nn++;\ndo { n ^= 1; } while (n < 2);\nconsole.log(n);"),
			want: outOfFuel, stack: []string{"<anonymous> at bot.js:4: do { n ^= 1; } while (n < 2);"},
		},
		{
			name: "console", source: fmt.Sprintf(onData, `console.table([{ a: 1 }, { bb: [2] }]); console.count(); console.count(); console.assert(0, "n is %d", 3); console.assert(1);
console.group("in"); console.dir({}); console.groupEnd(); console.time(); console.trace("here"); process.stderr.write("a\n");
require("fs").writeFileSync("out.txt", "b\n"); console.log(1);`),
			want: "1", log: []string{"(index)  a  bb", "0        1", "1           [2]", "default: 1", "default: 2", "Assertion failed: n is 3", "in", "{}", "Trace: here", "    at <anonymous> (/bot.js:3:83)", "a", "b"},
		},
	})
}
