package sandbox

import (
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/sandbox/memory"
)

// engineState is about what the engine keeps for any instance.
const engineState = 64 << 10

// footprint estimates the bytes of RAM that an idle instance holds.
func (in *Instance) footprint() int64 {
	bytes := engineState + in.module.metered.InstanceSize
	if in.program != nil {
		bytes += in.program.footprint()
	} else {
		bytes += 2 * in.stackSize // the engine doubles its stack as it fills, and never gives it back
	}
	if in.memory != nil {
		bytes += int64(in.memory.Resident())
	}
	return bytes
}

// leastFootprint is that of a new instance.
func (m *Image) leastFootprint() int64 {
	if m.patch != nil {
		return engineState + m.metered.InstanceSize
	}
	return engineState + (1-m.held.files)*int64(m.memory.Used()) + m.metered.InstanceSize
}

// seatUsage is all that an idle instance with this footprint takes.
func (m *Image) seatUsage(footprint int64) usage {
	if m.patch != nil {
		return usage{bytes: footprint, addresses: footprint}
	}
	return m.memoryUsage(footprint, m.held.files)
}

// playingUsage is what an instance takes once it has written to as much memory as its start-up filled.
func (m *Image) playingUsage() usage {
	bytes := engineState + m.metered.InstanceSize
	if m.patch != nil {
		return m.memoryUsage(bytes+m.state.StartUp.Memory, m.base.held.files)
	}
	return m.memoryUsage(bytes+int64(m.memory.Used()), m.held.files)
}

// memoryUsage is what goes with so many bytes in a memory that maps so many files.
func (m *Image) memoryUsage(bytes, files int64) usage {
	if m.spec.memoryMethod() == memory.Compare {
		return usage{bytes: bytes, addresses: bytes}
	}
	// It is mapped in two parts: usable and not. A shared image splits the first in three.
	return usage{bytes: bytes, addresses: int64(m.metered.MaxPages)*wasm.PageSize + engineState, mappings: 2 + 2*files}
}
