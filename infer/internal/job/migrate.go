package job

import (
	"cmp"
	"crypto/sha256"
	"hash"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/infer/internal/jobfile"
	"nmtx/internal/atomicfile"
	"nmtx/internal/format/document"
	"nmtx/internal/format/table"
)

// formerlyPlainText lists the extensions of the documents that jobs of state versions 1 and 2 read as plain text.
var formerlyPlainText = strings.Fields(
	".mdx .sdlxliff .mqxliff .xml .ts .yml .yaml .properties .strings .stringsdict .xcstrings")

// migrate adapts saved work of state version 1 or 2 whose job translated files that are now copied, skipped or read in
// another format. It first checks that the model, the settings and all the files of that job are unchanged.
// The saved lines are kept if none of them comes from such a file. Otherwise the job begins again, with a warning.
// A shard always begins again, since its boundaries depend on the text of all the files.
func (r *runner) migrate(work *jobfile.Work, firstPass *opener) error {
	saved, isOld := work.SavedByOldVersion()
	if !isOld || r.Restart || r.hasCompanions() {
		return nil
	}
	oldIdentity, firstAffected := r.oldIdentity(saved.Job, firstPass)
	if firstAffected < 0 {
		return nil
	}
	if err := work.CheckSameJob(saved, oldIdentity); err != nil {
		return err
	}
	begun := len(saved.Sizes) // the number of files up to the last one that has saved output
	for begun > 1 && saved.Sizes[begun-1] == 0 {
		begun--
	}
	if r.Shards == 0 && begun <= firstAffected {
		return work.KeepFirstFiles(saved, r.identity(begun, firstPass))
	}
	warning := "this nmtx reads or copies the files differently from the one that began the job, so it begins again"
	if r.Shards > 0 {
		warning += "; run the shards that the earlier nmtx has finished again too"
	}
	r.warn(warning)
	work.Drop()
	return nil
}

// oldIdentity returns the identity that state versions 1 and 2 would give the saved job's files as they are now.
// firstAffected is the index in saved.Names of the first file that this job does not read in the same format, or -1.
func (r *runner) oldIdentity(saved jobfile.Job, firstPass *opener) (identity jobfile.Job, firstAffected int) {
	indexOf := map[string]int{}
	for i, f := range r.files {
		indexOf[f.output] = i
	}
	var hashes []hash.Hash
	formats := map[string]bool{}
	firstAffected = -1
	for i, name := range saved.Names {
		path, format := name, ""
		if index, isTranslated := indexOf[name]; isTranslated {
			path, format = r.files[index].path, r.files[index].format
			hashes = append(hashes, firstPass.hashes[index])
		} else if sum := r.hashInInputFolder(name); sum != nil { // a missing file changes the combined hash
			hashes = append(hashes, sum)
		}
		oldFormat := cmp.Or(r.InputFormat, oldFormatOf(path))
		formats[oldFormat] = true
		if oldFormat != format && firstAffected < 0 {
			firstAffected = i
		}
	}
	identity = r.identity(0, firstPass)
	identity.Names, identity.Drafts, identity.Input = saved.Names, saved.Drafts, combineHashes(hashes)
	identity.Settings["InputFormat"] = strings.Join(slices.Sorted(maps.Keys(formats)), " ")
	return identity, firstAffected
}

// oldFormatOf returns the format in which jobs of state version 2 read a file, going by its name.
func oldFormatOf(path string) string {
	if slices.Contains(formerlyPlainText, document.Extension(path)) {
		return table.Text
	}
	format, _ := document.FormatOf(path) // a kind of file that is now refused was plain text
	return cmp.Or(format, table.FormatOf(path))
}

// hashInInputFolder returns the SHA-256 of the file with the given path relative to an input folder.
// It returns nil if no such file can be read.
func (r *runner) hashInInputFolder(name string) hash.Hash {
	for _, folder := range r.Inputs {
		path, sum := filepath.Join(folder, name), sha256.New()
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && atomicfile.From(path)(sum) == nil {
			return sum
		}
	}
	return nil
}
