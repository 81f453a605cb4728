package jobfile

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"nmtx/internal/atomicfile"
	"nmtx/internal/field"
	"nmtx/internal/ledger"
)

const outputField, restartField = field.Name("Output"), field.Name("Restart")

// Target is where a job's output goes: a file, or a folder with a file for each input.
type Target struct {
	Path   string
	Folder bool
	// Overwrite allows replacing files that a person may have written or edited.
	Overwrite bool
	// MakesParents allows making the folders above an output file.
	MakesParents bool
}

// NewTarget takes path for a folder if it is one, or ends in a separator.
func NewTarget(path string) Target {
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	endsInSeparator := path != "" && os.IsPathSeparator(path[len(path)-1])
	return Target{Path: path, Folder: isFolder || endsInSeparator}
}

// base is what the work folder and the shards are named after. Those of a folder lie inside it, since
// it may be the only place that is mounted.
func (t Target) base() string {
	if t.Folder {
		return filepath.Join(t.Path, "job")
	}
	return t.Path
}

// File returns the path of the output with one of a job's Names.
func (t Target) File(name string) string {
	if name == "" {
		return t.Path
	}
	return filepath.Join(t.Path, filepath.FromSlash(name))
}

// ShardFile returns the path of a shard's file.
func (t Target) ShardFile(shard, shards int) string { return t.base() + ShardSuffix(shard, shards) }

// AddTo adds the outputs with the given Names to a plan.
func (t Target) AddTo(plan *atomicfile.Plan, names []string) {
	folders := map[string]bool{}
	for _, name := range names {
		path := t.File(name)
		if folder := filepath.Dir(path); (t.Folder || t.MakesParents) && !folders[folder] {
			folders[folder] = true
			plan.MakeFolder(outputField, folder)
		}
		plan.Write(outputField, path)
	}
}

// ShardSuffix ends the name of a shard's file. It is empty for a job that is not cut.
func ShardSuffix(shard, shards int) string {
	if shards == 0 {
		return ""
	}
	return fmt.Sprintf("%s%d-of-%d", shardMark, shard, shards)
}

const shardMark = ".shard-"

// MarkFolder records that the target's folder is a translation into lang as a whole, if it holds nothing else yet.
func (t Target) MarkFolder(lang string) {
	entries, err := os.ReadDir(t.Path)
	if err == nil && !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !IsWork(e.Name()) }) {
		new(ledger.Writer).Announce(t.Path, t.Path, lang, ledger.Record{Key: ledger.WholeFolder, State: ledger.ByNmtx})
	}
}

// QuoteName returns a path as a message shows it: in quotes if it holds anything that a terminal might obey or hide.
func QuoteName(path string) string {
	if utf8.ValidString(path) && !strings.ContainsFunc(path, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return path
	}
	return strconv.QuoteToGraphic(path)
}

// IsWork reports whether a name is that of a work folder or of a shard's file.
func IsWork(name string) bool { return workName.MatchString(name) }

var workName = regexp.MustCompile(`^\..+\.nmtx$|\.shard-\d+-of-\d+$`)
