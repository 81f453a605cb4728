//go:build cgo

package infer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/internal/panics"
)

// newDriver is newSession for a provider that should not get the loops.
func newDriver(model *modelfile.File, o Options, profile string) (*driver, error) {
	// A file of the first release has no checksum, so its graph may be damaged in any way.
	d := &driver{stages: map[*onnx.Graph]*stage{}, inputs: inputNames(model)}
	err := panics.Catch(func() error { return d.cut(model.Graph) })
	if err != nil {
		return nil, fmt.Errorf("its graph is not one that nmtx export writes: %w", err)
	}
	if err := d.load(model, o, profile); err != nil {
		_ = d.close()
		return nil, err
	}
	if profile != "" {
		d.copies = &copyLog{path: profile + "_driver.json", provider: o.Provider}
	}
	return d, nil
}

func (d *driver) cut(g *onnx.Graph) error {
	if err := g.Describe(); err != nil {
		return err
	}
	d.program = g.Cut()
	// The driver reads these from memory, so it must be sure of their types.
	fits := slices.EqualFunc(g.Outputs, []onnx.Port{
		{Name: modelfile.Target, Type: onnx.Int64},
		{Name: modelfile.Scores, Type: onnx.Float},
		{Name: modelfile.Attended, Type: onnx.Int64},
	}, func(a, b onnx.Port) bool { return a.Name == b.Name && a.Type == b.Type })
	if !fits {
		return errors.New("it has other outputs")
	}
	return nil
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

func (d *driver) load(model *modelfile.File, o Options, profile string) error {
	var graphs []*onnx.Graph
	eachPart(d.program, 0, func(part onnx.Part, _ int) {
		if part.Graph != nil {
			graphs = append(graphs, part.Graph)
		}
	})
	for i, g := range graphs {
		ownProfile := ""
		if profile != "" {
			ownProfile = fmt.Sprint(profile, "_", g.Name, "_", i)
		}
		inputs, outputs := onnx.Names(g.Inputs), onnx.Names(g.Outputs)
		content := (&onnx.Model{Graph: g}).Encode()
		loaded, err := loadGraph(content, inputs, outputs, newTarget(model, o).ofPart(i), ownProfile)
		if err != nil {
			return err
		}
		bound, err := newBoundSession(loaded, inputs, outputs)
		if err != nil {
			return err
		}
		d.stages[g] = &stage{boundSession: bound}
	}
	return d.place()
}

// demand is where a value is wanted, by a reader with so many loops around it.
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
	// What the driver reads itself must be on the host.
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
	// What a loop starts from, and what a turn hands on, is wanted where the next turn reads it.
	// Inner loops come first.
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
			place := cmp.Or(demands[output.Name].place, stage.writes[i])
			if !place.isDevice() {
				place = host
			}
			stage.places = append(stage.places, place)
		}
	}
	return nil
}
