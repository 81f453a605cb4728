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
	"nmtx/internal/format/document"
	"nmtx/internal/format/pairs"
	"nmtx/internal/format/table"
	"nmtx/internal/language"
	"nmtx/internal/ledger"
)

// ignoredNames are those of the files and folders that a system or a tool keeps for itself.
var ignoredNames = []string{".git", ".hg", ".svn", ".DS_Store", "Thumbs.db", "desktop.ini", ledger.Name}

// dependencyFolders hold other people's code, with its documentation.
var dependencyFolders = []string{"node_modules", "bower_components", "site-packages", "__pycache__"}

// walker lists the files below one input folder.
type walker struct {
	*runner
	// output is the job's output, or nil if it does not exist yet.
	output  fs.FileInfo
	ledgers ledger.Reader
	found   []file
	// foreign holds the hidden files and folders, and the dependencyFolders. They are never translated.
	foreign []file
	// skipped holds what is neither translated nor copied, by the reason.
	skipped map[string][]file
}

// addFolder adds the files below a folder to those that the job translates or to those that it copies.
//
// A folder with documents is a site. Its documents and its .txt files are translated, and the rest is copied, so that
// the output is a site too. In any other folder, all files are plain text unless their names say otherwise.
func (r *runner) addFolder(folder string) error {
	w := walker{runner: r, skipped: map[string][]file{}}
	defer w.warnOfSkipped()
	w.output, _ = os.Stat(r.Output)
	if err := w.walk(folder, ""); err != nil {
		return err
	}
	isSite := r.Column == "" && slices.ContainsFunc(w.found, func(f file) bool {
		format, _ := document.FormatOf(f.path)
		return format != "" && !document.IsProjectFile(f.path)
	})
	var others []file
	before := len(r.files)
	var paths []string
	for _, f := range w.found {
		paths = append(paths, f.path)
	}
	isTranslation := pairs.OtherLanguages(paths, r.model.SourceLang)
	for _, f := range w.found {
		if r.translates(f.path, isSite) && (!isTranslation[f.path] || r.isInPlace(f)) {
			r.files = append(r.files, f)
		} else {
			others = append(others, f)
		}
	}
	if len(r.files) == before {
		return fmt.Errorf("%s holds no file to translate", nameOf(folder))
	}
	verb := "skipped"
	if r.resumable && !r.JSON {
		verb = "copied"
		if isSite {
			foreign, err := w.listForeign()
			if err != nil {
				return err
			}
			others = append(others, foreign...)
		}
		for _, f := range others {
			if !r.isInPlace(f) {
				r.copies = append(r.copies, jobfile.Copy{Source: f.path, Name: f.output})
			}
		}
	}
	if len(others) > 0 {
		r.note(fmt.Sprintf("not translated, and %s: %s", verb, describeFiles(others)))
	}
	return nil
}

// translates reports whether a file that was found in a folder is translated.
func (r *runner) translates(path string, isSite bool) bool {
	format, err := r.formatOf(path)
	switch {
	case r.InputFormat != "" && !document.IsFormat(r.InputFormat):
		return true
	case err != nil || document.IsProjectFile(path):
		return false
	case r.InputFormat != "":
		return true
	case r.Column != "":
		return isTable(format)
	case isSite && format == table.Text:
		return document.Extension(path) == ".txt"
	}
	return !isSite || document.IsFormat(format)
}

// walk visits what is in a folder, whose outputs' names start with prefix.
// It does without io/fs, which takes no name that is not UTF-8.
func (w *walker) walk(folder, prefix string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		f := file{path: filepath.Join(folder, name), output: prefix + name}
		switch {
		case slices.Contains(ignoredNames, name) || jobfile.IsWork(name):
		case name[0] == '.' || slices.Contains(dependencyFolders, name):
			w.foreign = append(w.foreign, f)
		default:
			if err := w.visit(f); err != nil {
				return err
			}
		}
	}
	return nil
}

// visit adds a file to those found, or walks a folder.
func (w *walker) visit(f file) error {
	link, err := os.Lstat(f.path)
	if err != nil {
		return err
	}
	switch info, err := os.Stat(f.path); {
	case len(w.found) > jobfile.MaxFiles:
		return errTooManyFiles
	case err != nil:
		w.skip(f, "a link that leads nowhere")
	case os.SameFile(info, w.output):
	case !info.IsDir() && !info.Mode().IsRegular():
		w.skip(f, "a pipe, socket or device; name it as an input to read it")
	case w.isEarlierOutput(f.path, info.IsDir()) && !w.isInPlace(f):
		w.skip(f, "an earlier translation")
	case info.IsDir() && !link.IsDir():
		w.skip(f, "a link to a folder; name it as an input to translate it")
	case info.IsDir():
		return w.walk(f.path, f.output+"/")
	default:
		w.found = append(w.found, f)
	}
	return nil
}

func (w *walker) skip(f file, reason string) { w.skipped[reason] = append(w.skipped[reason], f) }

func (w *walker) warnOfSkipped() {
	for _, reason := range slices.Sorted(maps.Keys(w.skipped)) {
		w.warnf("skipped %s, %s", describeFiles(w.skipped[reason]), reason)
	}
}

// listForeign returns all the files in and below those that are foreign.
func (w *walker) listForeign() ([]file, error) {
	w.found = nil
	for i := 0; i < len(w.foreign); i++ { // a visit may add more
		if err := w.visit(w.foreign[i]); err != nil {
			return nil, err
		}
	}
	return w.found, nil
}

// isEarlierOutput reports whether a job wrote a file or a folder in another language than this job reads.
// Where a model names no language, a folder counts as such and a file does not.
func (w *walker) isEarlierOutput(path string, isFolder bool) bool {
	lang, isOutput := w.ledgers.Language(path, isFolder)
	if format, _ := document.FormatOf(path); document.Multilingual(format) {
		return false
	}
	if lang == "" || w.model.SourceLang == "" {
		return isOutput && isFolder
	}
	return language.Fit(w.model.SourceLang, lang) == 0
}

// describeFiles names the first few files and counts the rest.
func describeFiles(files []file) string {
	const mostNamed = 5
	var names []string
	for _, f := range files[:min(len(files), mostNamed)] {
		names = append(names, nameOf(f.path))
	}
	if len(files) > mostNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(files)-mostNamed)
	}
	return strings.Join(names, ", ")
}
