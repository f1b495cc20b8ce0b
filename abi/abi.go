// Package abi names the contract between Ludus and its bots. Its subpackages
// hold each game's message layouts, for the host and for bots written in Go.
//
// docs/abi.md describes the contract in full.
package abi

// Version is the version of the contract.
const Version = 1

// Names that a bot exports, besides one move function for each game it plays.
const (
	ExportMemory     = "memory"
	ExportBuffer     = "ludus_buffer"
	ExportInitialize = "_initialize"
)

// ImportModule is the module name of the host's own functions: random, log, fuel and param.
const ImportModule = "ludus"

// MaxBufferSize is the most that a built-in game asks of ludus_buffer, in bytes.
const MaxBufferSize = 16 << 10
