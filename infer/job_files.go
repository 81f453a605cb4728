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

func nameOf(path string) string {
	if path == stdinPath {
		return "standard input"
	}
	return path
}

// findFiles lists the inputs, and settles where each goes.
func (r *runner) findFiles() error {
	if r.target = jobfile.NewTarget(r.Output); len(r.Inputs) == 0 {
		r.Inputs = []string{stdinPath}
	}
	for _, path := range r.Inputs {
		info, err := os.Stat(path)
		if path == stdinPath || err != nil || !info.IsDir() {
			r.files = append(r.files, file{path: path, output: filepath.Base(path)})
		} else if err := r.addFolder(path); err != nil {
			return err
		}
	}
	r.target.Folder = r.target.Folder || len(r.Inputs) > 1
	if len(r.files) > jobfile.MaxFiles {
		return fmt.Errorf("a job takes up to %d files; give a part of them", jobfile.MaxFiles)
	} else if len(r.files) > 1 && r.hasCompanions() {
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
	return r.checkOutputs()
}

// addFolder adds all files below a folder, but for hidden ones and the output.
func (r *runner) addFolder(folder string) error {
	before := len(r.files)
	output, _ := os.Stat(r.Output)
	isOutput := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, output)
	}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		switch skipped := name != "." && err == nil && (entry.Name()[0] == '.' || isOutput(path)); {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case skipped && entry.IsDir() || len(r.files) > jobfile.MaxFiles:
			return fs.SkipDir
		case !skipped && !entry.IsDir():
			r.files = append(r.files, file{path: path, output: name})
		}
		return nil
	})
	if r.target.Folder = true; err == nil && len(r.files) == before {
		return fmt.Errorf("%s holds no file to translate", folder)
	}
	return err
}

func (r *runner) chooseFormat(f *file) error {
	switch f.format = cmp.Or(r.InputFormat, table.FormatOf(f.path)); {
	case f.format == table.TMX:
		return fmt.Errorf("%s is a translation memory, which train reads and infer does not", f.path)
	case f.format == table.Text && r.Column != "":
		return fmt.Errorf("%s is taken for plain text, which has no --column; give --input-format tsv, csv or jsonl", nameOf(f.path))
	case f.format != table.Text && r.Column == "":
		return fmt.Errorf("%s is taken for %s; say which --column to translate, or give --input-format text for whole lines", nameOf(f.path), f.format)
	}
	return nil
}

func (r *runner) checkOutputs() error {
	inputs, taken := atomicfile.NewInputs(append(r.paths(), r.translator.path)...), map[string]string{}
	for i := range r.files {
		f := &r.files[i]
		if !r.target.Folder {
			f.output = ""
		} else if f.path == stdinPath {
			return fmt.Errorf("%s is a folder, and standard input has no name to go by there; give --output a file", r.Output)
		}
		output := r.target.File(f.output)
		if other, ok := taken[output]; ok {
			return fmt.Errorf("%s and %s would both go to %s; give the folder that holds both", other, f.path, output)
		} else if err := inputs.Spare("--output", output); err != nil {
			return err
		}
		taken[output] = f.path
	}
	return nil
}

// paths lists all that is read.
func (r *runner) paths() (paths []string) {
	for _, f := range r.files {
		paths = append(paths, f.path)
	}
	return slices.DeleteFunc(append(slices.AppendSeq(paths, maps.Values(r.Factors)), r.Reference, r.Target), func(path string) bool { return path == "" })
}
