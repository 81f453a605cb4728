package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
)

// Spare keeps the rule that no output replaces an input: it refuses an output that is one of the inputs,
// under any of its names. flag is the one that named the output. Empty paths are ignored.
// To check many outputs against the same inputs, use NewInputs.
func Spare(flag, output string, inputs ...string) error {
	return NewInputs(inputs...).Spare(flag, output)
}

// Inputs are files that no output may replace. They are kept by size, so that a folder of outputs
// is checked against a folder of inputs without trying every pair.
type Inputs map[int64][]input

type input struct {
	path string
	info fs.FileInfo
}

// NewInputs ignores the paths that name no regular file, since writing there loses nothing.
func NewInputs(paths ...string) Inputs {
	bySize := Inputs{}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			bySize[info.Size()] = append(bySize[info.Size()], input{path, info})
		}
	}
	return bySize
}

// Spare refuses an output that is one of the inputs. flag is the one that named the output.
func (all Inputs) Spare(flag, output string) error {
	info, err := os.Stat(output)
	if err != nil {
		return nil // an output that does not exist yet replaces nothing
	}
	for _, in := range all[info.Size()] {
		if os.SameFile(in.info, info) {
			return fmt.Errorf("%s would replace the input %s; name another", flag, in.path)
		}
	}
	return nil
}
