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
	hidden := map[string][]string{} // by folder, so that each is listed once
	for _, path := range paths {
		target, replaceable, err := resolve(path)
		if err != nil || !replaceable {
			continue
		}
		dir := filepath.Dir(target)
		if _, ok := hidden[dir]; !ok {
			hidden[dir] = hiddenFiles(dir)
		}
		for _, name := range hidden[dir] {
			if isTemporaryOf(filepath.Base(target), name) {
				_ = os.Remove(filepath.Join(dir, name))
			}
		}
	}
}

// isTemporaryOf reports whether name is that of a temporary file for target: a dot, target's name and a number.
func isTemporaryOf(target, name string) bool {
	number, ok := strings.CutPrefix(name, "."+target)
	return ok && len(number) >= minDigits && strings.Trim(number, "0123456789") == ""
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
