package onnx

import (
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"math"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

// ErrMalformed is returned for data that is not a complete ONNX model.
var ErrMalformed = errors.New("not an ONNX file, or cut short")

const maxNesting = 16

// decoder stops reading at the first malformed field.
type decoder struct {
	failed  bool
	nesting int
}

// field is the value of a protocol buffer field: a number or a byte string.
type field struct {
	number int
	bytes  []byte
}

func (d *decoder) fields(data []byte) iter.Seq2[protowire.Number, field] {
	return func(yield func(protowire.Number, field) bool) {
		for len(data) > 0 && !d.failed {
			id, kind, size := protowire.ConsumeField(data)
			if size < 0 {
				d.failed = true
				return
			}
			_, _, tagSize := protowire.ConsumeTag(data)
			var f field
			switch kind {
			case protowire.VarintType:
				n, _ := protowire.ConsumeVarint(data[tagSize:])
				f.number = int(n)
			case protowire.Fixed32Type:
				bits, _ := protowire.ConsumeFixed32(data[tagSize:])
				f.number = int(bits)
			case protowire.BytesType:
				f.bytes, _ = protowire.ConsumeBytes(data[tagSize:])
			}
			data = data[size:]
			if !yield(id, f) {
				return
			}
		}
	}
}

// single returns the fields of a message by number. Of a repeated field it keeps the last occurrence.
func (d *decoder) single(data []byte) map[protowire.Number]field {
	all := map[protowire.Number]field{}
	for id, f := range d.fields(data) {
		all[id] = f
	}
	return all
}

// ReadMetadata returns the metadata of a model without reading its graph.
func ReadMetadata(content *io.SectionReader) (map[string]string, error) {
	var kept []byte // the encoded metadata entries
	for offset := int64(0); offset < content.Size(); {
		var head [2 * binary.MaxVarintLen64]byte
		n, err := content.ReadAt(head[:], offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		id, kind, tagSize := protowire.ConsumeTag(head[:n])
		length, lengthSize := protowire.ConsumeVarint(head[max(tagSize, 0):n])
		start := offset
		offset += int64(tagSize + lengthSize)
		if kind != protowire.BytesType {
			length = 0 // the varint was the field's value
		}
		if tagSize < 0 || lengthSize < 0 || length > uint64(content.Size()-offset) {
			return nil, ErrMalformed
		}
		offset += int64(length)
		if id == modelMetadata {
			kept = append(kept, make([]byte, offset-start)...)
			if _, err := content.ReadAt(kept[len(kept)-int(offset-start):], start); err != nil {
				return nil, err
			}
		}
	}
	model, err := Decode(protowire.AppendBytes(protowire.AppendTag(kept, modelGraph, protowire.BytesType), nil))
	if err != nil {
		return nil, err
	}
	return model.Metadata, nil
}

// Decode reads what Encode writes, and skips anything else. Tensors share memory with data.
func Decode(data []byte) (*Model, error) {
	d := new(decoder)
	m := &Model{Metadata: map[string]string{}}
	var functions []Function
	for id, f := range d.fields(data) {
		switch id {
		case modelGraph:
			m.Graph = d.graph(f.bytes)
		case modelFunction:
			functions = append(functions, d.function(f.bytes))
		case modelMetadata:
			entry := d.single(f.bytes)
			m.Metadata[string(entry[entryKey].bytes)] = string(entry[entryValue].bytes)
		}
	}
	if d.failed || m.Graph == nil {
		return nil, ErrMalformed
	}
	m.Graph.Functions = functions
	return m, nil
}

func (d *decoder) graph(data []byte) *Graph {
	d.nesting++
	if d.nesting > maxNesting {
		d.failed = true
	}
	g := new(Graph)
	for id, f := range d.fields(data) {
		switch id {
		case graphName:
			g.Name = string(f.bytes)
		case graphNode:
			g.Nodes = append(g.Nodes, d.node(f.bytes))
		case graphInitializer:
			g.Initializers = append(g.Initializers, d.tensor(f.bytes))
		case graphInput:
			g.Inputs = append(g.Inputs, d.port(f.bytes))
		case graphOutput:
			g.Outputs = append(g.Outputs, d.port(f.bytes))
		case graphValue:
			g.Values = append(g.Values, d.port(f.bytes))
		}
	}
	d.nesting--
	return g
}

func (d *decoder) function(data []byte) (function Function) {
	lists := map[protowire.Number]*[]string{
		functionInput: &function.Inputs, functionOutput: &function.Outputs, functionAttribute: &function.Attributes,
	}
	for id, f := range d.fields(data) {
		switch {
		case id == functionName:
			function.Name = string(f.bytes)
		case id == functionNode:
			function.Nodes = append(function.Nodes, d.node(f.bytes))
		case lists[id] != nil:
			*lists[id] = append(*lists[id], string(f.bytes))
		}
	}
	return function
}

func (d *decoder) tensor(data []byte) Tensor {
	t := d.single(data)
	return Tensor{
		Name: string(t[tensorName].bytes),
		Type: Type(t[tensorType].number),
		Dims: d.numbers(data, tensorDims),
		Data: t[tensorData].bytes,
	}
}

func (d *decoder) numbers(data []byte, wanted protowire.Number) (numbers []int) {
	for id, f := range d.fields(data) {
		if id == wanted {
			numbers = append(numbers, f.number)
		}
	}
	return numbers
}

func (d *decoder) node(data []byte) Node {
	n := Node{Attributes: Attributes{}}
	for id, f := range d.fields(data) {
		switch id {
		case nodeInput:
			n.Inputs = append(n.Inputs, string(f.bytes))
		case nodeOutput:
			n.Outputs = append(n.Outputs, string(f.bytes))
		case nodeOp:
			n.Op = string(f.bytes)
		case nodeDomain:
			n.Domain = string(f.bytes)
		case nodeAttribute:
			a := d.single(f.bytes)
			switch name := string(a[attrName].bytes); a[attrType].number {
			case kindFloat:
				n.Attributes[name] = math.Float32frombits(uint32(a[attrFloat].number))
			case kindInt:
				n.Attributes[name] = a[attrInt].number
			case kindInts:
				n.Attributes[name] = d.numbers(f.bytes, attrInts)
			case kindString:
				n.Attributes[name] = string(a[attrString].bytes)
			case kindTensor:
				n.Attributes[name] = d.tensor(a[attrTensor].bytes)
			case kindGraph:
				n.Attributes[name] = d.graph(a[attrGraph].bytes)
			}
		}
	}
	return n
}

func (d *decoder) port(data []byte) Port {
	port := d.single(data)
	tensor := d.single(d.single(port[portType].bytes)[typeTensor].bytes)
	p := Port{Name: string(port[portName].bytes), Type: Type(tensor[typeElement].number)}
	_, hasShape := tensor[typeShape]
	p.AnyShape = !hasShape
	for _, f := range d.fields(tensor[typeShape].bytes) {
		dim := d.single(f.bytes)
		if value, ok := dim[dimValue]; ok {
			p.Dims = append(p.Dims, strconv.Itoa(value.number))
		} else {
			p.Dims = append(p.Dims, string(dim[dimName].bytes))
		}
	}
	return p
}
