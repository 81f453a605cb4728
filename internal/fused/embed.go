package fused

import (
	"math"
	"slices"

	"nmtx/internal/kernel"
)

// Embed(tokens [n], positions? [n] or one for all; w, scale, gain [K], frequencies? [K/2]) → [n, K]: each token's row
// of the table times gain, plus the sines and then the cosines of its position times the frequencies.
var embedKind = kind{inputs: 2, outputs: floatOutputs(1), build: func(n *node) operator {
	e := &embed{table: n.layer(0, 1, none), gain: slices.Clone(n.floats(2, anySize))}
	checkInputs(e.table, len(e.gain))
	e.frequencies = slices.Clone(n.vector(3, len(e.gain)/2))
	return e
}}

type embed struct {
	table             *kernel.Int8Weights
	gain, frequencies []float32
}

// maxPosition is far above the length of any sentence.
const maxPosition = 1 << 16

// sinusoids holds the encoding of each position that has been used.
type sinusoids struct{ ofPosition [][]float32 }

func (e *embed) compute(c *call) {
	tokens := c.indices(0, anySize, e.table.Outputs())
	y := c.outputMatrix(0, len(tokens), len(e.gain))
	for i, token := range tokens {
		c.Widen(kernel.Row(y, i), e.table, int(token), e.gain)
	}
	if e.frequencies == nil {
		return
	}
	positions := c.ints(1)
	if len(positions) != 1 && len(positions) != len(tokens) {
		refuse("%d positions do not fit %d tokens", len(positions), len(tokens))
	}
	known := state[sinusoids](c)
	for i := range tokens {
		c.Axpy(kernel.Row(y, i), e.encoding(known, positions[min(i, len(positions)-1)]), 1)
	}
}

func (e *embed) encoding(known *sinusoids, position int64) []float32 {
	if position < 0 || position >= maxPosition {
		refuse("the position %d is not from 0 to %d", position, maxPosition-1)
	}
	for len(known.ofPosition) <= int(position) {
		known.ofPosition = append(known.ofPosition, nil)
	}
	if known.ofPosition[position] == nil {
		encoding := make([]float32, len(e.gain))
		for i, frequency := range e.frequencies {
			sine, cosine := math.Sincos(float64(float32(position) * frequency))
			encoding[i], encoding[len(e.frequencies)+i] = float32(sine), float32(cosine)
		}
		known.ofPosition[position] = encoding
	}
	return known.ofPosition[position]
}
