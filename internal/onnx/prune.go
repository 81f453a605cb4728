package onnx

import "slices"

// Prune drops the nodes, the tensors, the Values and the functions that no output depends on.
func (g *Graph) Prune() {
	g.prune()
	called := map[string]bool{}
	g.Walk(func(inner *Graph) {
		for _, n := range inner.Nodes {
			called[n.Op] = true
		}
	})
	g.Functions = slices.DeleteFunc(g.Functions, func(f Function) bool { return !called[f.Name] })
}

// prune prunes g and its subgraphs. It returns the names of the values that they still use, including the values
// of enclosing graphs.
func (g *Graph) prune() map[string]bool {
	needed := map[string]bool{}
	for _, p := range g.Outputs {
		needed[p.Name] = true
	}
	var kept []Node
	for _, n := range slices.Backward(g.Nodes) {
		if !slices.ContainsFunc(n.Outputs, func(name string) bool { return needed[name] }) {
			continue
		}
		kept = append(kept, n)
		for _, name := range slices.Concat(n.Inputs, n.Outputs) {
			needed[name] = true
		}
		if body := n.Body(); body != nil {
			for name := range body.prune() {
				needed[name] = true
			}
		}
	}
	slices.Reverse(kept)
	g.Nodes = kept
	g.Initializers = slices.DeleteFunc(g.Initializers, func(t Tensor) bool { return !needed[t.Name] })
	g.Values = slices.DeleteFunc(g.Values, func(p Port) bool { return !needed[p.Name] })
	return needed
}
