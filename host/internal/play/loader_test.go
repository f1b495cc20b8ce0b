package play

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
)

// counted is a house bot that counts how often its file is read, which loading it does once.
func counted(name, house string, reads *int) contest.Bot {
	bot := contesttest.Bot("house:" + house)
	return contest.Bot{Name: name, Blob: blob.Stored(bot.SHA256, func(string) ([]byte, error) {
		*reads++
		return bot.Read()
	})}
}

func TestABotStaysLoadedWhileHeldAndAWhileLonger(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l Loader
		defer l.Close()
		reads := 0
		g := contesttest.Game("weakest-link", counted("spy", "spy", &reads))
		g.Runtimes = contest.Runtimes{} // settled, as a stored contest's are, so no file is read to choose them
		loadAfter := func(wait time.Duration, want int) *Loaded {
			t.Helper()
			time.Sleep(wait)
			loaded := testkit.Must(l.Load(t.Context(), g, "1"))
			if reads != want {
				t.Fatalf("after %s more, the bot has been loaded %d times, want %d", wait, reads, want)
			}
			return loaded
		}
		held := loadAfter(0, 1)
		loadAfter(0, 1).Close()
		loadAfter(2*keepUnused, 1).Close()
		held.Close()
		loadAfter(keepUnused/2, 1).Close()
		loadAfter(2*keepUnused, 2).Close()
	})
}

func TestANewVersionTakesTheOldOnesPlace(t *testing.T) {
	var l Loader
	for _, version := range []string{"spy", "guard", "sniper"} {
		testkit.Must(l.Load(t.Context(), contesttest.Game("weakest-link", counted("fox", version, new(int))), "1")).Close()
	}
	if len(l.cached) != 1 {
		t.Errorf("%d versions are loaded", len(l.cached))
	}
	if l.Close(); len(l.cached) != 0 {
		t.Errorf("%d bots outlive the loader", len(l.cached))
	}
}

func TestAFailedLoadHoldsNothing(t *testing.T) {
	var l Loader
	g := contesttest.Game("weakest-link", contesttest.Bot("house:spy"), contest.NewBot("junk", []byte("junk")))
	if _, err := l.Load(t.Context(), g, "1"); !errors.As(err, new(*RefusedError)) {
		t.Errorf("got %v", err)
	}
	if l.Close(); len(l.cached) != 0 {
		t.Errorf("%d bots are still loaded", len(l.cached))
	}
}

// roomy is a game that asks for a larger buffer than its bots have room for.
type roomy struct{ game.Game }

func (r roomy) Info() game.Info {
	info := r.Game.Info()
	info.Manifest = new(*info.Manifest)
	info.BufferSize = 1 << 16
	return info
}

func TestAnImageIsNotSharedAcrossBufferSizes(t *testing.T) {
	g := contesttest.Game("weakest-link", contesttest.Bot("house:spy"))
	defer testkit.Must(loader.Load(t.Context(), g, "1")).Close()
	if _, err := loader.Load(t.Context(), contest.NewDivision(roomy{g.Game}).With(g.Bots...), "1"); !errors.As(err, new(*RefusedError)) {
		t.Errorf("got %v", err)
	}
}
