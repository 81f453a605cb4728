package inspectcmd

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	onnxgo "github.com/owulveryck/onnx-go"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding"
	"gonum.org/v1/gonum/graph/encoding/dot"
	"gonum.org/v1/gonum/graph/simple"

	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
)

// Draw draws the encoder and the decoder step side by side, in Graphviz's language.
func Draw(w io.Writer, f *modelfile.File) error {
	page := &drawing{DirectedGraph: simple.NewDirectedGraph(), name: "model"}
	for i, part := range f.Parts() {
		decoded := &backend{simple.NewWeightedDirectedGraph(0, 0)}
		encoded := (&onnx.Model{Graph: part}).Encode()
		if err := onnxgo.NewModel(decoded).UnmarshalBinary(encoded); err != nil {
			return fmt.Errorf("reading the graph %q: %w", part.Name, err)
		}
		firstID := int64(i) << 32 // far enough apart that no two parts share the number of a node
		page.parts = append(page.parts, decoded.draw(part, firstID))
	}
	text, err := dot.Marshal(page, "", "", "  ")
	if err == nil {
		_, err = w.Write(append(text, '\n'))
	}
	return err
}

// backend receives a graph from onnx-go: a node for each tensor, and edges to the tensors it is made from.
type backend struct{ *simple.WeightedDirectedGraph }

type tensor struct {
	id   int64
	name string
	// op is the operator that makes this tensor. It is empty for an input or a weight.
	op string
	// first is the first output of that operator. All its outputs are drawn as that one node.
	first *tensor
}

func (t *tensor) ID() int64           { return t.id }
func (t *tensor) SetName(name string) { t.name = name }
func (t *tensor) GetName() string     { return t.name }

func (b *backend) NewNode() graph.Node {
	t := &tensor{id: int64(b.Nodes().Len())}
	t.first = t
	return t
}

// SetWeightedEdge ignores the self-reference of a malformed file, at which gonum would panic.
func (b *backend) SetWeightedEdge(e graph.WeightedEdge) {
	if e.From().ID() != e.To().ID() {
		b.WeightedDirectedGraph.SetWeightedEdge(e)
	}
}

func (b *backend) ApplyOperation(op onnxgo.Operation, outputs ...graph.Node) error {
	for _, output := range outputs {
		t := output.(*tensor)
		t.op = op.Name
		t.first = outputs[0].(*tensor)
	}
	return nil
}

// maxConstantSize is the length up to which a stored vector is taken for a constant, and not for a weight.
const maxConstantSize = 4

// draw makes a shape of each operator, input and weight, with arrows the way the data flows.
// Small constants are left out. The numbers of its nodes start at firstID.
func (b *backend) draw(part *onnx.Graph, firstID int64) *drawing {
	storedDims := map[string][]int{}
	for _, t := range part.Initializers {
		storedDims[t.Name] = t.Dims
	}
	isOutput := func(t *tensor) bool {
		hasName := func(p onnx.Port) bool { return p.Name == t.name }
		return t.op == "Identity" && slices.ContainsFunc(part.Outputs, hasName)
	}
	shapeOf := func(t *tensor) (s shape, shown bool) {
		id := firstID + t.first.id
		dims, stored := storedDims[t.name]
		present := t.name != "" // ONNX gives an optional operand that is left out the empty name
		switch {
		case stored:
			isWeight := len(dims) > 1 || len(dims) == 1 && dims[0] > maxConstantSize
			return shape{id: id, label: fmt.Sprint(t.name, " ", dims), form: "note"}, isWeight
		case t.op == "" || isOutput(t):
			return shape{id: id, label: t.name, form: "ellipse"}, present
		}
		return shape{id: id, label: t.op, form: "box"}, present
	}
	frame := &drawing{DirectedGraph: simple.NewDirectedGraph(), name: part.Name}
	for _, edge := range graph.EdgesOf(b.Edges()) {
		result, _ := shapeOf(edge.From().(*tensor))
		operand, shown := shapeOf(edge.To().(*tensor))
		if shown && operand.id != result.id {
			frame.SetEdge(frame.NewEdge(operand, result))
		}
	}
	return frame
}

// shape is a node of the drawing. Its form is one of Graphviz's shapes.
type shape struct {
	id          int64
	label, form string
}

func (s shape) ID() int64 { return s.id }

func (s shape) Attributes() []encoding.Attribute {
	return []encoding.Attribute{{Key: "label", Value: strconv.Quote(s.label)}, {Key: "shape", Value: s.form}}
}

// drawing is a page, or a frame on it.
type drawing struct {
	*simple.DirectedGraph
	name  string
	parts []dot.Graph
}

func (d *drawing) DOTID() string          { return "cluster_" + d.name }
func (d *drawing) Structure() []dot.Graph { return d.parts }

func (d *drawing) DOTAttributers() (whole, node, edge encoding.Attributer) {
	title := &encoding.Attributes{{Key: "label", Value: strconv.Quote(d.name)}}
	return title, new(encoding.Attributes), new(encoding.Attributes)
}
