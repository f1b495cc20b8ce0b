// Package fused has the mistakes that the search for inexact arithmetic must find.
package fused

import "math"

// Advance rounds once or twice, as the compiler likes, and its cosine varies too.
func Advance(x, speed, angle float64) float64 { return x + speed*math.Cos(angle) }
