package onnx

import (
	"maps"
	"slices"
)

// Program is a graph that has been cut at its loops, for a caller that runs those itself. Values keep their names.
type Program struct {
	Inputs, Outputs []string
	Parts           []Part
}

// Part is a flat graph or a loop.
type Part struct {
	// Graph holds its own weights, and has an input for each value that it reads from elsewhere. A loop has none.
	Graph *Graph
	// Body is a loop's, and Inputs and Outputs are those of its node.
	Body            *Program
	Inputs, Outputs []string
}

// Cut cuts a graph whose Values are filled in. The parts share its tensors.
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

// cutter holds the stored tensors and the other values of a whole file, by name.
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
	// endFlat makes a part of the nodes since the last loop. It gives out what the nodes that follow read.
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

// withoutStoredInputs makes a loop start from copies of stored tensors, which some part can then give out.
func (c cutter) withoutStoredInputs(n Node) (loop Node, copies []Node) {
	n.Inputs = slices.Clone(n.Inputs)
	for i, name := range n.Inputs {
		t, isStored := c.tensors[name]
		if !isStored {
			continue
		}
		copied := name + "_for_" + n.Body().Inputs[i].Name
		c.ports[copied] = Port{Name: copied, Type: t.Type, Dims: t.known().dims}
		copies = append(copies, Node{Op: "Identity", Inputs: []string{name}, Outputs: []string{copied}})
		n.Inputs[i] = copied
	}
	return n, copies
}

// reads returns the given outputs and all that some nodes read, in the graphs within them too.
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

// flat makes a graph of some nodes, whose outputs are those of their values that are wanted.
func (c cutter) flat(name string, nodes []Node, wanted map[string]bool) *Graph {
	g := &Graph{Name: name, Nodes: nodes}
	has := map[string]bool{"": true} // which is an optional input that is left out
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
