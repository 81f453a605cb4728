package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
)

// Inputs are files that no output may replace, under any of their names. They are kept by size, so that a
// folder of outputs is checked against a folder of inputs without trying every pair.
type Inputs map[int64][]input

type input struct {
	path string
	info fs.FileInfo
}

// NewInputs ignores the paths that name no regular file: nothing is there to lose.
func NewInputs(paths ...string) Inputs {
	all := Inputs{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			all[info.Size()] = append(all[info.Size()], input{path, info})
		}
	}
	return all
}

// Spare refuses an output that is one of the inputs. flag is the one that named the output.
func (all Inputs) Spare(flag, output string) error {
	if info, err := os.Stat(output); err == nil {
		for _, in := range all[info.Size()] {
			if os.SameFile(in.info, info) {
				return fmt.Errorf("%s would replace the input %s; name another", flag, in.path)
			}
		}
	}
	return nil
}
