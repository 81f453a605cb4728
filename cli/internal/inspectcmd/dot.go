package inspectcmd

import (
	"fmt"
	"slices"
	"strconv"

	onnxgo "github.com/owulveryck/onnx-go"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding"
	"gonum.org/v1/gonum/graph/encoding/dot"
	"gonum.org/v1/gonum/graph/simple"

	"nmtx/internal/onnx"
	"nmtx/internal/store/modelfile"
)

// Dot draws the encoder and the decoder step side by side, in Graphviz's language.
func Dot(f *modelfile.File) ([]byte, error) {
	page := &drawing{DirectedGraph: simple.NewDirectedGraph(), name: "model"}
	for i, part := range f.Parts() {
		read := &backend{simple.NewWeightedDirectedGraph(0, 0)}
		if err := onnxgo.NewModel(read).UnmarshalBinary((&onnx.Model{Graph: part}).Encode()); err != nil {
			return nil, fmt.Errorf("reading the graph %q: %w", part.Name, err)
		}
		page.parts = append(page.parts, read.draw(part, int64(i)<<32))
	}
	text, err := dot.Marshal(page, "", "", "  ")
	return append(text, '\n'), err
}

// backend receives a graph from onnx-go: a node for each tensor, and edges to the tensors it is made from.
type backend struct{ *simple.WeightedDirectedGraph }

type tensor struct {
	id       int64
	name, op string
	// first is the first output of the operator that makes this tensor.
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
		output.(*tensor).op, output.(*tensor).first = op.Name, outputs[0].(*tensor)
	}
	return nil
}

// draw makes a box of each operator, input and weight, with arrows the way the data flows.
// Small constants are left out. The numbers of its nodes start at firstID.
func (b *backend) draw(part *onnx.Graph, firstID int64) *drawing {
	dims := map[string][]int{}
	for _, t := range part.Initializers {
		dims[t.Name] = t.Dims
	}
	shapeOf := func(t *tensor) (s shape, shown bool) {
		size, stored := dims[t.name]
		switch s.id = firstID + t.first.id; {
		case stored:
			s.label, s.form = fmt.Sprint(t.name, " ", size), "note"
			return s, len(size) > 1 || len(size) == 1 && size[0] > 4
		case t.op == "" || slices.ContainsFunc(part.Outputs, func(p onnx.Port) bool { return p.Name == t.name && t.op == "Identity" }):
			s.label, s.form = t.name, "ellipse"
		default:
			s.label, s.form = t.op, "box"
		}
		return s, t.name != ""
	}
	d := &drawing{DirectedGraph: simple.NewDirectedGraph(), name: part.Name}
	for _, e := range graph.EdgesOf(b.Edges()) {
		result, _ := shapeOf(e.From().(*tensor))
		if operand, shown := shapeOf(e.To().(*tensor)); shown && operand.id != result.id {
			d.SetEdge(d.NewEdge(operand, result))
		}
	}
	return d
}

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
	return &encoding.Attributes{{Key: "label", Value: strconv.Quote(d.name)}}, new(encoding.Attributes), new(encoding.Attributes)
}
