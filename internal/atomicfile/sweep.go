package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
)

// minDigits tells a temporary file from a user's own ".name1" or ".name20240131120000". The suffix of a
// temporary file is a random 63-bit number, which has fewer digits once in 90,000 times.
const minDigits = 15

// Sweep removes, as far as it can, the temporary files that killed writers of the paths left behind.
// Write does that itself; Sweep is for files that may not be written again.
func Sweep(paths ...string) {
	var batch Batch
	for _, path := range paths {
		if target, replaceable, err := resolve(path); err == nil && replaceable {
			batch.sweep(target)
		}
	}
}

// Batch writes many files, and lists each of their folders only once. The zero Batch is ready for use.
type Batch struct {
	// temporaries holds, by folder, the names that may be those of temporary files.
	temporaries map[string][]string
}

// sweep removes the temporary files for target that no living writer holds.
func (b *Batch) sweep(target string) {
	if b.temporaries == nil {
		b.temporaries = map[string][]string{}
	}
	dir := filepath.Dir(target)
	if _, ok := b.temporaries[dir]; !ok {
		b.temporaries[dir] = listTemporaries(dir)
	}
	for _, name := range b.temporaries[dir] {
		if isTemporaryOf(filepath.Base(target), name) {
			removeAbandoned(filepath.Join(dir, name))
		}
	}
}

// isTemporaryOf reports whether name is that of a temporary file for target: a dot, target's name and a number.
func isTemporaryOf(target, name string) bool {
	number, ok := strings.CutPrefix(name, "."+target)
	return ok && len(number) >= minDigits && strings.Trim(number, "0123456789") == ""
}

func listTemporaries(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		digits := len(name) - len(strings.TrimRight(name, "0123456789"))
		if name[0] == '.' && digits >= minDigits && entry.Type().IsRegular() {
			names = append(names, name)
		}
	}
	return names
}
