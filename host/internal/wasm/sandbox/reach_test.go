package sandbox

import (
	"strings"
	"testing"

	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm"
)

func TestAddressesFrom2GiBAreOutOfReach(t *testing.T) {
	const (
		address = "\x41\x80\x08\x28\x02\x00" // from the message
		top     = "\x80\x80\x80\x80\x78"     // 1<<31, as a constant
		offset  = "\x80\x80\x80\x80\x08"     // and as an offset
	)
	forEachEngine(t, func(t *testing.T, spec Spec) {
		spec.Limits.Memory, spec.Limits.FuelPerMove = 4<<30, 1e9
		for name, access := range map[string]string{
			"load":     address + "\x2d\x00\x00\x1a",
			"store":    address + "\x41\x01\x3a\x00\x00",
			"fill":     address + "\x41\x01\x41\x01\xfc\x0b\x00",
			"constant": "\x41" + top + "\x2d\x00\x00\x1a",
			"offset":   "\x41\x00\x2d\x00" + offset + "\x1a",
		} {
			// It grows for as long as it can, a page at a time.
			s := sit(t, hostile.Bot(nil, "\x03\x40\x41\x01\x40\x00\x41\x7f\x47\x0d\x00\x0b"+access).Encode(), spec)
			for _, at := range []uint32{MaxMemory, MaxMemory + wasm.PageSize, 1<<32 - 1} {
				_, _, fault := s.Move(words(at))
				if fault == nil || fault.Kind != FaultTrap || !strings.Contains(fault.Reason, "out of bounds") || s.MemorySize() != MaxMemory {
					t.Fatalf("%s at %#x, in %d bytes: %+v", name, at, s.MemorySize(), fault)
				}
				s.nextMatch()
			}
			if strings.HasPrefix(access, address) {
				s.reply(words(MaxMemory - 1))
			}
		}
	})
}
