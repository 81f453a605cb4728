package onnx

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// message is an encoded message in pieces, so that nesting does not copy the weights.
type message struct {
	pieces []piece
	size   int
}

// piece is a run of encoded bytes. If header is set, it is the tag and the length of a tensor's data, which is
// to start at a multiple of alignment in the file.
type piece struct{ header, data []byte }

// Large tensors are aligned to cache lines, so that kernels can read them where they lie in a mapped file.
// Two doc_string fields around the data share a fixed amount of padding, so the size of no message depends on it.
const alignment, minAlignedBytes = 64, 1024

func (m *message) add(data []byte) {
	m.pieces = append(m.pieces, piece{data: data})
	m.size += len(data)
}

func (m *message) alignedBytes(field protowire.Number, data []byte) *message {
	header := protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.BytesType), uint64(len(data)))
	m.pieces = append(m.pieces, piece{header, data})
	m.size += len(appendPadding(nil, 0)) + len(header) + len(data) + len(appendPadding(nil, alignment-1))
	return m
}

func appendPadding(dst []byte, size int) []byte {
	return protowire.AppendString(protowire.AppendTag(dst, tensorDoc, protowire.BytesType), strings.Repeat(" ", size))
}

// join returns the bytes of the outermost message.
func (m *message) join() []byte {
	joined := make([]byte, 0, m.size)
	for _, p := range m.pieces {
		if p.header == nil {
			joined = append(joined, p.data...)
			continue
		}
		before := -(len(joined) + len(appendPadding(nil, 0)) + len(p.header)) & (alignment - 1)
		joined = append(append(appendPadding(joined, before), p.header...), p.data...)
		joined = appendPadding(joined, alignment-1-before)
	}
	return joined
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
	return m.nested(field, &message{[]piece{{data: data}}, len(data)})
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
	var nodes []Node
	model.Graph.Walk(func(g *Graph) { nodes = append(nodes, g.Nodes...) })
	for _, f := range model.Graph.Functions {
		m.nested(modelFunction, f.encode())
		nodes = append(nodes, f.Nodes...)
	}
	m.opsets(modelOpset, nodes)
	for _, key := range slices.Sorted(maps.Keys(model.Metadata)) {
		m.nested(modelMetadata, new(message).text(entryKey, key).text(entryValue, model.Metadata[key]))
	}
	return m.join()
}

// opsets imports the standard operators, and the other domains that the nodes use.
func (m *message) opsets(field protowire.Number, nodes []Node) *message {
	versions := map[string]int{}
	for _, n := range nodes {
		versions[n.Domain] = 1
	}
	versions[""] = Opset
	for _, domain := range slices.Sorted(maps.Keys(versions)) {
		m.nested(field, new(message).text(opsetDomain, domain).number(opsetVersion, versions[domain]))
	}
	return m
}

func (f Function) encode() *message {
	m := new(message).text(functionName, f.Name).text(functionInput, f.Inputs...).text(functionOutput, f.Outputs...)
	m.text(functionAttribute, f.Attributes...)
	for _, n := range f.Nodes {
		m.nested(functionNode, n.encode())
	}
	return m.opsets(functionOpset, f.Nodes).text(functionDomain, Domain)
}

func (t Tensor) encode() *message {
	m := new(message)
	for _, dim := range t.Dims {
		m.number(tensorDims, dim)
	}
	m.number(tensorType, int(t.Type)).text(tensorName, t.Name)
	if len(t.Data) < minAlignedBytes {
		return m.bytes(tensorData, t.Data)
	}
	return m.alignedBytes(tensorData, t.Data)
}

func (g *Graph) encode() *message {
	m := new(message)
	for _, n := range g.Nodes {
		m.nested(graphNode, n.encode())
	}
	m.text(graphName, g.Name)
	for _, t := range g.Initializers {
		m.nested(graphInitializer, t.encode())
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
		case Tensor:
			a.nested(attrTensor, value.encode()).number(attrType, kindTensor)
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
	tensor := new(message).number(typeElement, int(p.Type))
	if !p.AnyShape {
		tensor.nested(typeShape, shape)
	}
	return new(message).text(portName, p.Name).nested(portType, new(message).nested(typeTensor, tensor))
}
