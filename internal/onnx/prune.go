package onnx

import "slices"

// Prune drops the nodes and the tensors that no output depends on.
func (g *Graph) Prune() { g.prune() }

// prune returns the names that g reads, from itself or from the graphs around it.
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
		for _, name := range n.Inputs {
			needed[name] = true
		}
		if body, ok := n.Attributes["body"].(*Graph); ok {
			for name := range body.prune() {
				needed[name] = true
			}
		}
	}
	slices.Reverse(kept)
	g.Nodes = kept
	g.Initializers = slices.DeleteFunc(g.Initializers, func(t Tensor) bool { return !needed[t.Name] })
	return needed
}
