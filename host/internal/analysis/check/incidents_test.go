package check

import (
	"fmt"
	"slices"
	"testing"
)

func TestOneKindOfFaultDoesNotCrowdOutAnother(t *testing.T) {
	var n incidents
	for i := range 50 {
		n.add("trap", fmt.Sprint("bad pointer ", i%10), nil)
	}
	n.add("fuel", "", nil)
	if len(n.found) != incidentsPerKind+1 || n.found[0].Count != 5 || n.found[incidentsPerKind].Kind != "fuel" {
		t.Errorf("got %+v", n.found)
	}
}

func TestLogTailKeepsAPanicsMessage(t *testing.T) {
	var tail logTail
	tail.add("thinking")
	tail.add("panic: lost")
	for i := range lastLines + 5 {
		tail.add(fmt.Sprint("frame ", i))
	}
	if got := tail.excerpt(); len(got) != lastLines+2 || !slices.Equal(got[:3], []string{"panic: lost", "(5 lines left out)", "frame 5"}) {
		t.Errorf("got %q", got)
	}
}
