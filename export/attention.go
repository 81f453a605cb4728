package export

import (
	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// kvCache keeps the keys and the values that a Transformer's decoder attends to. The search has one kind,
// and the graphs of Split another.
type kvCache interface {
	// attendToPast is CausalAttention for the latest tokens.
	attendToPast(qkv string, cols int, a graph.Attention) string
	// sourceKeyValues returns the keys and the values in kv, their mask, and the grid that puts the decoder's rows
	// with their sentences.
	sourceKeyValues(kv *value, a graph.Attention) (m keyValues, mask string, grid *headGrid)
	// noteLinks takes the weights of a CrossAttention, [sentences, heads, slots, places], in case it gives links.
	noteLinks(weights string, a graph.Attention)
}

// distanceRows returns the bias for each of the offsets from a query to a key, and then a row that hides a key:
// [offsets + 1, heads].
func (e *emitter) distanceRows(d graph.DistanceBias, offsets []int, causal bool) string {
	var rows []float32
	for _, offset := range offsets {
		rows = append(rows, kernel.Row(d.Table.General, d.Bucket(offset, causal))...)
	}
	for range d.Table.Cols {
		rows = append(rows, impossible)
	}
	return e.Weights(d.Table.Name, onnx.NewTensor(rows, len(offsets)+1, d.Table.Cols))
}

// biasKey names what is added to the scores of all the layers of a stack.
type biasKey struct {
	distances graph.DistanceBias
	causal    bool
}

// sourceBias returns what SelfAttention adds to its scores.
func (e *emitter) sourceBias(d graph.DistanceBias) string {
	if d.Table == nil {
		return e.source.mask
	}
	key := biasKey{d, false}
	if e.biases[key] == "" {
		var offsets []int
		for offset := -d.Farthest; offset <= d.Farthest; offset++ {
			offsets = append(offsets, offset)
		}
		positions := e.Count(e.source.grid.places)
		offset := e.Op("Sub", positions, e.Unsqueeze(positions, 1)) // [queries, keys]
		row := e.Op("Min", e.Op("Max", e.Op("Add", offset, e.Int(d.Farthest)), e.Int(0)), e.Int(2*d.Farthest))
		byHead := e.Transpose(e.Op("Gather", e.distanceRows(d, offsets, false), row), 2, 0, 1)
		e.biases[key] = e.Op("Add", byHead, e.source.mask)
	}
	return e.biases[key]
}

// maskedAge is the least age that marks a key which a query must not see.
const maskedAge = 1 << 20

// pastBias returns what CausalAttention adds to its scores. ages is [sentences, queries, keys], and says how many
// steps ago each key was made.
func (e *emitter) pastBias(d graph.DistanceBias, ages string) string {
	key := biasKey{d, true}
	if e.biases[key] != "" {
		return e.biases[key]
	}
	visible := e.Op("Less", ages, e.Int(maskedAge))
	if d.Table == nil {
		e.biases[key] = e.Unsqueeze(e.Op("Where", visible, e.Float(0), e.Float(impossible)), 1)
		return e.biases[key]
	}
	offsets := make([]int, d.Farthest+1)
	for age := range offsets {
		offsets[age] = -age
	}
	row := e.Op("Where", visible, e.Op("Min", ages, e.Int(d.Farthest)), e.Int(len(offsets)))
	e.biases[key] = e.Transpose(e.Op("Gather", e.distanceRows(d, offsets, true), row), 0, 3, 1, 2)
	return e.biases[key]
}

func (e *emitter) SelfAttention(qkv graph.Value, a graph.Attention) graph.Value {
	x := e.values[qkv]
	parts := e.source.grid.spread(e.floats(x), x.cols, a.Heads, 3)
	m := floatKeyValues(e.Builder, parts[1], parts[2])
	weights := e.Op("Softmax", e.Op("Add", e.scores(parts[0], m, a), e.sourceBias(a.Distances)))
	context := e.source.grid.gather(e.mix(weights, m), x.cols/3, a.Heads)
	return e.add(value{name: context, cols: x.cols / 3, scope: sourceRows})
}

func (e *emitter) CausalAttention(qkv graph.Value, a graph.Attention) graph.Value {
	x := e.values[qkv]
	context := e.cache.attendToPast(e.floats(x), x.cols, a)
	return e.add(value{name: context, cols: x.cols / 3, scope: targetRows})
}

// CrossAttention keeps one copy of the keys and the values for all the hypotheses of a sentence.
func (e *emitter) CrossAttention(query, kv graph.Value, a graph.Attention) graph.Value {
	x := e.values[query]
	m, mask, grid := e.cache.sourceKeyValues(e.values[kv], a)
	queries := grid.spread(e.floats(x), x.cols, a.Heads, 1)[0]
	weights := e.Op("Softmax", e.Op("Add", e.scores(queries, m, a), mask))
	e.cache.noteLinks(weights, a)
	return e.like(x, grid.gather(e.mix(weights, m), x.cols, a.Heads))
}
