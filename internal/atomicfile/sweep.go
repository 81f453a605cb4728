package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
)

// minDigits tells a temporary file from a user's own ".name1". The suffix of a temporary file
// is a random 63-bit number, which has fewer digits once in ten billion times.
const minDigits = 10

// Sweep removes, as far as it can, the temporary files that killed writers of path left behind.
// The caller must hold a lock that keeps other writers of path away.
func Sweep(path string) {
	target, replaceable, err := resolve(path)
	if err != nil || !replaceable {
		return
	}
	dir := filepath.Dir(target)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		suffix, ok := strings.CutPrefix(entry.Name(), "."+filepath.Base(target))
		if ok && len(suffix) >= minDigits && strings.Trim(suffix, "0123456789") == "" && entry.Type().IsRegular() {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
