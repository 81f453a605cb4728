package infer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/internal/store/atomicfile"
	"nmtx/internal/store/jobfile"
	"nmtx/internal/text/table"
)

const stdinPath = "-"

// file is one input of a job.
type file struct {
	path, format string
	// output names its translation inside the output folder. It is empty if the output is one file.
	output string
}

// nameOf returns what messages call an input.
func nameOf(path string) string {
	if path == stdinPath {
		return "standard input"
	}
	return path
}

// findFiles lists the inputs, and settles where each goes.
func (r *runner) findFiles() error {
	if len(r.Inputs) == 0 {
		r.Inputs = []string{stdinPath}
	}
	if len(r.Inputs) > 1 {
		r.destination.Folder = true
	}
	for _, path := range r.Inputs {
		info, err := os.Stat(path)
		if path == stdinPath || err != nil || !info.IsDir() {
			r.files = append(r.files, file{path: path, output: filepath.Base(path)})
			continue
		}
		r.destination.Folder = true
		if err := r.addFolder(path); err != nil {
			return err
		}
	}
	if len(r.files) > jobfile.MaxFiles {
		return fmt.Errorf("a job takes up to %d files; give a part of them", jobfile.MaxFiles)
	}
	if len(r.files) > 1 && r.hasCompanions() {
		return errors.New("--factor, --ref and --target go line by line with one input, not with several")
	}
	for i := range r.files {
		if err := r.chooseFormat(&r.files[i]); err != nil {
			return err
		}
	}
	if !r.resumable {
		return nil
	}
	return r.settleOutputs()
}

// addFolder adds all files below a folder, but for hidden ones and the output.
func (r *runner) addFolder(folder string) error {
	filesBefore := len(r.files)
	output, _ := os.Stat(r.Output) // nil if there is none yet, and then no file is the same
	isOutput := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, output)
	}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", folder, err)
		}
		if len(r.files) > jobfile.MaxFiles {
			return fs.SkipAll // findFiles refuses the job
		}
		path := filepath.Join(folder, name)
		skipped := name != "." && (strings.HasPrefix(entry.Name(), ".") || isOutput(path))
		if skipped && entry.IsDir() {
			return fs.SkipDir
		}
		if !skipped && !entry.IsDir() {
			r.files = append(r.files, file{path: path, output: name})
		}
		return nil
	})
	if err == nil && len(r.files) == filesBefore {
		return fmt.Errorf("%s holds no file to translate", folder)
	}
	return err
}

func (r *runner) chooseFormat(f *file) error {
	f.format = cmp.Or(r.InputFormat, table.FormatOf(f.path))
	switch {
	case f.format == table.TMX:
		return fmt.Errorf("%s is a translation memory, which train reads and infer does not", f.path)
	case f.format == table.Text && r.Column != "":
		return fmt.Errorf("%s is taken for plain text, which has no --column; give --input-format tsv, csv or jsonl",
			nameOf(f.path))
	case f.format != table.Text && r.Column == "":
		return fmt.Errorf("%s is taken for %s; say which --column to translate, "+
			"or give --input-format text for whole lines", nameOf(f.path), f.format)
	}
	return nil
}

// settleOutputs gives each file its output, and refuses one that would replace an input or another output.
func (r *runner) settleOutputs() error {
	inputs := atomicfile.NewInputs(append(r.inputPaths(), r.translator.path)...)
	inputOf := map[string]string{} // by the path of its output
	for i := range r.files {
		f := &r.files[i]
		if !r.destination.Folder {
			f.output = ""
		} else if f.path == stdinPath {
			return fmt.Errorf("%s is a folder, and standard input has no name to go by there; give --output a file",
				r.Output)
		}
		output := r.destination.File(f.output)
		if other, ok := inputOf[output]; ok {
			return fmt.Errorf("%s and %s would both go to %s; give the folder that holds both", other, f.path, output)
		}
		if err := inputs.Spare("--output", output); err != nil {
			return err
		}
		inputOf[output] = f.path
	}
	return nil
}

// inputPaths lists all the files that the job reads.
func (r *runner) inputPaths() []string {
	var paths []string
	for _, f := range r.files {
		paths = append(paths, f.path)
	}
	paths = slices.AppendSeq(paths, maps.Values(r.Factors))
	paths = append(paths, r.Reference, r.Target)
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}
