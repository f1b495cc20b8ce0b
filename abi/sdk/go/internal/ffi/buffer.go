// Package ffi is the bot's side of the ABI: the shared buffer and the host's functions.
package ffi

// Buffer holds the message when a move begins, and the reply when it ends.
// A project for a game with larger messages is written with more.
var Buffer [64 * 1024]byte

// NoStrategy is the panic of a bot that is asked to move before it has called Play.
const NoStrategy = "Play was not called: call it from init, because a bot's main never runs"
