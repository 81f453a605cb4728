package export

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	onnxgo "github.com/owulveryck/onnx-go"
	"github.com/owulveryck/onnx-go/backend/simple"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/topo"
	"gorgonia.org/tensor"

	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/internal/testenv"
)

// readBack is what onnx-go finds in a flat graph.
type readBack struct {
	*simple.Graph
	operators map[string]int
	weights   map[string][]float32
}

type carrier struct {
	*simple.Node
	into *readBack
}

func (r *readBack) NewNode() graph.Node  { return carrier{r.Graph.NewNode().(*simple.Node), r} }
func (carrier) GetTensor() tensor.Tensor { return nil }

func (c carrier) SetTensor(t tensor.Tensor) error {
	if t.Dtype() == tensor.Float32 && t.Dims() == 2 {
		c.into.weights[c.GetName()[:strings.LastIndex(c.GetName(), "_")]] = t.Data().([]float32)
	}
	return nil
}

func (r *readBack) ApplyOperation(op onnxgo.Operation, _ ...graph.Node) error {
	r.operators[op.Name]++
	return nil
}

func readWithOnnxGo(t *testing.T, file []byte) *readBack {
	r := &readBack{simple.NewSimpleGraph(), map[string]int{}, map[string][]float32{}}
	if err := onnxgo.NewModel(r).UnmarshalBinary(file); err != nil {
		t.Fatal(err)
	}
	if _, err := topo.Sort(r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestOnnxGoReadsTheEncoderAndTheDecoderStep(t *testing.T) {
	model := testenv.Model(1, 8, 2, 10)
	whole := testenv.Must(modelfile.Read(testenv.File(t, "model.onnx", Encode(model, Options{}))))
	whole.Graph = testenv.Must(whole.StandardGraph(false))
	parts := whole.Parts()
	encoder, step := Split(model, false)
	alone := func(g *onnx.Graph) []byte { return (&onnx.Model{Graph: g}).Encode() }
	for i, files := range [][2][]byte{{encoder, step}, {alone(parts[0]), alone(parts[1])}} {
		encoder, step := readWithOnnxGo(t, files[0]), readWithOnnxGo(t, files[1])
		if encoder.operators["LSTM"] != 2 || step.operators["Gemm"] != 4+2*i || step.operators["Sigmoid"] != 6 {
			t.Errorf("operators: %v and %v", encoder.operators, step.operators)
		}
		for _, p := range model.Network.Params() {
			// The encoder's LSTMs are stored by their inputs, and the search cuts some weights for speed.
			changedForSearch := []string{"decoder.0.weight", "decoder.1.weight"}
			rearranged := strings.Contains(p.Name, "ward") || i == 1 && slices.Contains(changedForSearch, p.Name)
			got := append(encoder.weights[p.Name], step.weights[p.Name]...)
			if p.Rows > 1 && !rearranged && !slices.Equal(got, p.Data) {
				t.Errorf("%s was read as %v", p.Name, got)
			}
		}
	}
}

func TestOnlyInt8SearchUsesAnOperatorOutsideTheStandard(t *testing.T) {
	model := testenv.Model(1, 8, 1, 10)
	_, step := Split(model, true)
	for i, file := range [][]byte{Encode(model, Options{Int8: true}), Encode(model, Options{}), step} {
		if uses := bytes.Contains(file, []byte(onnx.Microsoft)); uses != (i == 0) {
			t.Errorf("file %d: %v", i, uses)
		}
	}
}

func TestFilesAreReproducibleAndInt8IsUnderAThird(t *testing.T) {
	model := testenv.Model(1, 128, 2, 1000)
	full, small := Encode(model, Options{}), Encode(model, Options{Int8: true})
	if !bytes.Equal(full, Encode(model, Options{})) || 3*len(small) > len(full) {
		t.Errorf("%d and %d bytes, or a second export differs", len(full), len(small))
	}
}
