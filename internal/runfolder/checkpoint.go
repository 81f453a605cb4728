package runfolder

import (
	"encoding/json"
	"fmt"

	"nmtx/graph"
	"nmtx/internal/tensorfile"
	"nmtx/models/arch"
)

const (
	checkpointFormat = "nmtx-checkpoint"
	// headerKey is the entry of a checkpoint's metadata that holds its Header as JSON.
	headerKey = "run"
)

// Weights lists the tensors of a checkpoint that is only translated with. They share the parameters' memory.
func Weights(params []*graph.Param) []tensorfile.Tensor {
	var tensors []tensorfile.Tensor
	for _, p := range params {
		tensors = append(tensors, tensorfile.Floats(p.Name, p.Rows, p.Cols, p.Data))
	}
	return tensors
}

// Resumable lists the tensors of LastFile: the weights, Adam's two moments, and the moving average
// unless that is nil. Each of those has a slice for each parameter, which may hold only its last rows, or none.
func Resumable(params []*graph.Param, firstMoments, secondMoments, average [][]float32) []tensorfile.Tensor {
	tensors := Weights(params)
	add := func(prefix string, p *graph.Param, rows []float32) {
		if len(rows) > 0 {
			tensors = append(tensors, tensorfile.Floats(prefix+p.Name, len(rows)/p.Cols, p.Cols, rows))
		}
	}
	for i, p := range params {
		add("adam.first.", p, firstMoments[i])
		add("adam.second.", p, secondMoments[i])
		if average != nil {
			add("average.", p, average[i])
		}
	}
	return tensors
}

// WriteCheckpoint writes the named file, in the lowest format version that describes it.
func (f Folder) WriteCheckpoint(name string, h *Header, tensors []tensorfile.Tensor) error {
	path := f.Path(name)
	architecture, err := arch.Find(h.Architecture, h.Shape())
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	text, err := json.Marshal(h)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	written := format{checkpointFormat, h.formatVersion(architecture)}
	return written.write(path, map[string]string{headerKey: string(text)}, tensors...)
}

// ReadCheckpoint opens the named file and hands it to use. The header describes a model that can be built,
// and that is no larger than the file, so a damaged one cannot exhaust the memory.
func (f Folder) ReadCheckpoint(name string, use func(*Header, *tensorfile.File) error) error {
	newest := format{checkpointFormat, arch.NewestFormatVersion()}
	return newest.read(f.Path(name), func(file *tensorfile.File) error {
		h := new(Header)
		if err := json.Unmarshal([]byte(file.Metadata[headerKey]), h); err != nil {
			return fmt.Errorf("%w: %v", tensorfile.ErrDamaged, err)
		}
		architecture, err := arch.Find(h.Architecture, h.Shape())
		if err != nil || architecture.Weights(h.Shape()) > file.Numbers() || h.Schedule.Step < 0 {
			return fmt.Errorf("%w: it does not hold the model that it describes", tensorfile.ErrDamaged)
		}
		if err := h.checkText(); err != nil {
			return fmt.Errorf("%w: %v", tensorfile.ErrDamaged, err)
		}
		return use(h, file)
	})
}
