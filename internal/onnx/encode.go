package onnx

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

// message is an encoded message in pieces, so that nesting does not copy the weights.
type message struct {
	pieces [][]byte
	size   int
}

func (m *message) add(piece []byte) {
	m.pieces = append(m.pieces, piece)
	m.size += len(piece)
}

func (m *message) number(field protowire.Number, n int) *message {
	m.add(protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), uint64(n)))
	return m
}

func (m *message) nested(field protowire.Number, inner *message) *message {
	m.add(protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.BytesType), uint64(inner.size)))
	m.pieces = append(m.pieces, inner.pieces...)
	m.size += inner.size
	return m
}

func (m *message) bytes(field protowire.Number, data []byte) *message {
	return m.nested(field, &message{[][]byte{data}, len(data)})
}

func (m *message) text(field protowire.Number, texts ...string) *message {
	for _, s := range texts {
		m.bytes(field, []byte(s))
	}
	return m
}

// Encode returns the content of an ONNX file. Equal models give equal bytes.
func (model *Model) Encode() []byte {
	m := new(message).number(modelIRVersion, IRVersion).text(modelProducer, "nmtx")
	m.nested(modelGraph, model.Graph.encode())
	versions := map[string]int{"": Opset}
	model.Graph.Walk(func(g *Graph) {
		if slices.ContainsFunc(g.Nodes, func(n Node) bool { return n.Domain == Microsoft }) {
			versions[Microsoft] = 1
		}
	})
	for _, domain := range slices.Sorted(maps.Keys(versions)) {
		m.nested(modelOpset, new(message).text(opsetDomain, domain).number(opsetVersion, versions[domain]))
	}
	for _, key := range slices.Sorted(maps.Keys(model.Metadata)) {
		m.nested(modelMetadata, new(message).text(entryKey, key).text(entryValue, model.Metadata[key]))
	}
	return slices.Concat(m.pieces...)
}

func (g *Graph) encode() *message {
	m := new(message)
	for _, n := range g.Nodes {
		m.nested(graphNode, n.encode())
	}
	m.text(graphName, g.Name)
	for _, t := range g.Initializers {
		tensor := new(message)
		for _, dim := range t.Dims {
			tensor.number(tensorDims, dim)
		}
		tensor.number(tensorType, int(t.Type)).text(tensorName, t.Name).bytes(tensorData, t.Data)
		m.nested(graphInitializer, tensor)
	}
	for _, p := range g.Inputs {
		m.nested(graphInput, p.encode())
	}
	for _, p := range g.Outputs {
		m.nested(graphOutput, p.encode())
	}
	for _, p := range g.Values {
		m.nested(graphValue, p.encode())
	}
	return m
}

// encode names the node after its first output, which is how profiles identify it.
func (n Node) encode() *message {
	m := new(message).text(nodeInput, n.Inputs...).text(nodeOutput, n.Outputs...)
	m.text(nodeName, n.Outputs[:min(len(n.Outputs), 1)]...).text(nodeOp, n.Op)
	for _, name := range slices.Sorted(maps.Keys(n.Attributes)) {
		a := new(message).text(attrName, name)
		switch value := n.Attributes[name].(type) {
		case float32:
			tag := protowire.AppendTag(nil, attrFloat, protowire.Fixed32Type)
			a.add(protowire.AppendFixed32(tag, math.Float32bits(value)))
			a.number(attrType, kindFloat)
		case int:
			a.number(attrInt, value).number(attrType, kindInt)
		case []int:
			for _, i := range value {
				a.number(attrInts, i)
			}
			a.number(attrType, kindInts)
		case string:
			a.text(attrString, value).number(attrType, kindString)
		case *Graph:
			a.nested(attrGraph, value.encode()).number(attrType, kindGraph)
		default:
			panic(fmt.Sprintf("onnx: attribute %s is a %T", name, value))
		}
		m.nested(nodeAttribute, a)
	}
	if n.Domain != "" {
		m.text(nodeDomain, n.Domain)
	}
	return m
}

func (p Port) encode() *message {
	shape := new(message)
	for _, dim := range p.Dims {
		if n, err := strconv.Atoi(dim); err == nil {
			shape.nested(shapeDim, new(message).number(dimValue, n))
		} else {
			shape.nested(shapeDim, new(message).text(dimName, dim))
		}
	}
	tensor := new(message).number(typeElement, int(p.Type)).nested(typeShape, shape)
	return new(message).text(portName, p.Name).nested(portType, new(message).nested(typeTensor, tensor))
}
