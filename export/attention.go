package export

import (
	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// attend returns softmax(scale·queries·keys + bias)·values, and the softmax's weights.
// queries is [batch, heads, n, size], keys [batch, heads, size, m], and values [batch, heads, m, size].
func (e *emitter) attend(queries, keys, values, bias string, scale float32) (context, weights string) {
	scores := e.Op("MatMul", queries, keys)
	if scale != 1 {
		scores = e.Op("Mul", scores, e.Float(scale))
	}
	weights = e.Op("Softmax", e.Op("Add", scores, bias))
	return e.Op("MatMul", weights, values), weights
}

// transposeKeys swaps the last two axes. If a MatMul follows, ONNX Runtime fuses the two and copies nothing.
func transposeKeys(b *onnx.Builder, keys string) string { return b.Transpose(keys, 0, 1, 3, 2) }

// distanceTable stores the bias of each offset from a query to a key, as [offsets, heads]. The offsets rise from
// −Farthest to Farthest or, if the attention is causal, fall from 0 to −Farthest. It returns "" if there is no bias.
func (e *emitter) distanceTable(d graph.DistanceBias, causal bool) string {
	key := paramKey{e.Outermost().Graph, d.Table}
	if d.Table == nil || e.vectors[key] != "" {
		return e.vectors[key]
	}
	first, direction, offsets := -d.Farthest, 1, 2*d.Farthest+1
	if causal {
		first, direction, offsets = 0, -1, d.Farthest+1
	}
	var rows []float32
	for i := range offsets {
		rows = append(rows, kernel.Row(d.Table.General, d.Bucket(first+direction*i, causal))...)
	}
	e.vectors[key] = e.Weights(d.Table.Name, onnx.NewTensor(rows, offsets, d.Table.Cols))
	return e.vectors[key]
}

// sourceBias returns what SelfAttention adds to its scores: the mask, and the bias of each distance.
func (e *emitter) sourceBias(d graph.DistanceBias) string {
	l := e.source
	if d.Table == nil {
		return l.mask
	}
	if l.biases[d.Table] == "" {
		positions := e.Count(l.grid.places)
		offset := e.Op("Sub", positions, e.Unsqueeze(positions, 1)) // [queries, keys]
		row := e.Op("Min", e.Op("Max", e.Op("Add", offset, e.Int(d.Farthest)), e.Int(0)), e.Int(2*d.Farthest))
		byHead := e.Transpose(e.Op("Gather", e.distanceTable(d, false), row), 2, 0, 1)
		l.biases[d.Table] = e.Op("Add", byHead, l.mask)
	}
	return l.biases[d.Table]
}

func (e *emitter) SelfAttention(qkv graph.Value, a graph.Attention) graph.Value {
	cols, grid := e.values[qkv].cols/3, e.source.grid
	return e.add(e.operation(nil, cols, func(x []string) string {
		bias := e.sourceBias(a.Distances)
		inputs := []string{x[0], e.source.framedLengths, e.distanceTable(a.Distances, false)}
		return e.call("SelfAttention", attrs{"heads": a.Heads, "scale": a.Scale}, inputs, func() []string {
			parts := grid.spreadHeads(e.Builder, x[0], 3*cols, a.Heads, 3)
			context, _ := e.attend(parts[0], transposeKeys(e.Builder, parts[1]), parts[2], bias, a.Scale)
			return []string{grid.gatherHeads(e.Builder, context, cols, a.Heads)}
		})[0]
	}, e.values[qkv]))
}

// halfPrecision returns the attribute that lets a fused operator cache keys and values in float16.
func (e *emitter) halfPrecision() int {
	if e.int8 {
		return 1
	}
	return 0
}

// CausalAttention keeps a KV cache of [rows, heads, entries, size]. Standard operators cannot change a tensor in
// place, so they copy it in each step. The fused operator keeps the cache in its own memory,
// and the Loop carries only placeholders.
func (e *emitter) CausalAttention(qkv graph.Value, a graph.Attention) graph.Value {
	cols := e.values[qkv].cols / 3
	size := cols / a.Heads
	return e.add(e.operation(nil, cols, func(x []string) string {
		l, distances := e.decoder.layout(), e.distanceTable(a.Distances, true)
		keys, values := e.decoder.carry(a.Heads, timeAxis, size), e.decoder.carry(a.Heads, timeAxis, size)
		inputs := []string{x[0], keys.Now, values.Now, l.parentRow, l.step, distances}
		settings := attrs{"heads": a.Heads, "scale": a.Scale, "half": e.halfPrecision()}
		out := e.call("CausalAttention", settings, inputs, func() []string {
			latest := e.Node("Split", attrs{"axis": 1}, 3, e.Reshape(x[0], 0, 3*a.Heads, 1, size))
			allKeys := e.Join(2, e.ofParents(keys.Now), latest[1])
			allValues := e.Join(2, e.ofParents(values.Now), latest[2])
			entries := e.Size(allKeys, 2)
			age := e.Op("Sub", e.Op("Sub", entries, e.Int(1)), e.Count(entries)) // in steps
			// The search's cache starts with an entry that holds no token.
			bias := e.Op("Where", e.Op("Greater", age, l.step), e.Float(impossible), e.Float(0))
			if distances != "" {
				byAge := e.Op("Gather", distances, e.Op("Min", age, e.Int(a.Distances.Farthest)))
				bias = e.Op("Add", e.Unsqueeze(e.Transpose(byAge, 1, 0), 1), bias)
			}
			context, _ := e.attend(latest[0], transposeKeys(e.Builder, allKeys), allValues, bias, a.Scale)
			return []string{e.Reshape(context, 0, cols), allKeys, allValues}
		})
		keys.Next, values.Next = out[1], out[2]
		return out[0]
	}, e.values[qkv]))
}

// sourceCache holds one copy of the source's keys and values for all the hypotheses of a sentence.
type sourceCache struct {
	keys   string // [sentences, heads, size, places]
	values string // [sentences, heads, places, size]
	mask   string // [sentences, 1, 1, places]
}

func (e *emitter) CrossAttention(query, kv graph.Value, a graph.Attention) graph.Value {
	return e.attendToSource(e.values[query], e.values[kv], a, false)
}

func (e *emitter) DotAttention(query, memory, _ graph.Value) graph.Value {
	return e.attendToSource(e.values[query], e.values[memory], graph.Attention{Heads: 1, Scale: 1, Links: true}, true)
}

// attendToSource writes the fused operation CrossAttention. kv and shared are as for decoderState.sourceCache.
func (e *emitter) attendToSource(query, kv *value, a graph.Attention, shared bool) graph.Value {
	kv.uses++
	return e.add(e.operation(nil, query.cols, func(x []string) string {
		l, cache := e.decoder.layout(), e.decoder.sourceCache(kv, a.Heads, shared)
		inputs := []string{x[0], cache.keys, cache.values, l.sentenceOfRow}
		settings := attrs{"heads": a.Heads, "scale": a.Scale, "link_heads": a.LinkHeads}
		out := e.call("CrossAttention", settings, inputs, func() []string {
			queries := l.slots.spreadHeads(e.Builder, x[0], query.cols, a.Heads, 1)[0]
			context, weights := e.attend(queries, cache.keys, cache.values, cache.mask, a.Scale)
			context = l.slots.gatherHeads(e.Builder, context, query.cols, a.Heads)
			if !a.Links && !a.ReadLinks {
				return []string{context}
			}
			if a.LinkHeads > 0 {
				weights = e.Op("Slice", weights, e.Ints(0), e.Ints(a.LinkHeads), e.Ints(1))
			}
			sum := e.With("ReduceSum", attrs{"keepdims": 0}, weights, e.Ints(1))
			return []string{context, l.slots.gather(e.Builder, sum)}
		})
		if a.Links {
			e.links = out[1]
		}
		if a.ReadLinks {
			e.readLinks = out[1]
		}
		return out[0]
	}, query))
}
