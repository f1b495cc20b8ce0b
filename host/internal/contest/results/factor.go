package results

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
)

// FuelFactor is what a script's fuel limits are multiplied by, since an interpreter needs more for the same thought.
type FuelFactor struct {
	Python     float64 `json:"python"`
	JavaScript float64 `json:"javascript"`
	// added has the added languages' factors as a JSON object, or nothing, so that limits can be compared and copied.
	added string
}

// Of returns a language's factor: 1 for a compiled bot, and for an added language that has none yet.
func (f FuelFactor) Of(language pack.Language) float64 {
	switch language {
	case "":
		return 1
	case pack.Python:
		return f.Python
	case pack.JavaScript:
		return f.JavaScript
	}
	if factor, isSet := f.addedFactors()[language]; isSet {
		return factor
	}
	return 1
}

// Added returns the added languages that have a factor, in order.
func (f FuelFactor) Added() []pack.Language { return slices.Sorted(maps.Keys(f.addedFactors())) }

// SetAdded gives an added language a factor, which is finite.
func (f *FuelFactor) SetAdded(language pack.Language, factor float64) {
	factors := f.addedFactors()
	factors[language] = factor
	encoded, _ := json.Marshal(factors)
	f.added = string(encoded)
}

func (f FuelFactor) addedFactors() map[pack.Language]float64 {
	factors := map[pack.Language]float64{}
	_ = json.Unmarshal([]byte(f.added), &factors) // it fails only if there are none
	return factors
}

type builtInFactors FuelFactor

// MarshalJSON lists the added languages after the built-in ones.
func (f FuelFactor) MarshalJSON() ([]byte, error) {
	encoded, err := json.Marshal(builtInFactors(f))
	if err != nil || f.added == "" {
		return encoded, err
	}
	return fmt.Appendf(encoded[:len(encoded)-1], ",%s", f.added[1:]), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (f *FuelFactor) UnmarshalJSON(data []byte) error {
	var factors map[pack.Language]float64
	if err := json.Unmarshal(data, &factors); err != nil {
		return err
	}
	*f = FuelFactor{Python: factors[pack.Python], JavaScript: factors[pack.JavaScript]}
	delete(factors, pack.Python)
	delete(factors, pack.JavaScript)
	for _, language := range slices.Sorted(maps.Keys(factors)) {
		if !language.IsAdded() {
			return fmt.Errorf("fuel_factor has %s, which cannot be a language", text.Quote(string(language)))
		}
	}
	if len(factors) > 0 {
		encoded, _ := json.Marshal(factors) // they have just been JSON
		f.added = string(encoded)
	}
	return nil
}
