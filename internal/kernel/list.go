package kernel

import (
	"math/bits"
	"slices"
	"sync"
)

// After a ReLU most activations are zero. The sparse tile skips only words of four zeros, and so still reads half of
// the weights where a fifth of the activations are not zero. The list tile skips every zero. It needs a second copy of
// the weights, in which those of one input lie together.

// maxListDensity is the share of nonzero activations below which the list tile is faster than the dense ones.
const maxListDensity = 0.5

// weightsByInput is a layer's weights as [blocks, inputs, Int8Block]. A cache line holds the weights of one input for
// a block of outputs, in the order of placeInLine.
type weightsByInput struct {
	data []byte
	// tags holds each input's number in bits 16 to 31, and the greatest magnitude among its weights in bits 8 to 15.
	tags []uint32
}

// placeInLine returns where an output's weight lies in its cache line. The order is the one that the tile's
// interleaving and widening turn into that of the outputs.
func placeInLine(output int) int {
	vector, lane := output%Int8Block/8, output%8
	return vector/4*32 + lane/4*16 + vector/2%2*8 + lane%4*2 + vector%2
}

func (b *Int8Weights) copyByInput() weightsByInput {
	data, peaks := growBytes(nil, len(b.data)), make([]uint8, b.inputs)
	for first := 0; first < len(b.scales); first += Group {
		var places [Group]int
		for i := range places {
			places[i] = placeInLine(first + i)
		}
		panel, block := b.data[first*b.inputs:], data[first/Int8Block*Int8Block*b.inputs:]
		for input := range peaks {
			step, line := (*[stepBytes]byte)(panel[input/4*stepBytes:]), (*[Int8Block]byte)(block[input*Int8Block:])
			peak := int(peaks[input])
			for i, place := range &places {
				weight := step[4*i+input&3]
				line[place&(Int8Block-1)] = weight
				peak = max(peak, int(int8(weight)), -int(int8(weight)))
			}
			peaks[input] = uint8(peak)
		}
	}
	tags := make([]uint32, b.inputs)
	for input, peak := range peaks {
		tags[input] = uint32(input)<<16 | uint32(peak)<<8
	}
	return weightsByInput{data, tags}
}

// listTurn is what the list tile takes in one turn: some inputs of a row whose products with any output's weights add
// up within 16 bits. A place that is not used has the value 0.
type listTurn struct {
	offsets [listTurnInputs]uint32 // of the inputs' lines in a block
	values  [listTurnInputs]uint8
}

const (
	listTurnInputs = 8
	// The tile prefetches the weights of the turn that lies this many after its own, so a list needs room for those.
	listTurnsAhead = 2
)

// listArgs describes one call of listRow. It quantizes x as the kernel quantize does, and writes the nonzero values to
// list in as few turns as it can, but at least one. It sets turns to their number.
// list has room for a turn for each input.
type listArgs struct {
	x                *float32
	groups           int
	inverse, rounder float32
	tags             *uint32
	list             *listTurn
	turns            int
	// entries is scratch memory for each nonzero value plus its tag, with room for a further turn.
	entries *uint32
	setBits *[256][8]uint8
}

// setBits holds the positions of the set bits of each byte.
var setBits = sync.OnceValue(func() *[256][8]uint8 {
	table := new([256][8]uint8)
	for mask := range table {
		for n, rest := 0, uint8(mask); rest != 0; n, rest = n+1, rest&(rest-1) {
			table[mask][n] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return table
})

// listRows is QuantizeRectified into lists. It reports false, and leaves dst undefined, if the dense tiles are faster.
func (w *Worker) listRows(dst *Int8Rows, x Matrix, tags []uint32) bool {
	if Groups(x.Cols) != len(tags) {
		panic("kernel: the shapes of a product do not match")
	}
	dst.reset(x, listedRows, 0)
	dst.list = dst.list[:0]
	w.gathered = growBytes(w.gathered, 4*(len(tags)+listTurnInputs))
	t := &w.listArgs
	t.groups, t.rounder, t.tags, t.setBits = len(tags)/Group, rounder, &tags[0], setBits()
	t.entries = &wordsOf(w.gathered)[0]
	for i := range x.Rows {
		row := w.padded(Row(x, i))
		list := slices.Grow(dst.list, len(tags)+listTurnsAhead)
		t.x, t.list = &row[0], &list[:len(list)+1][len(list)]
		t.inverse = dst.setScale(i, w.inference.magnitude(row), 255)
		w.inference.listRow(t)
		dst.list, dst.turns = list[:len(list)+t.turns], append(dst.turns, t.turns)
		// The sums are the same in every form, so the first row may decide for all.
		if i == 0 && float64((t.turns-1)*listTurnInputs) > maxListDensity*float64(len(tags)) {
			return false
		}
	}
	return true
}
