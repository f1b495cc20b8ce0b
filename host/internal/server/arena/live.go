package arena

import (
	"context"
	"errors"
	"sync"
	"time"

	"ludus/host/internal/play"
	"ludus/host/internal/server/live"
)

func (l *local) Play(ctx context.Context, job Job, fixtures play.Fixtures, remote bool, report func(live.Report)) (news live.Report, err error) {
	// Loading cannot pause. So if it takes long, it gives up its core and goes on beside the other turns.
	gaveUp := make(chan struct{})
	slow := time.AfterFunc(live.Slice, func() {
		report(live.Report{})
		close(gaveUp)
	})
	loaded, err := l.load(ctx, job)
	hasCore := slow.Stop()
	if !hasCore {
		<-gaveUp
	}
	if err != nil {
		return news, err
	}
	defer loaded.Close()

	news = live.Report{Languages: loaded.Languages, Played: map[int]play.Played{}}
	send := func(paused bool) {
		news.Paused = paused
		report(news)
		news = live.Report{Played: map[int]play.Played{}}
	}
	if remote {
		err = l.playRemotely(ctx, loaded, fixtures, &news, func() { send(false) })
		return news, err
	} else if !hasCore {
		send(true)
	}
	inTurn := play.Local{Jobs: 1, Slice: live.Slice, Pause: func() { send(true) }}
	err = inTurn.PlayFixtures(ctx, loaded, fixtures, func(index int, played play.Played) error {
		if news.Played[index] = played; played.GivenUp {
			return errGivenUp
		}
		return nil
	})
	if errors.Is(err, errGivenUp) {
		err = nil
	}
	return news, err
}

// errGivenUp ends a turn early, since the field is likely to change.
var errGivenUp = errors.New("a match was given up")

// playRemotely adds what the workers play to news, and sends that once in each Slice, not match by match.
func (l *local) playRemotely(ctx context.Context, loaded *play.Loaded, fixtures play.Fixtures, news *live.Report, send func()) error {
	var mu sync.Mutex
	ended := make(chan error)
	go func() {
		ended <- l.executor.PlayFixtures(ctx, loaded, fixtures, func(index int, played play.Played) error {
			mu.Lock()
			defer mu.Unlock()
			news.Played[index] = played
			return nil
		})
	}()
	for ticks := time.Tick(live.Slice); ; {
		select {
		case err := <-ended:
			return err
		case <-ticks:
			if mu.Lock(); len(news.Played) > 0 {
				send()
			}
			mu.Unlock()
		}
	}
}
