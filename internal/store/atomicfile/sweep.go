package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
)

// minDigits tells a temporary file from a user's own ".name1". The suffix of a temporary file
// is a random 63-bit number, which has fewer digits once in ten billion times.
const minDigits = 10

// Sweep removes, as far as it can, the temporary files that killed writers of the paths left behind.
// The caller must hold a lock that keeps other writers of them away.
func Sweep(paths ...string) {
	listed := map[string][]string{} // the hidden files of each folder
	for _, path := range paths {
		target, replaceable, err := resolve(path)
		if err != nil || !replaceable {
			continue
		}
		dir := filepath.Dir(target)
		if _, ok := listed[dir]; !ok {
			listed[dir] = hiddenFiles(dir)
		}
		for _, name := range listed[dir] {
			suffix, ok := strings.CutPrefix(name, "."+filepath.Base(target))
			if ok && len(suffix) >= minDigits && strings.Trim(suffix, "0123456789") == "" {
				_ = os.Remove(filepath.Join(dir, name))
			}
		}
	}
}

func hiddenFiles(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name()[0] == '.' && entry.Type().IsRegular() {
			names = append(names, entry.Name())
		}
	}
	return names
}
