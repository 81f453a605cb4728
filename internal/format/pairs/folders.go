package pairs

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/format/document"
	"nmtx/internal/format/table"
)

// List replaces each folder among some paths by the files below it that may hold pairs or one side of them, in the
// order of their names. It leaves out hidden files, a project's settings, and the packages that it has installed.
func List(paths ...string) ([]string, error) {
	var files []string
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			files = append(files, root) // reading it reports a missing file
			continue
		}
		before := len(files)
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return fmt.Errorf("%s: %w", root, err)
			}
			path := filepath.Join(root, name)
			isForeign := name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules")
			switch {
			case isForeign && entry.IsDir():
				return fs.SkipDir
			case isForeign || entry.IsDir():
			case (FormatOf(path) != table.Text || IsKeyed(path)) && !document.IsProjectFile(path):
				files = append(files, path)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s has no TSV, CSV, JSON lines, TMX, PO or XLIFF file, and no app's strings", root)
		}
	}
	return files, nil
}

// NoCouple returns the error for files of keys among which Couples has found nothing. It matches ErrNoPairs.
func NoCouple(files, sourceLang, targetLang string) error {
	return noPairs{field.Errorf("%s: no two files are named as the %q and the %q of the same texts, "+
		"like en.json and fr.json, or values and values-fr; check %s and %s",
		files, sourceLang, targetLang, field.Name("SourceLang"), field.Name("TargetLang"))}
}
