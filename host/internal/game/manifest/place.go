package manifest

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// place is where a value stands in a file. Decoding loses that, and the order of keys.
type place struct {
	offset int
	names  []string // a table's keys, in order
	keys   map[string]*place
	items  []int // the offsets of a list's strings
}

// locate returns the place of the top table of a valid file.
func locate(source []byte) *place {
	var parser unstable.Parser
	parser.Reset(source)
	top := new(place)
	for table := top; parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			table.add(node)
		} else {
			table = top.follow(node.Key())
		}
	}
	return top
}

// follow returns the place of a dotted key. Each part is placed where it first appears.
func (p *place) follow(key unstable.Iterator) *place {
	for key.Next() {
		name := string(key.Node().Data)
		if p.keys == nil {
			p.keys = map[string]*place{}
		}
		if p.keys[name] == nil {
			p.keys[name] = &place{offset: int(key.Node().Raw.Offset)}
			p.names = append(p.names, name)
		}
		p = p.keys[name]
	}
	return p
}

func (p *place) add(keyValue *unstable.Node) {
	p = p.follow(keyValue.Key())
	value := keyValue.Value()
	for parts := value.Children(); parts.Next(); {
		if value.Kind == unstable.InlineTable {
			p.add(parts.Node())
		} else {
			p.items = append(p.items, int(parts.Node().Raw.Offset))
		}
	}
}

func lineAt(source string, offset int) int { return 1 + strings.Count(source[:offset], "\n") }
