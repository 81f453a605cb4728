package job

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/infer/internal/jobfile"
	"nmtx/internal/atomicfile"
	"nmtx/internal/field"
)

const stdinPath = "-"

var errTooManyFiles = fmt.Errorf("a job takes up to %d files; give a part of them", jobfile.MaxFiles)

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
		return errTooManyFiles
	}
	if len(r.files) > 1 && r.hasCompanions() {
		return fmt.Errorf("%w with one input, not with several", errCompanions)
	}
	for i := range r.files {
		if err := r.chooseFormat(&r.files[i]); err != nil {
			return err
		}
	}
	r.warnOfFormats()
	if !r.resumable {
		return nil
	}
	return r.settleOutputs()
}

// addFolder adds all files below a folder, but for hidden ones, assets, the output and what lies in linked folders.
func (r *runner) addFolder(folder string) error {
	filesBefore := len(r.files)
	output, _ := os.Stat(r.Output) // nil if there is none yet, and then no file is the same
	if err := r.addBelow(folder, "", output); err != nil {
		return err
	}
	found := r.withoutAssets(r.files[filesBefore:])
	r.files = r.files[:filesBefore+len(found)]
	if len(found) == 0 {
		return fmt.Errorf("%s holds no file to translate", folder)
	}
	return nil
}

// addBelow adds the files of one folder, whose outputs' names start with prefix, and of those in it.
// It does without io/fs, which takes no name that is not UTF-8.
func (r *runner) addBelow(folder, prefix string, output fs.FileInfo) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if len(r.files) > jobfile.MaxFiles {
			return errTooManyFiles
		}
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		switch {
		case err != nil || !info.IsDir():
			r.files = append(r.files, file{path: path, output: prefix + entry.Name()})
		case os.SameFile(info, output):
			r.outputInInput = r.outputInInput || entry.IsDir()
		case !entry.IsDir():
			r.warnf("skipped %s, a link to a folder; name it as an input to translate it", path)
		default:
			if err := r.addBelow(path, prefix+entry.Name()+"/", output); err != nil {
				return err
			}
		}
	}
	return nil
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
	return nil
}

// checkOutputs refuses an output of the job or its caller that cannot be written, or would replace another file of
// theirs.
func (r *runner) checkOutputs() error {
	var plan atomicfile.Plan
	plan.Read(r.model.Files...)
	for _, path := range r.inputPaths() {
		if path == stdinPath {
			plan.ReadStdin(r.Stdin)
		} else {
			plan.Read(path)
		}
	}
	switch {
	case r.resumable:
		r.destination.AddTo(&plan, r.identity("").Names)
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

// spareNestedSources refuses to replace a file in an output folder that lies inside an input folder.
// Nothing tells an earlier translation there from a source.
func (r *runner) spareNestedSources() error {
	if !r.outputInInput {
		return nil
	}
	for _, f := range r.files {
		path := r.destination.File(f.output)
		if _, err := os.Stat(path); err == nil {
			return field.Errorf("%s would replace %s, which lies inside the input; "+
				"name a folder outside it, or remove that file if it is an earlier translation", outputField, path)
		}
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
