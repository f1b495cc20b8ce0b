// A Gladiators bot. It walks the route that costs the least resistance, as if towers never moved.
package main

import (
	"math"

	gl "ludus/abi/sdk/go/gladiators"
)

func init() { gl.Play(step) }

// plan holds the best step from each cell, by row. It is kept from move to move.
var plan [gl.Side][gl.Side]gl.Direction

func step(field *gl.Field) gl.Direction {
	if field.Step == 0 || field.TowersMove {
		replan(field)
	}
	here := field.Here()
	var route []gl.Cell
	for cell := here; plan[cell.Y][cell.X] != gl.Stay; {
		cell = cell.Next(plan[cell.Y][cell.X])
		route = append(route, cell)
	}
	gl.ShowRoute(route)
	return plan[here.Y][here.X]
}

// replan sweeps the field, from the exit backwards, until no cell finds a cheaper way out.
func replan(field *gl.Field) {
	var toExit [gl.Side][gl.Side]float64
	for y := range gl.Side {
		for x := range gl.Side {
			toExit[y][x], plan[y][x] = math.Inf(1), gl.Stay
		}
	}
	toExit[gl.Exit.Y][gl.Exit.X] = 0
	for improved := true; improved; {
		improved = false
		for y := gl.Exit.Y; y >= 0; y-- {
			for x := gl.Exit.X; x >= 0; x-- {
				for _, direction := range gl.Directions {
					next := gl.Cell{X: x, Y: y}.Next(direction)
					if !field.IsOpen(next) {
						continue
					}
					if cost := field.Cost(next) + toExit[next.Y][next.X]; cost < toExit[y][x] {
						toExit[y][x], plan[y][x], improved = cost, direction, true
					}
				}
			}
		}
	}
}

// main never runs, but Go requires it.
func main() {}
