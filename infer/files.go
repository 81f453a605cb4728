package infer

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/internal/jobfile"
	"nmtx/internal/table"
	"nmtx/internal/text"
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
	if !r.resumable() {
		return nil
	}
	return r.checkOutputs()
}

// addFolder adds all files below a folder, but for hidden ones and the output.
func (r *runner) addFolder(folder string) error {
	before := len(r.files)
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		switch skipped := name != "." && err == nil && (entry.Name()[0] == '.' || jobfile.SameFile(path, r.Output)); {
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
	inputs, taken := map[string]bool{}, map[string]string{}
	for _, path := range r.paths() {
		inputs[realPath(path)] = path != stdinPath
	}
	inputs[realPath(r.translator.path)] = true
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
		} else if inputs[realPath(output)] {
			return fmt.Errorf("--output would replace the input %s; name another", output)
		}
		taken[output] = f.path
	}
	return nil
}

// realPath is the same for all names of a file that exists.
func realPath(path string) string {
	absolute, _ := filepath.Abs(path)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return cmp.Or(resolved, absolute)
}

// paths lists all that is read.
func (r *runner) paths() (paths []string) {
	for _, f := range r.files {
		paths = append(paths, f.path)
	}
	return slices.DeleteFunc(append(slices.AppendSeq(paths, maps.Values(r.Factors)), r.Reference, r.Target), func(path string) bool { return path == "" })
}

// readsOnce reports whether path is a pipe or the like.
func readsOnce(path string) bool {
	info, err := os.Stat(path)
	return path == stdinPath || err == nil && !info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/dev/shm/")
}

// opener opens the files of one pass over the input, and sums their bytes.
type opener struct {
	stdin io.Reader
	// spool names a file in which to keep what can be read only once. It may be nil.
	spool func(n int) string
	// spooled holds those files, by the order of opening.
	spooled map[int]string
	sums    []hash.Hash
}

func (o *opener) open(path, encoding string) (_ *text.Reader, done func(), err error) {
	n, source, sum := len(o.sums), o.stdin, sha256.New()
	var files [2]*os.File
	done = func() { _, _ = files[0].Close(), files[1].Close() }
	if from := cmp.Or(o.spooled[n], path); from != stdinPath {
		if files[0], err = os.Open(from); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", from, errors.Unwrap(err))
		}
		source = files[0]
	} else if source == nil {
		return nil, nil, errors.New("the job has no input")
	}
	if o.spool != nil && readsOnce(path) {
		if files[1], err = os.Create(o.spool(n)); err == nil {
			source, o.spooled[n] = io.TeeReader(source, files[1]), o.spool(n)
		}
	}
	o.sums = append(o.sums, sum)
	reader, unknown := text.NewReader(io.TeeReader(source, sum), nameOf(path), encoding)
	if err = cmp.Or(err, unknown); err != nil {
		done()
	}
	return reader, done, err
}

func (o *opener) checksum() string {
	all := sha256.New()
	for _, sum := range o.sums {
		all.Write(sum.Sum(nil))
	}
	return fmt.Sprintf("%x", all.Sum(nil))
}
