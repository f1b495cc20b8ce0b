package waterballoon

import "slices"

// rounded keeps the four decimals that log.out shows, which halves a replay.
func rounded(value float64) float64 { return round(value, 10_000) }

func (t *table) startEvent() Start {
	event := Start{
		Steps:   int(t.state.Steps),
		Order:   slices.Clone(t.order),
		Players: t.playerPlaces(),
		Balloon: t.balloonPlace(),
	}
	for _, player := range t.players() {
		event.Stats = append(event.Stats, Stats(player.Stats))
	}
	return event
}

func (t *table) stepEvent(step, soaked int, scores []float64) Step {
	event := Step{
		Step:    step,
		Players: t.playerPlaces(),
		Balloon: t.balloonPlace(),
		Misses:  append([]int(nil), t.misses...),
		Hitter:  t.lastHitter,
	}
	for _, hit := range t.hits {
		for axis, value := range hit.Vector {
			hit.Vector[axis] = rounded(value)
		}
		event.Hits = append(event.Hits, hit)
	}
	if soaked != nobody {
		event.Burst = &Burst{Soaked: soaked}
		for _, score := range scores {
			event.Burst.Scores = append(event.Burst.Scores, int(score))
		}
	}
	return event
}

func (t *table) playerPlaces() [][2]float64 {
	places := make([][2]float64, t.state.PlayerCount)
	for seat, player := range t.players() {
		places[seat] = [2]float64{rounded(player.X), rounded(player.Y)}
	}
	return places
}

func (t *table) balloonPlace() [3]float64 {
	balloon := &t.state.Balloon
	return [3]float64{rounded(balloon.X), rounded(balloon.Y), rounded(balloon.Height)}
}
