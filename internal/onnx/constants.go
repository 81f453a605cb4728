package onnx

import "slices"

// constantValues returns the values of g and its subgraphs that follow from initializers alone.
func (g *Graph) constantValues() map[string]bool {
	constant := map[string]bool{"": true} // "" is an omitted optional input
	g.Walk(func(inner *Graph) {
		for _, t := range inner.Initializers {
			constant[t.Name] = true
		}
		for _, n := range inner.Nodes {
			varies := slices.ContainsFunc(n.Inputs, func(name string) bool { return !constant[name] })
			for _, name := range n.Outputs {
				constant[name] = !varies && n.Body() == nil
			}
		}
	})
	return constant
}

// SinkConstants copies the nodes of g that depend only on initializers into the body of each Loop. After Cut, the
// runtime can then fold those nodes as it loads the body, where it would otherwise get their results as inputs.
// The graph must be pruned and described afterwards.
func (g *Graph) SinkConstants() {
	constant := g.constantValues()
	for _, loop := range g.Nodes {
		body := loop.Body()
		if body == nil {
			continue
		}
		copied := map[string]string{}
		rename := func(names []string) []string {
			names = slices.Clone(names)
			for i, name := range names {
				if copied[name] != "" {
					names[i] = copied[name]
				}
			}
			return names
		}
		var copies []Node
		for _, n := range g.Nodes {
			if constant[n.Outputs[0]] {
				for _, name := range n.Outputs {
					copied[name] = body.Name + "." + name
				}
				n.Inputs, n.Outputs = rename(n.Inputs), rename(n.Outputs)
				copies = append(copies, n)
			}
		}
		for i, n := range body.Nodes {
			body.Nodes[i].Inputs = rename(n.Inputs)
		}
		body.Nodes = append(copies, body.Nodes...)
	}
}
