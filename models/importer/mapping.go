package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"nmtx/graph"
	"nmtx/internal/weights"
	"nmtx/models/transformer"
	"nmtx/models/vocab"
)

// mapping says which stored tensors make each parameter, by the parameter's name.
type mapping struct {
	// settingsName names what describes the network, for errors.
	settingsName string
	// stacks holds the parameters that concatenate the rows of stored tensors, such as a fused QKV projection.
	stacks map[string][]string
	tables map[string]table
	// sinusoids are tensors that need not exist, but must hold the positions that nmtx computes if they do.
	sinusoids []string
	// unused are tensors that may exist, and that transformers does not read either.
	unused []string

	// buffer holds one stored tensor at a time.
	buffer []float32
	notes  []string
}

// zeroTensor stands in a stack for a tensor that the model does not have, which counts as zeros.
const zeroTensor = ""

// table is a parameter with a row for each token, or, as a bias, with a number for each.
type table struct {
	*vocabulary
	// names are those of tied tensors. A file has one or more of them, and they must be equal.
	names []string
	// stale, if set, is the last of the names. That tensor may be an outdated copy, and is ignored if it differs.
	stale string
}

func newMapping(settingsName string) *mapping {
	return &mapping{settingsName: settingsName, stacks: map[string][]string{}, tables: map[string]table{}}
}

// stack appends a stored tensor to the rows of a parameter.
func (m *mapping) stack(name, stored string) { m.stacks[name] = append(m.stacks[name], stored) }

// layer maps a dense layer's weight onto those of the stored layers, one after the other, and its bias too
// if it has one.
func (m *mapping) layer(name string, biases bool, stored ...string) {
	for _, layer := range stored {
		m.stack(name+".weight", layer+".weight")
		if biases {
			m.stack(name+".bias", layer+".bias")
		}
	}
}

func (m *mapping) norm(name string, biases bool, stored string) {
	m.stacks[name+".gain"] = []string{stored + ".weight"}
	if biases {
		m.stacks[name+".bias"] = []string{stored + ".bias"}
	}
}

// checkNames refuses a file that lacks a tensor, or has one for which the network has no use.
func (m *mapping) checkNames(stored *weights.File) error {
	known := slices.Concat(m.sinusoids, m.unused)
	var missing []string
	for _, names := range m.stacks {
		known = append(known, names...)
		for _, name := range names {
			if name != zeroTensor && !has(stored, name) {
				missing = append(missing, name)
			}
		}
	}
	for _, t := range m.tables {
		known = append(known, t.names...)
		if !slices.ContainsFunc(t.names, func(name string) bool { return has(stored, name) }) {
			missing = append(missing, t.names[0])
		}
	}
	if missing != nil {
		return fmt.Errorf("the weights lack %s, which %s calls for", firstFew(missing), m.settingsName)
	}
	leftOver := slices.DeleteFunc(slices.Clone(stored.Names()), func(name string) bool {
		return slices.Contains(known, name)
	})
	if len(leftOver) > 0 {
		return fmt.Errorf("the weights have %s, which the network in %s has no place for",
			firstFew(leftOver), m.settingsName)
	}
	return nil
}

func has(stored *weights.File, name string) bool {
	_, ok := stored.Shape(name)
	return ok
}

// firstFew sorts names, and lists the first ones.
func firstFew(names []string) string {
	const shown = 3
	slices.Sort(names)
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, fmt.Sprintf("%.100q", name))
	}
	list := strings.Join(quoted, ", ")
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return list
}

// read builds the network and reads every parameter. Besides the network, it holds one embedding in memory.
func (m *mapping) read(ctx context.Context, shape transformer.Shape, stored *weights.File) (*transformer.Model, error) {
	if err := cmp.Or(checkSize(shape), m.checkNames(stored)); err != nil {
		return nil, err
	}
	network := transformer.New(shape)
	for _, p := range network.Params() {
		fill := m.fillStack
		if _, isTable := m.tables[p.Name]; isTable {
			fill = m.fillTable
		}
		if err := cmp.Or(ctx.Err(), fill(p, stored)); err != nil {
			return nil, err
		}
	}
	for _, name := range m.sinusoids {
		if err := m.checkSinusoids(name, shape.Config, stored); err != nil {
			return nil, err
		}
	}
	// The model has no <s> of its own, and perhaps no <pad>. Where the output layer has a bias, this keeps them from
	// taking a share of the softmax.
	if bias := network.Output().Bias; bias != nil {
		const logOfNegligibleShare = -40
		bias.Data[vocab.Start] += logOfNegligibleShare
		if t, ok := m.tables["output.bias"]; ok && t.rows[vocab.Pad] == zeroRow {
			bias.Data[vocab.Pad] = logOfNegligibleShare
		}
	}
	return network, nil
}

// fillStack reads tensors straight into a parameter. Both have a dense layer's weight as [outputs, inputs].
func (m *mapping) fillStack(p *graph.Param, stored *weights.File) error {
	names := m.stacks[p.Name]
	if len(names) == 0 {
		return fmt.Errorf("nmtx knows no tensor for the parameter %s", p.Name)
	}
	size := len(p.Data) / len(names)
	cols := min(size, p.Cols)
	for i, name := range names {
		if name == zeroTensor {
			continue
		}
		if err := m.checkShape(stored, name, []int{size / cols, cols}); err != nil {
			return err
		}
		if err := stored.Read(name, p.Data[i*size:(i+1)*size]); err != nil {
			return err
		}
	}
	return nil
}

// fillTable puts the stored rows in the order of nmtx's ids.
func (m *mapping) fillTable(p *graph.Param, stored *weights.File) error {
	t := m.tables[p.Name]
	width := len(p.Data) / len(t.rows)
	shape := []int{t.storedRows, width}
	if strings.HasSuffix(p.Name, ".bias") {
		shape = []int{1, t.storedRows}
	}
	first := ""
	for _, name := range t.names {
		if !has(stored, name) {
			continue
		}
		if err := m.readBuffer(stored, name, shape); err != nil {
			return err
		}
		for id, row := range t.rows {
			if row == zeroRow {
				continue
			}
			src := m.buffer[row*width : (row+1)*width]
			dst := p.Data[id*width : (id+1)*width]
			if first == "" {
				copy(dst, src)
			} else if !slices.Equal(dst, src) && name == t.stale {
				m.notes = append(m.notes, fmt.Sprintf("%s is stale, so %s is used in its place", name, first))
				break
			} else if !slices.Equal(dst, src) {
				return fmt.Errorf("the tensors %s and %s differ, though %s ties them", first, name, m.settingsName)
			}
		}
		first = cmp.Or(first, name)
	}
	return nil
}

// checkSinusoids refuses a table of positions, [positions, dim], that was learned or is laid out in another way.
func (m *mapping) checkSinusoids(name string, c transformer.Config, stored *weights.File) error {
	dim, frequencies := c.Dim, c.Frequencies()
	const tolerance = 0.005 // more than bfloat16 rounds a sine by
	shape, exists := stored.Shape(name)
	if !exists {
		return nil
	}
	if len(shape) != 2 || shape[0] > maxPositions {
		return fmt.Errorf("the tensor %s is %v, which is no table of up to %d positions", name, shape, maxPositions)
	}
	if err := m.readBuffer(stored, name, []int{shape[0], dim}); err != nil {
		return err
	}
	want := make([]float32, dim)
	for position := range shape[0] {
		graph.Sinusoids(want, position, frequencies)
		for i, got := range m.buffer[position*dim : (position+1)*dim] {
			if max(got-want[i], want[i]-got) > tolerance {
				return fmt.Errorf(
					"the tensor %s does not hold the sinusoids; learned positions are not implemented", name)
			}
		}
	}
	return nil
}

// maxPositions bounds a stored table of positions. Published models have 512 or 1024.
const maxPositions = 1 << 14

func (m *mapping) readBuffer(stored *weights.File, name string, shape []int) error {
	if err := m.checkShape(stored, name, shape); err != nil {
		return err
	}
	size := shape[0] * shape[1]
	m.buffer = slices.Grow(m.buffer[:0], size)[:size]
	return stored.Read(name, m.buffer)
}

// checkShape wants a matrix, [rows, cols]. One of a single row may be stored as a vector.
func (m *mapping) checkShape(stored *weights.File, name string, want []int) error {
	got, _ := stored.Shape(name)
	if len(got) == 1 && want[0] == 1 {
		want = want[1:]
	}
	if !slices.Equal(got, want) {
		return fmt.Errorf("the tensor %s has the shape %v, and %s calls for %v", name, got, m.settingsName, want)
	}
	return nil
}
