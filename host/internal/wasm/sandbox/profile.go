package sandbox

// Sample is the fuel spent in one function, when it was reached one way.
type Sample struct {
	Stack []string // innermost first
	Fuel  int64
}

const (
	// Past maxCallPaths, a function's fuel is still counted, but without its callers.
	maxCallPaths   = 50_000
	maxSampleDepth = 64
)

// callPath is a function and, by its place in profile.paths, its caller.
type callPath struct {
	caller   int
	function uint32
}

// profile follows one match's calls. It is nil during a module's start-up.
type profile struct {
	paths   []callPath // the first stands for the host
	fuel    []int64
	places  map[callPath]int
	stack   []int
	counted int64 // of the call in progress
}

func newProfile() *profile {
	return &profile{paths: make([]callPath, 1), fuel: make([]int64, 1), places: map[callPath]int{}, stack: []int{0}}
}

// count gives what was spent since the last event to the function that was running.
func (p *profile) count(spent int64) (running int) {
	running = p.stack[len(p.stack)-1]
	p.fuel[running] += spent - p.counted
	p.counted = spent
	return running
}

func (p *profile) enter(function uint32, spent int64) {
	if p == nil {
		return
	}
	path := callPath{p.count(spent), function}
	place, known := p.places[path]
	if !known && len(p.paths) >= maxCallPaths {
		path.caller = 0
		place, known = p.places[path]
	}
	if !known {
		place = len(p.paths)
		p.places[path], p.paths, p.fuel = place, append(p.paths, path), append(p.fuel, 0)
	}
	p.stack = append(p.stack, place)
}

func (p *profile) leave(spent int64) {
	if p != nil {
		p.count(spent)
		p.stack = p.stack[:len(p.stack)-1]
	}
}

// endCall keeps a program's calls, which go on in its next move.
func (p *profile) endCall(spent int64, isProgram bool) {
	p.count(spent)
	if p.counted = 0; !isProgram {
		p.stack = p.stack[:1]
	}
}

// calls returns the functions in progress, outermost first.
func (p *profile) calls() (functions []uint32) {
	for _, place := range p.stack[1:] {
		functions = append(functions, p.paths[place].function)
	}
	return functions
}

// Profile says where the fuel of this match's moves went, if the module was
// loaded with Spec.Profile. An import's price goes to its caller.
func (in *Instance) Profile() []Sample {
	p := in.profile
	if p == nil {
		return nil
	}
	names := map[uint32]string{}
	var samples []Sample
	for place, fuel := range p.fuel {
		if fuel == 0 {
			continue
		}
		sample := Sample{Fuel: fuel}
		for ; place != 0 && len(sample.Stack) < maxSampleDepth; place = p.paths[place].caller {
			function := p.paths[place].function
			if names[function] == "" {
				names[function] = in.module.functionName(function)
			}
			sample.Stack = append(sample.Stack, names[function])
		}
		samples = append(samples, sample)
	}
	return samples
}
