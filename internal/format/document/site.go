package document

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/internal/format/parse"
)

// generatorFiles lists the files that mark the root of a site. Hugo's older names count only beside its content/.
var generatorFiles = []struct {
	names     string
	generator parse.Generator
}{
	{"mkdocs.yml mkdocs.yaml", parse.MkDocs},
	{"docusaurus.config.js docusaurus.config.ts docusaurus.config.mjs", parse.Docusaurus},
	{"hugo.toml hugo.yaml hugo.json config/_default content/../config.toml content/../config.yaml", parse.Hugo},
}

// generatorOf finds the generator of the nearest site that holds the file at path, if there is such a file.
func generatorOf(path string) parse.Generator {
	exists := func(name string) bool {
		_, err := os.Stat(name)
		return err == nil
	}
	path, err := filepath.Abs(path)
	if err != nil || !exists(path) {
		return ""
	}
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		for _, row := range generatorFiles {
			inFolder := func(name string) bool { return exists(folder + "/" + name) }
			if slices.ContainsFunc(strings.Fields(row.names), inFolder) {
				return row.generator
			}
		}
	}
	return ""
}
