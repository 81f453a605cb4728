package job

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"nmtx/infer/internal/jobfile"
	"nmtx/internal/atomicfile"
	"nmtx/internal/field"
	"nmtx/internal/format/document"
)

const stdinPath = "-"

var errTooManyFiles = fmt.Errorf("a job takes up to %d files; give a part of them", jobfile.MaxFiles)

// file is one input of a job.
type file struct {
	path, format string
	// output names its translation inside the output folder. It is empty if the output is one file.
	output string
}

func (f file) isDocument() bool { return document.IsFormat(f.format) }

// nameOf returns what messages call an input.
func nameOf(path string) string {
	if path == stdinPath {
		return "standard input"
	}
	return jobfile.QuoteName(path)
}

// findFiles lists the inputs, and settles how each is read and where it goes.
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
		return errTooManyFiles
	}
	if len(r.files) > 1 && r.hasCompanions() {
		return fmt.Errorf("%w with one input, not with several", errCompanions)
	}
	var faults []error
	for i := range r.files {
		faults = append(faults, r.chooseFormat(&r.files[i]))
	}
	if err := joinFaults(faults); err != nil {
		return err
	}
	if err := r.checkFormats(); err != nil {
		return err
	}
	if !r.resumable {
		return nil
	}
	// The name of an app's file stands for a layout, like values-pt/strings.xml, whose folder a new language lacks.
	r.destination.MakesParents = !r.destination.Folder && document.Keyed(r.files[0].format)
	return r.settleOutputs()
}

// joinFaults returns one error for all the files that have one, so that a user can mend them all at once.
func joinFaults(faults []error) error {
	const mostShown = 100
	faults = slices.DeleteFunc(faults, func(err error) bool { return err == nil })
	if len(faults) <= 1 {
		return errors.Join(faults...)
	}
	shown := errors.Join(faults[:min(len(faults), mostShown)]...)
	if len(faults) > mostShown {
		return fmt.Errorf("%d files cannot be translated, and the first %d are:\n%w", len(faults), mostShown, shown)
	}
	return fmt.Errorf("%d files cannot be translated:\n%w", len(faults), shown)
}

// settleOutputs gives each file its output, and refuses to give two files the same.
func (r *runner) settleOutputs() error {
	inputOf := map[string]string{} // by the path of its output
	for i := range r.files {
		f := &r.files[i]
		if !r.destination.Folder {
			f.output = ""
		} else if f.path == stdinPath {
			return field.Errorf("%s is a folder, and standard input has no name to go by there; give %s a file",
				r.Output, outputField)
		}
		output := r.destination.File(f.output)
		if other, ok := inputOf[output]; ok {
			return fmt.Errorf("%s and %s would both go to %s; give the folder that holds both", other, f.path, output)
		}
		inputOf[output] = f.path
	}
	for _, c := range r.copies {
		if other, ok := inputOf[r.destination.File(c.Name)]; ok {
			return fmt.Errorf("%s and %s would both go to %s; give the folder that holds both",
				other, c.Source, r.destination.File(c.Name))
		}
		inputOf[r.destination.File(c.Name)] = c.Source
	}
	return nil
}

// checkOutputs refuses an output of the job or its caller that cannot be written, or would replace another file of
// theirs.
func (r *runner) checkOutputs() error {
	var plan atomicfile.Plan
	plan.Read(r.model.Files...)
	if !r.onlyUpdates() {
		plan.Read(r.model.MemoryFiles...)
	}
	inPlace := map[string]bool{}
	for _, f := range r.files {
		inPlace[f.path] = document.Bilingual(f.format) && r.updates(f) && r.isInPlace(f)
	}
	for _, path := range r.inputPaths() {
		if path == stdinPath {
			plan.ReadStdin(r.Stdin)
		} else if !inPlace[path] {
			plan.Read(path)
		}
	}
	switch {
	case r.resumable:
		names := outputNames(r.files)
		for _, c := range r.copies {
			plan.Read(c.Source)
			names = append(names, c.Name)
		}
		r.destination.AddTo(&plan, names)
	case r.Output != "":
		plan.Write(outputField, r.Output)
	default:
		plan.WriteStdout(r.Stdout)
	}
	if r.Shards > 0 {
		plan.Write(outputField, r.destination.ShardFile(r.Shard, r.Shards))
	}
	r.planOtherOutputs(&plan)
	return plan.Check()
}

func (r *runner) planOtherOutputs(plan *atomicfile.Plan) {
	for _, label := range slices.Sorted(maps.Keys(r.OtherOutputs)) {
		plan.Write(label, r.OtherOutputs[label])
	}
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

func outputNames(files []file) (names []string) {
	for _, f := range files {
		names = append(names, f.output)
	}
	return names
}
