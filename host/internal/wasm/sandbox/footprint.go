package sandbox

import (
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/sandbox/memory"
)

// engineState is about what the engine keeps for any instance.
const engineState = 64 << 10

// footprint estimates the bytes of RAM that an idle instance holds.
func (in *Instance) footprint() int64 {
	// The engine doubles its stack as it fills, and never gives it back.
	return engineState + int64(in.memory.Resident()) + 2*in.stackSize + in.program.footprint() + in.module.metered.InstanceSize
}

// leastFootprint is that of a new instance.
func (m *Image) leastFootprint() int64 {
	return engineState + int64(m.memory.Used()) - m.sharedBytes() + m.metered.InstanceSize
}

// sharedBytes is how much of the image an instance has no copy of, until it writes there.
func (m *Image) sharedBytes() int64 { return m.held.files * int64(m.memory.Used()) }

// seatUsage is all that an instance with this footprint takes.
func (m *Image) seatUsage(footprint int64) usage {
	if m.spec.memoryMethod() == memory.Compare {
		return usage{bytes: footprint, addresses: footprint}
	}
	// Its memory is mapped in two parts: usable and not. A shared image splits the first in three.
	return usage{bytes: footprint, addresses: int64(m.metered.MaxPages)*wasm.PageSize + engineState, mappings: 2 + 2*m.held.files}
}
