package onnx

import "slices"

// Loop builds a Loop node. What it carries may be declared at any time while its body is being written.
type Loop struct {
	Body *Builder
	// Turn counts the turns from 0, as a scalar.
	Turn    string
	outer   *Builder
	carried []*Carried
}

// Carried is a tensor that one turn of a loop hands to the next.
type Carried struct {
	// Now names it at the start of a turn. The body sets Next to what it is at the end.
	Now, Next string
	// Last names it after the loop, once that is closed.
	Last string

	first string
	kind  Type
	dims  []string
}

// NewLoop starts a loop in b's graph.
func (b *Builder) NewLoop(name string) *Loop {
	l := &Loop{Body: b.Inner(name), outer: b}
	l.Turn = l.Body.Input(b.NewName("turn"), Int64)
	l.Body.Input(b.NewName("running"), Bool)
	return l
}

// Carry declares a tensor that starts as first. A dimension given as "" may change from turn to turn.
func (l *Loop) Carry(hint, first string, kind Type, dims ...string) *Carried {
	c := &Carried{first: first, kind: kind, dims: dims}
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

// Close adds the node. It takes at least one turn and at most turns, and goes on while the body's goOn is true.
func (l *Loop) Close(turns, goOn string) {
	// A cast, since onnx-go cannot read a stored boolean.
	inputs := []string{turns, l.outer.Cast(l.outer.Int(1), Bool)}
	l.output(goOn, Bool, nil)
	for _, c := range l.carried {
		inputs = append(inputs, c.first)
		l.output(c.Next, c.kind, l.named(c.dims))
	}
	for i, name := range l.outer.Node("Loop", Attributes{"body": l.Body.Graph}, len(l.carried), inputs...) {
		l.carried[i].Last = name
	}
}

// output makes x an output of the body. ONNX Runtime copies what passes through Identity, so x goes out under
// its own name, unless the body did not compute it or gives it out already.
func (l *Loop) output(x string, t Type, dims []string) {
	isComputed := slices.ContainsFunc(l.Body.Nodes, func(n Node) bool { return slices.Contains(n.Outputs, x) })
	isOutput := slices.ContainsFunc(l.Body.Outputs, func(p Port) bool { return p.Name == x })
	if isComputed && !isOutput {
		l.Body.Outputs = append(l.Body.Outputs, Port{Name: x, Type: t, Dims: dims})
	} else {
		l.Body.Output(l.outer.NewName("next"), x, t, dims...)
	}
}
