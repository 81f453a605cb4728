package kernel

import "fmt"

// Group is the number of lanes that the kernels of translation compute in. A machine with narrower vectors uses
// several for a group, and every sum is taken in one order, so all paths give the same bits.
const Group = 16

// Groups rounds n up to a multiple of Group.
func Groups(n int) int { return ceilDiv(n, Group) * Group }

// inference holds a path's kernels for translation. Their slices hold whole groups, and their bounds are checked
// by the methods of Worker. twin.go has the plain Go version of each.
type inference struct {
	groupSum  func(x []float32) float32
	squares   func(x []float32, mean float32) float32 // returns the sum of (x − mean)²
	magnitude func(x []float32) float32               // returns the greatest |x|
	// normalize sets y to (x − mean)·inverse·gain + bias, and returns the greatest |y|.
	normalize func(y, x, gain, bias []float32, mean, inverse float32) float32
	// quantize sets q to the low byte of the bits of x·inverse + rounder.
	quantize func(x []float32, q []byte, inverse, rounder float32)
	// dequantize sets y, which holds int32 like sums, to (y + minusZero·sums)·scales·rowScale + bias.
	dequantize func(y, sums, scales, bias []float32, rowScale float32, minusZero uint32)
	narrow     func(x, halves []float32)
	expTotal   func(x []float32, shift float32) float32
	ssru       func(y, c, cPrev, candidate, forget, x []float32)

	// These treat each lane of x, [n, Group], on its own. top and total are [Group].
	laneMax    func(x, top []float32) float32              // raises top to x, and returns its maximum
	laneScores func(x, bias, top []float32, scale float32) // sets x to (x·scale + bias)·log₂e, and raises top
	laneExp2   func(x, top, total []float32)               // sets x to 2^(x − top), and adds it to total
	laneDivide func(x, total []float32)

	// int8Tiles[r-1] computes r rows by int8Width columns. sparseTile, which may be nil, computes one row.
	int8Tiles  []func(*int8Args)
	sparseTile func(*int8Args)
	// listRow lists the nonzero inputs of a row, and listTile multiplies them for Int8Block columns. Both may be nil.
	listRow  func(*listArgs)
	listTile func(*int8Args)
	// narrowTiles, which may be nil, are faster than int8Tiles, and exact only for narrow weights.
	narrowTiles []func(*int8Args)
	int8Width   int
	dots        func(*dotArgs)
	// signedBytes says that the tiles read activations as signed bytes, and not as unsigned ones.
	signedBytes bool
	// int8Peak, which may be nil, runs n rounds of peakRound dot products of 4 bytes in each of int8Lanes lanes.
	int8Peak  func(n int)
	int8Lanes int

	groupTiles                       []func(*groupArgs) // by the number of rows, like int8Tiles
	scores, scoresHalf, mix, mixHalf func(*cacheArgs)
}

// Worker runs the kernels of translation on one goroutine at a time, and holds their scratch memory.
type Worker struct {
	*path
	int8Args   int8Args
	listArgs   listArgs
	dotArgs    dotArgs
	groupArgs  groupArgs
	cacheArgs  cacheArgs
	row, zeros []float32
	gathered   []byte
	bands      []band
	edge       []float32 // the output of an int8 tile that would overrun the edge of the result
	top, total [Group]float32
	_          [64]byte // keeps another thread's worker off this one's cache lines
}

// NewWorker returns a worker on the named path, or on the fastest if name is empty.
func NewWorker(name string) (*Worker, error) {
	p, err := findPath(name)
	if err != nil {
		return nil, err
	}
	if p.inference == nil {
		return nil, fmt.Errorf("this CPU lacks the int8 instructions of the %s kernels", p.name)
	}
	return &Worker{path: &p}, nil
}

// HasFastInt8 reports whether the CPU can run the assembly for translation.
func HasFastInt8() bool {
	native := nativePaths()
	return len(native) > 0 && native[0].inference != nil
}

// Clone returns another worker on the same path.
func (w *Worker) Clone() *Worker { return &Worker{path: w.path} }

// Zeros returns n zeros, which must not be changed.
func (w *Worker) Zeros(n int) []float32 {
	w.zeros = Grow(w.zeros, n)
	return w.zeros
}

// wholeGroups returns the length of x. It panics unless that is a multiple of Group, and the length of the others.
func wholeGroups(x []float32, others ...int) int {
	for _, other := range others {
		if other != len(x) {
			panic("kernel: slices of different lengths")
		}
	}
	if len(x)%Group != 0 {
		panic("kernel: a slice ends within a group")
	}
	return len(x)
}

// padded returns x with zeros up to a whole group: x itself, or a copy in w.row.
func (w *Worker) padded(x []float32) []float32 {
	if len(x)%Group == 0 {
		return x
	}
	w.row = Grow(w.row, Groups(len(x)))
	clear(w.row[copy(w.row, x):])
	return w.row
}

// SSRU takes a step of the simpler simple recurrent unit (Kim et al. 2019), and adds its input x:
// c = f·cPrev + (1 − f)·candidate, with f = sigmoid(forget), and y = x + relu(c).
func (w *Worker) SSRU(y, c, cPrev, candidate, forget, x []float32) {
	w.whole(len(y), len(c), len(cPrev), len(candidate), len(forget), len(x))
	n := len(y) &^ (Group - 1)
	w.inference.ssru(y[:n], c, cPrev, candidate, forget, x)
	ssruGo(y[n:], c[n:], cPrev[n:], candidate[n:], forget[n:], x[n:])
}

// LaneMax returns the greatest element in each lane of x, [n, Group], and in all of it. The array is valid until the
// worker's next call.
func (w *Worker) LaneMax(x []float32) (lanes *[Group]float32, all float32) {
	w.top = [Group]float32(x[:wholeGroups(x)])
	return &w.top, w.inference.laneMax(x, w.top[:])
}

// ExpTotal returns the sum of exp(x)·2^shift over whole groups. No term may exceed 2^126.
func (w *Worker) ExpTotal(x []float32, shift float32) float32 {
	return w.inference.expTotal(x[:wholeGroups(x)], shift)
}
