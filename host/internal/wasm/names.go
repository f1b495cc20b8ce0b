package wasm

// functionNames reads what it can of a name section. The standard forbids
// refusing a module for a damaged custom section.
func functionNames(section []byte, functions int) (names map[uint32]string) {
	const subsectionFunctions = 1
	names = map[uint32]string{}
	var ignored error
	defer catchRejection(&ignored)
	for r := (reader{data: section}); r.left() > 0; {
		id := r.byte()
		subsection := reader{data: r.bytes(r.u32())}
		if id != subsectionFunctions {
			continue
		}
		for range subsection.count("names", 0, functions) {
			index := subsection.index("function", functions)
			names[index] = string(subsection.bytes(subsection.u32()))
		}
		break
	}
	return names
}
