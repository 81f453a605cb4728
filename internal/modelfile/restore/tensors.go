package restore

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"nmtx/internal/onnx"
)

// tensors holds the float32 tensors of a file in their order, keyed by their names without the numeric suffix.
type tensors map[string][]onnx.Tensor

func index(g *onnx.Graph) tensors {
	all := tensors{}
	for _, t := range g.Initializers {
		if end := strings.LastIndex(t.Name, "_"); end > 0 && t.Type == onnx.Float {
			all[t.Name[:end]] = append(all[t.Name[:end]], t)
		}
	}
	return all
}

// next removes the first tensor of a name, and returns its elements and its last dimension.
// It fails if the tensor has fewer than least elements.
func (all tensors) next(name string, least int) (numbers []float32, cols int, err error) {
	if len(all[name]) == 0 {
		return nil, 0, fmt.Errorf("%s is missing, so %w", name, errDamaged)
	}
	t := all[name][0]
	all[name] = all[name][1:]
	numbers = make([]float32, len(t.Data)/4)
	if len(numbers) < least || len(t.Dims) == 0 || t.Dims[len(t.Dims)-1] <= 0 {
		return nil, 0, misshapen(name)
	}
	for i := range numbers {
		numbers[i] = math.Float32frombits(binary.LittleEndian.Uint32(t.Data[4*i:]))
	}
	return numbers, t.Dims[len(t.Dims)-1], nil
}

// fill copies the start of the next tensor of a name, which may be padded.
func (all tensors) fill(dst []float32, name string) error {
	numbers, _, err := all.next(name, len(dst))
	copy(dst, numbers)
	return err
}

func misshapen(name string) error {
	return fmt.Errorf("%s has the wrong shape, so %w", name, errDamaged)
}
