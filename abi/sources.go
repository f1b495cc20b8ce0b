//go:build !wasm

package abi

import "embed"

// Sources holds this folder's source files: the message layouts and, under
// sdk, the libraries for bots. "ludus new" copies them into a bot's project.
// Python's are named apart, because a folder is embedded without its _ files.
//
//go:embed abi.go */*.go sdk sdk/python/ludus/_*.py
var Sources embed.FS
