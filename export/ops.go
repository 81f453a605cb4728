package export

import (
	"math"
	"slices"

	"nmtx/graph"
	"nmtx/internal/onnx"
)

func (e *emitter) Concat(a, b graph.Value) graph.Value {
	return e.add(*joined(slices.Concat(e.values[a].leaves(), e.values[b].leaves())))
}

func (e *emitter) Add(a, b graph.Value) graph.Value {
	return e.like(e.values[a], e.Op("Add", e.tensor(a), e.tensor(b)))
}

func (e *emitter) Tanh(x graph.Value) graph.Value {
	return e.boundedLike(e.values[x], e.Op("Tanh", e.tensor(x)), e.values[x].cols)
}

func (e *emitter) Dropout(x graph.Value) graph.Value { return x }

func (e *emitter) ZerosLike(x graph.Value) graph.Value {
	return e.boundedLike(e.values[x], e.Fill(e.Float(0), e.tensor(x)), e.values[x].cols)
}

func (e *emitter) Mul(a, b graph.Value) graph.Value {
	return e.like(e.values[a], e.Op("Mul", e.tensor(a), e.tensor(b)))
}

func (e *emitter) Scale(x graph.Value, factor float32) graph.Value {
	v := e.values[x]
	if v.pending == nil || v.pending.rowScales == "" || factor <= 0 {
		return e.like(v, e.Op("Mul", e.floats(v), e.Float(factor)))
	}
	scaled := *v.pending
	scaled.rowScales = e.Op("Mul", scaled.rowScales, e.Float(factor))
	return e.add(value{pending: &scaled, cols: v.cols, scope: v.scope})
}

func (e *emitter) Activate(x graph.Value, f graph.Activation) graph.Value {
	v := e.values[x]
	if f == graph.ReLU {
		rectified := *e.asPending(v)
		rectified.rectify = true
		return e.add(value{pending: &rectified, cols: v.cols, scope: v.scope})
	}
	input := e.floats(v)
	argument := input
	if f == graph.GELU {
		// (1 + tanh(z)) / 2 is sigmoid(2z).
		factor := float32(2 * math.Sqrt(2/math.Pi))
		square := e.Op("Mul", input, input)
		argument = e.Op("Mul", input, e.Op("Add", e.Op("Mul", square, e.Float(0.044715*factor)), e.Float(factor)))
	}
	return e.like(v, e.Op("Mul", input, e.Op("Sigmoid", argument)))
}

func (e *emitter) Normalize(x graph.Value, norm graph.Norm) graph.Value {
	v := e.values[x]
	input := e.floats(v)
	gain := e.vector(norm.Gain)
	if norm.Bias != nil {
		bias := e.vector(norm.Bias)
		return e.like(v, e.With("LayerNormalization", attrs{"epsilon": norm.Epsilon}, input, gain, bias))
	}
	// ReduceSumSquare would be shorter, but ONNX Runtime has no vector loop for it.
	meanSquare := e.With("ReduceMean", attrs{"axes": []int{1}}, e.Op("Mul", input, input))
	inverse := e.Op("Div", e.Float(1), e.Op("Sqrt", e.Op("Add", meanSquare, e.Float(norm.Epsilon))))
	scaled := &pending{raw: e.Op("Mul", input, gain), rowScales: inverse}
	return e.add(value{pending: scaled, cols: v.cols, scope: v.scope})
}

func (e *emitter) AddPositions(x graph.Value) graph.Value {
	frequencies := make([]float64, e.values[x].cols/2)
	for i := range frequencies {
		frequencies[i] = graph.Frequency(i, e.values[x].cols)
	}
	return e.AddSinusoids(x, frequencies)
}

// AddSinusoids computes the sinusoids in the graph, so that no table limits the length of a sentence.
func (e *emitter) AddSinusoids(x graph.Value, exact []float64) graph.Value {
	v := e.values[x]
	var frequencies []float32
	for _, frequency := range exact {
		frequencies = append(frequencies, float32(frequency))
	}
	sinusoids := func(positions string) string {
		column := e.Cast(e.Reshape(positions, -1, 1), onnx.Float)
		angles := e.Op("Mul", column, e.Weights("frequencies", onnx.NewTensor(frequencies, len(frequencies))))
		return e.Join(1, e.Op("Sin", angles), e.Op("Cos", angles))
	}
	if v.scope == targetRows {
		return e.like(v, e.Op("Add", e.floats(v), sinusoids(e.decoder.position())))
	}
	grid := e.source.grid
	ofRow := e.Op("Gather", sinusoids(e.Count(grid.places)), e.Op("Mod", grid.placeOfRow, grid.places))
	return e.like(v, e.Op("Add", e.floats(v), ofRow))
}
