// Package onnx writes and reads the part of the ONNX format that nmtx uses. It works on the wire
// format, because generated ONNX types cannot be linked beside those of onnx-go.
package onnx

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
)

// The versions and the operator domains of the files that Encode writes.
const (
	IRVersion = 8
	Opset     = 17
	// Microsoft is the domain of ONNX Runtime's own operators.
	Microsoft = "com.microsoft"
	// Domain is the domain of nmtx's own functions.
	Domain = "nmtx"
)

// Type is an element type, numbered as TensorProto.DataType.
type Type int64

// The element types.
const (
	Float  Type = 1
	Uint8  Type = 2
	Int8   Type = 3
	Uint16 Type = 4
	Int32  Type = 6
	Int64  Type = 7
	Bool   Type = 9
)

// Model is a ModelProto.
type Model struct {
	Graph    *Graph
	Metadata map[string]string
}

// Graph is a GraphProto.
type Graph struct {
	Name            string
	Nodes           []Node
	Initializers    []Tensor
	Inputs, Outputs []Port
	// Values describes what the nodes compute, except for the outputs. It may be empty.
	Values []Port
	// Functions holds the model's functions. Only the outermost graph has any.
	Functions []Function
}

// Node is a NodeProto.
type Node struct {
	Op, Domain      string
	Inputs, Outputs []string
	Attributes      Attributes
}

// Body returns the graph that a Loop repeats, and nil for other nodes.
func (n Node) Body() *Graph {
	body, _ := n.Attributes["body"].(*Graph)
	return body
}

// Attributes are of type float32, int, []int, string, Tensor or *Graph.
type Attributes map[string]any

// Tensor is a TensorProto with raw, little-endian data.
type Tensor struct {
	Name string
	Type Type
	Dims []int
	Data []byte
}

// Port is a ValueInfoProto of a tensor. Each of Dims is a number or a symbolic size.
type Port struct {
	Name string
	Type Type
	Dims []string
	// AnyShape leaves even the rank open, and Dims is then ignored.
	AnyShape bool
}

// NewTensor makes a tensor of the given dimensions, none for a scalar.
func NewTensor[T float32 | uint8 | int8 | uint16 | int32 | int64](data []T, dims ...int) Tensor {
	types := map[string]Type{
		"[]float32": Float, "[]uint8": Uint8, "[]int8": Int8, "[]uint16": Uint16, "[]int32": Int32, "[]int64": Int64,
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, data) // these types all have a fixed size
	return Tensor{Type: types[fmt.Sprintf("%T", data)], Dims: dims, Data: raw}
}

// Clone returns a deep copy of g, except that tensors' bytes and functions' nodes are shared.
func (g *Graph) Clone() *Graph {
	c := &Graph{
		Name: g.Name, Initializers: slices.Clone(g.Initializers), Functions: slices.Clone(g.Functions),
		Inputs: slices.Clone(g.Inputs), Outputs: slices.Clone(g.Outputs), Values: slices.Clone(g.Values),
	}
	for _, n := range g.Nodes {
		n.Inputs, n.Outputs, n.Attributes = slices.Clone(n.Inputs), slices.Clone(n.Outputs), maps.Clone(n.Attributes)
		if body := n.Body(); body != nil {
			n.Attributes["body"] = body.Clone()
		}
		c.Nodes = append(c.Nodes, n)
	}
	return c
}

// Walk visits g and then its subgraphs.
func (g *Graph) Walk(visit func(*Graph)) {
	visit(g)
	for _, n := range g.Nodes {
		for _, a := range n.Attributes {
			if inner, ok := a.(*Graph); ok {
				inner.Walk(visit)
			}
		}
	}
}
