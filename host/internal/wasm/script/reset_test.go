package script_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
)

// nosy tells all that it can see of its past, and then misbehaves as it is told.
var nosy = map[pack.Language]string{
	py: `import os, random, sys, time, _ludus_host
book, seen, own = os.open("book", os.O_RDONLY), [], random.Random()
deep = lambda n: sum(map(deep, [n - 1])) if n else read()
def read():
    line = input()
    seen.append(object())
    if line == "throw": raise ValueError(line)
    if line == "exit": os._exit(3)
    if line == "spin": sum(range(10**12))
    if line == "half": return os.write(1, b"[1,")
    if line == "grow": seen.append(bytes(5_000_000))
    if line == "deep": print(0); return deep(40)
    print(len(seen), id(seen[-1]), hash("a"), os.read(book, 1), os.open("book", os.O_RDONLY), time.time_ns(), _ludus_host.fuel(), random.random(), own.random())
    return 0
while True: read()
`,
	js: `import * as os from "qjs:os";
import * as std from "qjs:std";
const book = os.open("book", os.O_RDONLY), seen = [], byte = new Uint8Array(1);
const deep = (n) => (n ? 1 + deep(n - 1) : read());
function read() {
  const line = readline();
  seen.push({});
  if (line === "throw") throw new Error(line);
  if (line === "exit") std.exit(3);
  if (line === "spin") for (;;);
  if (line === "half") return std.out.puts("[1,");
  if (line === "grow") seen.push(new ArrayBuffer(5e6));
  if (line === "deep") return print(0), deep(40);
  os.read(book, byte.buffer, 0, 1);
  print(seen.length, byte[0], os.open("book", os.O_RDONLY), performance.now(), ludusHost.fuel(), Math.random());
}
for (;;) read();
`,
}

// endings are matches that leave a script in a bad way.
var endings = [][]string{{"look", "throw"}, {"exit"}, {"look", "spin"}, {"half"}, {"grow", "look"}, {"deep", "look"}, {"deep"}, {}}

func loadNosy(t *testing.T, language pack.Language, engine sandbox.Engine) *sandbox.Image {
	spec := specFor(language)
	spec.Engine, spec.Limits.FuelPerMove, spec.Limits.FuelBank = engine, 20_000_000, 0
	image, err := tryLoad(t, botOf(language, nosy[language], "book", "abcdef"), spec)
	if err != nil {
		t.Fatal(err)
	}
	return image
}

func TestTheThousandthMatchIsTheFirst(t *testing.T) {
	forEachLanguage(t, func(t *testing.T, language pack.Language) {
		image := loadNosy(t, language, sandbox.Compiler)
		first := play(t, image, 7, "look", "look")
		if first.Stack != nil || first.Moves[0] == first.Moves[1] {
			t.Fatalf("%+v", first)
		}
		for match := 2; match < 1000; match += 2 {
			ending := endings[match/2%len(endings)]
			if !testkit.InCI() && match > 100 && len(ending) > 1 {
				ending = ending[:1] // the costly ones
			}
			play(t, image, uint64(match), ending...)
			if got := play(t, image, 7, "look", "look"); !reflect.DeepEqual(got, first) {
				t.Fatalf("match %d, after %q:\n%+v\nand the first:\n%+v", match+1, ending, got, first)
			}
		}
	})
}

func TestAResetIsANewInstance(t *testing.T) {
	forEachLanguage(t, func(t *testing.T, language pack.Language) {
		reused := loadNosy(t, language, sandbox.Compiler)
		var interpreted *sandbox.Image // which makes a new instance for each match
		if language == js || testkit.InCI() {
			interpreted = loadNosy(t, language, sandbox.Interpreter)
		}
		var kinds []string
		for seed, match := range endings {
			want := play(t, loadNosy(t, language, sandbox.Compiler), uint64(seed), match...)
			if got := play(t, reused, uint64(seed), match...); !reflect.DeepEqual(got, want) {
				t.Errorf("%q after a reset:\n%+v\nand when new:\n%+v", match, got, want)
			}
			if interpreted != nil {
				if got := play(t, interpreted, uint64(seed), match...); !reflect.DeepEqual(got, want) {
					t.Errorf("%q on the interpreter:\n%+v\nand compiled:\n%+v", match, got, want)
				}
			}
			if len(match) > 0 {
				if kind, _, faulted := strings.Cut(want.Moves[len(match)-1], ": "); faulted {
					kinds = append(kinds, kind)
				}
			}
		}
		if !slices.Equal(kinds, []string{"trap", "trap", "fuel", "illegal"}) {
			t.Errorf("the faults were %q", kinds)
		}
	})
}

// The engine's snapshot of a stack must not remember where the memory was, since another bot may be playing there.
func TestAScriptFollowsItsMemory(t *testing.T) {
	var images []*sandbox.Image
	for _, name := range []string{"a", "b", "c"} {
		images = append(images, load(t, botOf(py, inPython("seen = '"+name+"'", "seen += line\nprint(seen)"))))
	}
	pool := sandbox.NewPool(t.Context())
	defer pool.Close()
	for range 3 { // memories come back in reverse order, so they change hands
		var seats []*sandbox.Instance
		for _, image := range images {
			seats = append(seats, testkit.Must(pool.Acquire(image, rand.NewPCG(1, 2), nil)))
		}
		var replies []string
		for _, message := range []string{"1", "2"} {
			for _, in := range seats {
				reply, _, _ := in.Move([]byte(message))
				replies = append(replies, string(reply))
			}
		}
		if got := strings.Join(replies, " "); got != "a1 b1 c1 a12 b12 c12" {
			t.Error(got)
		}
		for _, in := range seats {
			pool.Release(in)
		}
	}
}

// Python bots take turns in the same memories, whatever the last one left there.
func TestAScriptPlaysAlikeAfterAnother(t *testing.T) {
	const move = "junk = b'j' * int(line)\nprint(zlib.crc32(kept), zlib.crc32(bytes(10**6)), id(object()), hasattr(zlib, 'mark'))\nzlib.mark = 1"
	var images []*sandbox.Image
	var alone []record
	for _, kept := range []string{"10", "300_000", "5_000_000"} { // the last is too much for a patch
		image := load(t, botOf(py, inPython("import zlib; kept = b'k' * "+kept, move)))
		images, alone = append(images, image), append(alone, play(t, image, 1, "1", "1"))
	}
	for _, junk := range []string{"100", "2_000_000", "30_000_000", "10**99"} {
		for last := range images {
			for next, image := range images {
				play(t, images[last], 2, junk)
				if got := play(t, image, 1, "1", "1"); !reflect.DeepEqual(got, alone[next]) || !strings.HasSuffix(got.Moves[0], "False") {
					t.Errorf("bot %d, after %d made %s bytes:\n%+v\nand alone:\n%+v", next, last, junk, got, alone[next])
				}
			}
		}
	}
}
