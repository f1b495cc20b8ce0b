package match

// Add makes o the total of itself and another seat's outcome.
func (o *Outcome) Add(other Outcome) {
	o.Score += other.Score
	o.Moves += other.Moves
	o.Fuel += other.Fuel
	o.MaxFuel = max(o.MaxFuel, other.MaxFuel)
	o.Faults.Fuel += other.Faults.Fuel
	o.Faults.Trap += other.Faults.Trap
	o.Faults.Illegal += other.Faults.Illegal
}
