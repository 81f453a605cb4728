package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"nmtx/internal/field"
)

// Plan lists all that a command reads and writes, so that Check can apply the one rule for outputs before the
// work starts: an output can be written, and is neither an input nor another output, under any of its names.
// The zero Plan is empty. Its methods ignore an empty path.
type Plan struct {
	inputs, outputs []entry
	folders         []entry
}

// entry is a file or an open stream.
type entry struct {
	// label is what a message calls it: a string, or the field.Name of the option that names it.
	label any
	path  string
	// info is nil unless it is a regular file that exists. Nothing is lost by writing to anything else.
	info fs.FileInfo
}

func pathEntry(label any, path string) entry {
	e := entry{label: label, path: path}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		e.info = info
	}
	return e
}

// streamEntry finds the file that a stream is redirected from or to, if there is one.
func streamEntry(label string, stream any) entry {
	e := entry{label: label}
	if file, ok := stream.(interface{ Stat() (fs.FileInfo, error) }); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			e.info = info
		}
	}
	return e
}

// Read adds input files.
func (p *Plan) Read(paths ...string) {
	for _, path := range paths {
		p.inputs = append(p.inputs, pathEntry("the input "+path, path))
	}
}

// ReadStdin adds the file that standard input is redirected from.
func (p *Plan) ReadStdin(stdin any) {
	p.inputs = append(p.inputs, streamEntry("the file that is standard input", stdin))
}

// Write adds an output file, which messages call label: a string or a field.Name.
func (p *Plan) Write(label any, path string) {
	if path != "" {
		p.outputs = append(p.outputs, pathEntry(label, path))
	}
}

// WriteStdout adds the file that standard output is redirected to.
func (p *Plan) WriteStdout(stdout any) {
	p.outputs = append(p.outputs, streamEntry("standard output", stdout))
}

// MakeFolder adds a folder that the command makes, with its parents, if it is missing. Outputs may lie in it.
func (p *Plan) MakeFolder(label any, path string) {
	if path != "" {
		p.folders = append(p.folders, entry{label: label, path: path})
	}
}

// CheckInputs is the part of Check that refuses an output that is an input. It is for a plan that is not complete.
func (p *Plan) CheckInputs() error {
	inputs := fileSet{}
	for _, in := range p.inputs {
		inputs.add(in)
	}
	for _, out := range p.outputs {
		if in, ok := inputs.find(out); ok {
			return field.Errorf("%s would replace %s; name another", out.label, in.label)
		}
	}
	return nil
}

// Check returns an error for the first output that breaks the rule. It leaves the disk as it was.
func (p *Plan) Check() error {
	if err := p.CheckInputs(); err != nil {
		return err
	}
	places := newPlaces()
	for _, folder := range p.folders {
		if err := places.addFolder(folder.path); err != nil {
			return cannotWrite(folder, err)
		}
	}
	existing := fileSet{}
	byTarget := map[string]entry{}
	for _, out := range p.outputs {
		// Two streams may share a file, since each only adds to it.
		if other, ok := existing.find(out); ok && (out.isReplaced() || other.isReplaced()) {
			return clash(other, out)
		}
		existing.add(out)
		if out.path == "" {
			continue
		}
		target, err := places.checkFile(out.path)
		if err != nil {
			return cannotWrite(out, err)
		}
		if other, ok := byTarget[target]; ok && target != "" {
			return clash(other, out)
		}
		byTarget[target] = out
	}
	return nil
}

func (e entry) isReplaced() bool { return e.path != "" && Replaces(e.path) }

func clash(first, second entry) error {
	if second.path == "" {
		first, second = second, first
	}
	return field.Errorf("%s would replace %s: both go to %s; name another",
		second.label, first.label, filepath.Clean(second.path))
}

func cannotWrite(e entry, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return field.Errorf("%s: cannot write %s: %w", e.label, e.path, err)
}

// fileSet finds a file under any of its names. It groups files by what all their names have in common,
// so that a folder of outputs is checked against a folder of inputs without trying every pair.
type fileSet map[uint64][]entry

func (s fileSet) add(e entry) {
	if e.info != nil {
		s[fileKey(e.info)] = append(s[fileKey(e.info)], e)
	}
}

func (s fileSet) find(e entry) (entry, bool) {
	if e.info == nil {
		return entry{}, false
	}
	for _, other := range s[fileKey(e.info)] {
		if os.SameFile(other.info, e.info) {
			return other, true
		}
	}
	return entry{}, false
}
