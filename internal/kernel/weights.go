package kernel

import (
	"encoding/binary"
	"math"
)

// CPUs without VNNI add products of an unsigned byte and a weight in 16 bits. Those sums cannot overflow if the
// positive weights among them add up to at most maxWeightSum, and likewise the negative ones, since 255·128 < 32768.
//
// Our tiles and ONNX Runtime's add the products of two neighbouring inputs in that way. Weights are narrow if the limit
// holds for sums of eight: in each 16 inputs, those numbered 0 or 1 modulo 4, and likewise the others. They have about
// one bit less of precision, and AVX2 multiplies them 1.45 times as fast.
const maxWeightSum = 128

// QuantizeWeights rounds each row of m as finely as maxWeightSum allows, and returns the scale of each row.
// narrow asks for narrow weights.
func QuantizeWeights(m Matrix, narrow bool) (integers []int8, scales []float32) {
	const leastScale = 1e-30 // a smaller one could be denormal, so such a row counts as zeros
	span := 2
	if narrow {
		span = Group
	}
	integers, scales = make([]int8, m.Rows*m.Cols), make([]float32, m.Rows)
	for i := range m.Rows {
		row, rounded := Row(m, i), integers[i*m.Cols:][:m.Cols]
		scale := max(magnitudeGo(row)/math.MaxInt8, greatestSum(row, span)/maxWeightSum)
		scale = max(scale, gridStep(row))
		// Rounding may take a sum past the limit.
		for ; scale >= leastScale; scale *= 1.005 {
			for j, w := range row {
				rounded[j] = int8(math.RoundToEven(float64(w) / float64(scale)))
			}
			if greatestSum(rounded, span) <= maxWeightSum {
				break
			}
		}
		if !(scale < leastScale) {
			scales[i] = scale
		}
	}
	return integers, scales
}

// gridStep returns the least magnitude in a row if all its weights are multiples of that, and otherwise 0.
// Those of a model that was imported in int8 are, and at that scale they need no rounding.
func gridStep(row []float32) float32 {
	step := magnitudeGo(row)
	for _, w := range row {
		if w != 0 {
			step = min(step, max(w, -w))
		}
	}
	for _, w := range row {
		if _, fraction := math.Modf(math.Abs(float64(w/step)) + 0.001); !(fraction < 0.002) {
			return 0
		}
	}
	return step
}

// greatestSum returns the greatest magnitude that the weights of one sign reach in a 16-bit sum over span inputs.
func greatestSum[T int8 | float32](row []T, span int) (greatest float32) {
	for first := 0; first < len(row); first += span {
		var positive, negative [2]float32
		for j, w := range row[first:min(first+span, len(row))] {
			positive[j/2%2] += max(float32(w), 0)
			negative[j/2%2] += max(-float32(w), 0)
		}
		greatest = max(greatest, positive[0], positive[1], negative[0], negative[1])
	}
	return greatest
}

// isNarrow reports whether weights in the layout of Int8Shape are narrow. It takes eight bytes at a time, and adds
// them in lanes of 16 bits as the tile does.
func isNarrow(data []byte) bool {
	const lowBits, lowBytes, lanes = 0x0101010101010101, 0x00ff00ff00ff00ff, 0x0001000100010001
	addPairs := func(bytes uint64) uint64 { return bytes&lowBytes + bytes>>8&lowBytes }
	for ; len(data) > 0; data = data[stepsPerTurn*stepBytes:] {
		for at := 0; at < stepBytes; at += 8 {
			// A lane's top bit becomes set once it passes the limit.
			positive, negative := uint64((0x7fff-maxWeightSum)*lanes), uint64((0x7fff-maxWeightSum)*lanes)
			for step := range stepsPerTurn {
				weights := binary.LittleEndian.Uint64(data[step*stepBytes+at:])
				signs := weights >> 7 & lowBits
				positive += addPairs(weights &^ (signs * 0xff))
				negative += addPairs(^weights&(signs*0xff) + signs)
			}
			if (positive|negative)&(0x8000*lanes) != 0 {
				return false
			}
		}
	}
	return true
}
