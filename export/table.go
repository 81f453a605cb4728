package export

import (
	"nmtx/graph"
	"nmtx/internal/onnx"
)

// storedTable is an embedding or the output layer's weight in the file, padded to whole blocks of tokens.
type storedTable struct {
	rows   string // [tokens, cols], in int8 or float32
	scales string // [tokens]; in int8 only
	bias   string // [tokens]; "" if there is none
}

// tableKey includes the file, since Split writes two.
type tableKey struct {
	file  *onnx.Graph
	param *graph.Param
}

// table stores a weight once, however many embeddings and output layers share it. bias may be nil.
func (e *emitter) table(weight, bias *graph.Param) storedTable {
	rows := padToBlocks(weight.Rows)
	padded := func(p *graph.Param, dims ...int) string {
		data := make([]float32, rows*len(p.Data)/weight.Rows)
		copy(data, p.Data)
		return e.Weights(p.Name, onnx.NewTensor(data, dims...))
	}
	key := tableKey{e.Outermost().Graph, weight}
	stored, ok := e.tables[key]
	switch {
	case ok:
	case !e.int8:
		stored.rows = padded(weight, rows, weight.Cols)
	default:
		q := quantizePairs(weight.General, rows, nil)
		if e.splits(weight) {
			q = e.outliers.quantize(rows)
		}
		stored.rows = e.Weights(weight.Name, onnx.NewTensor(q.data, rows, q.cols))
		stored.scales = e.Weights(weight.Name+".scale", q.scaleTensor())
	}
	e.tables[key] = stored
	if bias != nil {
		stored.bias = padded(bias, rows)
	}
	return stored
}

// rowsAt returns the part of a table that holds the given tokens.
func (t storedTable) rowsAt(b *onnx.Builder, tokens string) storedTable {
	for _, tensor := range []*string{&t.rows, &t.scales, &t.bias} {
		if *tensor != "" {
			*tensor = b.Op("Gather", *tensor, tokens)
		}
	}
	return t
}

func (e *emitter) Embed(table *graph.Param, tokens graph.Value) graph.Value {
	ids := e.values[tokens]
	if ids.index != "" {
		return e.repeated(e.values[e.Embed(table, e.add(*ids.distinct))], ids.index)
	}
	found := e.table(table, nil).rowsAt(e.Builder, ids.name)
	if e.splits(table) {
		found.rows = e.Op("Slice", found.rows, e.Ints(0), e.Ints(table.Cols), e.Ints(-1))
	}
	if e.int8 {
		found.rows = e.Op("Mul", e.Cast(found.rows, onnx.Float), e.Unsqueeze(found.scales, -1))
	}
	return e.add(value{name: found.rows, cols: table.Cols, scope: ids.scope})
}

// tableProduct returns hidden·tableᵀ + bias. In int8, a bias that is not the table's own may be scaled with the rows.
func (e *emitter) tableProduct(hidden *value, table storedTable, bias string) *pending {
	if !e.int8 {
		return &pending{raw: e.With("Gemm", attrs{"transB": 1}, e.floats(hidden), e.packable(table.rows), bias)}
	}
	// ONNX Runtime transposes and packs the table once, as it loads the file.
	return e.integerProduct(e.outputBytes(hidden), e.Transpose(table.rows, 1, 0), table.scales, bias, table.bias != "")
}
