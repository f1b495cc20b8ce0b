package sandbox

// For the benchmark that needs the script runtimes, which import this package.
var (
	Compile, CompileGo = compile, compileGo
	Race               = race
)
