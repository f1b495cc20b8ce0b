package child

import (
	"os"
	"slices"
	"strings"
)

// Wall names the parts of a confinement, with "+" between them.
type Wall string

const (
	// landlockPart keeps a copy to its folder, and seccompPart from the network, from programs and from other processes.
	landlockPart, seccompPart = "landlock", "seccomp"

	wallVariable = "LUDUS_WALL"
)

func (w Wall) has(part string) bool { return slices.Contains(strings.Split(string(w), "+"), part) }

// Lacks says what a copy behind this wall can still do, and why. It is empty for a whole wall.
func (w Wall) Lacks() string {
	switch {
	case !w.has(landlockPart) && !w.has(seccompPart):
		return "this system has neither Linux's Landlock nor seccomp, so the process that plays bots has all of your rights"
	case !w.has(landlockPart):
		return "this system has no Landlock, so the process that plays bots can open all of your files"
	case !w.has(seccompPart):
		return "this system has no seccomp, so the process that plays bots can use the network"
	}
	return ""
}

// Setting is the line of an environment that asks a copy to raise this wall.
func (w Wall) Setting() string { return wallVariable + "=" + string(w) }

// Asked returns the wall that this process was started to raise, which may be none.
func Asked() Wall { return Wall(os.Getenv(wallVariable)) }
