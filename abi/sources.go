//go:build !wasm

package abi

import "embed"

// Sources holds this folder's source files: the message layouts and, under
// sdk, the guest libraries. "ludus new" copies them into a bot's project.
//
//go:embed abi.go */*.go sdk
var Sources embed.FS
