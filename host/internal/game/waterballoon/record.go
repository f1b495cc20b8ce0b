package waterballoon

import "slices"

// rounded keeps the four decimals that log.out shows, which halves a replay.
func rounded(value float64) float64 { return round(value, 10_000) }

func (r *referee) startEvent() Start {
	event := Start{
		Steps:   int(r.state.Steps),
		Order:   slices.Clone(r.order),
		Players: r.playerPlaces(),
		Balloon: r.balloonPlace(),
	}
	for _, player := range r.players() {
		event.Stats = append(event.Stats, Stats(player.Stats))
	}
	return event
}

func (r *referee) stepEvent(step, soaked int, scores []float64) Step {
	event := Step{
		Step:    step,
		Players: r.playerPlaces(),
		Balloon: r.balloonPlace(),
		Misses:  append([]int(nil), r.misses...),
		Hitter:  r.lastHitter,
	}
	for _, hit := range r.hits {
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

func (r *referee) playerPlaces() [][2]float64 {
	places := make([][2]float64, r.state.PlayerCount)
	for seat, player := range r.players() {
		places[seat] = [2]float64{rounded(player.X), rounded(player.Y)}
	}
	return places
}

func (r *referee) balloonPlace() [3]float64 {
	balloon := &r.state.Balloon
	return [3]float64{rounded(balloon.X), rounded(balloon.Y), rounded(balloon.Height)}
}
