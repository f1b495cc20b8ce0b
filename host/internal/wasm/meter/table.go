package meter

import "ludus/host/internal/wasm"

// Table is a price table: everything that decides what a bot pays, and when its
// stack is full. Results record its number, so a released table never changes.
type Table struct {
	Number int
	// What the host charges for each call of an import, for each byte that one
	// handles, and for each item of a list, such as an iovec.
	PerImport, PerByte, PerItem int64
	// MaxStack is what the frames of all calls in progress may add up to, in bytes.
	MaxStack int64
}

var tables = [...]Table{
	{Number: 1, PerImport: 32, PerByte: 1, PerItem: 32, MaxStack: 25 << 20},
	{Number: 2, PerImport: 32, PerByte: 1, PerItem: 32, MaxStack: 32 << 20},
}

// PriceTable returns the table with this number, or nil. It must not be changed.
func PriceTable(number int) *Table {
	if number < 1 || number > len(tables) {
		return nil
	}
	return &tables[number-1]
}

// Dialect returns the features that this table has prices for.
func (t *Table) Dialect() wasm.Dialect {
	if t.Number == 1 {
		return wasm.Version2
	}
	return wasm.Current
}
