package script

import (
	"embed"
	"fmt"
	"strings"
	"sync"

	quickjs "github.com/aperturerobotics/go-quickjs-wasi-reactor"

	"ludus/host/internal/wasm/pack"
)

//go:embed launchers/javascript
var javaScriptLauncher embed.FS

// javaScript is built when it is first wanted, which takes a few milliseconds.
var javaScript = sync.OnceValues(func() (*Runtime, error) {
	module, bulk, err := quickJSProgram()
	if err != nil {
		return nil, err
	}
	sdk, err := sdkFiles("sdk/javascript", ".js")
	if err != nil {
		return nil, err
	}
	launcher, err := sourceFiles(javaScriptLauncher, "launchers/javascript", ".js")
	if err != nil {
		return nil, err
	}
	parts := map[string][]byte{moduleFile: module, bulkFile: bulk}
	for name, source := range launcher {
		parts[filesFolder+".ludus/"+name] = source
	}
	for name, source := range sdk {
		parts[filesFolder+".ludus/sdk/"+name] = source
		// QuickJS looks for a bare name, such as "ludus/gladiators", as a file in the working folder.
		bare := strings.TrimSuffix("ludus/"+strings.TrimSuffix(name, ".js"), "/index")
		parts[filesFolder+bare+aliasSuffix] = fmt.Appendf(nil,
			"import * as all from %[1]q;\nexport * from %[1]q;\nexport default all.default ?? all;\n", "/.ludus/sdk/"+name)
	}
	return assemble(about{Language: pack.JavaScript, Title: "QuickJS-NG " + strings.TrimPrefix(quickjs.Version, "v")}, parts)
})
