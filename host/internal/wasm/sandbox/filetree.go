package sandbox

import (
	"maps"
	"path"
	"slices"
)

// WASI's types of file.
const (
	typeUnknown   = 0
	typeDevice    = 2
	typeDirectory = 3
	typeRegular   = 4
)

// node is a file, a folder or a device.
type node struct {
	path     string
	kind     byte
	data     []byte
	children []int
	device   device
}

// fileTree never changes. A node's number is its place, and the root is the first and the log the last.
type fileTree struct {
	nodes  []node
	places map[string]int
}

// newFileTree returns nil for a world with no files.
func newFileTree(w *World) *fileTree {
	if len(w.Files) == 0 && w.Launcher == nil {
		return nil
	}
	t := &fileTree{places: map[string]int{}}
	t.add(node{path: ".", kind: typeDirectory})
	for _, name := range slices.Sorted(maps.Keys(w.Files)) {
		t.list(node{path: name, kind: typeRegular, data: w.Files[name]})
	}
	if w.Launcher != nil {
		for _, name := range slices.Sorted(maps.Keys(w.Launcher.Library)) {
			if n := (node{path: name, kind: typeRegular, data: w.Launcher.Library[name]}); w.Files[name] == nil {
				t.list(n)
			} else {
				t.nodes[t.places[name]] = n
			}
		}
		for _, name := range slices.Sorted(maps.Keys(w.Launcher.Files)) {
			t.add(node{path: name, kind: typeRegular, data: w.Launcher.Files[name]})
		}
		for _, n := range deviceFiles(w) {
			t.add(n)
		}
	}
	t.nodes = append(t.nodes, node{kind: typeDevice, device: deviceLog})
	return t
}

func (t *fileTree) add(n node) int {
	t.places[n.path] = len(t.nodes)
	t.nodes = append(t.nodes, n)
	return len(t.nodes) - 1
}

// list adds a node to its folder, and that to the one above if it is new.
func (t *fileTree) list(n node) int {
	folder, exists := t.places[path.Dir(n.path)]
	if !exists {
		folder = t.list(node{path: path.Dir(n.path), kind: typeDirectory})
	}
	place := t.add(n)
	t.nodes[folder].children = append(t.nodes[folder].children, place)
	return place
}
