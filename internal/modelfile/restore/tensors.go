package restore

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"nmtx/internal/fused"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// tensors holds the weights of a file in their order, keyed by their names without the numeric suffix.
// Each is a float32 matrix that has the tensor's last dimension as its columns.
type tensors map[string][]kernel.Matrix

func baseName(t onnx.Tensor) string { return t.Name[:max(strings.LastIndex(t.Name, "_"), 0)] }

// elements returns the content of a tensor whose type is T.
func elements[T float32 | uint16 | int32](t onnx.Tensor) []T {
	data := make([]T, len(t.Data)/binary.Size(T(0)))
	_, _ = binary.Decode(t.Data, binary.LittleEndian, data) // t.Data is long enough
	return data
}

// index decodes the weights. An int8 one is followed by its scales, whose name ends in its number of columns.
func index(g *onnx.Graph) (tensors, error) {
	all := tensors{}
	for i, t := range g.Initializers {
		var data []float32
		var cols int
		switch {
		case t.Type == onnx.Float && len(t.Dims) > 0:
			data, cols = elements[float32](t), t.Dims[len(t.Dims)-1]
		case t.Type == onnx.Int8 && i+1 < len(g.Initializers):
			scales := elements[float32](g.Initializers[i+1])
			cols, _ = strconv.Atoi(strings.TrimPrefix(baseName(g.Initializers[i+1]), baseName(t)+".scale"))
			integers, err := fused.Unpack(t, len(scales), cols)
			if err != nil {
				return nil, misshapen(baseName(t))
			}
			data = make([]float32, len(integers))
			for j, w := range integers {
				data[j] = float32(w) * scales[j/cols]
			}
		}
		if cols > 0 {
			m := kernel.Matrix{Rows: len(data) / cols, Cols: cols, Stride: cols, Data: data}
			all[baseName(t)] = append(all[baseName(t)], m)
		}
	}
	return all, nil
}

// next removes and returns the first tensor of a name. It fails if that has fewer than least elements.
func (all tensors) next(name string, least int) (kernel.Matrix, error) {
	if len(all[name]) == 0 {
		return kernel.Matrix{}, fmt.Errorf("%s is missing, so %w", name, errDamaged)
	}
	m := all[name][0]
	all[name] = all[name][1:]
	if m.Rows*m.Cols < least {
		return kernel.Matrix{}, misshapen(name)
	}
	return m, nil
}

// fill copies the start of the next tensor of a name, which may be padded.
func (all tensors) fill(dst []float32, name string) error {
	m, err := all.next(name, len(dst))
	copy(dst, m.Data)
	return err
}

func misshapen(name string) error {
	return fmt.Errorf("%s has the wrong shape, so %w", name, errDamaged)
}
