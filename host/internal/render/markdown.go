package render

import "github.com/yuin/goldmark/ast"

// Unwrap puts the children of each Markdown node in its place, so that a link leaves only its words.
func Unwrap(nodes []ast.Node) {
	for _, node := range nodes {
		parent := node.Parent()
		for node.HasChildren() {
			parent.InsertBefore(parent, node, node.FirstChild())
		}
		parent.RemoveChild(parent, node)
	}
}
