package onnx

import "slices"

// Widen replaces the integer products of a graph by products in float32, for providers that have none in int8.
// Quantized activations become floats of the same scale, which are not rounded. The weights stay int8 in the graph,
// behind a Cast that the runtime computes once as it loads it. The graph must be inlined, and described afterwards.
func (g *Graph) Widen() {
	names := 0
	g.Walk(func(inner *Graph) {
		nodes := inner.Nodes
		inner.Nodes = nil
		b := &Builder{Graph: inner, names: &names, constants: map[string]string{}, prefix: "wide."}
		for _, n := range nodes {
			operands := slices.Concat(n.Inputs, make([]string, 7)) // an omitted input is ""
			switch n.Op {
			case "QuantizeLinear":
				widenQuantize(b, n, operands)
			case "MatMulIntegerToFloat":
				widenProduct(b, operands)
			default:
				inner.Nodes = append(inner.Nodes, n)
				continue
			}
			inner.Nodes[len(inner.Nodes)-1].Outputs = n.Outputs
		}
		// Files before version 3 carry quantized keys and values through their loops.
		for _, ports := range [][]Port{inner.Inputs, inner.Outputs} {
			for i, p := range ports {
				if p.Type == Uint8 {
					ports[i].Type = Float
				}
			}
		}
	})
}

// widenQuantize writes QuantizeLinear(x, scale, zero) without the rounding.
func widenQuantize(b *Builder, n Node, operands []string) {
	x, scale, zero := operands[0], operands[1], operands[2]
	perRow := func(vector string) string {
		if _, hasAxis := n.Attributes["axis"]; hasAxis {
			return b.Unsqueeze(vector, 1)
		}
		return vector
	}
	x = b.Op("Div", x, perRow(scale))
	if zero == "" {
		b.Op("Relu", x) // export relies on the saturation at zero
	} else {
		b.Op("Add", x, perRow(b.Cast(zero, Float)))
	}
}

// widenProduct writes MatMulIntegerToFloat(a, b, aScale, bScale, aZero, bZero, bias) in float32.
func widenProduct(b *Builder, operands []string) {
	dequantize := func(x, scale, zero string) string {
		x = b.Cast(x, Float)
		if zero != "" {
			x = b.Op("Sub", x, b.Cast(zero, Float))
		}
		return b.Op("Mul", x, scale)
	}
	left, right := dequantize(operands[0], operands[2], operands[4]), dequantize(operands[1], operands[3], operands[5])
	if product := b.Op("MatMul", left, right); operands[6] != "" {
		b.Op("Add", product, operands[6])
	}
}
