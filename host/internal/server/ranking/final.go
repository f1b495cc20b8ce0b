package ranking

import (
	"context"
	"os"
	"slices"

	"ludus/host/internal/archive"
	"ludus/host/internal/archive/commitment"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
)

// playFinal freezes the entries, plays the final and publishes it. It can be
// stopped anywhere: the next call goes on from the saved blocks, to the same bytes.
func (r *Ranker) playFinal(ctx context.Context) error {
	r.setAll(api.Waiting)
	r.Drain()
	if err := r.Store.Freeze(); err != nil {
		return err
	}
	reveal, final, err := r.final()
	if err != nil {
		return err
	}
	r.Log.Info("entries are frozen; playing the final", "entries", len(reveal.Entries))
	played, err := r.playIntoFolder(ctx, final)
	if err != nil {
		return err
	}
	if err := r.writePublication(reveal); err != nil {
		return err
	}
	rankings := map[string]*store.Ranking{}
	for _, result := range played {
		rankings[result.Game] = &store.Ranking{Final: true, Seed: final.Seed, Result: result}
		if err := r.Store.AddRanking(rankings[result.Game]); err != nil {
			return err
		}
		r.logFailures(rankings[result.Game])
	}
	r.publish(reveal, rankings)
	r.Log.Info("the final is published", "folder", r.FinalDir())
	return nil
}

// playIntoFolder leaves the folder empty if no game has bots enough.
func (r *Ranker) playIntoFolder(ctx context.Context, final *contest.Contest) ([]results.Game, error) {
	if len(final.Games) == 0 {
		return nil, os.MkdirAll(r.FinalDir(), 0o777)
	}
	admitted, err := r.Loader.Admit(ctx, final, true)
	if err != nil {
		return nil, err
	}
	defer admitted.Close()
	// The folder is the server's own, so whatever else is in its place may go.
	output := archive.Output{Dir: r.FinalDir(), Resume: true, Force: true, EditReplay: func(played *replay.Replay) {
		conceal(played, func(string) bool { return false })
	}}
	outcome, err := output.Run(ctx, admitted, play.Options{Executor: r.Executor, Progress: r.showProgress})
	if err != nil {
		return nil, err
	}
	return outcome.Games, nil
}

// final returns the contest that frozen entries make.
func (r *Ranker) final() (commitment.Reveal, *contest.Contest, error) {
	reveal := commitment.Reveal{Secret: r.Opening.Secret, Terms: r.Opening.Terms}
	entries, err := r.Store.Entries()
	if err != nil {
		return reveal, nil, err
	}
	for _, entry := range entries {
		reveal.Entries = append(reveal.Entries, commitment.Entry{Game: entry.Game, Bot: entry.Entrant, SHA256: entry.SHA256})
	}
	final, err := reveal.Final(r.Terms.Catalog(), r.Opening.Name, r.Store.File)
	return reveal, final, err
}

// recallFinal publishes at once a final that an earlier server finished. If any
// of it is missing, as after a restore from a backup, Step plays it again.
func (r *Ranker) recallFinal() error {
	phase, err := r.Store.Phase()
	if err != nil || !phase.Frozen || !r.hasPublication() {
		return err
	}
	reveal, final, err := r.final()
	if err != nil {
		return err
	}
	rankings := map[string]*store.Ranking{}
	for _, status := range r.Status().Games {
		if status.Ranking != nil && status.Ranking.Final {
			rankings[status.Game] = status.Ranking
		}
	}
	if !slices.ContainsFunc(final.Games, func(g *contest.Game) bool { return rankings[g.Name()] == nil }) {
		r.publish(reveal, rankings)
	}
	return nil
}

func (r *Ranker) publish(reveal commitment.Reveal, rankings map[string]*store.Ranking) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status.Reveal = &reveal
	for i, status := range r.status.Games {
		r.status.Games[i] = GameStatus{Game: status.Game, Ranking: rankings[status.Game], Activity: api.Idle}
	}
}
