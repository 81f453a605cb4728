package onnx

import (
	"maps"
	"slices"
)

// Program is a graph that has been cut at its Loop nodes, for a caller that iterates them itself.
// Values keep their names.
type Program struct {
	Inputs, Outputs []string
	Parts           []Part
}

// Part is either a flat graph, which has no Loop, or a Loop.
type Part struct {
	// Graph holds its own weights, and has an input for each value that it reads from elsewhere. nil for a Loop.
	Graph *Graph
	// Body is the body of a Loop, and Inputs and Outputs are those of its node.
	Body            *Program
	Inputs, Outputs []string
}

// Cut divides a graph at its Loop nodes. Describe must have been called.
// The parts share the graph's initializers.
func (g *Graph) Cut() *Program {
	c := cutter{tensors: map[string]Tensor{}, ports: map[string]Port{}}
	g.Walk(func(g *Graph) {
		for _, t := range g.Initializers {
			c.tensors[t.Name] = t
		}
		for _, p := range slices.Concat(g.Inputs, g.Values, g.Outputs) {
			c.ports[p.Name] = p
		}
	})
	return c.program(g)
}

// cutter holds the initializers and the other values of a whole file, by name.
type cutter struct {
	tensors map[string]Tensor
	ports   map[string]Port
}

// Names returns the name of each port.
func Names(ports []Port) (names []string) {
	for _, p := range ports {
		names = append(names, p.Name)
	}
	return names
}

func (c cutter) program(g *Graph) *Program {
	p := &Program{Inputs: Names(g.Inputs), Outputs: Names(g.Outputs)}
	var flat []Node
	// endFlat makes a part of the nodes since the last loop. Its outputs are what the following nodes read.
	endFlat := func(following []Node) {
		part := c.flat(g.Name, flat, reads(following, p.Outputs))
		if len(part.Outputs) > 0 {
			p.Parts = append(p.Parts, Part{Graph: part})
		}
		flat = nil
	}
	for i, n := range g.Nodes {
		if n.Body() == nil {
			flat = append(flat, n)
			continue
		}
		loop, copies := c.withoutStoredInputs(n)
		flat = append(flat, copies...)
		endFlat(append([]Node{loop}, g.Nodes[i+1:]...))
		p.Parts = append(p.Parts, Part{Body: c.program(n.Body()), Inputs: loop.Inputs, Outputs: loop.Outputs})
	}
	endFlat(nil)
	return p
}

// withoutStoredInputs replaces the initializers among a Loop's inputs by copies, which a flat part can output.
func (c cutter) withoutStoredInputs(n Node) (loop Node, copies []Node) {
	n.Inputs = slices.Clone(n.Inputs)
	for i, name := range n.Inputs {
		t, isStored := c.tensors[name]
		if !isStored {
			continue
		}
		copied := name + "_for_" + n.Body().Inputs[i].Name
		c.ports[copied] = Port{Name: copied, Type: t.Type, Dims: t.info().dims}
		copies = append(copies, Node{Op: "Identity", Inputs: []string{name}, Outputs: []string{copied}})
		n.Inputs[i] = copied
	}
	return n, copies
}

// reads returns the given outputs and the values that the nodes or their subgraphs read.
func reads(nodes []Node, outputs []string) map[string]bool {
	read := map[string]bool{}
	for _, name := range outputs {
		read[name] = true
	}
	for _, n := range nodes {
		for _, name := range n.Inputs {
			read[name] = true
		}
		if body := n.Body(); body != nil {
			maps.Copy(read, reads(body.Nodes, Names(body.Outputs)))
		}
	}
	return read
}

// flat makes a graph of the given nodes. Each of their results whose name is in wanted becomes an output.
func (c cutter) flat(name string, nodes []Node, wanted map[string]bool) *Graph {
	g := &Graph{Name: name, Nodes: nodes}
	has := map[string]bool{"": true} // "" is an omitted optional input
	for _, n := range nodes {
		for _, input := range n.Inputs {
			t, isStored := c.tensors[input]
			switch {
			case has[input]:
			case isStored:
				g.Initializers = append(g.Initializers, t)
			default:
				g.Inputs = append(g.Inputs, c.ports[input])
			}
			has[input] = true
		}
		for _, output := range n.Outputs {
			has[output] = true
			if wanted[output] {
				g.Outputs = append(g.Outputs, c.ports[output])
			} else {
				g.Values = append(g.Values, c.ports[output])
			}
		}
	}
	return g
}
