package kernel

import (
	"math"
	"unsafe"
)

// inferenceGo holds the plain Go twins of the kernels of translation. They round as the assembly does, so the two give
// the same bits. A conversion to float32 around a product keeps the compiler from fusing it with a sum.
var inferenceGo = inference{
	groupSum: func(x []float32) float32 {
		return sumInGroups(len(x), func(i int, sum float32) float32 { return sum + x[i] })
	},
	squares: func(x []float32, mean float32) float32 {
		return sumInGroups(len(x), func(i int, sum float32) float32 { return sum + float32((x[i]-mean)*(x[i]-mean)) })
	},
	magnitude: magnitudeGo,
	normalize: func(y, x, gain, bias []float32, mean, inverse float32) float32 {
		for i := range y {
			y[i] = fma32((x[i]-mean)*inverse, gain[i], bias[i])
		}
		return magnitudeGo(y)
	},
	quantize: func(x []float32, q []byte, inverse, rounder float32) {
		for i := range x {
			q[i] = byte(math.Float32bits(fma32(x[i], inverse, rounder)))
		}
	},
	dequantize: func(y, sums, scales, bias []float32, rowScale float32, minusZero uint32) {
		for i := range y {
			sum := int32(math.Float32bits(y[i]) + minusZero*math.Float32bits(sums[i]))
			y[i] = fma32(float32(sum)*scales[i], rowScale, bias[i])
		}
	},
	narrow: func(x, halves []float32) {
		for i := range x {
			*at((*uint16)(unsafe.Pointer(&halves[0])), 2*i) = toHalf(x[i])
		}
	},
	expTotal: func(x []float32, shift float32) float32 {
		return sumInGroups(len(x), func(i int, sum float32) float32 {
			return sum + exp2(fma32(x[i], math.Log2E, shift))
		})
	},
	ssru: ssruGo,
	laneMax: func(x, top []float32) float32 {
		for i := range x {
			top[i%Group] = max(top[i%Group], x[i])
		}
		return maximumGo(top)
	},
	laneScores: func(x, bias, top []float32, scale float32) {
		for i := range x {
			x[i] = fma32(x[i], scale, bias[i]) * math.Log2E
			top[i%Group] = max(top[i%Group], x[i])
		}
	},
	laneExp2: func(x, top, total []float32) {
		for i := range x {
			x[i] = exp2(x[i] - top[i%Group])
			total[i%Group] += x[i]
		}
	},
	laneDivide: func(x, total []float32) {
		for i := range x {
			x[i] *= 1 / total[i%Group]
		}
	},
	int8Tiles:  []func(*int8Args){int8TileGo},
	sparseTile: sparseTileGo,
	dots:       dotsGo,
	listRow:    listRowGo,
	listTile:   listTileGo,
	int8Width:  Group,
	groupTiles: []func(*groupArgs){groupTileGo},
	scores:     func(t *cacheArgs) { scoresGo(t, floatElement) },
	scoresHalf: func(t *cacheArgs) { scoresGo(t, halfElement) },
	mix:        func(t *cacheArgs) { mixGo(t, floatElement) },
	mixHalf:    func(t *cacheArgs) { mixGo(t, halfElement) },
}

// at returns the element that lies a number of bytes after p.
func at[T any](p *T, bytes int) *T { return (*T)(unsafe.Add(unsafe.Pointer(p), bytes)) }

func addressOf(p *byte) uintptr { return uintptr(unsafe.Pointer(p)) }

// fma32 returns a·b + c, rounded once. The product is exact in float64. If the sum is not, its last bit is made odd,
// so that rounding it again to float32 cannot meet a false tie.
func fma32(a, b, c float32) float32 {
	product := float64(float64(a) * float64(b))
	sum := product + float64(c)
	fromC := sum - product
	lost := (product - (sum - fromC)) + (float64(c) - fromC)
	if math.Float64bits(sum)&1 == 0 && (lost < 0 || lost > 0) {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return float32(sum)
}

// sumInGroups keeps a sum for each lane, to which add adds element i, and then folds the upper half of the lanes
// into the lower until one is left.
func sumInGroups(n int, add func(i int, sum float32) float32) float32 {
	var sums [Group]float32
	for i := range n {
		sums[i%Group] = add(i, sums[i%Group])
	}
	for half := Group / 2; half > 0; half /= 2 {
		for i := range half {
			sums[i] += sums[i+half]
		}
	}
	return sums[0]
}

func magnitudeGo(x []float32) (top float32) {
	for _, v := range x {
		top = max(top, v, -v)
	}
	return top
}

// exp2 returns 2^x within a relative error of 3e-6. x must be below 127, and counts as at least −100.
func exp2(x float32) float32 {
	x = max(x, -100)
	rounded := x + rounder
	fraction := x - (rounded - rounder)
	p := float32(0.009582854)
	for _, coefficient := range []float32{0.055906426, 0.24024099, 0.6931242, 1} {
		p = fma32(p, fraction, coefficient)
	}
	return math.Float32frombits(math.Float32bits(p) + math.Float32bits(rounded)<<23)
}

func ssruGo(y, c, cPrev, candidate, forget, x []float32) {
	for i := range y {
		gate := 1 / (exp2(min(float32(forget[i]*-math.Log2E), 100)) + 1)
		c[i] = fma32(gate, cPrev[i]-candidate[i], candidate[i])
		y[i] = x[i] + max(c[i], 0)
	}
}

// halfScale is the factor between a float16 and the float32 that has the same bits of exponent and fraction.
const halfScale = 0x1p112

// toHalf rounds to the nearest finite float16, ties to even.
func toHalf(x float32) uint16 {
	sign := uint16(math.Float32bits(x)>>16) & 0x8000
	magnitude := min(max(x, -x), 65504)
	if magnitude < 0x1p-14 { // a denormal float16 counts units of 2^−24
		return sign | uint16(math.RoundToEven(float64(magnitude)*0x1p24))
	}
	bits := math.Float32bits(magnitude / halfScale)
	return sign | uint16((bits+0xfff+bits>>13&1)>>13)
}

func fromHalf(h uint16) float32 {
	return math.Float32frombits(uint32(h&0x8000)<<16|uint32(h&0x7fff)<<13) * halfScale
}

func int8TileGo(t *int8Args) {
	for strip := range t.strips {
		if strip > 0 {
			t.a, t.rowScales = at(t.a, t.aBytes), at(t.rowScales, 4)
			t.addend, t.c = at(t.addend, t.addendBytes), at(t.c, t.cBytes)
		}
		int8RowGo(t, func(step int) int { return step * stepBytes })
	}
}

func sparseTileGo(t *int8Args) {
	int8RowGo(t, func(step int) int { return int(*at(t.offsets, 4*step)) })
}

// int8RowGo computes one row of one panel. offset says where in the panel the weights of a step lie.
func int8RowGo(t *int8Args, offset func(step int) int) {
	var sums [Group]int32
	for step := range t.turns * stepsPerTurn {
		a := unsafe.Slice(at(t.a, 4*step), 4)
		for i, weight := range unsafe.Slice(at(t.weights, offset(step)), stepBytes) {
			sums[i/4] += int32(a[i%4]) * int32(int8(weight))
		}
	}
	storeInt8Go(t, sums[:])
}

func listRowGo(t *listArgs) {
	list, inputs := unsafe.Slice(t.list, t.groups*Group), t.groups*Group
	list[0], t.turns = listTurn{}, 1
	place, bound := 0, 0
	for i, tag := range unsafe.Slice(t.tags, inputs) {
		value := byte(math.Float32bits(fma32(*at(t.x, 4*i), t.inverse, t.rounder)))
		if value == 0 {
			continue
		}
		product := int(value) * int(byte(tag>>8))
		if place == listTurnInputs || bound+product > math.MaxInt16 {
			list[t.turns] = listTurn{}
			t.turns, place, bound = t.turns+1, 0, 0
		}
		list[t.turns-1].offsets[place], list[t.turns-1].values[place] = tag>>16*Int8Block, value
		place, bound = place+1, bound+product
	}
}

func listTileGo(t *int8Args) {
	var sums [Int8Block]int32
	for _, turn := range unsafe.Slice(t.list, t.turns) {
		for output := range sums {
			var partial int16
			for i, offset := range turn.offsets {
				partial += int16(turn.values[i]) * int16(int8(*at(t.weights, int(offset)+placeInLine(output))))
			}
			sums[output] += int32(partial)
		}
	}
	storeInt8Go(t, sums[:])
}

func storeInt8Go(t *int8Args, sums []int32) {
	for i, sum := range sums {
		sum += t.minusZero * *at(t.sums, 4*i)
		y := fma32(float32(sum)**at(t.scales, 4*i), *t.rowScales, *at(t.bias, 4*i))
		*at(t.c, 4*i) = max(t.floor, y) + *at(t.addend, 4*i)
	}
}

func dotsGo(t *dotArgs) {
	for i, row := range unsafe.Slice(t.rows, t.count) {
		var sum int32
		for j, weight := range unsafe.Slice(at(t.weights, int(row)*t.rowBytes), t.lines*stepBytes) {
			sum += int32(*at(t.a, j)) * int32(int8(weight))
		}
		*at(t.sums, 4*i) = math.Float32frombits(uint32(sum))
	}
}

func groupTileGo(t *groupArgs) {
	for i := range Group {
		var sum float32
		for k := range t.depth {
			sum = fma32(*at(t.a, k*t.stepBytes), *at(t.b, k*t.bBytes+4*i), sum)
		}
		*at(t.c, 4*i) = sum
	}
}

func floatElement(entry *float32, i int) float32 { return *at(entry, 4*i) }

func halfElement(entry *float32, i int) float32 {
	return fromHalf(*at((*uint16)(unsafe.Pointer(entry)), 2*i))
}

func scoresGo(t *cacheArgs, element func(entry *float32, i int) float32) {
	size := t.groups * Group
	for e, entry := range t.entries[:t.count] {
		keys := at(entry, t.offsetBytes)
		for head := range t.heads {
			*at(t.scores, 4*(e*Group+head)) = sumInGroups(size, func(i int, sum float32) float32 {
				return fma32(floatElement(t.vector, head*size+i), element(keys, head*size+i), sum)
			})
		}
	}
}

func mixGo(t *cacheArgs, element func(entry *float32, i int) float32) {
	size := t.groups * Group
	context := unsafe.Slice(t.vector, t.heads*size)
	for e, entry := range t.entries[:t.count] {
		for i := range context {
			context[i] = fma32(floatElement(t.scores, e*Group+i/size), element(at(entry, t.offsetBytes), i), context[i])
		}
	}
}
