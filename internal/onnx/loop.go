package onnx

import "slices"

// Loop builds a Loop node. Loop-carried tensors may be declared at any time while its body is being written.
type Loop struct {
	Body *Builder
	// Iteration is a scalar that counts from 0.
	Iteration string
	outer     *Builder
	carried   []*Carried
}

// Carried is a tensor that one iteration of a loop passes to the next.
type Carried struct {
	// Now is the tensor's name at the start of an iteration. The caller sets Next to its name at the end.
	Now, Next string
	// Last is the tensor's name after the loop.
	Last string

	first string
	kind  Type
	dims  []string
}

// NewLoop starts a loop in b's graph.
func (b *Builder) NewLoop(name string) *Loop {
	l := &Loop{Body: b.Inner(name), outer: b}
	l.Iteration = l.Body.Input(b.NewName("iteration"), Int64)
	l.Body.Input(b.NewName("running"), Bool)
	return l
}

// Carry declares a tensor whose initial value is named first.
// A dimension given as "" may change between iterations.
func (l *Loop) Carry(hint, first string, kind Type, dims ...string) *Carried {
	c := &Carried{first: first, kind: kind, dims: dims}
	c.Last = l.outer.NewName(hint)
	c.Now = l.Body.Input(l.outer.NewName(hint), kind, l.named(dims)...)
	l.carried = append(l.carried, c)
	return c
}

// named gives each changing dimension a new name, since a runtime may take equal names for equal sizes.
func (l *Loop) named(dims []string) []string {
	names := make([]string, len(dims))
	for i, dim := range dims {
		names[i] = dim
		if dim == "" {
			names[i] = l.outer.NewName("size")
		}
	}
	return names
}

// Close adds the Loop node to the outer graph. The loop runs once, and then while the body's value named condition
// is true, up to limit times in all.
func (l *Loop) Close(limit, condition string) {
	// The initial condition is a cast integer, since onnx-go cannot read a boolean initializer.
	n := Node{Op: "Loop", Inputs: []string{limit, l.outer.Cast(l.outer.Int(1), Bool)}}
	n.Attributes = Attributes{"body": l.Body.Graph}
	l.output(condition, Bool, nil)
	for _, c := range l.carried {
		n.Inputs, n.Outputs = append(n.Inputs, c.first), append(n.Outputs, c.Last)
		l.output(c.Next, c.kind, l.named(c.dims))
	}
	l.outer.Nodes = append(l.outer.Nodes, n)
}

// output makes x an output of the body. ONNX Runtime copies what passes through Identity, so x keeps its own name,
// unless the body did not compute it or outputs it already.
func (l *Loop) output(x string, t Type, dims []string) {
	isComputed := slices.ContainsFunc(l.Body.Nodes, func(n Node) bool { return slices.Contains(n.Outputs, x) })
	isOutput := slices.ContainsFunc(l.Body.Outputs, func(p Port) bool { return p.Name == x })
	if isComputed && !isOutput {
		l.Body.Outputs = append(l.Body.Outputs, Port{Name: x, Type: t, Dims: dims})
	} else {
		l.Body.Output(l.outer.NewName("next"), x, t, dims...)
	}
}
