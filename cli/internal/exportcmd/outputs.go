package exportcmd

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"nmtx/internal/atomicfile"
	"nmtx/internal/modelfile"
	"nmtx/internal/runfolder"
)

// checkOutputs refuses an output that would replace an input, a file of the run, or a file that is not a model.
func (o *Options) checkOutputs() error {
	var plan atomicfile.Plan
	runFiles := runfolder.Folder(o.Run).Files()
	plan.Read(runFiles...)
	plan.Read(o.Corpus.Source, o.Corpus.Target, o.Corpus.Table)
	plan.Read(o.Memory...)
	var outputs []string
	if o.Path != "" {
		outputs = append(outputs, o.Path)
		plan.Write("export", o.Path)
	}
	if o.Split != "" {
		plan.MakeFolder("--split", o.Split)
		for _, graph := range []string{modelfile.EncoderGraph, modelfile.StepGraph} {
			path := filepath.Join(o.Split, graph+".onnx")
			outputs = append(outputs, path)
			plan.Write("--split", path)
		}
	}
	for _, output := range outputs {
		for _, runFile := range runFiles {
			if atomicfile.Real(output) == atomicfile.Real(runFile) {
				return fmt.Errorf("export would replace %s, a file of the run; name another", runFile)
			}
		}
	}
	if err := plan.Check(); err != nil {
		return err
	}
	for _, output := range outputs {
		if holdsOtherData(output) {
			return fmt.Errorf("export would replace %s, which is no ONNX model; name another, or remove it", output)
		}
	}
	return nil
}

// holdsOtherData reports whether path is a file that is neither empty nor a model. It reads only the first field
// of ONNX, the IR version, so that a model that is damaged further on can be replaced.
func holdsOtherData(path string) bool {
	const versionTag, maxVersion = 0x08, 31
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 || !atomicfile.Replaces(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	var start [2]byte
	_, err = io.ReadFull(file, start[:])
	return err != nil || start[0] != versionTag || start[1] == 0 || start[1] > maxVersion
}
