//go:build cgo

package ort

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/internal/panics"
)

// newDriver cuts a file's graph at its loops, and loads each part as a stage.
func newDriver(file *modelfile.File, o Options) (*driver, error) {
	d := &driver{stages: map[*onnx.Graph]*stage{}}
	g, err := file.StandardGraph(o.Provider != CPU)
	if err != nil {
		return nil, err
	}
	// Some stored files have no checksum, so the graph may be damaged in any way.
	err = panics.Catch(func() error {
		d.program = g.Cut()
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("its graph is not one that nmtx export writes: %w", err)
	}
	if err := d.load(file.Identity(), o); err != nil {
		_ = d.Close()
		return nil, err
	}
	if o.profile != "" {
		d.copies = &copyLog{path: o.profile + "_driver.json", provider: o.Provider}
	}
	return d, nil
}

// eachPart visits the parts of a program and of its loops, with the number of loops around each.
func eachPart(p *onnx.Program, depth int, visit func(part onnx.Part, depth int)) {
	for _, part := range p.Parts {
		visit(part, depth)
		if part.Body != nil {
			eachPart(part.Body, depth+1, visit)
		}
	}
}

func (d *driver) load(model string, o Options) error {
	var graphs []*onnx.Graph
	eachPart(d.program, 0, func(part onnx.Part, _ int) {
		if part.Graph != nil {
			graphs = append(graphs, part.Graph)
		}
	})
	for i, g := range graphs {
		loaded, err := newSession((&onnx.Model{Graph: g}).Encode(), onnx.Names(g.Outputs), model, o.forStage(i))
		if err != nil {
			return err
		}
		s := &stage{session: loaded}
		d.stages[g] = s
		s.reads, s.writes, err = s.portMemory(len(g.Inputs))
		if err != nil {
			return err
		}
	}
	return d.place()
}

// demand is the memory that a reader wants a value in. depth counts the loops around that reader.
type demand struct {
	place memory
	depth int
}

// place decides where each stage leaves each output: where its most frequent reader wants it.
func (d *driver) place() error {
	host, err := hostMemory()
	if err != nil {
		return err
	}
	demands := map[string]demand{}
	ask := func(name string, want demand) {
		before, asked := demands[name]
		if !asked || want.depth > before.depth {
			demands[name] = want
		}
	}
	// The outputs, the trip counts and the conditions are read by the driver, on the host.
	itself := demand{place: host, depth: math.MaxInt}
	for _, name := range d.program.Outputs {
		ask(name, itself)
	}
	var loops []onnx.Part
	eachPart(d.program, 0, func(part onnx.Part, depth int) {
		if part.Body != nil {
			loops = append(loops, part)
			ask(part.Inputs[0], itself)
			ask(part.Body.Inputs[1], itself)
			return
		}
		for i, input := range part.Graph.Inputs {
			ask(input.Name, demand{place: d.stages[part.Graph].reads[i], depth: depth})
		}
	})
	// The first and the next value of a loop-carried variable are wanted where the body reads that variable.
	// Inner loops come first, since they may be the readers in an outer loop's body.
	for _, loop := range slices.Backward(loops) {
		for i, name := range loop.Body.Inputs[1:] {
			if want, isRead := demands[name]; isRead {
				ask(loop.Inputs[1+i], want)
				ask(loop.Body.Outputs[i], want)
			}
		}
	}
	for g, stage := range d.stages {
		for i, output := range g.Outputs {
			if place := cmp.Or(demands[output.Name].place, stage.writes[i]); place.isDevice() {
				stage.places[i] = place
			}
		}
	}
	return nil
}
