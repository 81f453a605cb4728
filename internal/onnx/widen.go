package onnx

import "slices"

// Widen replaces the int8 arithmetic of an inlined graph by float32, for providers that have no int8 products.
// Each int8 initializer is followed by a Cast, which a runtime computes once as it loads the graph.
// Activations are not rounded. The graph must be pruned and described afterwards.
func (g *Graph) Widen() {
	w := &widener{constant: g.constantValues(), producers: map[string]Node{}, ones: map[string]bool{}}
	w.unshifted = map[string]bool{}
	names := 0
	g.Walk(func(inner *Graph) {
		nodes := inner.Nodes
		inner.Nodes = nil
		w.Builder = &Builder{Graph: inner, names: &names, constants: map[string]string{}, prefix: "wide."}
		for i, t := range inner.Initializers {
			if t.Type == Int8 || t.Type == Uint8 {
				inner.Initializers[i].Name = w.NewName(t.Name)
				w.Cast(inner.Initializers[i].Name, Float)
				w.renameLast(t.Name)
			}
		}
		for _, n := range nodes {
			w.rewrite(n)
		}
		// Some stored files carry quantized keys and values through their loops.
		for _, ports := range [][]Port{inner.Inputs, inner.Outputs} {
			for i, p := range ports {
				if p.Type == Uint8 {
					ports[i].Type = Float
				}
			}
		}
	})
}

// widener writes the nodes of Widen. Where the graph quantizes a matrix with a scale for each row, the widener
// passes the float matrix on unchanged.
type widener struct {
	*Builder
	// producers holds the node that computes each value.
	producers map[string]Node
	// constant holds the values that depend only on initializers.
	constant map[string]bool
	// unshifted holds the matrices that are passed on unchanged, and so have no zero point added.
	// ones holds their row scales, which now count as 1.
	unshifted, ones map[string]bool
}

func (w *widener) renameLast(output string) { w.Nodes[len(w.Nodes)-1].Outputs = []string{output} }

func (w *widener) rewrite(n Node) {
	operands, output := slices.Concat(n.Inputs, make([]string, 7)), n.Outputs[0] // an omitted input is ""
	w.producers[output] = n
	x := operands[0]
	switch _, perRow := n.Attributes["axis"]; {
	case n.Op == "QuantizeLinear" && perRow:
		w.ones[w.producers[operands[1]].Inputs[0]] = true // the scales, before they are flattened
		w.unshifted[output] = true
		if operands[2] == "" {
			w.Op("Relu", x) // with no zero point, quantizing saturates negative values to 0
		} else {
			w.Op("Identity", x)
		}
	case n.Op == "QuantizeLinear":
		w.Op("Add", w.Op("Div", x, operands[1]), operands[2])
	case n.Op == "MatMulIntegerToFloat":
		w.product(operands)
	case n.Op == "Gather" && w.ones[x]:
		w.ones[output] = true
		return
	case n.Op == "Mul" && (w.ones[x] || w.ones[operands[1]]):
		w.Op("Identity", slices.DeleteFunc(operands[:2], func(name string) bool { return w.ones[name] })...)
	default:
		w.unshifted[output] = n.Op == "Gather" && w.unshifted[x]
		w.Nodes = append(w.Nodes, n)
		return
	}
	w.renameLast(output)
}

// product writes MatMulIntegerToFloat(a, b, aScale, bScale, aZero, bZero, bias).
func (w *widener) product(operands []string) {
	a, b, scales, bias := operands[0], operands[1], operands[3], operands[6]
	if aZero := operands[4]; aZero != "" && !w.unshifted[a] {
		a = w.Op("Sub", a, aZero)
	}
	if bZero := operands[5]; bZero != "" {
		b = w.Op("Sub", b, bZero)
	}
	scales = w.Op("Mul", scales, operands[2])
	var product string
	if w.constant[operands[1]] && w.constant[operands[3]] {
		product = w.Op("MatMul", a, w.Op("Mul", b, scales))
	} else {
		product = w.Op("Mul", w.Op("MatMul", a, b), scales)
	}
	if bias != "" {
		w.Op("Add", product, bias)
	}
}
