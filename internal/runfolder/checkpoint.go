package runfolder

import (
	"encoding/json"
	"fmt"
	"strconv"

	"nmtx/graph"
	"nmtx/internal/tensorfile"
	"nmtx/models/arch"
)

var checkpointFormat = format{"nmtx-checkpoint", Version}

// headerKey is the entry of a checkpoint's metadata that holds its Header as JSON.
const headerKey = "run"

// Weights returns a tensor for each parameter, which shares the parameter's memory.
func Weights(params []*graph.Param) []tensorfile.Tensor {
	var tensors []tensorfile.Tensor
	for _, p := range params {
		tensors = append(tensors, tensorfile.Floats(p.Name, p.Rows, p.Cols, p.Data))
	}
	return tensors
}

// Resumable lists the tensors of LastFile: the weights, Adam's two moments, and the moving average
// unless that is nil. Those three have a slice for each parameter, which leaves out its frozen leading rows.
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

// WriteCheckpoint writes the named file.
func (f Folder) WriteCheckpoint(name string, h *Header, tensors []tensorfile.Tensor) error {
	text, err := json.Marshal(h)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path(name), err)
	}
	return checkpointFormat.write(f.Path(name), map[string]string{headerKey: string(text)}, tensors...)
}

// ReadCheckpoint opens the named file and hands it to use. The header is upgraded to the present version.
// Its model can be built and is no larger than the file, so a damaged header cannot exhaust the memory.
func (f Folder) ReadCheckpoint(name string, use func(*Header, *tensorfile.File) error) error {
	return checkpointFormat.read(f.Path(name), func(file *tensorfile.File) error {
		h := new(Header)
		if err := json.Unmarshal([]byte(file.Metadata[headerKey]), h); err != nil {
			return fmt.Errorf("%w: %v", tensorfile.ErrDamaged, err)
		}
		version, _ := strconv.Atoi(file.Metadata["version"]) // read has checked it
		f.upgrade(h, version)
		architecture, err := arch.Find(h.Architecture, h.Shape())
		if err != nil || architecture.Weights(h.Shape()) > file.Numbers() || h.Schedule.Step < 0 {
			return fmt.Errorf("%w: it does not hold the model that it describes", tensorfile.ErrDamaged)
		}
		if err := h.checkContent(); err != nil {
			return fmt.Errorf("%w: %v", tensorfile.ErrDamaged, err)
		}
		return use(h, file)
	})
}
