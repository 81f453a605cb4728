package fused

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"nmtx/internal/onnx"
)

// examples makes an example of each operator and variant, for a width that is even.
var examples = map[string]func(r *rand.Rand, width int) *example{
	"Linear":                       func(r *rand.Rand, width int) *example { return linearExample(r, width, "") },
	"Linear with tanh":             func(r *rand.Rand, width int) *example { return linearExample(r, width, "tanh") },
	"Linear with a ReLU":           func(r *rand.Rand, width int) *example { return linearExample(r, width, "relu") },
	"FeedForward with GELU":        func(r *rand.Rand, width int) *example { return feedForward(r, width, "gelu") },
	"FeedForward with swish":       func(r *rand.Rand, width int) *example { return feedForward(r, width, "swish") },
	"FeedForward with sparse rows": func(r *rand.Rand, width int) *example { return feedForward(r, width, "relu") },
	"Embed":                        embedExample,
	"SelfAttention":                selfAttentionExample,
	"CrossAttention":               func(r *rand.Rand, width int) *example { return crossExample(r, width, 2, 0) },
	"CrossAttention, shared":       func(r *rand.Rand, width int) *example { return crossExample(r, width, 1, 1) },
	"CausalAttention":              causalExample,
	"SSRU":                         ssruExample,
	"LSTMCell":                     lstmCellExample,
	"BiLSTM":                       biLSTMExample,
	"Shortlist":                    shortlistExample,
	"BeamStep":                     beamExample,
	"NextTokens":                   func(r *rand.Rand, width int) *example { return outputExample(r, width, false) },
	"NextTokens with a shortlist":  func(r *rand.Rand, width int) *example { return outputExample(r, width, true) },
}

var absent onnx.Tensor

// dense is a layer with its constants: w, scale and bias.
type dense struct {
	weights   rows
	bias      []float64
	constants []onnx.Tensor
}

func randomDense(r *rand.Rand, outputs, inputs int, meanBias float64) dense {
	bytes := make([]int8, outputs*inputs)
	scales := each(make([]float64, outputs), func(int, float64) float64 {
		return float64(float32((1 + r.Float64()) / 64 / math.Sqrt(float64(inputs))))
	})
	d := dense{bias: each(randomRows(r, 1, outputs)[0], func(_ int, v float64) float64 { return v/4 + meanBias })}
	d.weights = makeRows(outputs, func(o int) []float64 {
		return each(make([]float64, inputs), func(i int, _ float64) float64 {
			bytes[o*inputs+i] = int8(r.IntN(129) - 64)
			return float64(bytes[o*inputs+i]) * scales[o]
		})
	})
	d.constants = []onnx.Tensor{Pack(bytes, outputs, inputs), vectorOf(scales), vectorOf(d.bias)}
	return d
}

func (d dense) of(x []float64) []float64 {
	return each(d.bias, func(o int, bias float64) float64 { return bias + dot(x, d.weights[o]) })
}

func plus(a, b []float64) []float64 {
	return each(a, func(i int, v float64) float64 { return v + b[i] })
}

// normalized is LayerNorm or, without a bias, RMS normalization.
func normalized(x, gain, bias []float64) []float64 {
	if bias != nil {
		mean := dot(x, slices.Repeat([]float64{1 / float64(len(x))}, len(x)))
		return plus(normalized(each(x, func(_ int, v float64) float64 { return v - mean }), gain, nil), bias)
	}
	root := math.Sqrt(dot(x, x)/float64(len(x)) + 0.1)
	return each(x, func(i int, v float64) float64 { return v / root * gain[i] })
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func activated(x []float64, name string) []float64 {
	return each(x, func(_ int, v float64) float64 {
		gelu := v / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(v+0.044715*v*v*v)))
		return map[string]float64{
			"": v, "relu": max(v, 0), "tanh": math.Tanh(v), "swish": v * sigmoid(v), "gelu": gelu,
		}[name]
	})
}

func linearExample(r *rand.Rand, width int, activation string) *example {
	x, residual, gain := randomRows(r, 5, width), randomRows(r, 5, 3*width), randomRows(r, 1, width)[0]
	layer := randomDense(r, 3*width, width, 0)
	return &example{
		kind: "Linear", attributes: onnx.Attributes{"pre_norm": 1, "epsilon": float32(0.1), "activation": activation},
		constants: append(layer.constants, vectorOf(gain)),
		calls:     [][]onnx.Tensor{{x.tensor(), residual.tensor()}},
		want: []rows{makeRows(5, func(i int) []float64 {
			return plus(activated(layer.of(normalized(x[i], gain, nil)), activation), residual[i])
		})},
		tolerance: 0.02,
	}
}

func feedForward(r *rand.Rand, width int, activation string) *example {
	count := width*2/3 + 1 // more than a block, in the large size
	x, norm := randomRows(r, count, width), randomRows(r, 2, width)
	first, second := randomDense(r, 2*width, width, -0.8), randomDense(r, width, 2*width, 0)
	return &example{
		kind:       "FeedForward",
		attributes: onnx.Attributes{"post_norm": 2, "epsilon": float32(0.1), "activation": activation},
		constants: slices.Concat(first.constants, second.constants,
			[]onnx.Tensor{absent, absent, vectorOf(norm[0]), vectorOf(norm[1])}),
		calls: [][]onnx.Tensor{{x.tensor(), x.tensor()}},
		want: []rows{makeRows(count, func(i int) []float64 {
			return normalized(plus(second.of(activated(first.of(x[i]), activation)), x[i]), norm[0], norm[1])
		})},
		tolerance: 0.03,
	}
}

func embedExample(r *rand.Rand, width int) *example {
	table, gain, frequencies := randomDense(r, 70, width, 0), randomRows(r, 1, width)[0], randomRows(r, 1, width/2)[0]
	tokens, positions := []int64{69, 0, 17}, []int64{0, 5, 2}
	return &example{
		kind: "Embed", constants: append(table.constants[:2], vectorOf(gain), vectorOf(frequencies)),
		calls: [][]onnx.Tensor{{integers(tokens...), integers(positions...)}},
		want: []rows{makeRows(3, func(i int) []float64 {
			return each(table.weights[tokens[i]], func(j int, w float64) float64 {
				phase := float64(j/(width/2)) * math.Pi / 2
				return w*gain[j] + math.Sin(float64(positions[i])*frequencies[j%(width/2)]+phase)
			})
		})},
		tolerance: 1e-5,
	}
}

// attend returns a query's context, and the first head's weights. Each row of kv ends in its values.
func attend(query []float64, kv rows, heads int, bias func(key, head int) float64) (context, weights []float64) {
	size := len(query) / heads
	context = make([]float64, len(query))
	for head := heads - 1; head >= 0; head-- {
		at, total := head*size, 0.0
		weights = each(make([]float64, len(kv)), func(key int, _ float64) float64 {
			weight := math.Exp(0.5*dot(query[at:][:size], kv[key][at:]) + bias(key, head))
			total += weight
			return weight
		})
		for key, row := range kv {
			weights[key] /= total
			for i := at; i < at+size; i++ {
				context[i] += weights[key] * row[len(row)-len(query)+i]
			}
		}
	}
	return context, weights
}

func keysAndValues(qkv rows) rows {
	return makeRows(len(qkv), func(i int) []float64 { return qkv[i][len(qkv[i])/3:] })
}

func selfAttentionExample(r *rand.Rand, width int) *example {
	qkv, bias := randomRows(r, 40, 3*width), randomRows(r, 9, 2)
	var want rows
	for _, sentence := range []rows{qkv[:4], qkv[4:5], qkv[5:]} {
		for i, row := range sentence {
			context, _ := attend(row[:width], keysAndValues(sentence), 2, func(key, head int) float64 {
				return bias[4+min(max(key-i, -4), 4)][head]
			})
			want = append(want, context)
		}
	}
	return &example{
		kind: "SelfAttention", attributes: onnx.Attributes{"heads": 2, "scale": float32(0.5)},
		constants: []onnx.Tensor{bias.tensor()}, calls: [][]onnx.Tensor{{qkv.tensor(), integers(4, 1, 35)}},
		want: []rows{want}, tolerance: 1e-5,
	}
}

func crossExample(r *rand.Rand, width, heads, shared int) *example {
	kv, sentenceOf := randomRows(r, 60, (2-shared)*width), []int64{0, 0, 2, 2, 2, 2}
	queries := randomRows(r, len(sentenceOf), width)
	var contexts, links rows
	for i, s := range sentenceOf {
		sentence := []rows{kv[:3], nil, kv[5:]}[s]
		context, weights := attend(queries[i], sentence, heads, func(_, _ int) float64 { return 0 })
		contexts, links = append(contexts, context), append(links, append(weights, make([]float64, 55-len(weights))...))
	}
	return &example{
		before: &example{
			kind: "SourceCache", attributes: onnx.Attributes{"heads": heads, "shared": shared, "half": shared},
			calls: [][]onnx.Tensor{{kv.tensor(), integers(3, 2, 55)}},
		},
		kind: "CrossAttention", attributes: onnx.Attributes{"scale": float32(0.5), "link_heads": 1},
		calls: [][]onnx.Tensor{{queries.tensor(), absent, absent, integers(sentenceOf...)}},
		want:  []rows{contexts, links}, tolerance: []float64{1e-5, 2e-3}[shared],
	}
}

// causalExample follows hypotheses that fork and end at random, each with a whole copy of its past.
func causalExample(r *rand.Rand, width int) *example {
	heads := map[int]int{6: 3, 128: 32}[width]
	bias := randomRows(r, 5, heads)
	e := &example{
		kind: "CausalAttention", attributes: onnx.Attributes{"heads": heads, "scale": float32(0.5)},
		constants: []onnx.Tensor{bias.tensor()}, tolerance: 1e-5,
	}
	pasts := []rows{nil}
	for step := range 2 + width/5 {
		qkv := randomRows(r, 4+r.IntN(9), 3*width)
		var parents []int64
		var next []rows
		for _, row := range qkv {
			parent := r.IntN(len(pasts))
			parents, next = append(parents, int64(parent)), append(next, append(slices.Clone(pasts[parent]), row))
		}
		pasts = next
		inputs := []onnx.Tensor{qkv.tensor(), absent, absent, integers(parents...), integers(int64(step))}
		e.calls = append(e.calls, inputs)
	}
	e.want = []rows{makeRows(len(pasts), func(i int) []float64 {
		last := len(pasts[i]) - 1
		context, _ := attend(pasts[i][last][:width], keysAndValues(pasts[i]), heads, func(key, head int) float64 {
			return bias[min(last-key, 4)][head]
		})
		return context
	})}
	return e
}

func ssruExample(r *rand.Rand, width int) *example {
	gates, previous := randomRows(r, 3, 2*width), randomRows(r, 2, width)
	x, norm := randomRows(r, 3, width), randomRows(r, 2, width)
	parents := []int64{1, 1, 0}
	cell := makeRows(3, func(i int) []float64 {
		return each(previous[parents[i]], func(j int, c float64) float64 {
			forget := sigmoid(gates[i][width+j])
			return forget*c + (1-forget)*gates[i][j]
		})
	})
	y := makeRows(3, func(i int) []float64 {
		return normalized(plus(x[i], activated(cell[i], "relu")), norm[0], norm[1])
	})
	return &example{
		kind: "SSRU", attributes: onnx.Attributes{"post_norm": 2, "epsilon": float32(0.1)},
		constants: []onnx.Tensor{vectorOf(norm[0]), vectorOf(norm[1])},
		calls:     [][]onnx.Tensor{{gates.tensor(), previous.tensor(), integers(parents...), x.tensor()}},
		want:      []rows{y, cell}, tolerance: 1e-5,
	}
}

func lstmStep(gates, previous []float64) (h, cell []float64) {
	size := len(previous)
	cell = each(previous, func(i int, c float64) float64 {
		return sigmoid(gates[size+i])*c + sigmoid(gates[i])*math.Tanh(gates[2*size+i])
	})
	return each(cell, func(i int, c float64) float64 { return sigmoid(gates[3*size+i]) * math.Tanh(c) }), cell
}

func lstmCellExample(r *rand.Rand, width int) *example {
	gates, previous := randomRows(r, 2, 4*width), randomRows(r, 2, width)
	h, cell := make(rows, 2), make(rows, 2)
	for i := range gates {
		h[i], cell[i] = lstmStep(gates[i], previous[i])
	}
	return &example{
		kind: "LSTMCell", calls: [][]onnx.Tensor{{gates.tensor(), previous.tensor()}},
		want: []rows{h, cell}, tolerance: 1e-5,
	}
}

func biLSTMExample(r *rand.Rand, width int) *example {
	size := width / 2
	x, input := randomRows(r, 9, width), randomDense(r, 8*size, width, 0)
	e := &example{
		kind: "BiLSTM", constants: append(input.constants, absent),
		calls: [][]onnx.Tensor{{x.tensor(), integers(2, 6, 1)}},
		want:  []rows{make(rows, 9), make(rows, 3), make(rows, 3)}, tolerance: 0.01,
	}
	for direction := range 2 {
		recurrent := randomDense(r, 4*size, size, 0)
		clear(recurrent.bias)
		e.constants = append(e.constants, recurrent.constants[:2]...)
		for s, tokens := range [][]int{{0, 1}, {2, 3, 4, 5, 6, 7}, {8}} {
			if direction == 1 {
				slices.Reverse(tokens)
			}
			h, cell := make([]float64, size), make([]float64, size)
			for _, token := range tokens {
				h, cell = lstmStep(plus(recurrent.of(h), input.of(x[token])[4*size*direction:]), cell)
				e.want[0][token] = append(e.want[0][token], h...)
			}
			e.want[1][s], e.want[2][s] = append(e.want[1][s], h...), append(e.want[2][s], cell...)
		}
	}
	return e
}

// outputExample has hidden rows that quantizing leaves exact, so that the order of the tokens is certain.
func outputExample(r *rand.Rand, width int, shortlist bool) *example {
	const beam = 3
	vocabulary := 12 * width
	table, sentenceOf := randomDense(r, vocabulary, width, 0), []int64{0, 0, 1, 2}
	hidden := makeRows(len(sentenceOf), func(int) []float64 {
		row := each(make([]float64, width-1), func(int, float64) float64 { return float64(r.IntN(255)-127) / 32 })
		return append(row, 127.0/32)
	})
	shuffled := r.Perm(vocabulary - 4)
	common, own := []int64{0, 1, 2, 3}, make([]int64, 3*5*width)
	for _, i := range shuffled[:5*width] {
		common = append(common, int64(4+i))
	}
	for i := range own {
		own[i] = int64(r.IntN(vocabulary)) // some are repeated, common, or padding
	}
	forced := []int64{0, int64(4 + shuffled[len(shuffled)-1]), 0}
	own[5*width] = forced[1]
	e := &example{
		kind: "NextTokens", constants: append(table.constants, absent, absent, absent),
		calls: [][]onnx.Tensor{{
			hidden.tensor(), integers(sentenceOf...), integers(0), integers(1), integers(beam),
			integers(forced...), absent,
		}},
		want: []rows{nil, nil}, tolerance: 1e-4,
	}
	if shortlist {
		e.constants[5], e.calls[0][6] = integers(common...), onnx.NewTensor(own, 3, 5*width)
	}
	for row, s := range sentenceOf {
		logits, total := table.of(hidden[row]), 0.0
		var ids []float64
		for id := int64(4); id < int64(vocabulary); id++ {
			if !shortlist || slices.Contains(common, id) || slices.Contains(own[int(s)*5*width:][:5*width], id) {
				ids, total = append(ids, float64(id)), total+math.Exp(logits[id])
			}
		}
		slices.SortFunc(ids, func(a, b float64) int { return cmp.Compare(logits[int(b)], logits[int(a)]) })
		if forced[s] != 0 {
			ids = []float64{float64(forced[s]), 0, 0}
		}
		e.want[1] = append(e.want[1], ids[:beam])
		e.want[0] = append(e.want[0], each(ids[:beam], func(_ int, id float64) float64 {
			if id == 0 {
				return impossible
			}
			return logits[int(id)] - math.Log(total)
		}))
	}
	return e
}

// shortlistExample has two sentences. Token 6 gets the most votes in the first, and 9 comes from its prefix.
func shortlistExample(*rand.Rand, int) *example {
	candidates := []uint16{0, 0, 5, 6, 6, 7, 8, 0}
	padded := func(ids ...float64) []float64 { return append(ids, make([]float64, 3+listPadding-len(ids))...) }
	return &example{
		kind: "Shortlist", attributes: onnx.Attributes{"tokens": 10, "per_token": 1},
		constants: []onnx.Tensor{
			onnx.NewTensor([]int32{0, 1, 2, 3, 4}, 5), onnx.NewTensor(candidates, 4, 2),
			onnx.NewTensor([]uint8{0, 0, 1, 3, 3, 2, 1, 0}, 4, 2),
		},
		calls: [][]onnx.Tensor{{onnx.NewTensor([]int64{1, 2, 3, 0}, 2, 2), onnx.NewTensor([]int64{9, 0}, 2, 1)}},
		want:  []rows{{padded(6, 7, 9), padded(8)}},
	}
}

// beamExample is the second step of one sentence. Its second hypothesis overtakes the first, and takes both slots.
func beamExample(*rand.Rand, int) *example {
	matrix := func(count int, x ...int64) onnx.Tensor { return onnx.NewTensor(x, count, len(x)/count) }
	inputs := make([]onnx.Tensor, beamInputs)
	for i, t := range map[int]onnx.Tensor{
		beamScores: rows{{-1, -2}}.tensor(), beamRowOfSlot: matrix(1, 0, 1), beamBestEnded: rows{{impossible}}.tensor(),
		beamHistory: matrix(2, 2, 5, 2, 6), beamAttended: matrix(2, 0, 0, 0, 0),
		beamTokens: matrix(2, 7, 8, 9, 3), beamLogProbs: rows{{-3, -4}, {-0.5, -1}}.tensor(),
		beamSentenceOfRow: integers(0, 0), beamParentRow: integers(0, 0), beamStepNumber: integers(1),
		beamLimits: matrix(1, 10), beamMargin: vectorOf([]float64{5}), beamLengths: matrix(1, 2),
		beamLinks:     rows{{0, 0.6, 0.4}, {0.5, 0.2, 0.3}}.tensor(),
		beamReadLinks: rows{{0, 1, 0}, {0, 0.1, 0.9}}.tensor(), beamPreviousLinks: rows{{0, 0.6, 0.4}}.tensor(),
	} {
		inputs[i] = t
	}
	return &example{
		kind: "BeamStep", attributes: onnx.Attributes{"frame": 1}, calls: [][]onnx.Tensor{inputs},
		want: []rows{{{-2.5, -3}}, {{0, -1}}, {{2, 6, 9}, {2, 6, 3}}, {{0, 1, 1}, {0, 1, 1}}, {{-1.5}}},
	}
}
