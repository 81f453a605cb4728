package hub

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

// Every name that becomes a part of a path in the cache passes one of these checks first.
var (
	modelPattern  = regexp.MustCompile(`^\w[\w.-]{0,95}/\w[\w.-]{0,95}$`)
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
	hashPattern   = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
)

const maxPathBytes = 1000

func parseName(name string) (model, revision string, err error) {
	model, revision, hasRevision := strings.Cut(name, "@")
	// The cache writes a slash as "--", so the hub allows that in no name.
	if !modelPattern.MatchString(model) || strings.Contains(model, "--") || strings.Contains(model, "..") {
		return "", "", fmt.Errorf("%q is not a model's name; write owner/name or owner/name@revision", name)
	}
	if !hasRevision {
		return model, "main", nil
	}
	if !isPlainPath(revision) {
		return "", "", fmt.Errorf("%q: what follows the @ is not a branch, a tag or a commit", name)
	}
	return model, revision, nil
}

func isCommit(text string) bool { return commitPattern.MatchString(text) }

// isHash reports whether text is git's SHA-1 of a file, or the SHA-256 of one that Git LFS stores.
func isHash(text string) bool { return hashPattern.MatchString(text) }

// isPlainPath reports whether a path with slashes names something inside whichever folder it is joined to.
func isPlainPath(path string) bool {
	if path == "." || len(path) > maxPathBytes || !fs.ValidPath(path) || !filepath.IsLocal(path) {
		return false
	}
	return !strings.ContainsAny(path, `\:`) && !strings.ContainsFunc(path, unicode.IsControl)
}

func checkFileName(file string) error {
	if !isPlainPath(file) {
		return errors.New("not the name of a file inside a model")
	}
	return nil
}
