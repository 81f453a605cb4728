package export

import (
	"math"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// Linear splits the product by the parts of a concatenated x. A part whose rows are gathered from fewer distinct rows
// is multiplied first, and the result is gathered.
func (e *emitter) Linear(x graph.Value, layer graph.Dense) graph.Value {
	var sum graph.Value
	firstColumn := 0
	for parts := e.values[x].parts(); len(parts) > 0; {
		// Adjacent parts that are gathered by the same index share a product.
		_, index := parts[0].distinctRows()
		var alike []*value
		for ; len(parts) > 0; parts = parts[1:] {
			distinct, ownIndex := parts[0].distinctRows()
			if ownIndex != index {
				break
			}
			alike = append(alike, distinct)
		}
		input := e.concat(alike)
		part := graph.Dense{Weight: columns(layer.Weight, firstColumn, input.cols)}
		if firstColumn == 0 {
			part.Bias = layer.Bias
		}
		// matchSublayer always matches this operation, so it needs no write of its own.
		term := e.add(e.gather(e.operation(linearOp{part}, layer.Weight.Rows, nil, input), index))
		if firstColumn > 0 {
			term = e.Add(sum, term)
		}
		sum = term
		firstColumn += input.cols
	}
	return sum
}

// columns returns cols columns of p from first on, as a parameter with p's name.
func columns(p *graph.Param, first, cols int) *graph.Param {
	if cols == p.Cols {
		return p
	}
	part := &graph.Param{Name: p.Name, General: kernel.NewMatrix(p.Rows, cols)}
	for i := range p.Rows {
		copy(kernel.Row(part.General, i), kernel.Row(p.General, i)[first:])
	}
	return part
}

// sublayer is post(residual + f(pre(input))). f is the SSRU, a dense layer and then the activation, or two dense
// layers with the activation between them. The norms, the residual and the activation may each be absent.
type sublayer struct {
	input, residual *value
	pre, post       graph.Norm
	layers          []graph.Dense // none for the SSRU
	activation      graph.Activation
}

// matchSublayer finds the longest chain of operations that ends in v and has the form of a sublayer.
func matchSublayer(v *value) (s sublayer, ok bool) {
	c := &chain{root: v, at: v}
	post, _ := take[normalizeOp](c, 0)
	s.post = post.Norm
	sum := c.at
	if _, ok := take[addOp](c, 1); ok {
		s.residual = sum.args[0]
		if _, ok := take[ssruOp](c, 0); ok {
			s.input = c.at
			return s, true
		}
	}
	activation, isActivated := take[activateOp](c, 0)
	last, ok := take[linearOp](c, 0)
	if !ok {
		return sublayer{}, false
	}
	s.layers = []graph.Dense{last.Dense}
	if ahead := *c; !isActivated {
		between, isActivated := take[activateOp](&ahead, 0)
		if first, ok := take[linearOp](&ahead, 0); ok && isActivated && first.Weight.Cols == v.cols {
			*c, activation, s.layers = ahead, between, []graph.Dense{first.Dense, last.Dense}
		}
	}
	s.input, s.activation = c.at, activation.Activation
	// A norm whose input is also a residual is a pre-norm, which is fused into this sublayer. Any other norm is fused
	// into the sublayer that computes its input.
	if pre, ok := s.input.op.(normalizeOp); ok && s.input.args[0].uses > 1 {
		s.input, s.pre = s.input.args[0], pre.Norm
	}
	return s, true
}

// writeSublayer writes the fused operation Linear, FeedForward or SSRU.
func (e *emitter) writeSublayer(s sublayer) string {
	var residual string
	if s.residual != nil {
		residual = e.tensor(s.residual)
	}
	x := e.tensor(s.input)
	if s.layers == nil {
		return e.writeSSRU(x, s.input.cols/2, residual, s.post)
	}
	inputs := []string{x, residual}
	var weights []storedWeight
	for i, layer := range s.layers {
		weights = append(weights, e.weight(layer.Weight.Name, layer.Weight.General))
		inputs = append(inputs, weights[i].data, weights[i].scales, e.vector(layer.Bias))
	}
	inputs = append(inputs, e.vector(s.pre.Gain), e.vector(s.pre.Bias), e.vector(s.post.Gain), e.vector(s.post.Bias))
	a := attrs{"pre_norm": normKind(s.pre), "post_norm": normKind(s.post)}
	a["epsilon"] = max(s.pre.Epsilon, s.post.Epsilon)
	if s.activation != "" {
		a["activation"] = string(s.activation)
	}
	kind := []string{"Linear", "FeedForward"}[len(s.layers)-1]
	return e.callIfInt8(kind, a, inputs, func() []string {
		y := e.normalize(x, s.pre)
		for i, layer := range s.layers {
			y = e.dense(y, weights[i], e.vector(layer.Bias))
			if i == 0 {
				y = e.activate(y, s.activation)
			}
		}
		return []string{e.addAndNormalize(residual, e.settle(y), s.post)}
	})[0]
}

// addAndNormalize returns norm(residual + x). residual may be "", and the norm may be absent.
func (e *emitter) addAndNormalize(residual, x string, norm graph.Norm) string {
	if residual != "" {
		x = e.Op("Add", residual, x)
	}
	return e.settle(e.normalize(x, norm))
}

// dense returns x·wᵀ, plus bias unless that is "".
func (e *emitter) dense(x deferred, w storedWeight, bias string) deferred {
	if !e.int8 {
		return deferred{raw: e.With("Gemm", attrs{"transB": 1}, e.settle(x), w.data, bias)}
	}
	q := e.quantizeRows(x)
	y := deferred{raw: e.integerProduct(q, w.transposed(e.Builder), w.scales, ""), rowScales: q.scales}
	if bias == "" {
		return y
	}
	return deferred{raw: e.Op("Add", e.settle(y), bias)}
}

// deferred is a matrix whose ReLU and row scales are still to be applied, since quantizing applies them
// at no extra cost.
type deferred struct {
	raw       string // [rows, cols]
	rowScales string // [rows, 1] and positive; "" stands for ones
	relu      bool
}

// settle applies the deferred ReLU and row scales.
func (e *emitter) settle(x deferred) string {
	if x.relu {
		x.raw = e.Op("Relu", x.raw)
	}
	if x.rowScales != "" {
		x.raw = e.Op("Mul", x.raw, x.rowScales)
	}
	return x.raw
}

// quantizedRows is a matrix that stands for (bytes − zero) · step · scales.
type quantizedRows struct {
	bytes  string // [rows, cols] in uint8
	zero   string // a scalar; "" stands for 0
	step   float32
	scales string // [rows, 1]; "" stands for ones
}

// zeroPoint is the byte that stands for 0 in a row of signed values.
const zeroPoint = 128

// quantizeWithinOne takes values between -1 and 1, which need no scale for each row.
func (e *emitter) quantizeWithinOne(x string) quantizedRows {
	q := quantizedRows{zero: e.Constant(onnx.NewTensor([]uint8{zeroPoint})), step: 1.0 / math.MaxInt8}
	q.bytes = e.Op("QuantizeLinear", x, e.Float(q.step), q.zero)
	return q
}

// quantizeRows gives each row a scale of its own, since one scale for the whole tensor would make a line's
// translation depend on its batch. After a ReLU a row uses all 256 values, and the saturation at 0 is that ReLU.
func (e *emitter) quantizeRows(x deferred) (q quantizedRows) {
	const leastMagnitude = 1e-10 // keeps the scale of a row of zeros positive
	q.step = 1
	magnitudes, steps := x.raw, float32(math.MaxUint8)
	if !x.relu {
		magnitudes, steps = e.Op("Abs", x.raw), math.MaxInt8
		q.zero = e.Constant(onnx.NewTensor([]uint8{zeroPoint}))
	}
	largest := e.With("ReduceMax", attrs{"axes": []int{1}}, magnitudes)
	q.scales = e.Op("Mul", e.Op("Max", largest, e.Float(leastMagnitude)), e.Float(1/steps))
	scales, zeros := e.Flat(q.scales), ""
	if q.zero != "" {
		zeros = e.Fill(q.zero, scales)
	}
	q.bytes = e.With("QuantizeLinear", attrs{"axis": 0}, x.raw, scales, zeros)
	if x.rowScales != "" {
		q.scales = e.Op("Mul", q.scales, x.rowScales)
	}
	return q
}

// integerProduct multiplies by int8 weights, [cols, outputs], that have a scale for each output, and adds bias unless
// that is "". The result still lacks the scales of x's rows.
func (e *emitter) integerProduct(x quantizedRows, weights, scales, bias string) string {
	if !e.standard {
		return e.MicrosoftOp("MatMulIntegerToFloat", nil, x.bytes, weights, e.Float(x.step), scales, x.zero, "", bias)
	}
	scales = e.Op("Mul", scales, e.Float(x.step))
	product := e.Op("Mul", e.Cast(e.Op("MatMulInteger", x.bytes, weights, x.zero), onnx.Float), scales)
	if bias != "" {
		product = e.Op("Add", product, bias)
	}
	return product
}
