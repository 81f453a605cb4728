//go:build cgo

package ort

// These test the properties of exported files that GPU providers rely on, and that the CPU can show.

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/infer/internal/batch"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/internal/testenv"
	"nmtx/models/transformer"
)

// inlined returns a copy of a file that has the bodies of its functions in place of their calls.
func inlined(t *testing.T, file *modelfile.File) *modelfile.File {
	return read(t, modelfile.Encode(testenv.Must(file.StandardGraph(false)), &file.Info))
}

func TestNoTensorIsEmptyAndEachHasTheShapeThatTheFileNames(t *testing.T) {
	eachFile(t, func(t *testing.T, file *modelfile.File) {
		file = inlined(t, file)
		load := func(o Options) (batch.Session, error) { return Open(file, o) }
		o := Options{Provider: CPU, unoptimized: true}
		shapes := namedShapes(t, file.Graph)
		for _, e := range testenv.Must(profile(t.Context(), o, inputsFor(file, []int64{2}, 2, 1), load)) {
			shapes.compare(t, e)
		}
		for name := range shapes.outputs {
			if !shapes.seen[name] {
				t.Fatalf("the profile does not tell of %s", name)
			}
		}
	})
}

// shapeChecker compares the shapes of a run, in their order, with those that the file names.
type shapeChecker struct {
	// outputs and seen go by the name of a node, which is that of its first output.
	outputs map[string][]onnx.Port
	seen    map[string]bool
	// A named size is what it was in the value that had it first, which sets it anew in each turn of a loop.
	setters map[string]string
	sizes   map[string]int64
}

// namedShapes fails the test unless the file gives a number or a name for every size of every value.
func namedShapes(t *testing.T, whole *onnx.Graph) *shapeChecker {
	c := &shapeChecker{map[string][]onnx.Port{}, map[string]bool{}, map[string]string{}, map[string]int64{}}
	whole.Walk(func(g *onnx.Graph) {
		ports := map[string]onnx.Port{}
		for _, p := range slices.Concat(g.Values, g.Outputs) {
			ports[p.Name] = p
		}
		for _, n := range g.Nodes {
			for _, output := range n.Outputs {
				p, ok := ports[output]
				if !ok || slices.Contains(p.Dims, "") {
					t.Fatalf("%s has no named shape: %v", output, p)
				}
				c.outputs[n.Outputs[0]] = append(c.outputs[n.Outputs[0]], p)
			}
		}
	})
	return c
}

func (c *shapeChecker) compare(t *testing.T, e event) {
	node := strings.TrimSuffix(e.Name, "_kernel_time")
	c.seen[node] = true
	for i, shape := range e.Args.Shapes {
		port := c.outputs[node][i]
		dims, hasType := shape[cmp.Or(elementTypes[port.Type].name, "uint16")] // no session's port has that type
		if !hasType || len(dims) != len(port.Dims) || slices.Contains(dims, 0) {
			t.Fatalf("the file has %v, and the run %v", port, shape)
		}
		for axis, name := range port.Dims {
			if want := c.size(name, port.Name, dims[axis]); dims[axis] != want {
				t.Fatalf("the file has %v, and the run %v where %s is %d", port, dims, name, want)
			}
		}
	}
}

// size returns what a dimension stands for, given the size that a value has there.
func (c *shapeChecker) size(name, value string, actual int64) int64 {
	if number, err := strconv.ParseInt(name, 10, 64); err == nil {
		return number
	}
	if c.setters[name] == "" || c.setters[name] == value {
		c.setters[name] = value
		c.sizes[name] = actual
	}
	return c.sizes[name]
}

func TestSymbolicShapeInferencePasses(t *testing.T) {
	// The tool's time grows with the square of the layers, so this Transformer has only one on each side.
	shallow := testenv.Transformer(1, "t5", manyWords)
	config := shallow.Network.(*transformer.Model).Config()
	config.EncoderLayers = 1
	config.DecoderLayers = 1
	config.ReadLinkLayer = 0
	tokens := shallow.Source.Size()
	shallow.Network = transformer.New(transformer.Shape{Config: config, SourceTokens: tokens, TargetTokens: tokens})
	files := exportEachWay("t5", shallow)
	maps.Copy(files, exportEachWay("lstm", testenv.Model(1, 4, 2, manyWords)))

	args := []string{"testdata/symbolic.py"}
	for _, content := range files {
		// The tool has no rule for a function, nor for the size of a shortlist, which depends on the tokens.
		if file := inlined(t, read(t, content)); file.Shortlist == 0 {
			args = append(args, testenv.File(t, "model.onnx", file.Bytes))
		}
	}
	if passed := strings.Count(string(testenv.Python(t, nil, args...)), "passes"); passed != len(args)-1 {
		t.Errorf("%d of %d files pass", passed, len(args)-1)
	}
}

// withTiesReversed returns a copy of a file in which every TopK prefers the last of equal elements.
func withTiesReversed(t *testing.T, original *modelfile.File) *modelfile.File {
	file := read(t, original.Bytes)
	constant := func(name string, n int64) string {
		tensor := onnx.NewTensor([]int64{n}, 1)
		tensor.Name = name
		file.Graph.Initializers = append(file.Graph.Initializers, tensor)
		return name
	}
	last, beforeFirst := constant("minus_one", -1), constant("before_first", math.MinInt64)
	node := func(op, output string, inputs ...string) onnx.Node {
		return onnx.Node{Op: op, Inputs: inputs, Outputs: []string{output}}
	}
	file.Graph.Walk(func(g *onnx.Graph) {
		var nodes []onnx.Node
		for _, n := range g.Nodes {
			if n.Op != "TopK" {
				nodes = append(nodes, n)
				continue
			}
			x, k, indices := n.Inputs[0], n.Inputs[1], n.Outputs[1]
			size := node("Shape", indices+"_size", x)
			size.Attributes = onnx.Attributes{"start": -1}
			n.Inputs = []string{indices + "_reversed", k}
			n.Outputs = []string{n.Outputs[0], indices + "_from_end"}
			nodes = append(nodes, node("Slice", n.Inputs[0], x, last, beforeFirst, last, last), n, size,
				node("Add", indices+"_last", size.Outputs[0], last),
				node("Sub", indices, indices+"_last", n.Outputs[1]))
		}
		g.Nodes = nodes
	})
	return read(t, modelfile.Encode(file.Graph, &file.Info))
}

// dependsOnTies compares the hypotheses, scores and links of a file with those that reversed ties give.
func dependsOnTies(t *testing.T, file *modelfile.File, beam ...int64) bool {
	file = inlined(t, file)
	inputs := inputsFor(file, beam, 3, 3, 3, 2, 2, 1)
	want := search(t, open(t, file, Options{Provider: CPU}), inputs)
	got := search(t, open(t, withTiesReversed(t, file), Options{Provider: CPU}), inputs)
	return !reflect.DeepEqual(got, want)
}

func TestNoResultDependsOnHowTopKBreaksTies(t *testing.T) {
	eachFile(t, func(t *testing.T, file *modelfile.File) {
		beam := []int64{5}
		if file.Margin > 0 {
			beam = append(beam, 2*modelfile.MarginUnits)
		}
		if dependsOnTies(t, file, beam...) {
			t.Error("the translations differ")
		}
	})
}

func TestTheShortlistOfVersion1DependsOnTies(t *testing.T) {
	if !dependsOnTies(t, testenv.Must(modelfile.Read(storedFiles+"int8.onnx")), 5) {
		t.Error("reversing the ties seems to do nothing")
	}
}

func TestLinksDoNotDependOnTiesWhereAttentionIsEven(t *testing.T) {
	model := testenv.Model(1, 8, 1, 60)
	for _, p := range model.Network.Params() {
		if strings.Contains(p.Name, "ward") { // the encoder's two directions
			clear(p.Data)
		}
	}
	if dependsOnTies(t, read(t, export.Encode(model, export.Options{})), 5) {
		t.Error("the translations differ")
	}
}
