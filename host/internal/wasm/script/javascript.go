package script

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"

	quickjs "github.com/aperturerobotics/go-quickjs-wasi-reactor"

	"ludus/host/internal/wasm/pack"
)

//go:embed launchers/launcher.js
var javaScriptLauncher []byte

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
	parts := map[string][]byte{moduleFile: module, bulkFile: bulk, filesFolder + ".ludus/launcher.js": javaScriptLauncher}
	for name, source := range sdk {
		parts[filesFolder+".ludus/sdk/"+name] = source
		// QuickJS looks for a bare name, such as "ludus/gladiators", as a file in the working folder.
		bare := strings.TrimSuffix("ludus/"+strings.TrimSuffix(name, ".js"), "/index")
		parts[filesFolder+bare+aliasSuffix] = fmt.Appendf(nil,
			"import * as all from %[1]q;\nexport * from %[1]q;\nexport default all.default ?? all;\n", "/.ludus/sdk/"+name)
	}
	if err := pack.CleanScripts(parts); err != nil {
		return nil, err
	}
	return assemble(about{Language: pack.JavaScript, Title: "QuickJS-NG " + strings.TrimPrefix(quickjs.Version, "v")}, parts)
})
