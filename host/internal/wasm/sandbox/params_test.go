package sandbox

import (
	"math"
	"strings"
	"testing"
)

func TestParamGivesTheDefaultAndRefusesANameThatCannotBeSet(t *testing.T) {
	const nameAt = 1024 + 3*8 // after the three arguments
	c, half := callerOf(t, "ludus.param"), math.Float64bits(0.5)
	var fuels [2]int64
	for i := range fuels {
		reply, fuel, fault := c.Move(arguments(nameAt, 1, half, 'a'))
		if fuels[i] = fuel; fault != nil || le.Uint64(reply) != half {
			t.Fatalf("the reply is %x, and the fault %v", reply, fault)
		}
	}
	if fuels[0] != fuels[1] {
		t.Errorf("the first read costs %d, and the second %d", fuels[0], fuels[1])
	}
	if _, _, fault := c.Move(arguments(nameAt, 2, half, 'a'|' '<<8)); fault == nil || !strings.HasPrefix(fault.Reason, `"a " cannot name a parameter`) {
		t.Errorf("the fault is %v", fault)
	}
}
