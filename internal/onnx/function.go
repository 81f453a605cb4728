package onnx

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Function is a FunctionProto of the domain Domain. A runtime that has no operator of its name inlines its nodes.
type Function struct {
	Name            string
	Inputs, Outputs []string
	// Attributes lists the names of the attributes that a call may have. The function's nodes never read them,
	// since their values are built into the nodes. They inform a custom operator that replaces the function.
	Attributes []string
	Nodes      []Node
}

// Call adds a node that calls a function named KIND_N, and returns its outputs. body writes the function's nodes
// and returns the names of its results. It may read any value of b, under that value's name in b; a value that is not
// among inputs is appended to the node's inputs. Calls whose bodies are equal share a function.
func (b *Builder) Call(kind string, a Attributes, inputs []string, body func(*Builder) []string) []string {
	inner := b.Inner(kind)
	results := body(inner)
	call := Node{Domain: Domain, Attributes: a, Inputs: slices.Clone(inputs)}
	f := Function{Attributes: slices.Sorted(maps.Keys(a))}
	local := map[string]string{"": ""} // maps a value's name in the file to its name in the function
	for _, n := range slices.Concat(constantNodes(inner.Initializers), inner.Nodes) {
		for i, name := range n.Inputs {
			if _, ok := local[name]; !ok {
				if !slices.Contains(call.Inputs, name) {
					call.Inputs = append(call.Inputs, name)
				}
				local[name] = fmt.Sprint("input_", slices.Index(call.Inputs, name))
			}
			n.Inputs[i] = local[name]
		}
		n.Outputs = slices.Clone(n.Outputs)
		for i, name := range n.Outputs {
			local[name] = fmt.Sprintf("%s_%d_%d", strings.ToLower(n.Op), len(f.Nodes), i)
			n.Outputs[i] = local[name]
		}
		f.Nodes = append(f.Nodes, n)
	}
	for len(call.Inputs) > 0 && call.Inputs[len(call.Inputs)-1] == "" {
		call.Inputs = call.Inputs[:len(call.Inputs)-1]
	}
	for i := range call.Inputs {
		f.Inputs = append(f.Inputs, fmt.Sprint("input_", i))
	}
	for _, name := range results {
		f.Outputs = append(f.Outputs, local[name])
		call.Outputs = append(call.Outputs, b.NewName(kind))
	}
	call.Op = b.outermost.define(kind, f)
	b.Nodes = append(b.Nodes, call)
	return slices.Clone(call.Outputs)
}

// constantNodes turns initializers, which a function cannot have, into Constant nodes.
func constantNodes(tensors []Tensor) (nodes []Node) {
	for _, t := range tensors {
		name := t.Name
		t.Name = ""
		nodes = append(nodes, Node{Op: "Constant", Outputs: []string{name}, Attributes: Attributes{"value": t}})
	}
	return nodes
}

// define adds a function unless an equal one is there, and returns its name.
func (g *Graph) define(kind string, f Function) string {
	for number := 1; ; number++ {
		f.Name = fmt.Sprint(kind, "_", number)
		existing := g.function(f.Name)
		if existing == nil {
			g.Functions = append(g.Functions, f)
			return f.Name
		}
		if fmt.Sprint(*existing) == fmt.Sprint(f) {
			return f.Name
		}
	}
}

// function returns the named function of the outermost graph g, or nil.
func (g *Graph) function(name string) *Function {
	if i := slices.IndexFunc(g.Functions, func(f Function) bool { return f.Name == name }); i >= 0 {
		return &g.Functions[i]
	}
	return nil
}

// Inline replaces each call in g and its subgraphs by the nodes of its function. It clears the Values.
func (g *Graph) Inline() (err error) {
	g.Walk(func(inner *Graph) {
		nodes := inner.Nodes
		inner.Nodes, inner.Values = nil, nil
		for _, n := range nodes {
			if n.Domain != Domain {
				inner.Nodes = append(inner.Nodes, n)
			} else if err == nil {
				err = inner.expand(n, g.function(n.Op))
			}
		}
	})
	g.Functions = nil
	return err
}

// expand appends the nodes and the constants of f to g, with the inputs and the outputs of call.
func (g *Graph) expand(call Node, f *Function) error {
	if f == nil || len(call.Outputs) == 0 || len(call.Outputs) != len(f.Outputs) || len(call.Inputs) != len(f.Inputs) {
		return fmt.Errorf("no function fits the call of %s", call.Op)
	}
	actual := map[string]string{"": ""}
	for i, name := range slices.Concat(call.Inputs, call.Outputs) {
		actual[slices.Concat(f.Inputs, f.Outputs)[i]] = name
	}
	rename := func(names []string) (renamed []string) {
		for _, name := range names {
			if _, ok := actual[name]; !ok {
				actual[name] = call.Outputs[0] + "." + name
			}
			renamed = append(renamed, actual[name])
		}
		return renamed
	}
	for _, n := range f.Nodes {
		n.Inputs, n.Outputs = rename(n.Inputs), rename(n.Outputs)
		if t, isConstant := n.Attributes["value"].(Tensor); isConstant && len(n.Outputs) == 1 {
			t.Name = n.Outputs[0]
			g.Initializers = append(g.Initializers, t)
		} else {
			g.Nodes = append(g.Nodes, n)
		}
	}
	return nil
}
