package onnx

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"
)

func example() *Model {
	weights := NewTensor([]int8{-1, 2}, 1, 2)
	weights.Name = "w"
	body := &Graph{
		Name: "body",
		Nodes: []Node{{
			Op: "Fused", Domain: Microsoft, Inputs: []string{"x", "", "w"}, Outputs: []string{"y"},
			Attributes: Attributes{"axis": -1, "perm": []int{1, 0}, "mode": "add", "epsilon": float32(1e-5)},
		}},
		Initializers: []Tensor{weights},
	}
	return &Model{Metadata: map[string]string{"a": "1", "b": ""}, Graph: &Graph{
		Name:    "main",
		Nodes:   []Node{{"Loop", "", []string{"x"}, []string{"z"}, Attributes{"body": body}}},
		Inputs:  []Port{{Name: "x", Type: Float, Dims: []string{"rows", "2"}}, {Name: "any", AnyShape: true}},
		Outputs: []Port{{Name: "z", Type: Bool}},
		Functions: []Function{{
			Name: "F_1", Inputs: []string{"a"}, Outputs: []string{"b"}, Attributes: []string{"c"},
			Nodes: constantNodes([]Tensor{weights}),
		}},
	}}
}

func TestDecodeReadsWhatEncodeWrites(t *testing.T) {
	got, err := Decode(example().Encode())
	if err != nil || !reflect.DeepEqual(got, example()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestLargeTensorsAreAlignedInTheFile(t *testing.T) {
	for before := range 2 * alignment {
		data := bytes.Repeat([]byte{0xAB}, minAlignedBytes+before)
		g := &Graph{Name: strings.Repeat("n", before), Initializers: []Tensor{{Type: Int8, Data: data}}}
		file := (&Model{Graph: g}).Encode()
		got, err := Decode(file)
		if err != nil || !reflect.DeepEqual(got.Graph, g) || bytes.Index(file, data)%alignment != 0 {
			t.Fatalf("after %d bytes the data is at %d: %v", before, bytes.Index(file, data), err)
		}
	}
}

func TestEqualCallsShareAFunctionAndInlineToTheirBodies(t *testing.T) {
	b := NewBuilder("main")
	x, offset := b.Input("x", Float, "rows"), b.Input("offset", Float)
	for _, factor := range []float32{2, 2, 3} {
		x = b.Call("Affine", nil, []string{x, ""}, func(f *Builder) []string {
			return []string{f.Op("Add", f.Op("Mul", x, f.Float(factor)), offset)}
		})[0]
	}
	b.Output("y", x, Float, "rows")
	if second := b.Nodes[1]; len(b.Functions) != 2 || second.Op != "Affine_1" || second.Inputs[2] != offset {
		t.Fatalf("%d functions, and the call %v", len(b.Functions), second)
	}
	inlined := b.Clone()
	if err := errors.Join(b.Describe(), inlined.Inline(), inlined.Describe()); err != nil {
		t.Fatal(err)
	}
	if b.Values[2].Dims[0] != "rows" || len(inlined.Values) != 6 || len(inlined.Initializers) != 3 {
		t.Errorf("the values are %v, and inlined %v", b.Values, inlined.Values)
	}
}

func TestOtherDataIsRefused(t *testing.T) {
	deep := new(Graph)
	for range maxNesting + 1 {
		deep = &Graph{Nodes: []Node{{Attributes: Attributes{"body": deep}}}}
	}
	tooDeep := (&Model{Graph: deep}).Encode()
	for _, data := range [][]byte{nil, []byte("The cat sees the dog.\n"), example().Encode()[:50], tooDeep} {
		if _, err := Decode(data); err == nil {
			t.Errorf("%q was read", data)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(example().Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Decode(data)
		if err != nil {
			return
		}
		again, err := Decode(m.Encode())
		if err != nil || !bytes.Equal(again.Encode(), m.Encode()) {
			t.Errorf("what was read does not survive being written: %v", err)
		}
	})
}
