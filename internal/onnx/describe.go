package onnx

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
)

// valueInfo is the static type and shape of a value. A size is a number or a symbolic name, as in a Port,
// and "" while it has neither.
type valueInfo struct {
	kind Type
	dims []string
	// elements holds the content of a short integer vector, such as a shape. It is nil if that is unknown.
	elements []string
}

// maxElements is the length of the longest vector whose content is tracked, which is enough for any shape or padding.
const maxElements = 8

// Describe infers types and shapes, and fills in the Values of g and its subgraphs. A size that cannot be inferred
// gets a name of its own, so equal names always mean equal sizes. Runtimes rely on that when they reuse memory.
func (g *Graph) Describe() error { return g.describe(g, map[string]valueInfo{}) }

// describe infers the values of g. The map holds, by name, the values of the enclosing graphs, and receives g's own.
// outermost is the graph that holds the file's functions.
func (g *Graph) describe(outermost *Graph, values map[string]valueInfo) error {
	for _, t := range g.Initializers {
		values[t.Name] = t.info()
	}
	for _, p := range g.Inputs {
		values[p.Name] = valueInfo{kind: p.Type, dims: p.Dims}
	}
	g.Values = nil
	for _, n := range g.Nodes {
		var err error
		if body := n.Body(); body != nil {
			err = body.describe(outermost, values)
		}
		var results []valueInfo
		if err == nil {
			results, err = n.results(outermost, values)
		}
		if err != nil {
			return err
		}
		for i, name := range n.Outputs {
			result := results[i].named(name)
			values[name] = result
			if !slices.ContainsFunc(g.Outputs, func(p Port) bool { return p.Name == name }) {
				g.Values = append(g.Values, Port{Name: name, Type: result.kind, Dims: result.dims})
			}
		}
	}
	return nil
}

// results infers the type and the shape of each output of a node. For a call it infers the function's nodes.
func (n Node) results(outermost *Graph, values map[string]valueInfo) (results []valueInfo, err error) {
	if n.Domain == Domain {
		inlined := new(Graph)
		if err := inlined.expand(n, outermost.function(n.Op)); err != nil {
			return nil, err
		}
		err = inlined.describe(outermost, values)
		for _, name := range n.Outputs {
			results = append(results, values[name])
		}
		return results, err
	}
	inputs := make([]valueInfo, len(n.Inputs))
	for i, name := range n.Inputs {
		input, exists := values[name]
		if !exists && name != "" {
			return nil, fmt.Errorf("%s reads %s, which nothing computes", n.Op, name)
		}
		inputs[i] = input
	}
	results = shapeRule(n, inputs)
	if len(results) < len(n.Outputs) {
		return nil, fmt.Errorf("the shapes that %s gives are not known", n.Op)
	}
	return results, nil
}

// named gives each unknown size a symbolic name that is derived from the value's name.
func (k valueInfo) named(value string) valueInfo {
	k.dims = slices.Clone(k.dims)
	for axis, dim := range k.dims {
		if dim == "" {
			k.dims[axis] = fmt.Sprint(value, "_size", axis)
		}
	}
	return k
}

func (t Tensor) info() valueInfo {
	k := valueInfo{kind: t.Type}
	for _, dim := range t.Dims {
		k.dims = append(k.dims, strconv.Itoa(dim))
	}
	const size = 8
	if t.Type == Int64 && len(t.Dims) <= 1 && len(t.Data) <= size*maxElements {
		for element := range slices.Chunk(t.Data, size) {
			k.elements = append(k.elements, strconv.Itoa(int(int64(binary.LittleEndian.Uint64(element)))))
		}
	}
	return k
}

// number parses a size, unless it is symbolic.
func number(size string) (n int, ok bool) {
	n, err := strconv.Atoi(size)
	return n, err == nil
}

// numbers returns the elements of a constant integer vector, and nil for any other value.
func (k valueInfo) numbers() (all []int) {
	for _, element := range k.elements {
		n, _ := number(element)
		all = append(all, n)
	}
	return all
}

// sizes returns the elements of an integer vector of known length, with "" for each unknown element.
func (k valueInfo) sizes() []string {
	if k.elements != nil {
		return slices.Clone(k.elements)
	}
	length, _ := number(k.dims[0])
	return make([]string, length)
}

// axis turns a negative axis, which counts from the last, into a positive one.
func (k valueInfo) axis(axis int) int {
	if axis < 0 {
		return axis + len(k.dims)
	}
	return axis
}

// resized returns a tensor like k with another size along an axis.
func (k valueInfo) resized(axis int, size string) valueInfo {
	dims := slices.Clone(k.dims)
	dims[k.axis(axis)] = size
	return valueInfo{kind: k.kind, dims: dims}
}

// as returns a tensor of k's shape and another type.
func (k valueInfo) as(kind Type) valueInfo { return valueInfo{kind: kind, dims: k.dims} }
