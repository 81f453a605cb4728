//go:build cgo

package infer

import (
	"cmp"
	"context"
	"fmt"

	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
)

// driver is a session that runs a file's loops itself. Where a provider has no Loop, ONNX Runtime runs that on
// the CPU, and all that one turn hands to the next passes through the host. Here each flat part of the graph
// is a session, and a tensor stays where the next part wants it.
type driver struct {
	program *onnx.Program
	stages  map[*onnx.Graph]*stage
	// inputs names those of a request, in its order.
	inputs []string
	// copies is nil unless the run is profiled.
	copies *copyLog
}

// stage is a flat part in the runtime.
type stage struct {
	*boundSession
	// places says where to leave each output.
	places []memory
}

// scope holds the tensors of one run of a program, which may also read those of the programs around it.
type scope struct {
	outer   *scope
	tensors map[string]*tensor
}

func newScope(outer *scope) *scope { return &scope{outer: outer, tensors: map[string]*tensor{}} }

// hold gives tensors the names at the same places.
func (s *scope) hold(names []string, tensors []*tensor) {
	for i, t := range tensors {
		t.holders++
		s.tensors[names[i]] = t
	}
}

func (s *scope) find(names ...string) ([]*tensor, error) {
	found := make([]*tensor, len(names))
	for i, name := range names {
		for in := s; in != nil && found[i] == nil; in = in.outer {
			found[i] = in.tensors[name]
		}
		if found[i] == nil {
			return nil, fmt.Errorf("nothing computes %s; export it again", name)
		}
	}
	return found, nil
}

func (s *scope) end() {
	for _, t := range s.tensors {
		t.letGo()
	}
}

// read copies the elements of a tensor on the host.
func read[T int64 | float32 | bool](s *scope, name string) ([]T, error) {
	found, err := s.find(name)
	if err != nil {
		return nil, err
	}
	return elementsOf[T](found[0])
}

func (d *driver) run(ctx context.Context, r request) (beams, error) {
	s := newScope(nil)
	defer s.end()
	for i, input := range r.shaped() {
		t, err := newIntegers(input.dims, input.data)
		if err != nil {
			return beams{}, err
		}
		s.hold(d.inputs[i:], []*tensor{t})
	}
	if err := d.runProgram(ctx, d.program, s); err != nil {
		return beams{}, err
	}
	return readBeams(s)
}

func readBeams(s *scope) (found beams, err error) {
	found.target, err = read[int64](s, modelfile.Target)
	if err != nil {
		return beams{}, err
	}
	found.attended, err = read[int64](s, modelfile.Attended)
	if err != nil {
		return beams{}, err
	}
	found.scores, err = read[float32](s, modelfile.Scores)
	if err != nil {
		return beams{}, err
	}
	found.steps = len(found.target) / max(len(found.scores), 1)
	return found, nil
}

func (d *driver) runProgram(ctx context.Context, p *onnx.Program, s *scope) error {
	for _, part := range p.Parts {
		err := ctx.Err()
		switch {
		case err != nil:
		case part.Body != nil:
			err = d.runLoop(ctx, part, s)
		default:
			err = d.runStage(part.Graph, s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) runStage(g *onnx.Graph, s *scope) error {
	stage := d.stages[g]
	inputs, err := s.find(onnx.Names(g.Inputs)...)
	if err != nil {
		return err
	}
	outputs, err := stage.run(inputs, stage.places)
	if err != nil {
		return err
	}
	s.hold(onnx.Names(g.Outputs), outputs)
	if d.copies == nil {
		return nil
	}
	if err := d.copies.note(g.Inputs, inputs, stage.reads, false); err != nil {
		return err
	}
	return d.copies.note(g.Outputs, outputs, stage.writes, true)
}

// runLoop does what ONNX's Loop does. Its inputs are the most turns, the condition, and what it carries.
// Its body takes the turn's number before the last two of those, and gives them out again.
func (d *driver) runLoop(ctx context.Context, loop onnx.Part, outer *scope) error {
	turns, err := read[int64](outer, loop.Inputs[0])
	if err != nil {
		return err
	}
	carried, err := outer.find(loop.Inputs[1:]...)
	if err != nil {
		return err
	}
	s := newScope(outer)
	defer func() { s.end() }()
	for turn := range turns[0] {
		goesOn, err := elementsOf[bool](carried[0])
		if err != nil {
			return err
		}
		if !goesOn[0] {
			break
		}
		number, err := newIntegers(nil, []int64{turn})
		if err != nil {
			return err
		}
		previous := s
		s = newScope(outer)
		s.hold(loop.Body.Inputs, append([]*tensor{number}, carried...))
		previous.end()
		if err := d.runProgram(ctx, loop.Body, s); err != nil {
			return err
		}
		carried, err = s.find(loop.Body.Outputs...)
		if err != nil {
			return err
		}
	}
	outer.hold(loop.Outputs, carried[1:])
	return nil
}

func (d *driver) close() error {
	var first error
	for _, stage := range d.stages {
		err := stage.close()
		first = cmp.Or(first, err)
	}
	if d.copies != nil && first == nil {
		return d.copies.write()
	}
	return first
}
