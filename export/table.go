package export

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// storedTable is a matrix with a row for each token: an embedding, the output layer's weight, or both.
type storedTable struct {
	storedWeight
	// byToken is [tokens, cols], in int8 or float32. In float32 it is padded to whole blocks of tokens.
	byToken string
	// gain is nil, or the factor that undoes the equalization of each column.
	gain []float32
}

// table stores a parameter once, however many embeddings and output layers share it.
func (e *emitter) table(p *graph.Param) storedTable {
	key := paramKey{e.Outermost().Graph, p}
	t, ok := e.tables[key]
	if ok {
		return t
	}
	m := p.General
	if !e.int8 {
		m = kernel.NewMatrix(padToBlocks(p.Rows), p.Cols)
		copy(m.Data, p.Data)
	} else if e.equalized != nil && e.equalized.table == p {
		m, t.gain = e.equalized.apply(), e.equalized.gain
	}
	t.storedWeight = e.matrix(p.Name, m, p == e.narrowTable)
	t.byToken = t.rowMajor(e.Outermost())
	e.tables[key] = t
	return t
}

func (e *emitter) Embed(table *graph.Param, tokens graph.Value) graph.Value {
	distinct, index := e.values[tokens].distinctRows()
	// matchEmbedding always matches this operation, so it needs no write of its own.
	return e.add(e.gather(e.operation(embedOp{table}, table.Cols, nil, distinct), index))
}

func (e *emitter) AddSinusoids(x graph.Value, frequencies []float64) graph.Value {
	return e.elementwise(sinusoidsOp{frequencies}, func(tensors []string) string {
		return e.Op("Add", tensors[0], e.sinusoids(e.values[x].scope, e.frequencies(frequencies)))
	}, x)
}

// frequencies stores the frequencies of the sinusoids. It returns "" for nil.
func (e *emitter) frequencies(exact []float64) string {
	if exact == nil {
		return ""
	}
	var rounded []float32
	for _, frequency := range exact {
		rounded = append(rounded, float32(frequency))
	}
	return e.floats("frequencies", rounded)
}

// sinusoids computes the position encodings of a scope's rows, so that no table limits the length of a sentence.
func (e *emitter) sinusoids(rows scope, frequencies string) string {
	encode := func(positions string) string {
		angles := e.Op("Mul", e.Cast(e.Reshape(positions, -1, 1), onnx.Float), frequencies)
		return e.Join(1, e.Op("Sin", angles), e.Op("Cos", angles))
	}
	if rows == targetRows {
		return encode(e.positions(rows))
	}
	return e.Op("Gather", encode(e.Count(e.source.grid.places)), e.positions(rows))
}

// positions returns the position of each row in its sentence: [rows], or a scalar if they all have the same.
func (e *emitter) positions(rows scope) string {
	if rows == targetRows {
		return e.decoder.layout().step
	}
	return e.source.positions
}

// embedding is factor · table[tokens], plus the sinusoids of the frequencies unless those are nil.
type embedding struct {
	tokens      *value
	table       *graph.Param
	factor      float32
	frequencies []float64
}

// matchEmbedding finds the longest chain of operations that ends in v and has the form of an embedding.
func matchEmbedding(v *value) (embedding, bool) {
	c := &chain{root: v, at: v}
	sinusoids, _ := take[sinusoidsOp](c, 0)
	scale, isScaled := take[scaleOp](c, 0)
	if !isScaled {
		scale.factor = 1
	}
	lookup, ok := take[embedOp](c, 0)
	return embedding{tokens: c.at, table: lookup.table, factor: scale.factor, frequencies: sinusoids.frequencies}, ok
}

// writeEmbedding writes the fused operation Embed.
func (e *emitter) writeEmbedding(m embedding) string {
	tokens, table := e.tensor(m.tokens), e.table(m.table)
	factors := slices.Repeat([]float32{m.factor}, table.cols)
	for i, gain := range table.gain {
		factors[i] *= gain
	}
	gain, frequencies, positions := e.floats("embedding_gain", factors), e.frequencies(m.frequencies), ""
	if frequencies != "" {
		positions = e.positions(m.tokens.scope)
	}
	inputs := []string{tokens, positions, table.data, table.scales, gain, frequencies}
	return e.callIfInt8("Embed", nil, inputs, func() []string {
		x := e.Op("Gather", table.byToken, tokens)
		if e.int8 {
			x = e.Op("Mul", e.Cast(x, onnx.Float), e.Unsqueeze(e.Op("Gather", table.scales, tokens), 1))
		}
		x = e.Op("Mul", x, gain)
		if frequencies != "" {
			x = e.Op("Add", x, e.sinusoids(m.tokens.scope, frequencies))
		}
		return []string{x}
	})[0]
}
