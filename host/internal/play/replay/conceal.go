package replay

// Conceal takes out what only a bot's owner may read, in each seat that mayRead does not allow.
// It leaves of a move its fuel and the kind of its fault, which standings count in public anyway.
func (r *Replay) Conceal(mayRead func(seat int) bool) {
	for _, move := range r.Moves() {
		if mayRead(move.Seat) {
			continue
		}
		fault := move.Fault
		*move = Move{Seat: move.Seat, Fuel: move.Fuel}
		if fault != nil {
			move.Fault = &Fault{Kind: fault.Kind}
		}
	}
}
