package onnx

import (
	"slices"
	"strconv"
)

// shapeRule infers the outputs of a node that has the given inputs. It covers the operators as nmtx uses them,
// and returns nil for others.
func shapeRule(n Node, in []valueInfo) []valueInfo {
	one := func(k valueInfo) []valueInfo { return []valueInfo{k} }
	x := in[0]
	switch n.Op {
	case "Abs", "Cos", "CumSum", "Exp", "Identity", "LayerNormalization", "Log", "Neg", "Not", "Relu",
		"ScatterElements", "Sigmoid", "Sin", "Softmax", "Sqrt", "Tanh":
		return one(x.as(x.kind))
	case "Cast":
		return one(x.as(Type(n.integer("to", 0))))
	case "QuantizeLinear":
		return one(x.as(Uint8))
	case "Add", "And", "Div", "Max", "Min", "Mod", "Mul", "Or", "Sub":
		return one(broadcast(x.kind, in...))
	case "Equal", "Greater", "Less":
		return one(broadcast(Bool, in...))
	case "Where":
		return one(broadcast(in[1].kind, in...))
	case "Expand":
		return one(broadcast(x.kind, x, valueInfo{dims: in[1].sizes()}))
	case "Gemm":
		return one(x.resized(1, in[1].dims[1-n.integer("transB", 0)]))
	case "MatMul", "MatMulIntegerToFloat":
		return one(matrixProduct(Float, x, in[1]))
	case "MatMulInteger":
		return one(matrixProduct(Int32, x, in[1]))
	case "ReduceMax", "ReduceMean", "ReduceMin":
		axes, _ := n.Attributes["axes"].([]int)
		return one(reduced(n, x, axes))
	case "ReduceSum":
		return one(reduced(n, x, optional(in, 1).numbers()))
	case "ArgMax":
		return one(reduced(n, x, []int{n.integer("axis", 0)}).as(Int64))
	case "Concat":
		return one(concatenated(in, n.integer("axis", 0)))
	case "Gather":
		return one(gathered(x, in[1], n.integer("axis", 0)))
	case "GatherElements":
		return one(in[1].as(x.kind))
	case "Reshape":
		return one(reshaped(x, in[1].sizes()))
	case "Shape":
		sizes := x.dims[n.integer("start", 0):n.integer("end", len(x.dims))]
		return one(valueInfo{kind: Int64, dims: []string{strconv.Itoa(len(sizes))}, elements: sizes})
	case "Squeeze":
		dims := slices.DeleteFunc(slices.Clone(x.dims), func(dim string) bool { return dim == "1" })
		return one(valueInfo{kind: x.kind, dims: dims, elements: x.elements})
	case "Unsqueeze":
		axis := (in[1].numbers()[0] + len(x.dims) + 1) % (len(x.dims) + 1)
		return one(valueInfo{kind: x.kind, dims: slices.Insert(slices.Clone(x.dims), axis, "1")})
	case "Transpose":
		return one(transposed(x, n.Attributes["perm"].([]int)))
	case "Slice":
		return one(sliced(x, in[1].numbers(), in[2].elements, in[3].numbers()))
	case "Pad":
		return one(padded(x, in[1].sizes()))
	case "Range":
		return one(counted(x, in[1], in[2]))
	case "NonZero":
		return one(valueInfo{kind: Int64, dims: []string{strconv.Itoa(len(x.dims)), ""}})
	case "Split":
		return split(n, x, optional(in, 1))
	case "TopK":
		top := x.resized(-1, in[1].sizes()[0]).named(n.Outputs[0])
		return []valueInfo{top, top.as(Int64)}
	case "Unique":
		distinct := x.resized(0, "").named(n.Outputs[0])
		return []valueInfo{distinct, distinct.as(Int64), x.as(Int64)}
	case "LSTM":
		state := []string{in[1].dims[0], x.dims[1], strconv.Itoa(n.integer("hidden_size", 0))}
		sequence := slices.Concat(x.dims[:1], state)
		return []valueInfo{{kind: Float, dims: sequence}, {kind: Float, dims: state}, {kind: Float, dims: state}}
	case "Loop":
		return afterLoop(n.Body(), in[2:])
	}
	return nil
}

// integer returns an integer attribute, or fallback if the node lacks it.
func (n Node) integer(name string, fallback int) int {
	if value, ok := n.Attributes[name].(int); ok {
		return value
	}
	return fallback
}

func optional(in []valueInfo, i int) valueInfo {
	if i < len(in) {
		return in[i]
	}
	return valueInfo{}
}

func broadcast(kind Type, in ...valueInfo) valueInfo {
	var dims []string
	for _, x := range in {
		for len(dims) < len(x.dims) {
			dims = slices.Insert(dims, 0, "1")
		}
		last := dims[len(dims)-len(x.dims):]
		for i, dim := range x.dims {
			last[i] = broadcastSize(last[i], dim)
		}
	}
	return valueInfo{kind: kind, dims: dims}
}

// broadcastSize returns "" for two different symbolic sizes, since either may be 1.
func broadcastSize(a, b string) string {
	_, aIsNumber := number(a)
	_, bIsNumber := number(b)
	switch {
	case a == b || b == "1":
		return a
	case a == "1" || bIsNumber:
		return b
	case aIsNumber:
		return a
	}
	return ""
}

func matrixProduct(kind Type, a, b valueInfo) valueInfo {
	if len(a.dims) == 1 {
		return valueInfo{kind: kind, dims: b.dims[1:]}
	}
	rows, cols := len(a.dims)-2, len(b.dims)-1
	batch := broadcast(kind, valueInfo{dims: a.dims[:rows]}, valueInfo{dims: b.dims[:cols-1]})
	batch.dims = append(batch.dims, a.dims[rows], b.dims[cols])
	return batch
}

// reduced infers the result of a reduction along the given axes, or along all axes if none is given.
func reduced(n Node, x valueInfo, axes []int) valueInfo {
	result := valueInfo{kind: x.kind}
	for i, dim := range x.dims {
		isReduced := len(axes) == 0 || slices.ContainsFunc(axes, func(axis int) bool { return x.axis(axis) == i })
		if !isReduced {
			result.dims = append(result.dims, dim)
		} else if n.integer("keepdims", 1) == 1 {
			result.dims = append(result.dims, "1")
		}
	}
	return result
}

func concatenated(parts []valueInfo, axis int) valueInfo {
	total := 0
	for _, part := range parts {
		size, ok := number(part.dims[part.axis(axis)])
		if !ok {
			return parts[0].resized(axis, "")
		}
		total += size
	}
	whole := parts[0].resized(axis, strconv.Itoa(total))
	if whole.kind == Int64 && len(whole.dims) == 1 && total <= maxElements {
		for _, part := range parts {
			whole.elements = append(whole.elements, part.sizes()...)
		}
	}
	return whole
}

func gathered(x, indices valueInfo, axis int) valueInfo {
	result := valueInfo{kind: x.kind, dims: slices.Concat(x.dims[:axis], indices.dims, x.dims[axis+1:])}
	if x.elements != nil && len(indices.elements) == 1 {
		if i, ok := number(indices.elements[0]); ok {
			result.elements = x.elements[i : i+1]
		}
	}
	return result
}

func reshaped(x valueInfo, dims []string) valueInfo {
	for i, dim := range dims {
		if dim == "0" {
			dims[i] = x.dims[i]
		}
	}
	if rest := slices.Index(dims, "-1"); rest >= 0 {
		dims[rest] = quotient(x.dims, slices.Concat(dims[:rest], dims[rest+1:]))
	}
	return valueInfo{kind: x.kind, dims: dims}
}

// quotient divides one product of sizes by another. It returns "" unless the result is a number
// or a single symbolic size.
func quotient(dividend, divisor []string) string {
	above, names := factors(dividend)
	below, cancelling := factors(divisor)
	for _, name := range cancelling {
		i := slices.Index(names, name)
		if i < 0 {
			return ""
		}
		names = slices.Delete(names, i, i+1)
	}
	switch {
	case len(names) == 0:
		return strconv.Itoa(above / below)
	case len(names) == 1 && above == below:
		return names[0]
	}
	return ""
}

// factors returns the product of the numeric sizes, and the list of the symbolic ones.
func factors(sizes []string) (product int, names []string) {
	product = 1
	for _, size := range sizes {
		if n, ok := number(size); ok {
			product *= n
		} else {
			names = append(names, size)
		}
	}
	return product, names
}

func transposed(x valueInfo, order []int) valueInfo {
	result := valueInfo{kind: x.kind}
	for _, axis := range order {
		result.dims = append(result.dims, x.dims[axis])
	}
	return result
}

// sliced infers the result of Slice. A sliced axis has a known size only if the slice starts at 0,
// and both its end and the axis's size are numbers.
func sliced(x valueInfo, starts []int, ends []string, axes []int) valueInfo {
	for i, axis := range axes {
		size := ""
		if whole, ok := number(x.dims[x.axis(axis)]); ok && i < min(len(starts), len(ends)) && starts[i] == 0 {
			if end, ok := number(ends[i]); ok && end > 0 {
				size = strconv.Itoa(min(end, whole))
			}
		}
		x = x.resized(axis, size)
	}
	return x
}

// padded infers the result of Pad. pads holds the amount before each axis, and then the amount after each.
func padded(x valueInfo, pads []string) valueInfo {
	for axis := range x.dims {
		if pads[axis] != "0" || pads[len(x.dims)+axis] != "0" {
			x = x.resized(axis, "")
		}
	}
	return x
}

func counted(first, end, step valueInfo) valueInfo {
	result := valueInfo{kind: first.kind, dims: []string{""}}
	if slices.Equal(first.elements, []string{"0"}) && slices.Equal(step.elements, []string{"1"}) {
		copy(result.dims, end.elements)
	}
	return result
}

// split infers the results of Split. Without the input sizes, the parts are equal.
func split(n Node, x, sizes valueInfo) (parts []valueInfo) {
	axis := n.integer("axis", 0)
	for i := range n.Outputs {
		size := quotient([]string{x.dims[x.axis(axis)]}, []string{strconv.Itoa(len(n.Outputs))})
		if sizes.dims != nil {
			size = sizes.sizes()[i]
		}
		parts = append(parts, x.resized(axis, size))
	}
	return parts
}

// afterLoop returns a Loop's outputs. Only the sizes that no iteration changes keep their names.
func afterLoop(body *Graph, first []valueInfo) (last []valueInfo) {
	for i, x := range first {
		before, after := body.Inputs[2+i], body.Outputs[1+i]
		for axis, dim := range before.Dims {
			if dim != after.Dims[axis] {
				x = x.resized(axis, "")
			}
		}
		last = append(last, x.as(after.Type))
	}
	return last
}
