package play

import (
	"context"

	"ludus/host/internal/game"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/play/match"
	"ludus/host/internal/play/replay"
)

// Feed gives binary messages to the one bot of a match, in order, until it crashes, and returns its moves.
// No referee takes part, so a reply is judged only by its form.
func (l *Loader) Feed(ctx context.Context, single Single, messages [][]byte) ([]replay.Move, error) {
	described := single.Game.Info().Manifest
	recording := &match.Recording{Messages: true, MovesOnly: true}
	g, in, err := l.loadSingle(ctx, single, true)
	if err != nil {
		return nil, err
	}
	defer g.Close()
	if err := g.playOnce(g.NewRunnerFor(ctx, feeder{described, messages}, len(in.Lineup)), in, match.Watch{Recording: recording}); err != nil {
		return nil, err
	}
	for _, move := range recording.Moves() {
		move.Spell(described)
	}
	return recording.Moves(), nil
}

// feeder stands in for a referee.
type feeder struct {
	manifest *manifest.Manifest
	messages [][]byte
}

func (f feeder) Play(m *game.Match) {
	for _, message := range f.messages {
		kind, err := f.manifest.MessageOf(message)
		if err != nil {
			m.Err = err
			return
		}
		if reply, ok := m.Seats[0].Ask(message); ok {
			if err := kind.Reply.Check(reply); err != nil {
				m.Seats[0].Illegal(err.Error())
			}
		}
	}
}
