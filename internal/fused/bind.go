package fused

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"nmtx/internal/onnx"
	"nmtx/internal/panics"
)

// NumberAttribute names the only attribute of a node that Bind has replaced. The runtime passes its value to Run.Call.
const NumberAttribute = "number"

var kinds = map[string]kind{
	"Linear":          linearKind,
	"FeedForward":     feedForwardKind,
	"Embed":           embedKind,
	"SelfAttention":   selfAttentionKind,
	"SourceCache":     sourceCacheKind,
	"CrossAttention":  crossAttentionKind,
	"CausalAttention": causalAttentionKind,
	"SSRU":            ssruKind,
	"LSTMCell":        lstmCellKind,
	"BiLSTM":          biLSTMKind,
	"NextTokens":      nextTokensKind,
	"Shortlist":       shortlistKind,
	"BeamStep":        beamStepKind,
}

// Signatures returns the types of the outputs of each operator that a runtime must register, by name.
func Signatures() map[string][]onnx.Type {
	signatures := map[string][]onnx.Type{}
	for name, k := range kinds {
		signatures[name] = k.outputs
	}
	return signatures
}

// boundNode is a node that Bind has replaced: its operator, the name and output types of its kind, and how many
// of those outputs the node has.
type boundNode struct {
	operator
	kind    string
	types   []onnx.Type
	outputs int
}

// kindOf returns the kind of a node that calls a function such as nmtx.Linear or nmtx.Linear_3.
func kindOf(n onnx.Node) (name string, known bool) {
	name, _, _ = strings.Cut(n.Op, "_")
	return name, n.Domain == onnx.Domain && kinds[name].build != nil
}

// Calls reports whether a graph calls any function that Bind would replace.
func Calls(g *onnx.Graph) (calls bool) {
	g.Walk(func(g *onnx.Graph) {
		for _, n := range g.Nodes {
			_, known := kindOf(n)
			calls = calls || known
		}
	})
	return calls
}

// Bind builds an operator for each call of a function of a kind that it knows.
// It returns the program of those operators, which may share memory with g's initializers, and the graph that
// the runtime must load in g's place. That one lacks the weights that only the operators read.
func Bind(g *onnx.Graph, o Options) (*Program, *onnx.Graph, error) {
	b := &binder{constants: map[string]onnx.Tensor{}, copies: o.CopyConstants}
	bound := g.Clone()
	var err error
	bound.Walk(func(g *onnx.Graph) {
		for _, t := range g.Initializers {
			b.constants[t.Name] = t
		}
		g.Values = nil // an operator's cache does not have the shape that its function's has
		for i, n := range g.Nodes {
			if name, known := kindOf(n); known && err == nil {
				err = catch(name, func() { g.Nodes[i] = b.node(n, name) })
			}
		}
	})
	if err != nil {
		return nil, nil, err
	}
	bound.Prune()
	for _, f := range bound.Functions {
		// The runtime would hand such a node to the operator of whatever number the file gives it.
		if Calls(&onnx.Graph{Nodes: f.Nodes}) {
			return nil, nil, fmt.Errorf("the function %s calls another of the domain %s", f.Name, onnx.Domain)
		}
	}
	program, err := newProgram(b.nodes, o)
	return program, bound, err
}

// binder collects the operators of a graph. constants holds its initializers by name, and copies is
// Options.CopyConstants.
type binder struct {
	constants map[string]onnx.Tensor
	copies    bool
	nodes     []boundNode
}

// node builds the operator of a call, and returns the node that takes the call's place.
func (b *binder) node(n onnx.Node, name string) onnx.Node {
	k := kinds[name]
	if len(n.Outputs) > len(k.outputs) || slices.Contains(n.Outputs, "") {
		refuse("its node has the outputs %q, where at most %d are known", n.Outputs, len(k.outputs))
	}
	inputs := n.Inputs[:min(k.inputs, len(n.Inputs))]
	given := &node{attributes: n.Attributes, names: n.Inputs[len(inputs):]}
	for _, constant := range given.names {
		t := b.constants[constant]
		if b.copies {
			t.Data = slices.Clone(t.Data)
		}
		given.tensors = append(given.tensors, t)
	}
	b.nodes = append(b.nodes, boundNode{k.build(given), name, k.outputs, len(n.Outputs)})
	number := onnx.Attributes{NumberAttribute: len(b.nodes) - 1}
	return onnx.Node{Op: name, Domain: onnx.Domain, Inputs: inputs, Outputs: n.Outputs, Attributes: number}
}

// catch calls f, and returns a refusal or any other panic as an error. That includes the fault of reading
// a mapped file that has been cut short.
func catch(kind string, f func()) error {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	err := panics.Catch(func() error {
		f()
		return nil
	})
	if caught, ok := errors.AsType[*panics.Error](err); ok {
		if refused, ok := caught.Value.(refusal); ok {
			return fmt.Errorf("the operator %s.%s: %w", onnx.Domain, kind, refused.error)
		}
	}
	return err
}
