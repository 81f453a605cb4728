package jobfile

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/internal/atomicfile"
)

// LedgerName is the name of the file that records what jobs have written in its folder and below it.
//
// After a comment, it has a line for each version of an output: the SHA-256 of the file, its language, and its path
// from the ledger's folder, with the last two percent-encoded. The path "." says that a job made the folder itself.
// Lines are only appended, so jobs can share a ledger without a lock. A line that is lost or damaged only makes
// a later job refuse to replace its output.
const LedgerName = ".nmtx-outputs"

const ledgerComment = "# nmtx-outputs 1: nmtx replaces a file here only if it is as one of these lines describes it.\n"

// Ledgers reads the ledgers that concern some paths, each only once. The zero value is ready for use.
type Ledgers struct {
	// entries holds the ledger of each real folder, by the paths that it lists.
	entries map[string]map[string]ledgerEntry
}

type ledgerEntry struct {
	sums []string
	// lang is the language of the latest version. A model may name none.
	lang string
}

func readLedger(folder string) map[string]ledgerEntry {
	path := filepath.Join(folder, LedgerName)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := os.ReadFile(path)
	entries := map[string]ledgerEntry{}
	for line := range strings.Lines(string(content)) {
		if fields := strings.Split(strings.TrimSpace(line), " "); len(fields) == 3 {
			lang, _ := url.PathUnescape(fields[1])
			name, _ := url.PathUnescape(fields[2])
			entries[name] = ledgerEntry{sums: append(entries[name].sums, fields[0]), lang: lang}
		}
	}
	return entries
}

// find returns what the ledgers in the folders above a real path say of it.
func (l *Ledgers) find(path string) (found ledgerEntry) {
	if l.entries == nil {
		l.entries = map[string]map[string]ledgerEntry{}
	}
	for folder := path; folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		if _, ok := l.entries[folder]; !ok {
			l.entries[folder] = readLedger(folder)
		}
		name, _ := filepath.Rel(folder, path)
		if entry, ok := l.entries[folder][filepath.ToSlash(name)]; ok {
			found = ledgerEntry{sums: append(found.sums, entry.sums...), lang: entry.lang}
		}
	}
	return found
}

// Language reports whether a job has written the file, or made the folder, at path, and in which language.
func (l *Ledgers) Language(path string, isFolder bool) (lang string, isOutput bool) {
	var entry ledgerEntry
	if isFolder {
		entry = readLedger(path)["."]
	} else {
		entry = l.find(atomicfile.Real(path))
	}
	return entry.lang, entry.sums != nil
}

// Edited reports whether the file at path has content that no job wrote there, and so may be a person's work.
// The content with the checksum except does not count.
func (l *Ledgers) Edited(path, except string) bool {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 || !atomicfile.Replaces(path) {
		return false
	}
	sum, err := checksumOf(path)
	return err != nil || sum != except && !slices.Contains(l.find(atomicfile.Real(path)).sums, sum)
}

func checksumOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

// record adds a version of the file at path to the ledger in folder, if it can.
func (l *Ledgers) record(folder, path, sum, lang string) {
	path = atomicfile.Real(path)
	if entry := l.find(path); entry.lang == lang && slices.Contains(entry.sums, sum) {
		return
	}
	name, err := filepath.Rel(atomicfile.Real(folder), path)
	if err != nil || !filepath.IsLocal(name) { // path is a link to another folder
		folder, name = filepath.Split(path)
	}
	line := fmt.Sprintf("%s %s %s\n", sum, url.PathEscape(lang), url.PathEscape(filepath.ToSlash(name)))
	ledger := filepath.Join(folder, LedgerName)
	if info, err := os.Lstat(ledger); err == nil && !info.Mode().IsRegular() {
		return
	} else if err != nil || info.Size() == 0 {
		line = ledgerComment + line
	}
	if file, err := os.OpenFile(ledger, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err == nil {
		_, _ = file.WriteString(strings.ReplaceAll(line, "%2F", "/"))
		_ = file.Close()
	}
}
