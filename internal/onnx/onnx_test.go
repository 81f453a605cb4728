package onnx

import (
	"bytes"
	"reflect"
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
		Inputs:  []Port{{"x", Float, []string{"rows", "2"}}},
		Outputs: []Port{{"z", Bool, nil}},
	}}
}

func TestDecodeReadsWhatEncodeWrites(t *testing.T) {
	got, err := Decode(example().Encode())
	if err != nil || !reflect.DeepEqual(got, example()) {
		t.Errorf("got %+v, %v", got, err)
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
