// Package guest is the bot's side of the ABI: the shared buffer and the host's functions.
package guest

import "ludus/abi"

// Buffer holds the message when a move begins, and the reply when it ends.
var Buffer [abi.MaxBufferSize]byte

// NoStrategy is the panic of a bot that is asked to move before it has called Play.
const NoStrategy = "Play was not called: call it from init, because a bot's main never runs"
