package gladiators

// A match's events are, for each iteration, an Iteration, its Steps and a
// Crossing; then one Result. Pairs are by seat. Cell (x, y) is 10*y + x.

// Iteration is the field and both sides, before the first step.
type Iteration struct {
	Iteration  int  `json:"iteration"` // from 1
	TowersMove bool `json:"towers_move"`
	// Towers keeps its order through a match, so an index names a tower.
	Towers      []Tower       `json:"towers"`
	NewTowers   int           `json:"new_towers"` // how many, at the end of Towers, were just built
	Champions   [2]Gladiator  `json:"champions"`
	Populations [2]Population `json:"populations"`
}

// Tower is an archers' tower.
type Tower struct {
	Cell   int    `json:"cell"`
	Kind   string `json:"kind"` // "plain", "fire" or "explosive"
	Damage int    `json:"damage"`
	Range  int    `json:"range"`
}

// Gladiator is a champion's nine attributes.
type Gladiator struct {
	ID                    int32   `json:"id"`
	Age                   int32   `json:"age"`
	SurvivalProbability   float64 `json:"survival_probability"`
	ExpectedGenerations   float64 `json:"expected_generations"`
	EmotionalIntelligence float64 `json:"emotional_intelligence"`
	PhysicalCondition     float64 `json:"physical_condition"`
	UpperBodyStrength     float64 `json:"upper_body_strength"`
	LowerBodyStrength     float64 `json:"lower_body_strength"`
	Resistance            float64 `json:"resistance"`
}

// Population sums up one side's generation.
type Population struct {
	Size                      int     `json:"size"`
	BestResistance            float64 `json:"best_resistance"`
	MeanResistance            float64 `json:"mean_resistance"`
	WorstResistance           float64 `json:"worst_resistance"`
	MeanAge                   float64 `json:"mean_age"`
	MeanEmotionalIntelligence float64 `json:"mean_emotional_intelligence"`
	MeanPhysicalCondition     float64 `json:"mean_physical_condition"`
	MeanUpperBodyStrength     float64 `json:"mean_upper_body_strength"`
	MeanLowerBodyStrength     float64 `json:"mean_lower_body_strength"`
}

// Step is the field after both champions have stepped and been shot at, and
// the towers have then moved.
type Step struct {
	Step    int       `json:"step"` // from 0
	Walkers [2]Walker `json:"walkers"`
	// Towers is each tower's new cell. It is left out while towers are at rest.
	Towers []int `json:"towers,omitempty"`
}

// Walker is a champion after a step.
type Walker struct {
	Cell       int     `json:"cell"`
	Resistance float64 `json:"resistance"`        // what is left; 0 once it has fallen
	Stepped    bool    `json:"stepped"`           // false if it had already fallen
	Damage     int     `json:"damage"`            // from arrows, in this step
	ShotBy     []int   `json:"shot_by,omitempty"` // towers, from their cells before this step
	Plan       []int   `json:"plan,omitempty"`    // the route that the bot sent, this step's cell first
}

// Crossing ends an iteration.
type Crossing struct {
	Iteration int        `json:"iteration"`
	Towers    []Tower    `json:"towers"` // where they ended
	Routes    [2][]int   `json:"routes"` // the cells walked, from the entrance
	Outcomes  [2]string  `json:"outcomes"`
	Left      [2]float64 `json:"resistance"`
}

// How a crossing ends for a champion.
const (
	arrived  = "arrived"
	fell     = "fell"
	standing = "standing" // the other side arrived, or the steps ran out
)

// Result ends a match.
type Result struct {
	Iterations int        `json:"iterations"`
	Arrival    bool       `json:"arrival"` // false if the iterations ran out
	Scores     [2]float64 `json:"scores"`
}

// Type implements game.Event.
func (Iteration) Type() string { return "iteration" }

// Type implements game.Event.
func (Step) Type() string { return "step" }

// Type implements game.Event.
func (Crossing) Type() string { return "crossing" }

// Type implements game.Event.
func (Result) Type() string { return "result" }
