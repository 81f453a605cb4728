//go:build cgo

package ort

import (
	"cmp"
	"context"
	"errors"

	"nmtx/infer/internal/batch"
	"nmtx/internal/onnx"
)

// driver is a batch.Session that runs a file's loops itself. Where a provider has no Loop, ONNX Runtime would run
// the loop on the CPU, and copy the decoder's state through the host at every step. Here each loop-free part of
// the graph is a session, called a stage, and a tensor stays on the device that its next reader wants it on.
type driver struct {
	program *onnx.Program
	stages  map[*onnx.Graph]*stage
	// copies is nil unless the run is profiled.
	copies *copyLog
}

// stage is a loop-free part of the graph in the runtime.
type stage struct {
	*session
	// reads is where the session wants each input, and writes is where it computes each output.
	reads, writes []memory
}

func (d *driver) Run(ctx context.Context, inputs batch.Tensors) (batch.Tensors, error) {
	return runInScope(inputs, d.program.Outputs, func(s *scope) error { return d.runProgram(ctx, d.program, s) })
}

func (d *driver) runProgram(ctx context.Context, p *onnx.Program, s *scope) error {
	for _, part := range p.Parts {
		run := d.runStage
		if part.Body != nil {
			run = d.runLoop
		}
		if err := run(ctx, part, s); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) runStage(ctx context.Context, part onnx.Part, s *scope) error {
	g, stage := part.Graph, d.stages[part.Graph]
	if err := stage.run(ctx, s, onnx.Names(g.Inputs)); err != nil || d.copies == nil {
		return err
	}
	return cmp.Or(d.copies.record(s, g.Inputs, stage.reads, false), d.copies.record(s, g.Outputs, stage.writes, true))
}

// runLoop implements ONNX's Loop. The node's inputs are the trip count, the condition and the loop-carried values.
// The body takes the iteration's number in place of the trip count, and returns the next condition and values.
func (d *driver) runLoop(ctx context.Context, loop onnx.Part, outer *scope) error {
	inputs, err := outer.find(loop.Inputs...)
	if err != nil {
		return err
	}
	trips, err := readScalar(inputs[0])
	if err != nil {
		return err
	}
	carried := inputs[1:]
	s := newScope(outer)
	defer func() { s.release() }()
	for iteration := range trips {
		condition, err := readScalar(carried[0])
		if err != nil {
			return err
		}
		if condition == 0 {
			break
		}
		number, err := newTensor(batch.Tensor{Ints: []int64{iteration}})
		if err != nil {
			return err
		}
		previous := s
		s = newScope(outer)
		for i, t := range append([]*tensor{number}, carried...) {
			s.add(loop.Body.Inputs[i], t)
		}
		previous.release()
		if err := d.runProgram(ctx, loop.Body, s); err != nil {
			return err
		}
		carried, err = s.find(loop.Body.Outputs...)
		if err != nil {
			return err
		}
	}
	for i, t := range carried[1:] {
		outer.add(loop.Outputs[i], t)
	}
	return nil
}

func readScalar(t *tensor) (int64, error) {
	value, err := t.read()
	if err != nil || len(value.Ints) != 1 {
		return 0, cmp.Or(err, errors.New("a loop's trip count or condition is no scalar; export it again"))
	}
	return value.Ints[0], nil
}

func (d *driver) Close() error {
	var first error
	for _, stage := range d.stages {
		first = cmp.Or(first, stage.Close())
	}
	if d.copies != nil && first == nil {
		return d.copies.write()
	}
	return first
}
