package sandbox

import (
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm"
)

// saving returns how much less a move costs under table 2. The move has these many locals besides its parameter, which is 0.
func saving(t *testing.T, locals int, code string) int64 {
	bot := hostile.Bot(slices.Repeat([]wasm.Type{wasm.I32}, locals), code).Encode()
	_, first := sit(t, bot, specUnder(1, Compiler)).reply(nil)
	_, second := sit(t, bot, specUnder(2, Compiler)).reply(nil)
	return first - second
}

func TestTable2ChargesForSixteenLocalsAtATime(t *testing.T) {
	for locals, want := range map[int]int64{0: 0, 15: 15, 16: 15, 160: 150} {
		if got := saving(t, locals, ""); got != want {
			t.Errorf("%d locals save %d, not %d", locals, got, want)
		}
	}
}

func TestTable2ChargesForWhatIsReallyMerged(t *testing.T) {
	const locals, entry = 32, 30
	each := func(count int, before, after string) (code string) {
		for local := range count {
			code += before + string(byte(1+local)) + after
		}
		return code
	}
	set := func(count int) string { return each(count, "\x20\x00\x45\x21", "") }
	read := func(count int) string { return each(count, "\x20", "\x1a") }
	const opensIf, again = "\x20\x00\x04\x40", "\x20\x00\x0d\x00\x0b"
	// Table 1 charges 4 at each of these places.
	for name, c := range map[string]struct {
		code  string
		price int64
	}{
		"all are read afterwards":    {opensIf + set(32) + "\x0b" + read(32), 4},
		"half are":                   {opensIf + set(32) + "\x0b" + read(16), 2},
		"all are set again first":    {opensIf + set(32) + "\x0b" + set(32) + read(32), 0},
		"one is set many times":      {opensIf + strings.Repeat(set(1), 32) + "\x0b" + read(32), 0},
		"set before the paths part":  {"\x02\x40" + set(32) + again + read(32), 0},
		"set on a path that leaves":  {opensIf + set(32) + "\x00\x0b" + read(32), 0},
		"all go round a loop":        {"\x03\x40" + read(32) + set(32) + again, 4},
		"each round sets them first": {"\x03\x40" + set(32) + read(32) + again + read(32), 0},
	} {
		if got := 4 + entry - saving(t, locals, c.code); got != c.price {
			t.Errorf("%s: the price is %d, not %d", name, got, c.price)
		}
	}
	// These are read only by way of the loop around them.
	if got := 8 + entry - saving(t, locals, "\x03\x40"+read(32)+opensIf+set(32)+"\x0b"+again); got != 8 {
		t.Errorf("round an outer loop the price is %d", got)
	}
}

func TestTable2ChargesLessForLoadsThatCannotWait(t *testing.T) {
	const (
		at0, at8, at256, at260 = "\x20\x00\x28\x02\x00\x1a", "\x20\x00\x28\x02\x08\x1a", "\x20\x00\x28\x02\x80\x02\x1a", "\x20\x00\x28\x02\x84\x02\x1a"
		opensIf                = "\x20\x00\x45\x04\x40"
	)
	for name, c := range map[string]struct {
		code  string
		cheap int64
	}{
		"again":                    {at0 + at0 + at0, 2},
		"nearby":                   {at8 + at0 + at256, 2},
		"too far":                  {at0 + at260, 0},
		"near only to a cheap one": {at0 + at256 + at260, 1},
		"after the local is set":   {at0 + "\x41\x00\x21\x00" + at0, 0},
		"after a call":             {at0 + "\x41\x00\x10\x00\x1a" + at0, 0},
		"again past a branch":      {at0 + opensIf + at0 + "\x0b" + at0, 2},
		"nearby past a branch":     {at0 + opensIf + at8 + "\x0b", 0},
		"on one path only":         {opensIf + at0 + "\x0b" + at0, 0},
		"inside a loop":            {at0 + "\x03\x40" + at0 + "\x20\x00\x0d\x00\x0b", 0},
	} {
		if got := saving(t, 0, c.code); got != 20*c.cheap {
			t.Errorf("%s: saves %d, not %d", name, got, 20*c.cheap)
		}
	}
}

// A deep stack must not let a bot run on far past its budget, on the way down or back up.
func TestDeepRecursionCannotOutrunItsFuel(t *testing.T) {
	const (
		count   = "\x41\x00\x41\x00\x28\x02\x00\x41\x01\x6a\x36\x02\x00" // 33 fuel
		recurse = "\x20\x00\x04\x40\x20\x00\x41\x01\x6b\x10\x02\x1a\x0b"
	)
	work := strings.Repeat(count, 40)
	for name, code := range map[string]string{"down": work + recurse, "up": recurse + work} {
		bot := hostile.Bot(nil, "\x41\x90\xce\x00\x10\x02\x1a") // 10,000 deep
		bot.Funcs = append(bot.Funcs, wasm.Func{Body: []byte("\x00" + code + "\x20\x00\x0b")})
		spec := specUnder(2, Compiler)
		spec.Limits.FuelPerMove = 1_000_000
		s := sit(t, bot.Encode(), spec)
		_, _, fault := s.Move(nil)
		if done := 33 * le.Uint32(s.memory.Bytes); fault == nil || fault.Kind != FaultFuel || done > 1_100_000 {
			t.Errorf("on the way %s it did work worth %d, with fault %v", name, done, fault)
		}
	}
}
