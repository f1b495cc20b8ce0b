package wasm

// Static limits. Each is far above what compilers emit; docs/sandbox.md lists them.
const (
	MaxModuleSize = 32 << 20
	MaxBodySize   = 2 << 20
	// MaxTableEntries bounds all of a module's tables together, and all of its element segments.
	MaxTableEntries = 250_000

	maxTypes        = 10_000
	maxArity        = 128 // parameters, and results, of one signature
	maxImports      = 1_000
	maxFuncs        = 100_000
	maxTables       = 32
	maxGlobals      = 2_000
	maxTags         = 1_000
	maxExports      = 10_000
	maxElements     = 10_000
	maxDataSegments = 100_000
	maxNameBytes    = 4_096
	maxSections     = 1_000

	maxLocals       = 50_000
	maxNesting      = 20_000
	maxBranchLabels = 65_536
	maxOperands     = 10_000  // on one function's stack at a time
	maxOperandUses  = 500_000 // pushes and pops in one function

	maxPages = 65_536 // the standard's own limit
)
