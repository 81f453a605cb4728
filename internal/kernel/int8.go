package kernel

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// Int8Block is the number of outputs that int8 weights are padded to, and that a product can be split at.
	Int8Block = 64
	// MaxInt8Inputs is the greatest depth at which a sum of products of bytes fits in 32 bits.
	MaxInt8Inputs = 1 << 16
	// A step of an int8 tile takes 4 inputs, whose weights for a panel's outputs fill a cache line.
	stepBytes = 4 * Group
	// A turn of a tile's loop takes a group of inputs.
	stepsPerTurn = Group / 4
)

// Int8Shape returns the shape in which a weight of [outputs, inputs] is stored: [panels, steps, Group, 4].
// Element [p, s, i, j] is that of output Group·p + i and input 4·s + j, and the padding is zero.
func Int8Shape(outputs, inputs int) []int {
	return []int{paddedOutputs(outputs) / Group, Groups(inputs) / 4, Group, 4}
}

// Int8Index returns where a weight lies in that shape.
func Int8Index(output, input, inputs int) int {
	return output/Group*Group*Groups(inputs) + input/4*stepBytes + output%Group*4 + input%4
}

func paddedOutputs(outputs int) int { return ceilDiv(outputs, Int8Block) * Int8Block }

// Int8Weights is a dense layer with int8 weights and a scale for each output. The tiles read the weights where
// they lie, such as in a mapped file.
//
// AVX2 adds products in 16 bits, so the weights must keep to the limits that QuantizeWeights does.
type Int8Weights struct {
	outputs, inputs int
	data            []byte
	scales, bias    []float32 // padded to whole blocks
	// sums holds the sum of each output's weights, which corrects for the activations' zero point.
	sums       []int32
	summedOnce sync.Once
	// Making these takes as long as multiplying many rows. narrow says whether the narrow tiles can take the weights.
	narrow   deferred[bool]
	byInput  deferred[weightsByInput]
	byOutput weightsByOutput
}

// deferred is something that speeds up a layer's products, but is not worth making for a short run.
// No result depends on whether it exists yet.
type deferred[T any] struct {
	results atomic.Int64 // how many the layer has computed without it
	value   atomic.Pointer[T]
}

// rowsToDefer is how many rows a layer computes before that is made.
const rowsToDefer = 128

// after counts some more results of a layer with that many outputs, and returns the value or nil. The call that passes
// rowsToDefer makes it, and other threads meanwhile do without.
func (d *deferred[T]) after(results, outputs int, create func() T) *T {
	if d.value.Load() == nil {
		due := int64(rowsToDefer * outputs)
		if now := d.results.Add(int64(results)); now > due && now-int64(results) <= due {
			value := create()
			d.value.Store(&value)
		}
	}
	return d.value.Load()
}

// NewInt8Weights returns the layer of len(scales) outputs whose weights are data, in the layout of Int8Shape.
// inputs includes the padding. bias may be nil.
func NewInt8Weights(data []byte, inputs int, scales, bias []float32) *Int8Weights {
	padded := paddedOutputs(len(scales))
	if inputs < 1 || inputs > MaxInt8Inputs || inputs%Group != 0 || len(data) != padded*inputs {
		panic("kernel: int8 weights do not have their shape")
	}
	b := &Int8Weights{outputs: len(scales), inputs: inputs, data: data, scales: Floats(padded), bias: Floats(padded)}
	copy(b.scales, scales)
	copy(b.bias[:b.outputs], bias)
	return b
}

// Outputs returns the number of outputs, without the padding.
func (b *Int8Weights) Outputs() int { return b.outputs }

// Inputs returns the number of inputs, with the padding.
func (b *Int8Weights) Inputs() int { return b.inputs }

// Widen sets dst to the first weights of one output, times their scale and times gain, which is as long as dst.
func (w *Worker) Widen(dst []float32, b *Int8Weights, output int, gain []float32) {
	w.gathered = growBytes(w.gathered, b.inputs)
	b.copyOutput(w.gathered, output)
	scale := b.scales[output]
	for i, weight := range w.gathered[:len(dst)] {
		dst[i] = float32(int8(weight)) * scale * gain[i]
	}
}

// sumsOf returns b.sums. The first call computes them, as the product with a row of ones.
func (w *Worker) sumsOf(b *Int8Weights) []int32 {
	b.summedOnce.Do(func() {
		padded, width := len(b.scales), b.inputs
		b.sums = make([]int32, padded)
		allOnes := Int8Rows{rows: 1, cols: b.inputs, data: slices.Repeat([]byte{1}, width), scales: []float32{1}}
		sums := NewMatrix(1, padded)
		unscaled := Int8Weights{
			outputs: padded, inputs: b.inputs, data: b.data,
			scales: slices.Repeat([]float32{1}, padded), bias: w.Zeros(padded), sums: b.sums,
		}
		w.mulInt8(sums, &allOnes, 0, &unscaled, 0, Epilogue{})
		for i, sum := range sums.Data {
			b.sums[i] = int32(sum)
		}
	})
	return b.sums
}

// Epilogue says what happens to a product's elements after their bias is added, in this order.
type Epilogue struct {
	ReLU bool
	// Addend, unless it has no rows, has the shape of the result and is added to it.
	Addend Matrix
}

// int8Args describes one call of an int8 tile, for a few rows and the path's int8Width columns:
// c = max(floor, (a·weights − zero·sums)·scales·rowScales + bias) + addend. The fields named Bytes are strides.
type int8Args struct {
	a                 *byte
	aBytes            int
	offsets           *uint32   // for the sparse tile, as in Int8Rows
	list              *listTurn // for the list tile
	turns             int
	strips            int // a dense tile computes this many strips, one below the other, and changes these fields
	weights           *byte
	panelBytes        int
	sums              *int32
	minusZero         int32
	floor             float32
	scales, rowScales *float32
	bias, addend      *float32
	addendBytes       int
	c                 *float32
	cBytes            int
	// Each turn prefetches a few cache lines at next, and then moves it by nextBytes. It need not be a valid address.
	next      uintptr
	nextBytes int
}

// MulInt8 computes c.Rows rows of a layer's result from row firstRow of a on, and c.Cols outputs from firstOutput on.
// firstOutput is a multiple of Int8Block.
func (w *Worker) MulInt8(c Matrix, a *Int8Rows, firstRow int, b *Int8Weights, firstOutput int, then Epilogue) {
	hasAddend := then.Addend.Rows > 0
	if Groups(a.cols) != b.inputs || firstRow < 0 || firstRow+c.Rows > a.rows ||
		firstOutput < 0 || firstOutput%Int8Block != 0 || firstOutput+c.Cols > len(b.scales) ||
		hasAddend && (then.Addend.Rows != c.Rows || then.Addend.Cols != c.Cols) {
		panic("kernel: the shapes of a product do not match")
	}
	checkBounds(c)
	checkBounds(then.Addend)
	w.sumsOf(b)
	w.mulInt8(c, a, firstRow, b, firstOutput, then)
}

// checkBounds panics unless all of a matrix lies in its data. The assembly checks nothing.
func checkBounds(m Matrix) {
	if m.Rows > 0 {
		_ = m.Data[(m.Rows-1)*m.Stride : len(m.Data) : len(m.Data)][:m.Cols]
	}
}

// band is some strips of equal height that one call of a tile computes.
type band struct {
	tile                  func(*int8Args)
	height, strips, turns int
}

// denseBands cuts some rows into strips of nearly equal height, since a tile of few rows is slower for each.
func (w *Worker) denseBands(rows, cols int, b *Int8Weights) []band {
	tiles := w.inference.int8Tiles
	if w.inference.narrowTiles != nil {
		narrow := b.narrow.after(rows*cols, b.outputs, func() bool { return isNarrow(b.data) })
		if narrow != nil && *narrow {
			tiles = w.inference.narrowTiles
		}
	}
	strips, turns := ceilDiv(rows, len(tiles)), b.inputs/Group
	height, taller := rows/strips, rows%strips
	bands := append(w.bands[:0], band{tiles[height-1], height, strips - taller, turns})
	if taller > 0 {
		bands = append(bands, band{tiles[height], height + 1, taller, turns})
	}
	return bands
}

// rowBands gives each row a band of its own, with its number of turns.
func (w *Worker) rowBands(tile func(*int8Args), turnsOfRows []int) []band {
	bands := w.bands[:0]
	for _, turns := range turnsOfRows {
		bands = append(bands, band{tile, 1, 1, turns})
	}
	return bands
}

// mulInt8 keeps a few panels of weights in the cache while all the rows pass, and meanwhile prefetches the next.
func (w *Worker) mulInt8(c Matrix, a *Int8Rows, firstRow int, b *Int8Weights, firstOutput int, then Epilogue) {
	if c.Rows == 0 {
		return
	}
	k, t := w.inference, &w.int8Args
	width, depth, weights := k.int8Width, b.inputs, b.data
	firstTurn := 0
	switch a.form {
	case denseRows:
		w.bands = w.denseBands(c.Rows, c.Cols, b)
	case sparseRows:
		w.bands = w.rowBands(k.sparseTile, a.turns[firstRow:][:c.Rows])
	case listedRows:
		w.bands = w.rowBands(k.listTile, a.turns[firstRow:][:c.Rows])
		width, weights = Int8Block, b.byInput.value.Load().data
		for _, turns := range a.turns[:firstRow] {
			firstTurn += turns
		}
	}
	t.aBytes, t.panelBytes, t.minusZero = a.stride, Group*depth, -a.zero
	t.floor = float32(math.Inf(-1))
	if then.ReLU {
		t.floor = 0
	}
	addend := then.Addend
	if addend.Rows == 0 {
		addend = Matrix{Rows: c.Rows, Cols: width, Data: zeros[:]}
	}
	allTurns := 0
	for _, band := range w.bands {
		allTurns += band.strips * band.turns
	}
	t.nextBytes = ceilDiv(width*depth, allTurns)
	// A few sparse rows read too little of the next weights to prefetch them.
	if a.form != denseRows && t.nextBytes > width*4 {
		t.nextBytes = 0
	}
	for col := 0; col < c.Cols; col += width {
		output := firstOutput + col
		t.weights = &weights[output*depth]
		t.sums, t.scales, t.bias = &b.sums[output], &b.scales[output], &b.bias[output]
		next := addressOf(t.weights) + uintptr(width*depth)
		addendCol := min(col, addend.Stride) // zeros has the stride 0, and serves every column
		row, turn := 0, firstTurn
		for _, band := range w.bands {
			rows, at := band.height*band.strips, (firstRow+row)*a.stride
			t.a, t.rowScales = &a.data[at], &a.scales[firstRow+row]
			t.strips, t.turns, t.next = band.strips, band.turns, next
			switch a.form {
			case sparseRows:
				t.offsets = &a.offsets[at/4]
			case listedRows:
				t.list = &a.list[turn]
			}
			if cols := c.Cols - col; cols < width {
				w.partialInt8Tile(band.tile, View(c, row, rows, col, cols), View(addend, row, rows, addendCol, cols))
			} else {
				t.c, t.cBytes = &c.Data[row*c.Stride+col], 4*c.Stride
				t.addend, t.addendBytes = &addend.Data[row*addend.Stride+addendCol], 4*addend.Stride
				band.tile(t)
			}
			next += uintptr(band.strips * band.turns * t.nextBytes)
			row, turn = row+rows, turn+band.turns
		}
	}
}

// partialInt8Tile computes a part of the result that has fewer columns than the tile writes, by way of w.edge.
func (w *Worker) partialInt8Tile(tile func(*int8Args), c, addend Matrix) {
	t := &w.int8Args
	w.edge = Grow(w.edge, c.Rows*Int8Block)
	edge := Matrix{Rows: c.Rows, Cols: c.Cols, Stride: Int8Block, Data: w.edge}
	copyInto(edge, addend)
	t.c, t.cBytes = &edge.Data[0], 4*edge.Stride
	t.addend, t.addendBytes = t.c, t.cBytes
	tile(t)
	copyInto(c, edge)
}
